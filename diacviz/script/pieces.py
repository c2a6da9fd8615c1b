"""Cuts text where the two sides do not affect each other, so that any amount can be streamed."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from diacviz.script.symbols import LINE_BREAKS

LONGEST_PIECE = 10_000
"""A line of more characters than this is read as several, cut after a sentence where there is one."""

_PLACES_TO_CUT = [
    re.compile(f"(?s).*{place}")
    for place in (f"[{LINE_BREAKS}]", r"[.؟?!]\s", r"\s", r"(?<=.)(?=[\u0621-\u063a\u0641-\u064a])", "")
]


def cuts(text: str) -> Iterator[int]:
    """The offsets at which pieces end, but for the last piece, which more text could extend."""
    start = 0
    while len(text) - start > LONGEST_PIECE:
        limit = start + LONGEST_PIECE
        limit += text[limit] in LINE_BREAKS  # A line is read the same with and without its line break.
        found = (place.match(text, start, limit) for place in _PLACES_TO_CUT)
        start = next(match.end() for match in found if match and match.end() > start)
        yield start


def split_blocks(text: str, size: int) -> list[str]:
    """Blocks of ``size`` characters or a little more, each of which parses as it does in the whole."""
    edges = [0]
    for cut in cuts(text):
        if cut - edges[-1] >= size:
            edges.append(cut)
    return [text[start:stop] for start, stop in pairwise([*edges, len(text)])]


def settled_blocks(chunks: Iterable[str]) -> Iterator[str]:
    """After each chunk, as much of the text so far as later chunks cannot affect."""
    waiting = ""
    for chunk in chunks:
        waiting += chunk
        after_last_line = max(map(waiting.rfind, LINE_BREAKS)) + 1
        if end := after_last_line + max(cuts(waiting[after_last_line:]), default=0):
            yield waiting[:end]
            waiting = waiting[end:]
    if waiting:
        yield waiting
