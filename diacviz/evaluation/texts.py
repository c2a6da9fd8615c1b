"""Texts to score, parsed a block at a time, since a parsed text is tens of times the size of its string."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from diacviz.errors import DiacvizError
from diacviz.formats.lines import count_lines
from diacviz.script import Document, parse
from diacviz.script.pieces import split_blocks
from diacviz.script.symbols import to_codes

Text = str | Sequence[str]

BLOCK_SIZE = 200_000  # Characters, of which about half are marks.


@dataclass(frozen=True, eq=False)
class Block:
    """
    Attributes:
        start, first_line: Where it starts in the whole text.
        letters: Its letters, among those of the whole text.
    """

    document: Document
    start: int
    first_line: int
    letters: slice

    @cached_property
    def token_lines(self) -> np.ndarray:
        """``[tokens]``, each token's line as an editor numbers it."""
        codes = to_codes(self.document.text)
        is_end = codes == ord("\n")
        is_end[:-1] |= (codes[:-1] == ord("\r")) & ~is_end[1:]
        return is_end.nonzero()[0].searchsorted(self.document.token_start) + self.first_line


def blocks(text: str) -> Iterator[Block]:
    """Those that have Arabic letters."""
    line, letter = 1, 0
    edges = [0, *accumulate(map(len, split_blocks(text, BLOCK_SIZE)))]
    for start, end in pairwise(edges):
        document = parse(text[start:end])
        if count := len(document.letters):
            yield Block(document, start, line, slice(letter, letter + count))
        letter += count
        # A line end that is cut in two is counted with its second half.
        line += count_lines(text, start, end) - text.startswith("\r\n", end - 1)


def joined(text: Text) -> str:
    if isinstance(text, str):
        return text
    lines = list(text) if isinstance(text, Iterable) else [text]
    if not all(isinstance(line, str) for line in lines):
        raise DiacvizError("A text to score must be a str or a list of str. Read a file first.")
    return "\n".join(line.rstrip("\r\n") for line in lines)


def checked_gold(text: Text) -> str:
    gold, problem = joined(text), "has no Arabic words."
    for block in blocks(gold):
        if block.document.typed.any():
            return gold
        problem = "has no vowel marks. It must be the correctly marked text."
    raise DiacvizError(f"The gold text {problem}")
