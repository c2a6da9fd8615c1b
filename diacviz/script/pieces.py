"""Cuts text where the two sides do not affect each other, so that any amount can be streamed."""

import re
from collections.abc import Iterable, Iterator

from diacviz.script.symbols import LINE_BREAKS

LONGEST_PIECE = 20_000
"""A line of more characters than this is read as several, cut after a sentence where there is one."""

_PLACES_TO_CUT = [
    re.compile(f"(?s).*{place}")
    for place in (f"[{LINE_BREAKS}]", r"[.؟?!]\s", r"\s", r"(?<=.)(?=[\u0621-\u063a\u0641-\u064a])", "")
]


def cuts(text: str) -> Iterator[int]:
    """The offsets at which pieces end, but for the last piece, which more text could extend."""
    start = 0
    while len(text) - start > LONGEST_PIECE:
        found = (place.match(text, start, start + LONGEST_PIECE) for place in _PLACES_TO_CUT)
        start = next(match.end() for match in found if match and match.end() > start)
        yield start


def blocks(chunks: Iterable[str], size: int) -> Iterator[str]:
    """Regroups text into blocks of about ``size`` characters, each of which parses as it does in the whole."""
    waiting: list[str] = []
    waiting_size = 0
    for chunk in chunks:
        waiting.append(chunk)
        waiting_size += len(chunk)
        if waiting_size > size + LONGEST_PIECE:
            text, start = "".join(waiting), 0
            for cut in cuts(text):
                if cut - start >= size:
                    yield text[start:cut]
                    start = cut
            waiting, waiting_size = [text[start:]], len(text) - start
    if waiting_size:
        yield "".join(waiting)
