"""The words behind the errors: the worst of all, and those of each cell of a confusion matrix."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from diacviz.evaluation.comparison import PARTS, Comparison, remarked
from diacviz.evaluation.texts import Block
from diacviz.script import strip_marks
from diacviz.script.marks import CLASS_COUNT, UNKNOWN
from diacviz.script.ragged import bounds, owners, spans

WORST_KEPT = 50
KEPT_PER_CELL = 20
_LINES_KEPT = 5


@dataclass(frozen=True)
class WordErrors:
    """
    Attributes:
        word: Without marks.
        count: How often it is wrong or, for a cell, how many of the cell's letters are its own.
        occurrences: How often it stands in the text.
        gold, predicted: The commonest pair of marked forms among those counted.
        lines: The first few lines of the gold text where it is counted.
    """

    word: str
    count: int
    occurrences: int
    gold: str
    predicted: str
    lines: list[int]


Cell = tuple[int, int]
"""A gold and a predicted class."""


class _Ranked(NamedTuple):
    typical: int  # A word of the text that has the commonest form, by its place among the words.
    times: int
    occurrences: int
    lines: list[int]


class Forms:
    """A text's distinct forms, each a spelling with its gold and predicted classes, and where they stand."""

    def __init__(self) -> None:
        self.ids: dict[bytes, int] = {}
        self.of_words, self.lines = array("i"), array("i")

    def add(self, block: Block, comparison: Comparison) -> None:
        document = block.document
        rows = np.stack([document.letters, comparison.gold, comparison.predicted], axis=1)
        packed, edges = rows.astype(np.int8).tobytes(), 3 * np.unique(document.token_letters)
        ids = self.ids
        self.of_words.extend(ids.setdefault(packed[a:b], len(ids)) for a, b in pairwise(edges.tolist()))
        self.lines.extend(block.token_lines[document.token_sizes > 0].tolist())


def rank_words(
    forms: Forms, comparisons: Iterable[Comparison]
) -> tuple[dict[str, list[WordErrors]], dict[str, dict[Cell, list[WordErrors]]]]:
    """For each part, its worst words and its cells' words. The blocks give them as they were typed."""
    ranker = _Ranker(forms)
    worst = {part: ranker.worst(part) for part in PARTS}
    cells = {part: ranker.by_cell(part) for part in PARTS}
    lists = chain(worst.values(), *(by_cell.values() for by_cell in cells.values()))
    typed = dict(_as_typed({word.typical for words in lists for word in words}, comparisons))

    def described(words: list[_Ranked]) -> list[WordErrors]:
        return [
            WordErrors(strip_marks(typed[typical][0]), times, occurrences, *typed[typical], lines)
            for typical, times, occurrences, lines in words
        ]

    return (
        {part: described(words) for part, words in worst.items()},
        {part: {cell: described(words) for cell, words in cells[part].items()} for part in PARTS},
    )


def _as_typed(words: set[int], comparisons: Iterable[Comparison]) -> Iterator[tuple[int, tuple[str, str]]]:
    """Each of these words with its gold and its predicted marks."""
    waiting, first = sorted(words, reverse=True), 0
    for comparison in comparisons:
        document = comparison.document
        tokens = document.token_sizes.nonzero()[0]
        while waiting and waiting[-1] < first + len(tokens):
            token = tokens[waiting[-1] - first]
            gold = remarked(document, comparison.gold, token, token)
            yield waiting.pop(), (gold, remarked(document, comparison.predicted, token, token))
        if not waiting:
            return
        first += len(tokens)


class _Ranker:
    """Counts over the distinct forms' letters. In a tie, what comes first in the text wins."""

    def __init__(self, forms: Forms) -> None:
        spellings: dict[bytes, int] = {}
        self._spelling = np.array([spellings.setdefault(form[::3], len(spellings)) for form in forms.ids])
        _, self._gold, self._predicted = np.frombuffer(b"".join(forms.ids), np.int8).reshape(-1, 3).T
        self._letter_form = owners(np.array([len(form) // 3 for form in forms.ids]))
        self._is_last = np.append(self._letter_form[1:] != self._letter_form[:-1], True)

        self._lines, self._counts = np.asarray(forms.lines), np.bincount(forms.of_words)
        self._words = np.argsort(forms.of_words, stable=True)  # Grouped by form.
        self._first_words = bounds(self._counts)
        self._occurrences = np.bincount(self._spelling, self._counts)

    def worst(self, part: str) -> list[_Ranked]:
        wrong = self._in_part(part) & (self._gold != self._predicted)
        return self._ranked(np.unique(self._letter_form[wrong]), WORST_KEPT)

    def by_cell(self, part: str) -> dict[Cell, list[_Ranked]]:
        letters = self._in_part(part)
        cells = self._gold[letters].astype(np.int16) * CLASS_COUNT + self._predicted[letters]
        forms = self._letter_form[letters]
        return {
            divmod(cell, CLASS_COUNT): self._ranked(forms[cells == cell], KEPT_PER_CELL)
            for cell in np.unique(cells).tolist()
        }

    def _in_part(self, part: str) -> np.ndarray:
        return (self._gold != UNKNOWN) & (self._is_last == (part == "endings"))

    def _ranked(self, forms: np.ndarray, most: int) -> list[_Ranked]:
        """A form that is named twice counts twice."""
        distinct, spellings = np.unique(self._spelling[forms], return_inverse=True)
        times = np.bincount(spellings, self._counts[forms], len(distinct))
        return [self._describe(forms[spellings == index]) for index in np.argsort(-times, stable=True)[:most]]

    def _describe(self, named: np.ndarray) -> _Ranked:
        forms, repeats = np.unique(named, return_counts=True)
        times = repeats * self._counts[forms]
        typical = forms[times.argmax()]
        words = self._words[spans(self._first_words[forms], self._counts[forms])]
        return _Ranked(
            typical=int(self._words[self._first_words[typical]]),
            times=int(times.sum()),
            occurrences=int(self._occurrences[self._spelling[typical]]),
            lines=np.unique(self._lines[words])[:_LINES_KEPT].tolist(),
        )
