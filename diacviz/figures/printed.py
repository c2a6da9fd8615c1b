"""Figures for print, drawn by matplotlib: SVG, PDF and PNG."""

import io
import threading
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib import font_manager, patheffects
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox, offset_copy

from diacviz.figures.charts import Bars, Chart, Curves, Heatmap
from diacviz.figures.palette import BLUE, INK, MASKED, RULE, VERMILION
from diacviz.figures.typography import (
    FONT_FAMILY,
    FONT_FILE,
    directed,
    is_right_to_left,
    shortened,
    width,
    wrapped,
)

_STYLE = {
    "font.family": [FONT_FAMILY, "DejaVu Sans"],
    "font.size": 11,
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": RULE,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.hashsalt": "diacviz",  # The same figure is then the same file.
}
# Lengths are in inches.
_ROW_HEIGHT = 0.3
_CHARACTER_WIDTH = 0.07
_MOST_LEVEL_WIDTH = 7.5  # Column labels are slanted where they would need more.
_SLANTED_WIDTH = 0.42
_DPI, _MOST_PIXELS = 300, 24e6

font_manager.fontManager.addfont(FONT_FILE)
# matplotlib's settings and fonts are shared by all threads.
_drawing = threading.Lock()


def to_image(charts: Sequence[Chart], format: str) -> bytes:
    """A PDF has a page for each chart. SVG and PNG take one."""
    image = io.BytesIO()
    with _drawing, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # An emoji in the sentence is drawn as a box, which is all that the warning would say.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        if format == "pdf":
            with PdfPages(image, metadata={"Title": charts[0].heading, "CreationDate": None}) as pages:
                for chart in charts:
                    figure, box = _draw(chart)
                    _outline_arabic(figure)
                    pages.savefig(figure, bbox_inches=box)
        else:
            (chart,) = charts
            figure, box = _draw(chart)
            dpi = min(_DPI, (_MOST_PIXELS / (box.width * box.height)) ** 0.5)
            metadata = {"Title": chart.heading, "Date": None} if format == "svg" else {"Title": chart.heading}
            figure.savefig(image, format=format, bbox_inches=box, dpi=dpi, metadata=metadata)
    return image.getvalue()


def _outline_arabic(figure: Figure) -> None:
    """As PDF text, matplotlib 3.11 shifts some Arabic words into their neighbours. Outlines stay put."""
    for text in figure.findobj(Text):
        if any(map(is_right_to_left, text.get_text())):
            text.set_path_effects([patheffects.Normal()])


def _draw(chart: Chart) -> tuple[Figure, Bbox]:
    """The plot gets the size that its cells need, and the page is then cut around its labels."""
    figure = Figure(figsize=(1, 1))
    match chart:
        case Heatmap() if chart.rows:
            _heatmap(figure, chart)
        case Bars():
            _bars(figure, chart)
        case Curves():
            _curves(figure, chart)
    plot = figure.get_tightbbox() if figure.axes else Bbox.from_bounds(0, 0, 4, 0.01)
    return figure, Bbox.union([plot, *_captions(figure, chart, plot)]).padded(0.1)


def _captions(figure: Figure, chart: Chart, plot: Bbox) -> list[Bbox]:
    page_width = max(plot.width, 4)
    sentence = [directed(line) for line in wrapped(chart.sentence, int(page_width / 0.09))]
    notes = [
        directed(line, is_right_to_left(note))
        for note in chart.notes
        for line in wrapped(note, int(page_width / 0.06))
    ]
    lines = [(line, plot.y1 + 0.22 + 0.36 * index, 15) for index, line in enumerate(reversed(sentence))]
    lines.append(
        (directed(chart.heading, is_right_to_left(chart.title)), plot.y1 + 0.22 + 0.36 * len(sentence), 12)
    )
    lines += [(line, plot.y0 - 0.2 - 0.2 * index, 10) for index, line in enumerate(notes)]
    texts = [figure.text((plot.x0 + plot.x1) / 2, y, line, size=size, ha="center") for line, y, size in lines]
    return [text.get_window_extent().transformed(figure.dpi_scale_trans.inverted()) for text in texts]


