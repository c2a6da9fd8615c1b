"""Gold and predicted classes side by side, letter by letter, and the text behind them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from diacviz.errors import DiacvizError
from diacviz.evaluation.texts import Block, blocks
from diacviz.script import Document, strip_marks
from diacviz.script.marks import CLASS_COUNT, CLASS_MARKS, NONE, UNKNOWN

PARTS = ("endings", "core")
"""A word's last letter, and its other letters."""

_CONTEXT = 60  # Tokens on each side of a word, where its line is longer.


@dataclass(frozen=True)
class Example:
    """A word in its sentence.

    Attributes:
        line: Its line in the gold text, from 1.
        gold, predicted, bare: That line, or the part of a long one that is near the word.
        start, end: The word's offsets in ``gold``.
    """

    line: int
    gold: str
    predicted: str
    bare: str
    word: str
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Comparison:
    """
    Attributes:
        document: The gold text.
        gold: ``[letters]``, ``UNKNOWN`` where a letter is not scored.
        predicted: ``[letters]``
    """

    document: Document
    gold: np.ndarray
    predicted: np.ndarray

    @cached_property
    def scored(self) -> np.ndarray:
        return self.gold != UNKNOWN

    @cached_property
    def wrong(self) -> np.ndarray:
        return self.scored & (self.gold != self.predicted)

    def in_part(self, part: str) -> np.ndarray:
        """``[letters]``, the scored letters of one of ``PARTS``."""
        return self.scored & ((self.document.from_end == 0) == (checked_part(part) == "endings"))

    def confusion(self, part: str) -> np.ndarray:
        """``[gold class, predicted class]``, numbers of letters."""
        cells = self.gold.astype(np.int16) * CLASS_COUNT + self.predicted
        counts = np.bincount(cells[self.in_part(part)], minlength=CLASS_COUNT**2)
        return counts.reshape(CLASS_COUNT, CLASS_COUNT)

    def example(self, token: int, line_number: int) -> Example:
        document = self.document
        line = document.line_tokens.searchsorted(token, "right") - 1
        first = max(document.line_tokens[line], token - _CONTEXT)
        last = min(document.line_tokens[line + 1] - 1, token + _CONTEXT)
        offset = document.token_start[first]
        gold = document.text[offset : document.token_end[last]]
        return Example(
            line=line_number,
            gold=gold,
            predicted=remarked(document, self.predicted, first, last),
            bare=strip_marks(gold),
            word=strip_marks(token_text(document, token)),
            start=int(document.token_start[token] - offset),
            end=int(document.token_end[token] - offset),
        )


@dataclass(frozen=True, eq=False)
class ComparedText:
    """A Comparison of any size, whose text is parsed again when it is needed."""

    text: str
    gold: np.ndarray
    predicted: np.ndarray

    def blocks(self) -> Iterator[tuple[Block, Comparison]]:
        for block in blocks(self.text):
            yield block, Comparison(block.document, self.gold[block.letters], self.predicted[block.letters])


def checked_part(part: str) -> str:
    if part not in PARTS:
        raise DiacvizError(f"'{part}' is not a part of a word. Choose from {', '.join(PARTS)}.")
    return part


def token_text(document: Document, token: int) -> str:
    return document.text[document.token_start[token] : document.token_end[token]]


def letter_texts(document: Document, labels: np.ndarray, letters: range) -> list[str]:
    """Each letter as the user typed it, with the marks of its label in place of its own."""
    starts, ends = document.letter_start[letters].tolist(), document.letter_end[letters].tolist()
    # The letters of a ligature share one character, which the first of them shows.
    return [
        "" if start == previous else strip_marks(document.text[start:end]) + CLASS_MARKS[max(label, NONE)]
        for previous, start, end, label in zip(
            [-1, *starts], starts, ends, labels[letters].tolist(), strict=False
        )
    ]


def remarked(document: Document, labels: np.ndarray, first: int, last: int) -> str:
    """The text from one token to another, with the marks of the labels in place of its own."""
    letters = range(document.token_letters[first], document.token_letters[last + 1])
    gap_starts = [document.token_start[first], *document.letter_end[letters].tolist()]
    gap_ends = [*document.letter_start[letters].tolist(), document.token_end[last]]
    texts = [*letter_texts(document, labels, letters), ""]
    return "".join(
        document.text[start:end] + text for start, end, text in zip(gap_starts, gap_ends, texts, strict=True)
    )
