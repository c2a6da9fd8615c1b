"""An analysis as a plain HTML table, which needs no script and so shows in any notebook."""

from html import escape
from typing import TYPE_CHECKING

from diacviz.figures.charts import Heatmap
from diacviz.figures.explanations import attention
from diacviz.figures.palette import MASKED, RULE
from diacviz.figures.typography import FONT_FAMILY, drawable

if TYPE_CHECKING:
    from diacviz import Analysis

_MOST_SENTENCES = 3
_FONTS = f"{FONT_FAMILY},'Noto Naskh Arabic','Geeza Pro','Traditional Arabic',serif"
_LABEL = (
    "font-weight:normal;font-size:1.3em;line-height:1.8;padding:0 .4em;text-align:center;white-space:nowrap"
)


def notebook_html(analysis: "Analysis") -> str:
    """The first few sentences, each with its attention heatmap."""
    sentences = analysis.sentences or [range(0)]
    parts = [_figure(attention(analysis, words)) for words in sentences[:_MOST_SENTENCES]]
    if len(sentences) > _MOST_SENTENCES:
        parts.append(
            f"<p>These are the first {_MOST_SENTENCES} of {len(sentences)} sentences. For another, use "
            "<code>figures.to_plotly(figures.attention(analysis, analysis.sentences[i]))</code>.</p>"
        )
    return "".join(parts)


def _figure(chart: Heatmap) -> str:
    notes = " ".join([f"{chart.heading}.", *chart.notes])
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="margin-bottom:1em">'
        f'<div dir="rtl" lang="ar" style="font-family:{_FONTS}">'
        f'<p style="font-size:1.8em;line-height:2;text-align:right">{_text(chart.sentence)}</p>'
        f'<div style="overflow:auto;max-height:40em">{_table(chart) if chart.rows else ""}</div></div>'
        f"<p>{_text(notes)}</p></div>"
    )


def _text(text: str) -> str:
    return escape(drawable(text))


def _table(chart: Heatmap) -> str:
    heads = "".join(
        f'<th scope="col" style="{_LABEL};min-width:1.3em">{_text(column)}</th>' for column in chart.columns
    )
    groups = {group.start: group for group in chart.groups}
    rows = []
    for index, (letter, values) in enumerate(zip(chart.rows, chart.values, strict=True)):
        start = "<tr>"
        if group := groups.get(index):
            word = f'<th rowspan="{group.stop - group.start}" style="{_LABEL}">{_text(group.label)}</th>'
            start = f'<tr style="border-top:1px solid {RULE}">{word}'
        cells = "".join(_cell(chart, value) for value in values)
        rows.append(f'{start}<th scope="row" style="{_LABEL}">{_text(letter)}</th>{cells}</tr>')
    return (
        '<table dir="rtl" style="border-collapse:collapse;table-layout:auto;margin:0">'
        f'<tr><td colspan="2"></td>{heads}</tr>{"".join(rows)}</table>'
    )


def _cell(chart: Heatmap, value: float | None) -> str:
    if value is None:
        return f'<td title="masked" style="background:{MASKED};color:{RULE};text-align:center">×</td>'
    colours = f"background:rgb{chart.scale.rgb(value)};color:{chart.scale.ink(value)};text-align:center"
    return f'<td title="{value:.3f}" style="{colours}">{f"{value:.2f}" if value >= 0.1 else ""}</td>'
