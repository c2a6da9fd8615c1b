"""The library's calls for files."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import diacviz
from diacviz.encoding import naming
from diacviz.errors import DiacvizError
from diacviz.formats.kinds import KINDS, KINDS_WITH_COLUMNS, Kind, kind_of, require_matching_target
from diacviz.formats.limits import require_size
from diacviz.formats.output import atomic_output
from diacviz.formats.source import MarkupSource, Passage, Progress, Source, TextSource

if TYPE_CHECKING:
    from diacviz.inference.diacritizer import Diacritizer


def diacritize_file(
    source: str | os.PathLike[str],
    target: str | os.PathLike[str],
    model: "Diacritizer | None" = None,
    *,
    kind: Kind | None = None,
    columns: str | Sequence[str] = (),
    encoding: str = "utf-8",
    records: bool = False,
    in_place: bool = False,
    max_bytes: int | None = None,
    **options: Any,
) -> None:
    """Write ``source`` to ``target`` with marks added to its prose, and every other byte as it was.

    The target appears whole or not at all.

    Args:
        model: the default model if None.
        kind: by default, what the source's suffix says.
        columns: the columns of a table, or the fields of JSON, to mark.
        records: write JSON Lines instead, with each word's offsets, confidence and alternatives.
        in_place: allow the target to be the source.
        max_bytes: refuse a larger file, or a Word document whose text unpacks to more.
        options: as for ``Diacritizer.diacritize``.
    """
    source, target = Path(source), Path(target)
    with _open_path(source, kind, columns, encoding, max_bytes) as opened:
        if not in_place and target.exists() and target.samefile(source):
            raise DiacvizError("the target is the source. Pass in_place=True to overwrite it.")
        save(opened, target, model or diacviz.load(), source.name, records, **options)


def extract_text(
    source: str | os.PathLike[str],
    *,
    kind: Kind | None = None,
    columns: str | Sequence[str] = (),
    encoding: str = "utf-8",
    max_bytes: int | None = None,
    same_lines: bool = False,
) -> str:
    """The prose that ``diacritize_file`` would mark, with a line for each paragraph, cue or cell.

    Args:
        same_lines: put each on the line where it starts in the file, so that a line number fits both.
    """
    with _open_path(Path(source), kind, columns, encoding, max_bytes) as opened:
        passages = chain.from_iterable(opened.passages())
        return "".join(_on_their_lines(passages)) if same_lines else "\n".join(text for _, text in passages)


def _on_their_lines(passages: Iterable[Passage]) -> Iterator[str]:
    current = 1
    for number, (line, text) in enumerate(passages, 1):
        line = line or number
        # A line separator parts two passages of one line: the model heeds it, and editors do not count it.
        yield "\n" * (line - current) or "\u2028"
        yield text
        current = line


def open_source(
    file: BufferedReader,
    kind: Kind,
    columns: Sequence[str] = (),
    encoding: str = "utf-8",
    max_bytes: int | None = None,
    progress: Progress = lambda done: None,
) -> Source:
    if kind not in KINDS:
        raise DiacvizError(f"'{kind}' is not a kind of file. The kinds are {', '.join(KINDS)}.")
    if columns and kind not in KINDS_WITH_COLUMNS:
        raise DiacvizError(f"{kind} has no columns or fields to choose from.")
    if kind == "docx":
        from diacviz.formats.docx import WordSource

        return WordSource(file, max_bytes, progress)
    if kind == "text":
        return TextSource(file, encoding, progress)
    return MarkupSource(file, encoding, progress, kind, columns)


def save(
    source: Source, target: Path, model: "Diacritizer", name: str | None, records: bool, **options: Any
) -> None:
    # It brings numpy, which `diacviz --help` can do without.
    from diacviz.formats.records import write_records

    require_matching_target("jsonl" if records else source.kind, target)
    with atomic_output(target) as output:
        if records:
            write_records(source, output, model, name, **options)
        else:
            source.write_marked(output, model, **options)


@contextmanager
def _open_path(
    path: Path, kind: Kind | None, columns: str | Sequence[str], encoding: str, max_bytes: int | None
) -> Iterator[Source]:
    names = [name for name in ([columns] if isinstance(columns, str) else columns) if name]
    with naming(path), path.open("rb") as file:
        if max_bytes is not None:
            require_size(path.stat().st_size, max_bytes)
        yield open_source(file, kind or kind_of(path, names), names, encoding, max_bytes)
