"""The prose inside a file, and the way back from marked prose to the file.

A format only says which stretches of its source are not prose, and what the model sees in their
place. The marks are then inserted into the source itself, so no format is ever written anew.
"""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from diacviz.script.symbols import from_codes, to_codes

# The start and end of a stretch of source, and its stand-in. The characters of a stand-in share the
# stretch evenly, so that one mask can spell out a run of escapes.
Mask = tuple[int, int, str]

HIDDEN = ""  # Formatting, which may stand inside a word.
SPACE = " "
CODE = " x "  # To the model, a word in another script.
BREAK = "\n"  # No context reaches across.

# Enough for full batches, and little enough for a few arrays with an entry a character.
BLOCK = 1 << 18

_MARKS = range(0x064B, 0x0653)
_PASSAGE = re.compile(r"[^\s\ufeff][^\r\n]*")


class Piece:
    """A stretch of a file that can be marked on its own.

    Args:
        source: the stretch as it stands in the file.
        masks: in order and without overlap, with offsets into a text where `source` starts at `origin`.
        escape: how to write a mark, given its code point, on a letter that is itself an escape.
    """

    def __init__(self, source: str, masks: Iterable[Mask] = (), escape: str = "{:c}", origin: int = 0):
        self.source = source
        self._escape = escape
        parts: list[str] = []
        bounds = [0]
        for start, end, stand_in in masks:
            parts += (source[bounds[-1] : start - origin], stand_in)
            bounds += (start - origin, end - origin)
        parts.append(source[bounds[-1] :])
        self.prose = "".join(parts)
        # Part i runs from bound i to bound i + 1; the odd parts are stand-ins.
        self._source_bounds = np.array([*bounds, len(source)])
        self._prose_bounds = np.cumsum([0, *map(len, parts)])

    def _locate(self, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For the characters of the prose that end at `ends`: their end in the source, and if escaped."""
        part = np.searchsorted(self._prose_bounds, ends) - 1
        width = np.diff(self._source_bounds)[part] // np.diff(self._prose_bounds)[part]
        return self._source_bounds[part] + (ends - self._prose_bounds[part]) * width, part % 2 == 1

    def passages(self) -> Iterator[tuple[int, str]]:
        """The lines of prose that are not blank, each with an offset near its start in the source."""
        lines = list(_PASSAGE.finditer(self.prose))
        offsets, _ = self._locate(np.array([line.start() + 1 for line in lines], np.int64))
        return zip(offsets.tolist(), (" ".join(line.group().split()) for line in lines), strict=True)

    def with_marks(self, marked_prose: str) -> str:
        """The source, with the marks that `marked_prose` adds to the prose."""
        if len(marked_prose) == len(self.prose):
            return self.source
        offsets, marks = _added_marks(self.prose, marked_prose)
        places, escaped = self._locate(offsets)
        escapes = np.array([to_codes(self._escape.format(mark)) for mark in _MARKS])
        widths = np.where(escaped, escapes.shape[1], 1)
        inserted = np.repeat(marks, widths)
        inserted[np.repeat(escaped, widths)] = escapes[marks[escaped] - _MARKS.start].ravel()
        return from_codes(np.insert(to_codes(self.source), np.repeat(places, widths), inserted))


def cut(source: str, masks: Iterable[Mask], escape: str = "{:c}") -> Iterator[Piece]:
    """Cut a whole file into pieces of about a block, between passages."""
    origin = 0
    held: list[Mask] = []
    for mask in masks:
        held.append(mask)
        _, end, stand_in = mask
        if stand_in == BREAK and end - origin >= BLOCK:
            yield Piece(source[origin:end], held, escape, origin)
            origin, held = end, []
    yield Piece(source[origin:], held, escape, origin)


def _added_marks(plain: str, marked: str) -> tuple[np.ndarray, np.ndarray]:
    """The marks that only ``marked`` has: the offset in ``plain`` at which each goes, and its code point."""
    typed_bearers, typed = _find_marks(plain)
    bearers, marks = _find_marks(marked)
    # No letter is given a mark that it has, so a mark and its bearer tell typed from added.
    is_added = ~np.isin(bearers * len(_MARKS) + marks, typed_bearers * len(_MARKS) + typed)
    bearers = bearers[is_added]
    return bearers + typed_bearers.searchsorted(bearers, "right"), marks[is_added]


def _find_marks(text: str) -> tuple[np.ndarray, np.ndarray]:
    """For each mark: how many other characters precede it, which names its bearer, and its code point."""
    codes = to_codes(text)
    places = np.flatnonzero((codes >= _MARKS.start) & (codes < _MARKS.stop))
    return places - np.arange(len(places)), codes[places]