def _axes(figure: Figure, left: float, bottom: float, across: float, up: float, **options: Any) -> Axes:
    """The figure is one inch square, so its coordinates are inches."""
    return figure.add_axes((left, bottom, across, up), **options)


def _label(axes: Axes, x: float, y: float, text: str, shift: tuple[float, float], **options: Any) -> None:
    """Text some inches away from a point. Hundreds of these are far quicker than as many ticks."""
    axes.text(
        x, y, text, transform=offset_copy(axes.transData, axes.get_figure(root=True), *shift), **options
    )


def _heatmap(figure: Figure, chart: Heatmap) -> None:
    rows, columns, scale = len(chart.rows), len(chart.columns), chart.scale
    level_width = 0.2 + _CHARACTER_WIDTH * max(width(shortened(column)) for column in chart.columns)
    slanted = level_width * columns > _MOST_LEVEL_WIDTH
    cell_width = _SLANTED_WIDTH if slanted else max(level_width, 0.5)
    across, up = cell_width * columns, _ROW_HEIGHT * rows
    axes = _axes(figure, 0, 0, across, up, facecolor=MASKED, xticks=[], yticks=[])
    mesh = axes.pcolormesh(
        np.array(chart.values, float),
        cmap=LinearSegmentedColormap.from_list("scale", scale.colours),
        vmin=scale.low,
        vmax=scale.high,
        edgecolors="face",
        linewidth=0.2,  # Covers the hairlines that PDF viewers leave between cells.
    )
    axes.set(xlim=(columns, 0) if chart.right_to_left else (0, columns), ylim=(rows, 0))
    axes.spines[:].set_visible(True)
    axes.vlines(range(1, columns), 0, rows, colors="white", linewidth=0.6)
    axes.hlines([group.start for group in chart.groups[1:]], 0, columns, colors=RULE, linewidth=0.5)
    _heatmap_cells(axes, chart)
    _heatmap_labels(axes, chart, slanted)

    bar_width = min(max(across, 1.6), 3)
    bar_axes = _axes(figure, (across - bar_width) / 2, -0.26, bar_width, 0.1)
    bar = figure.colorbar(mesh, cax=bar_axes, orientation="horizontal", label=chart.value_title)
    if chart.cell_format == ".0f":
        bar.locator = MaxNLocator(6, integer=True)
    bar.ax.tick_params(labelsize=9, pad=0)
    bar.ax.xaxis.labelpad = -2


def _heatmap_cells(axes: Axes, chart: Heatmap) -> None:
    values = np.array(chart.values, float)
    # A cross tells a masked cell from a pale one in black-and-white print too.
    masked_rows, masked_columns = np.nonzero(np.isnan(values))
    axes.plot(masked_columns + 0.5, masked_rows + 0.5, "x", color=RULE, markersize=3, markeredgewidth=0.5)
    if chart.cell_format:
        for row, column in np.argwhere(np.nan_to_num(values)):
            value = values[row, column]
            text, colour = f"{value:z{chart.cell_format}}", chart.scale.ink(value)
            axes.text(column + 0.5, row + 0.5, text, size=9, color=colour, ha="center", va="center")


