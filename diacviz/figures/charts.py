"""What a figure shows, as plain data. The screen, print and table writers all read these."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from diacviz.figures.palette import Scale
from diacviz.figures.typography import drawable


def plain_values(values: np.ndarray) -> list[float | None]:
    """Numbers fit for JSON, with None for NaN."""
    return [None if math.isnan(value) else value for value in values.astype(float).round(4).tolist()]


@dataclass(frozen=True, kw_only=True)
class Chart:
    """
    Attributes:
        model: The name of the model or tool whose results these are.
        sha256: Its checkpoint's hash, where there is one.
        sentence: The marked text that the chart is about.
        notes: What a reader needs to know to read it.
    """

    title: str
    model: str
    sha256: str = ""
    sentence: str = ""
    notes: tuple[str, ...] = ()

    @property
    def heading(self) -> str:
        return drawable(f"{self.title} · {self.model}") + (f" ({self.sha256[:8]})" if self.sha256 else "")

    def to_dict(self) -> dict[str, Any]:
        return {"kind": type(self).__name__.lower(), **asdict(self)}


@dataclass(frozen=True)
class RowGroup:
    """Rows that belong together, such as the letters of one word."""

    label: str
    start: int
    stop: int


@dataclass(frozen=True, kw_only=True)
class Heatmap(Chart):
    """Cells are found by position, as labels repeat.

    Attributes:
        values: ``[rows][columns]``. None is a masked cell, which is not a zero.
        row_ids: What each row stands for: an index into ``Analysis.letters``, or a class id.
        column_ids: An index into ``Analysis.words`` (None for all words outside the figure), or a class id.
        cell_format: How to write the value in its cell, if at all.
    """

    rows: list[str]
    columns: list[str]
    values: list[list[float | None]]
    row_ids: list[int]
    column_ids: Sequence[int | None]
    scale: Scale
    value_title: str
    row_title: str = ""
    column_title: str = ""
    groups: tuple[RowGroup, ...] = ()
    right_to_left: bool = True
    cell_format: str = ""

    def row_groups(self) -> list[str]:
        """The label of each row's group."""
        labels = [""] * len(self.rows)
        for group in self.groups:
            labels[group.start : group.stop] = [group.label] * (group.stop - group.start)
        return labels


@dataclass(frozen=True)
class BarPanel:
    """One value for each category, None where it is masked, on a fixed axis."""

    title: str
    values: list[float | None]
    low: float = 0.0
    high: float = 1.0


@dataclass(frozen=True, kw_only=True)
class Bars(Chart):
    categories: list[str]
    panels: tuple[BarPanel, ...]
    masked_label: str = ""
    right_to_left: bool = True


@dataclass(frozen=True)
class Line:
    """A mean and its deviation at each x."""

    name: str
    x: list[float]
    mean: list[float]
    deviation: list[float]
    colour: str
    dashed: bool


@dataclass(frozen=True)
class CurvePanel:
    title: str
    lines: tuple[Line, ...]


@dataclass(frozen=True, kw_only=True)
class Curves(Chart):
    """Panels that share their axes. ``marked_x`` is a place to point out."""

    panels: tuple[CurvePanel, ...]
    x_title: str
    y_title: str
    marked_x: float | None = None
