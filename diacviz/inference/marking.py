"""From a network's prediction to the marks that are written, under the user's options."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from diacviz.errors import DiacvizError
from diacviz.inference.options import Options
from diacviz.inference.prediction import IMPOSSIBLE, Predictor, Request, softmax
from diacviz.script import Document, parse
from diacviz.script.completeness import lacks_mark
from diacviz.script.endings import KEEP, RULES, ending_rules, is_finished_ending
from diacviz.script.marks import ALLOWED, BARE, CLASS_COUNT, FATHATAN, NONE, PINNED, SHADDA

_SURE_ALONE = 0.9
"""A word is ambiguous if, standing alone, its stem has no reading that is this likely."""


def gather_hints(document: Document, options: Options, pins: Mapping[int, int]) -> np.ndarray:
    """``[letters]``. Typed marks outrank pins, and pins outrank the word list."""
    hints = document.typed.astype(np.int64)
    if options.word_list is not None:
        listed = options.word_list.hints(document)
        hints = np.where((listed >= PINNED) | (hints == NONE), listed, hints)
    for offset, label in pins.items():
        letter = document.letter_start.searchsorted(offset)
        if letter == len(hints) or document.letter_start[letter] != offset or not 0 <= label <= BARE:
            raise DiacvizError(
                f"Cannot pin class {label} at offset {offset}: a pin needs a letter and a class."
            )
        if ALLOWED[document.typed[letter], label % CLASS_COUNT]:
            hints[letter] = PINNED + label % CLASS_COUNT
    return hints


class Marking:
    """One document's prediction, and the ``labels`` to write."""

    def __init__(
        self,
        predictor: Predictor,
        document: Document,
        hints: np.ndarray,
        options: Options,
        attention: bool = False,
    ) -> None:
        self.document, self.hints, self.options = document, hints, options
        request = Request(options.style, voting=options.voting, attention=attention)
        self.prediction = predictor.predict(document, hints, request)
        self._rules = ending_rules(document, options.endings)
        self._is_kept = self._kept_as_typed()

        predicted = RULES[self._rules, self.prediction.labels]
        self.guess = self.labels = np.where(self._is_kept, document.typed % CLASS_COUNT, predicted)
        if options.min_confidence:
            self._withhold(self.confidence < options.min_confidence)
        if options.only_ambiguous:
            self._withhold(~self._depends_on_context(predictor))

    @cached_property
    def choices(self) -> np.ndarray:
        """``[letters, classes]``, the probability of writing each class, given the hints and the endings."""
        choices = softmax(np.where(ALLOWED[self.hints], self.prediction.scores, 4 * IMPOSSIBLE))
        one_hot = np.eye(CLASS_COUNT, dtype=np.float32)
        for rule in set(self._rules.tolist()) - {KEEP}:
            choices[self._rules == rule] @= one_hot[RULES[rule]]
        choices[self._is_kept] = one_hot[self.guess[self._is_kept]]
        return choices

    @cached_property
    def confidence(self) -> np.ndarray:
        """``[letters]``, the probability of the best guess, written or not."""
        return self.choices[np.arange(len(self.guess)), self.guess]

    def _kept_as_typed(self) -> np.ndarray:
        """``[letters]`` of the words that are fully marked already, but for those that the user pinned."""
        document, typed = self.document, self.document.typed
        excused = self.options.endings != "full" and is_finished_ending(document, self._rules)
        lacking = lacks_mark(document, typed, self.options.style, excused)
        return ~document.anywhere_in_word(lacking) & (self.hints == typed)

    def _withhold(self, letters: np.ndarray) -> None:
        is_pinned = self.hints != self.document.typed
        self.labels = np.where(letters & ~is_pinned, self.document.typed % CLASS_COUNT, self.labels)

    def _depends_on_context(self, predictor: Predictor) -> np.ndarray:
        """``[letters]`` of the words whose stem reads otherwise, or doubtfully, when they stand alone."""
        document, alone = self.document, parse("\n".join(self.document.spellings))
        prediction = predictor.predict(
            alone, np.zeros(len(alone.letters), np.int64), Request(self.options.style)
        )
        in_stem = (alone.from_end > 0) & (prediction.labels % SHADDA != FATHATAN)
        surprise = -np.log(prediction.probabilities.max(1)) * in_stem
        is_doubtful = np.bincount(alone.letter_token, surprise, len(alone.token_sizes)) > -np.log(_SURE_ALONE)

        spelling = document.token_spelling[document.letter_token]
        twin = alone.token_letters[spelling] + document.from_start
        labels = self.prediction.labels
        differs = in_stem[twin] & (labels % SHADDA != FATHATAN) & (labels != prediction.labels[twin])
        return is_doubtful[spelling] | document.anywhere_in_word(differs)
