"""Figures for the screen, drawn by plotly, and the stand-alone page that holds them."""

import base64
import html
from collections.abc import Sequence
from pathlib import Path
from string import Template
from typing import Any

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from diacviz.figures.charts import Bars, Chart, Curves, Heatmap
from diacviz.figures.palette import BLUE, INK, MASKED, RULE, VERMILION
from diacviz.figures.typography import FONT_FAMILY, FONT_FILE, directed, drawable, shortened, width

_Traces = list[dict[str, Any]]
_Layout = dict[str, Any]

# Lengths are in pixels.
_ROW_HEIGHT = 32
_CHARACTER_WIDTH = 9
_MOST_LEVEL_WIDTH = 900  # Column labels are slanted where they would need more.
_PANEL_GAP = 0.06  # Of the plot's width.


def titled_plot(chart: Chart) -> go.Figure:
    figure = _plot(chart)
    figure.update_layout(
        title={"text": _plain(chart.heading), "x": 0.5, "y": 1, "yanchor": "top", "pad": {"t": 12}},
        margin_t=figure.layout.margin.t + 40,
        height=figure.layout.height + 40,
    )
    return figure


def to_html(charts: Sequence[Chart]) -> bytes:
    """A page that needs no network: the font, plotly and the data are inside it."""
    page = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    return page.substitute(
        title=html.escape(charts[0].heading),
        font=base64.b64encode(FONT_FILE.read_bytes()).decode(),
        figures="\n".join(map(_section, charts)),
        plotly=get_plotlyjs(),
    ).encode()


def _section(chart: Chart) -> str:
    parts = [f'<h2 dir="auto">{html.escape(chart.heading)}</h2>']
    if chart.sentence:
        parts.append(f'<p class="sentence" dir="rtl" lang="ar">{html.escape(drawable(chart.sentence))}</p>')
    parts += [f'<p dir="auto">{html.escape(note)}</p>' for note in chart.notes]
    if not isinstance(chart, Heatmap) or chart.rows:
        figure = _plot(chart)
        size = f"width:{figure.layout.width}px;height:{figure.layout.height}px"
        data = html.escape(figure.to_json(), quote=False).replace("'", "&#39;")
        parts.append(
            f'<div class="scroll"><div class="plot" style="{size}" data-figure=\'{data}\'></div></div>'
        )
    return f"<section>{''.join(parts)}</section>"


def _plain(text: str) -> str:
    """plotly reads tags and entities in its labels, and gives what stands between dollars to MathJax."""
    return html.escape(text, quote=False).replace("$", "&#36;")


def _ticks(labels: Sequence[str], right_to_left: bool, positions: Sequence[float] = ()) -> dict[str, Any]:
    """Labels on a numeric axis. An axis of categories would merge the words that repeat."""
    return {
        "tickvals": list(positions or range(len(labels))),
        "ticktext": [_plain(directed(shortened(label), right_to_left)) for label in labels],
        "tickfont": {"size": 18},
        "ticks": "",
        "ticklabelstandoff": 6,
        "showgrid": False,
        "zeroline": False,
        "fixedrange": True,
    }


def _room(labels: Sequence[str]) -> int:
    return 20 + _CHARACTER_WIDTH * max((width(shortened(label)) for label in labels), default=0)


def _plot(chart: Chart) -> go.Figure:
    match chart:
        case Heatmap():
            traces, layout = _heatmap(chart)
        case Bars():
            traces, layout = _bars(chart)
        case Curves():
            traces, layout = _curves(chart)
    font = {"family": f"{FONT_FAMILY}, serif", "size": 16, "color": INK}
    return go.Figure(
        traces, layout | {"template": "none", "font": font, "hoverlabel": {"font": font, "bgcolor": "white"}}
    )


