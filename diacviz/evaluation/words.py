"""The words behind the errors: the worst of all, and those of each cell of a confusion matrix."""

from dataclasses import dataclass

import numpy as np

from diacviz.evaluation.comparison import Comparison, remarked
from diacviz.script import strip_marks
from diacviz.script.marks import CLASS_COUNT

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


class WordRanker:
    """Counts on arrays, and builds strings only for the words that are kept."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        document = comparison.document
        self._occurrences = np.bincount(document.token_spelling)
        # Tokens of one spelling get the same number when both their marked forms are the same.
        weights = np.random.default_rng(0).integers(1 << 62, size=document.token_sizes.max())
        running = np.append(0, (weights[document.from_start] * comparison.cells).cumsum())
        self._forms = np.diff(running[document.token_letters])

    def worst(self, part: str) -> list[WordErrors]:
        wrong = self._comparison.wrong & self._comparison.in_part(part)
        return self._ranked(np.unique(self._comparison.document.letter_token[wrong]), WORST_KEPT)

    def by_cell(self, part: str) -> dict[tuple[int, int], list[WordErrors]]:
        """By gold and predicted class."""
        letters = self._comparison.in_part(part)
        cells, tokens = self._comparison.cells[letters], self._comparison.document.letter_token[letters]
        return {
            divmod(cell, CLASS_COUNT): self._ranked(tokens[cells == cell], KEPT_PER_CELL)
            for cell in np.bincount(cells).nonzero()[0].tolist()
        }

    def _ranked(self, tokens: np.ndarray, most: int) -> list[WordErrors]:
        spellings = self._comparison.document.token_spelling[tokens]
        distinct, counts = np.unique(spellings, return_counts=True)
        return [
            self._describe(tokens[spellings == spelling])
            for spelling in distinct[np.argsort(-counts, stable=True)[:most]]
        ]

    def _describe(self, tokens: np.ndarray) -> WordErrors:
        comparison, document = self._comparison, self._comparison.document
        _, first, counts = np.unique(self._forms[tokens], return_index=True, return_counts=True)
        typical = tokens[first[counts == counts.max()].min()]
        gold = remarked(document, comparison.gold, typical, typical)
        return WordErrors(
            word=strip_marks(gold),
            count=len(tokens),
            occurrences=int(self._occurrences[document.token_spelling[typical]]),
            gold=gold,
            predicted=remarked(document, comparison.predicted, typical, typical),
            lines=np.unique(comparison.token_lines[tokens])[:_LINES_KEPT].tolist(),
        )
