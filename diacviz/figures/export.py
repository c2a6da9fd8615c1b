"""Figures as files. The drawing libraries are slow to import, so each is loaded when it is first needed."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from diacviz.errors import DiacvizError
from diacviz.figures.charts import Chart, Heatmap
from diacviz.figures.tables import to_csv, to_json

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

FORMATS = ("svg", "pdf", "png", "html", "csv", "json")
ONE_FIGURE_FORMATS = ("svg", "png")

_MOST_ROWS = 640  # A sentence of 64 very long words, and as much as a PDF page's 200 inches hold.


def format_of(path: str | os.PathLike[str]) -> str:
    """The format that a file's suffix names."""
    format = Path(path).suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise DiacvizError(f"{path}: a figure's name must end in one of .{', .'.join(FORMATS)}.")
    return format


def render(figure: Chart | Sequence[Chart], format: str) -> bytes:
    """The content of a file in one of ``FORMATS``. All but SVG and PNG can hold several figures."""
    charts = [figure] if isinstance(figure, Chart) else list(figure)
    if format not in FORMATS:
        raise DiacvizError(f"'{format}' is not a format for figures. Choose from {', '.join(FORMATS)}.")
    if not charts or (len(charts) > 1 and format in ONE_FIGURE_FORMATS):
        raise DiacvizError(f"One {format.upper()} file cannot hold {len(charts)} figures.")
    if format == "json":
        return to_json(charts)
    if format == "csv":
        return to_csv(charts)
    if any(isinstance(chart, Heatmap) and len(chart.rows) > _MOST_ROWS for chart in charts):
        raise DiacvizError(
            f"A drawing holds at most {_MOST_ROWS} letters. Show only endings, or use CSV or JSON."
        )
    if format == "html":
        from diacviz.figures.screen import to_html

        return to_html(charts)
    from diacviz.figures.printed import to_image

    return to_image(charts, format)


def save(figure: Chart | Sequence[Chart], path: str | os.PathLike[str]) -> None:
    """Write a file in the format that its suffix names."""
    Path(path).write_bytes(render(figure, format_of(path)))


def to_plotly(figure: Chart) -> "Figure":
    """An interactive figure, for a notebook or a page of your own. It uses Amiri if the page has it."""
    from diacviz.figures.screen import titled_plot

    return titled_plot(figure)
