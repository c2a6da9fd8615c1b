"""Lines, however they end."""

import re
from collections.abc import Iterable, Iterator

from diacviz.errors import DiacvizError

EOL = r"(?:\r\n?+|\n)"
LINE_END = re.compile(EOL)
LINE = re.compile(rf"(?!\Z)([^\r\n]*){EOL}?")

LONGEST_LINE = 2_000_000


def count_lines(text: str, start: int = 0, end: int | None = None) -> int:
    """How many lines end in `text[start:end]`."""
    return text.count("\n", start, end) + text.count("\r", start, end) - text.count("\r\n", start, end)


def whole_lines(chunks: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Regroup a stream into blocks of whole lines, as soon as they are whole, each with its line number."""
    line, rest = 1, ""
    for chunk in chunks:
        text = rest + chunk
        # A final carriage return may be the first half of a line end.
        end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
        if end:
            yield line, text[:end]
            line += count_lines(text, 0, end)
        rest = text[end:]
        if len(rest) > LONGEST_LINE:
            raise DiacvizError(f"line {line} is over the limit of {LONGEST_LINE:,} characters.")
    if rest:
        yield line, rest
