"""The words of a dialect's training text, each with the ways in which it was marked."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from diacviz.script.letters import LETTERS
from diacviz.script.ragged import bounds, owners, spans
from diacviz.script.symbols import from_codes, to_codes

UNKNOWN_WORD = -1


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Words lie end to end, and so do their forms, each word's commonest first.

    Attributes:
        letters: ``[letters of all words]``
        sizes: ``[words]``, the number of letters in each.
        variety: ``[words]``, the number of forms that each has.
        labels: ``[letters of all forms]``, classes.
        counts: ``[forms]``, how often each was seen.
    """

    letters: np.ndarray
    sizes: np.ndarray
    variety: np.ndarray
    labels: np.ndarray
    counts: np.ndarray

    @cached_property
    def words(self) -> list[str]:
        spaced = np.insert(to_codes(LETTERS)[self.letters], self.word_letters[1:], ord(" "))
        return from_codes(spaced).split()

    @cached_property
    def word_letters(self) -> np.ndarray:
        """``[words + 1]``, bounds into ``letters``."""
        return bounds(self.sizes.astype(np.int64))

    @cached_property
    def word_forms(self) -> np.ndarray:
        """``[words + 1]``, bounds into the forms."""
        return bounds(self.variety.astype(np.int64))

    @cached_property
    def word_counts(self) -> np.ndarray:
        return np.add.reduceat(self.counts.astype(np.int64), self.word_forms[:-1])

    @cached_property
    def form_word(self) -> np.ndarray:
        return owners(self.variety)

    @cached_property
    def form_sizes(self) -> np.ndarray:
        return self.sizes[self.form_word].astype(np.int64)

    @cached_property
    def form_labels(self) -> np.ndarray:
        """``[forms + 1]``, bounds into ``labels``."""
        return bounds(self.form_sizes)

    @cached_property
    def _index(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words)}

    def find(self, spellings: list[str]) -> np.ndarray:
        """The index of each spelling among the words, or ``UNKNOWN_WORD``."""
        index = self._index
        return np.array([index.get(spelling, UNKNOWN_WORD) for spelling in spellings], np.int64)

    def labels_of(self, forms: np.ndarray) -> np.ndarray:
        """The classes of these forms, end to end."""
        return self.labels[spans(self.form_labels[forms], self.form_sizes[forms])]
