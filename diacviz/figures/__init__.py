"""Figures as plain data, which is drawn for the screen or for print, or written as a table."""

from diacviz.figures.charts import Bars, Chart, Curves, Heatmap
from diacviz.figures.explanations import (
    attention,
    difference,
    letter_occlusion,
    marginals,
    occlusion,
    probabilities,
    transitions,
)
from diacviz.figures.export import FORMATS, render, save, to_plotly
from diacviz.figures.notebook import notebook_html
from diacviz.figures.results import confusion, hint_curves

__all__ = [
    "FORMATS",
    "Bars",
    "Chart",
    "Curves",
    "Heatmap",
    "attention",
    "confusion",
    "difference",
    "hint_curves",
    "letter_occlusion",
    "marginals",
    "notebook_html",
    "occlusion",
    "probabilities",
    "render",
    "save",
    "to_plotly",
    "transitions",
]
