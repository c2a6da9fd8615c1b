"""A parsed text, and the way back to it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from diacviz.script.marks import CLASS_COUNT, CLASS_MARKS, IRREGULAR, NONE, SHADDA
from diacviz.script.ragged import bounds, owners, spans
from diacviz.script.symbols import from_codes, to_codes


@dataclass(frozen=True, eq=False)
class Document:
    """Tokens and letters as arrays, each with its place in the user's string.

    A token is an Arabic word, a run of digits, a punctuation mark, or ``x`` for a word in another script.
    Only Arabic words have letters.

    Attributes:
        letters: ``[letters]``, indices into ``LETTERS``.
        typed: ``[letters]``, the class of the marks in the text, or ``IRREGULAR``.
        writable: ``[letters]``, false where a mark has nowhere to go, as inside a ligature.
        letter_start, letter_end: ``[letters]``, offsets of the letter with its marks.
        token_start, token_end: ``[tokens]``, offsets.
        token_spelling: ``[tokens]``, indices into ``spellings``.
        token_letters: ``[tokens + 1]``, the bounds of each token's letters.
        line_tokens: ``[lines + 1]``, the bounds of each line's tokens. Lines without tokens are left out.
        spellings: the distinct tokens, without marks and with look-alikes folded.
    """

    text: str
    letters: np.ndarray
    typed: np.ndarray
    writable: np.ndarray
    letter_start: np.ndarray
    letter_end: np.ndarray
    token_start: np.ndarray
    token_end: np.ndarray
    token_spelling: np.ndarray
    token_letters: np.ndarray
    line_tokens: np.ndarray
    spellings: list[str]

    @cached_property
    def token_sizes(self) -> np.ndarray:
        """``[tokens]``, the number of letters in each."""
        return self.token_letters[1:] - self.token_letters[:-1]

    @cached_property
    def letter_token(self) -> np.ndarray:
        return owners(self.token_sizes)

    @cached_property
    def from_start(self) -> np.ndarray:
        """``[letters]``, 0 for a word's first letter."""
        return spans(0, self.token_sizes)

    @cached_property
    def from_end(self) -> np.ndarray:
        """``[letters]``, 0 for a word's last letter."""
        return -spans(1 - self.token_sizes, self.token_sizes)

    def anywhere_in_word(self, condition: np.ndarray) -> np.ndarray:
        """``[letters]``, whether the condition holds for any letter of the same word."""
        found = np.zeros(len(self.token_sizes), bool)
        found[self.letter_token[condition]] = True
        return found[self.letter_token]

    def words_only(self) -> "Document":
        """The same letters, without the tokens that have none."""
        is_word = self.token_sizes > 0
        return replace(
            self,
            token_start=self.token_start[is_word],
            token_end=self.token_end[is_word],
            token_spelling=self.token_spelling[is_word],
            token_letters=bounds(self.token_sizes[is_word]),
            line_tokens=np.unique(bounds(is_word)[self.line_tokens]),
        )


def _missing_classes() -> np.ndarray:
    typed, label = np.ogrid[: IRREGULAR + 1, :CLASS_COUNT]
    vowel = np.where(typed % SHADDA == NONE, label % SHADDA, NONE)
    shadda = np.where((label >= SHADDA) & (typed < SHADDA), SHADDA, NONE)
    return np.where(typed < CLASS_COUNT, vowel + shadda, NONE)


_MISSING = _missing_classes()
_MARK_CODES = np.array([[*map(ord, marks.ljust(2, "\0"))] for marks in CLASS_MARKS], "<u4")
_MARK_COUNTS = np.array([len(marks) for marks in CLASS_MARKS])


def added_classes(document: Document, labels: np.ndarray) -> np.ndarray:
    """``[letters]``, the part of each label that is not typed already and can be written."""
    return _MISSING[document.typed, labels] * document.writable


def insert_marks(document: Document, labels: np.ndarray) -> str:
    """The document's text with the labels' marks added, and nothing else changed."""
    added = added_classes(document, labels)
    marks = _MARK_CODES.take(added, axis=0).ravel()
    places = document.letter_end.repeat(_MARK_COUNTS[added])
    places += np.arange(len(places))
    codes = np.empty(len(document.text) + len(places), "<u4")
    is_original = np.ones(len(codes), bool)
    is_original[places] = False
    codes[places] = marks[marks > 0]
    codes[is_original] = to_codes(document.text)
    return from_codes(codes)
