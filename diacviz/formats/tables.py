"""CSV and TSV: the cells of the chosen columns."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from diacviz.encoding import BYTE_ORDER_MARK
from diacviz.errors import DiacvizError
from diacviz.formats.lines import EOL, LONGEST_LINE, count_lines
from diacviz.formats.prose import BLOCK, BREAK, HIDDEN, Mask, Piece

# Rarest in prose first, for tables that split equally well on two.
_DELIMITERS = "\t|;,"
_HEADER_ROWS = 100
_HEADER_CHARACTERS = 100_000  # Under the csv module's limit for one cell.
_DOUBLED_QUOTE = re.compile('""')

_Readings = dict[str, list[tuple[list[str], int]]]
"""For each delimiter, the first rows: their cells, and the offset of their end."""


@dataclass(frozen=True)
class _Layout:
    delimiter: str  # Empty for a table of one column.
    width: int
    chosen: frozenset[int]
    body: int  # The offset of the first row of data.


def pieces(chunks: Iterable[str], columns: Sequence[str], quoting: bool) -> Iterator[Piece]:
    """Without ``quoting``, a quote is a character like any other, as in most speech corpora."""
    chunks = iter(chunks)
    text = _extend("", chunks)
    if not text.removeprefix(BYTE_ORDER_MARK).strip():
        yield Piece(text)
        return
    layout = _find_layout(text[:_HEADER_CHARACTERS], columns, quoting)
    row_pattern = _row_pattern(layout, quoting)
    line, position = 1, layout.body
    while text:
        masks: list[Mask] = []
        prose_end = 0
        while position < min(BLOCK, len(text)):
            row = row_pattern.match(text, position)
            if row is None or row.end() - position > LONGEST_LINE:
                raise DiacvizError(
                    f"line {line + count_lines(text, 0, position)} is not a row of {layout.width} cells and"
                    f" at most {LONGEST_LINE:,} characters.{_quoting_advice(layout) if quoting else ''}"
                )
            for start, end in map(row.span, range(1, len(layout.chosen) + 1)):
                if start == end:
                    continue
                quoted = quoting and end - start > 1 and text[start] == '"' == text[end - 1]
                masks.append((prose_end, start + quoted, BREAK))
                prose_end = end - quoted
                if quoted:
                    quotes = _DOUBLED_QUOTE.finditer(text, start + 1, prose_end)
                    masks += ((quote.start(), quote.start() + 1, HIDDEN) for quote in quotes)
            position = row.end()
        yield Piece(text[:position], [*masks, (prose_end, position, BREAK)])
        line += count_lines(text, 0, position)
        text, position = _extend(text[position:], chunks), 0


def _quoting_advice(layout: _Layout) -> str:
    return (
        f" Close its quotes, and put quotes around any cell that holds a {layout.delimiter or 'line end'!r}."
        " If this file never quotes its cells, use --kind unquoted."
    )


def _extend(text: str, chunks: Iterator[str]) -> str:
    """Read on until any row that starts in the first block is whole, or too long."""
    parts, length = [text], len(text)
    while length <= BLOCK + LONGEST_LINE and (chunk := next(chunks, None)) is not None:
        parts.append(chunk)
        length += len(chunk)
    return "".join(parts)


def _row_pattern(layout: _Layout, quoting: bool) -> re.Pattern[str]:
    """Matches a row, with a group for each chosen cell. It may lack cells, or have empty ones to spare."""
    delimiter = re.escape(layout.delimiter)
    quoted = r'"(?:[^"]++|"")*+"'
    # Exports that never quote still have cells that open with a quotation: "Yes," he said.
    cell = rf'(?>{quoted}(?= *+(?:[{delimiter}\r\n]|\Z))|(?:(?!")|(?={quoted}))[^{delimiter}\r\n]*+)'
    if not quoting:
        cell = rf"[^{delimiter}\r\n]*+"
    kept, other = f" *+({cell}) *+", f" *+{cell} *+"
    pattern, matched = kept if 0 in layout.chosen else other, 1
    # Cells in between are counted, since a pattern that spelt each out would be slow to compile.
    for index in sorted(layout.chosen - {0}):
        pattern += f"(?:{delimiter}{other}){{0,{index - matched}}}+(?:{delimiter}{kept})?+"
        matched = index + 1
    pattern += f"(?:{delimiter}{other}){{0,{layout.width - matched}}}+"
    return re.compile(rf'{pattern}(?:[{delimiter} ]|"")*+(?:{EOL}|\Z)')


def _find_layout(sample: str, columns: Sequence[str], quoting: bool) -> _Layout:
    readings = {
        delimiter: list(islice(_rows(sample, delimiter, quoting), _HEADER_ROWS)) for delimiter in _DELIMITERS
    }
    delimiter, width = _commonest_shape(readings)
    full_rows = (cells for cells, _ in readings[delimiter] if len(cells) == width)
    header: list[str] = max(islice(full_rows, 5), key=lambda cells: sum(map(bool, cells)), default=[])
    numbers = [str(number) for number in range(1, width + 1)]
    # A number is a position, even where an id equals it, unless the header's names are numbers.
    if columns and set(columns) <= set(numbers) and not "".join(header).isdecimal():
        chosen = frozenset(map(numbers.index, columns))
        return _Layout(delimiter if width > 1 else "", width, chosen, int(sample[0] == BYTE_ORDER_MARK))
    if columns and (layout := _layout_by_names(readings, columns)):
        return layout
    problem = f"no header has the column {' and '.join(map(repr, columns))}" if columns else "this is a table"
    raise DiacvizError(
        f"{problem}. Choose with --column from: {', '.join(repr(cell[:30]) for cell in header[:20])}"
        " (or by number, from 1, if there is no header)."
    )


def _layout_by_names(readings: _Readings, columns: Sequence[str]) -> _Layout | None:
    """The header is the first row that names the columns, with whichever delimiter makes it do so."""
    headers = [
        # A title that is also a column's name stands alone in its row.
        (sum(map(bool, cells)) < 2, end, -len(cells), delimiter, cells)
        for delimiter, rows in readings.items()
        for cells, end in rows
        if all(_places(column, cells) for column in columns)
    ]
    if not headers:
        return None
    _, end, _, delimiter, cells = min(headers)
    chosen = frozenset(chain.from_iterable(_places(column, cells) for column in columns))
    return _Layout(delimiter if len(cells) > 1 else "", len(cells), chosen, end)


def _rows(sample: str, delimiter: str, quoting: bool) -> Iterator[tuple[list[str], int]]:
    lines = io.StringIO(sample, newline="")
    lines.seek(sample.startswith(BYTE_ORDER_MARK))
    for cells in csv.reader(
        lines, delimiter=delimiter, quotechar='"' if quoting else None, skipinitialspace=True
    ):
        yield cells, lines.tell()


def _commonest_shape(readings: _Readings) -> tuple[str, int]:
    """The delimiter and the number of cells on which most rows agree."""
    shapes = Counter(
        (delimiter, len(cells)) for delimiter, rows in readings.items() for cells, _ in rows if len(cells) > 1
    )
    return max(shapes, key=shapes.__getitem__, default=(",", 1))


def _places(column: str, header: list[str]) -> list[int]:
    """Where the header has that name: exactly, or else as it looks on screen and in any case."""
    exact = [index for index, cell in enumerate(header) if cell == column]
    return exact or [index for index, cell in enumerate(header) if _looks(cell) == _looks(column)]


def _looks(name: str) -> str:
    return " ".join(
        re.sub("[\u200b-\u200f\u202a-\u202e]", "", unicodedata.normalize("NFKC", name)).split()
    ).casefold()