def _heatmap(chart: Heatmap) -> tuple[_Traces, _Layout]:
    rows, columns, mirrored = len(chart.rows), len(chart.columns), chart.right_to_left
    column_room = _room(chart.columns)
    slanted = column_room * columns > _MOST_LEVEL_WIDTH
    across = max(columns * ((52 if chart.cell_format else 40) if slanted else column_room), 160)
    up = max(rows, 1) * _ROW_HEIGHT
    near, far = ("r", "l") if mirrored else ("l", "r")
    margin = {
        near: _room(chart.rows) + _room([group.label for group in chart.groups]) + 20,
        far: column_room * 0.6 if slanted else 30,
        "t": (column_room if slanted else 40) + (30 if chart.column_title else 0),
        "b": 90,
    }
    cells = {
        "type": "heatmap",
        "z": chart.values,
        "zmin": chart.scale.low,
        "zmax": chart.scale.high,
        "colorscale": list(chart.scale.colours),
        "hoverongaps": False,
        "hovertemplate": "%{y}<br>%{x}<br>%{z:.3~f}<extra></extra>",
        "texttemplate": f"%{{z:{chart.cell_format}}}" if chart.cell_format else "",
        "colorbar": {
            "title": {"text": chart.value_title, "side": "bottom"},
            "orientation": "h",
            "y": 0,
            "yanchor": "top",
            "thickness": 10,
            "len": min(across, 320),
            "lenmode": "pixels",
            "tickfont": {"size": 13},
        },
    }
    rules = {
        "type": "scatter",
        "mode": "lines",
        "x": [x for _ in chart.groups for x in (-0.5, columns - 0.5, None)],
        "y": [group.start - 0.5 for group in chart.groups for _ in range(3)],
        "yaxis": "y2",
        "line": {"color": RULE, "width": 0.7},
        "hoverinfo": "skip",
    }
    vertical = {"range": [rows - 0.5, -0.5], "side": "right" if mirrored else "left"}
    middles = [(group.start + group.stop - 1) / 2 for group in chart.groups]
    return [cells, rules], {
        "width": across + margin["l"] + margin["r"],
        "height": up + margin["t"] + margin["b"],
        "margin": margin | {"autoexpand": False},
        "plot_bgcolor": MASKED,
        "showlegend": False,
        "xaxis": _ticks(chart.columns, mirrored)
        | {
            "range": [columns - 0.5, -0.5] if mirrored else [-0.5, columns - 0.5],
            "side": "top",
            "tickangle": (55 if mirrored else -55) if slanted else 0,
            "title": {"text": chart.column_title, "standoff": 10},
        },
        "yaxis": _ticks(chart.rows, mirrored)
        | vertical
        | {"title": {"text": chart.row_title, "standoff": 10}},
        "yaxis2": _ticks([group.label for group in chart.groups], True, middles)
        | vertical
        | {"overlaying": "y", "ticklabelstandoff": 34},
    }


def _domain(index: int, count: int) -> list[float]:
    """Where one of several panels stands across the plot."""
    share = (1 + _PANEL_GAP) / count
    return [index * share, min((index + 1) * share - _PANEL_GAP, 1)]


def _bars(chart: Bars) -> tuple[_Traces, _Layout]:
    count, room = len(chart.categories), _room(chart.categories) + 20
    traces: _Traces = []
    layout: _Layout = {
        "width": 340 * len(chart.panels) + room + 20,
        "height": 32 * count + 80,
        "margin": {"l": 20, "r": room, "t": 10, "b": 70, "pad": 6},
        "showlegend": False,
        "yaxis": _ticks(chart.categories, chart.right_to_left)
        | {"range": [count - 0.5, -0.5], "side": "right"},
    }
    for number, panel in enumerate(chart.panels, 1):
        domain = _domain(len(chart.panels) - number, len(chart.panels))
        layout[f"xaxis{number}"] = {"domain": domain, "range": [panel.low, panel.high], "title": panel.title}
        masked = [value is None for value in panel.values]
        colours = [MASKED if value is None else BLUE if value >= 0 else VERMILION for value in panel.values]
        traces.append(
            {
                "type": "bar",
                "orientation": "h",
                "xaxis": f"x{number}",
                "base": [panel.low if hidden else 0 for hidden in masked],
                "x": [panel.high - panel.low if value is None else value for value in panel.values],
                "text": [chart.masked_label if value is None else f"{value:z.2f}" for value in panel.values],
                "textfont": {"size": 13},
                "insidetextanchor": "middle",
                "marker": {"color": colours},
                "hovertemplate": "%{y}<br>%{text}<extra></extra>",
            }
        )
    return traces, layout


def _curves(chart: Curves) -> tuple[_Traces, _Layout]:
    traces: _Traces = []
    layout: _Layout = {
        "width": 360 + 260 * len(chart.panels),
        "height": 480,
        "margin": {"l": 70, "r": 20, "t": 40, "b": 140},
        "legend": {"orientation": "h", "y": -0.26, "x": 0.5, "xanchor": "center", "itemwidth": 44},
        "yaxis": {"title": chart.y_title, "rangemode": "tozero"},
        "annotations": [],
        "shapes": [],
    }
    for number, panel in enumerate(chart.panels, 1):
        axis, domain = f"x{number}", _domain(number - 1, len(chart.panels))
        layout[f"xaxis{number}"] = {
            "domain": domain,
            "title": chart.x_title,
            "zeroline": False,
            "matches": "x" if number > 1 else None,
        }
        place = {"xref": "paper", "yref": "paper", "x": sum(domain) / 2, "y": 1}
        layout["annotations"].append(
            place | {"text": panel.title, "xanchor": "center", "yanchor": "bottom", "showarrow": False}
        )
        if chart.marked_x is not None:
            span = {
                "xref": axis,
                "x0": chart.marked_x,
                "x1": chart.marked_x,
                "yref": "paper",
                "y0": 0,
                "y1": 1,
            }
            layout["shapes"].append(
                span | {"type": "line", "line": {"dash": "dot", "width": 1, "color": INK}}
            )
        traces += [
            {
                "type": "scatter",
                "mode": "lines+markers",
                "xaxis": axis,
                "x": line.x,
                "y": line.mean,
                "error_y": {"array": line.deviation, "thickness": 1},
                "name": line.name,
                "legendgroup": line.name,
                "showlegend": number == 1,
                "line": {"color": line.colour, "dash": "dash" if line.dashed else "solid"},
                "hoverlabel": {"namelength": -1},
            }
            for line in panel.lines
        ]
    return traces, layout
