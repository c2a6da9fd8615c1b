"""A figure's numbers, as CSV and JSON."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from typing import Any

from diacviz.figures.charts import Bars, Chart, Curves, Heatmap

JSON_VERSION = 1

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def to_json(charts: Sequence[Chart]) -> bytes:
    content = {
        "format": "diacviz-figures",
        "version": JSON_VERSION,
        "figures": [chart.to_dict() for chart in charts],
    }
    return json.dumps(content, ensure_ascii=False, allow_nan=False).encode(errors="replace")


def to_csv(charts: Sequence[Chart]) -> bytes:
    """A line for each value. A masked value is empty."""
    records = [
        {"model": chart.model, "checkpoint": chart.sha256[:8], "figure": number, "title": chart.title}
        | record
        for number, chart in enumerate(charts, 1)
        for record in list(_records(chart)) or [{"note": " ".join(chart.notes)}]
    ]
    table = io.StringIO()
    writer = csv.DictWriter(table, list(dict.fromkeys(field for record in records for field in record)))
    writer.writeheader()
    writer.writerows({field: _inert(value) for field, value in record.items()} for record in records)
    # Without the byte-order mark, Excel reads the Arabic in the system's code page.
    return table.getvalue().encode("utf-8-sig", errors="replace")


def _inert(value: Any) -> Any:
    """Keep a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def _records(chart: Chart) -> Iterator[dict[str, Any]]:
    match chart:
        case Heatmap():
            rows = zip(chart.row_ids, chart.row_groups(), chart.rows, chart.values, strict=True)
            for row_id, group, row, values in rows:
                place = {"row_id": row_id} | ({"word": group} if chart.groups else {}) | {"row": row}
                for column_id, column, value in zip(chart.column_ids, chart.columns, values, strict=True):
                    yield place | {"column_id": column_id, "column": column, "value": value}
        case Bars():
            for bars in chart.panels:
                for position, (category, value) in enumerate(zip(chart.categories, bars.values, strict=True)):
                    yield {"panel": bars.title, "position": position, "category": category, "value": value}
        case Curves():
            for panel in chart.panels:
                for line in panel.lines:
                    for x, mean, deviation in zip(line.x, line.mean, line.deviation, strict=True):
                        yield {
                            "panel": panel.title,
                            "line": line.name,
                            "x": x,
                            "mean": mean,
                            "deviation": deviation,
                        }
