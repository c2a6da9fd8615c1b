"""How `evaluate` and `explain` write their reports and figures."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from diacviz.errors import DiacvizError
from diacviz.figures import Chart, render
from diacviz.figures.export import format_of
from diacviz.formats.output import atomic_output


def write_report(text: str) -> None:
    """In UTF-8, since the locale's encoding may have no Arabic."""
    sys.stdout.buffer.write(f"{text}\n".encode(errors="replace"))
    sys.stdout.buffer.flush()


def check_target(path: Path, inputs: Iterable[Path | None] = ()) -> str:
    """Gives the figure's format, or refuses before any slow work is done."""
    if path.exists() and any(source and source.exists() and path.samefile(source) for source in inputs):
        raise DiacvizError(f"{path} is also an input. Write the figure elsewhere.")
    return format_of(path)


def write_figures(charts: Sequence[Chart], path: Path) -> None:
    content = render(charts, format_of(path))
    with atomic_output(path) as file:
        file.write(content)