def _heatmap_labels(axes: Axes, chart: Heatmap, slanted: bool) -> None:
    mirrored = chart.right_to_left
    outward, away = (1, "left") if mirrored else (-1, "right")
    size = 12 if chart.groups else 11
    slant = {"rotation": -55 * outward, "ha": "right" if mirrored else "left", "va": "center"}
    for column, text in enumerate(chart.columns):
        text = directed(shortened(text), mirrored)
        options = slant | {"rotation_mode": "anchor"} if slanted else {"ha": "center"}
        _label(axes, column + 0.5, 0, text, (0, 0.14), size=size, **options)
    for row, text in enumerate(chart.rows):
        shift, align = (0.17, "center") if chart.groups else (0.06, away)
        _label(axes, 0, row + 0.5, directed(text, mirrored), (outward * shift, -0.04), size=size, ha=align)
    for group in chart.groups:
        middle, text = (group.start + group.stop) / 2, directed(shortened(group.label))
        _label(axes, 0, middle, text, (outward * 0.44, -0.04), size=size, ha=away)
        if group.stop - group.start > 1:
            beside = offset_copy(axes.transData, axes.get_figure(root=True), outward * 0.36)
            span = [group.start + 0.15, group.stop - 0.15]
            axes.plot([0, 0], span, color=RULE, linewidth=0.6, transform=beside, clip_on=False)
    if chart.row_title:
        inches = axes.get_tightbbox().transformed(axes.figure.dpi_scale_trans.inverted())  # type: ignore[union-attr]
        plot = axes.get_position()
        side = inches.x1 + 0.12 if mirrored else inches.x0 - 0.12
        axes.figure.text(
            side, plot.height / 2, chart.row_title, rotation=-90 * outward, ha="center", va="center"
        )
        axes.figure.text(plot.width / 2, inches.y1 + 0.05, chart.column_title, ha="center")


def _bars(figure: Figure, chart: Bars) -> None:
    """Panels run from right to left, starting at their shared labels."""
    count, across, gap = len(chart.categories), 2.6, 0.4
    for index, panel in enumerate(chart.panels):
        axes = _axes(figure, -index * (across + gap), 0, across, 0.3 * count, yticks=[], xlabel=panel.title)
        axes.set(xlim=(panel.low, panel.high), ylim=(count - 0.5, -0.5))
        axes.spines["left"].set_visible(False)
        axes.axvline(0, color=RULE, linewidth=0.6, clip_on=False)
        for row, value in enumerate(panel.values):
            if value is None:
                axes.axhspan(row - 0.4, row + 0.4, color=MASKED, linewidth=0)
                axes.text(
                    (panel.low + panel.high) / 2, row, chart.masked_label, size=9, ha="center", va="center"
                )
                continue
            axes.barh(row, value, height=0.7, color=BLUE if value >= 0 else VERMILION)
            inside = value > 0.85 * panel.high
            shift, align, colour = (-0.04, "right", "white") if inside else (0.04, "left", INK)
            text = f"{value:z.2f}".replace("-", "−")
            _label(axes, max(value, 0), row, text, (shift, 0), size=9, ha=align, va="center", color=colour)
    first = figure.axes[0]
    for row, text in enumerate(chart.categories):
        text = directed(shortened(text), chart.right_to_left)
        _label(first, chart.panels[0].high, row, text, (0.1, -0.04), size=12)


def _curves(figure: Figure, chart: Curves) -> None:
    across, gap = (2.6, 0.2) if len(chart.panels) > 1 else (4.4, 0)
    for index, panel in enumerate(chart.panels):
        first = figure.axes[0] if index else None
        axes = _axes(
            figure, index * (across + gap), 0, across, 2.6, sharex=first, sharey=first, xlabel=chart.x_title
        )
        axes.set_title(panel.title)
        axes.grid(color="#e6e6e6", linewidth=0.5)
        axes.tick_params(labelleft=not index, labelsize=9)
        for line in panel.lines:
            style: dict[str, Any] = {
                "color": line.colour,
                "linestyle": "--" if line.dashed else "-",
                "linewidth": 1.2,
            }
            axes.errorbar(
                line.x, line.mean, line.deviation, label=line.name, marker="o", ms=2.5, capsize=2, **style
            )
        if chart.marked_x is not None:
            axes.axvline(chart.marked_x, color=INK, linewidth=0.8, linestyle=":")
    figure.axes[0].set(ylabel=chart.y_title, ylim=(0, None))
    middle = (len(chart.panels) * (across + gap) - gap) / 2
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(),
        loc="upper center",
        bbox_to_anchor=(middle, -0.6),
        ncols=2,
        frameon=False,
        fontsize=10,
        handlelength=3,
        labelspacing=0.1,
    )
