"""The words and letters of an Analysis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from diacviz.script.marks import BARE, CLASS_MARKS, NONE

DOUBT = 0.8
"""A letter is doubtful below this confidence."""
LEAST_LIKELY = 0.001
"""Less likely alternatives are not listed."""
MOST_READINGS = 6


class Alternative(NamedTuple):
    marks: str
    label: int
    probability: float


class Reading(NamedTuple):
    """A way to mark a word. Passing ``pins`` to ``analyze`` chooses it."""

    text: str
    probability: float
    pins: dict[int, int]


@dataclass(frozen=True, eq=False)
class Letter:
    """One Arabic letter.

    Attributes:
        char: the letter as it is read; the source may have a look-alike or a ligature there.
        start, end: offsets in the source, of the letter with its typed marks.
        word: the index of its word.
        label: its class in the result.
        typed: the marks that the source has on it.
        pinned: whether a pin or the word list set it.
        confidence: the probability of the model's best guess.
        probabilities: ``[classes]``, the network's own.
        choices: ``[classes]``, the probabilities once hints and the rules for endings apply.
    """

    char: str
    start: int
    end: int
    word: int
    label: int
    typed: str
    pinned: bool
    confidence: float
    probabilities: np.ndarray = field(repr=False)
    choices: np.ndarray = field(repr=False)

    @property
    def marks(self) -> str:
        return CLASS_MARKS[self.label] or self.typed

    @property
    def doubtful(self) -> bool:
        return self.confidence < DOUBT

    @property
    def alternatives(self) -> list[Alternative]:
        """Its possible marks, likeliest first."""
        likely = [
            (chance, label) for label, chance in enumerate(self.choices.tolist()) if chance >= LEAST_LIKELY
        ]
        return [
            Alternative(CLASS_MARKS[label], label, chance) for chance, label in sorted(likely, reverse=True)
        ]


@dataclass(frozen=True, eq=False)
class Word:
    """One token: an Arabic word or, with no letters, punctuation, a number or a word in another script.

    Attributes:
        text: with its marks.
        source: as it was given, from ``start`` to ``end``.
    """

    text: str
    source: str
    start: int
    end: int
    letters: list[Letter] = field(repr=False)

    @property
    def confidence(self) -> float:
        return math.prod((letter.confidence for letter in self.letters), start=1.0)

    @property
    def doubtful(self) -> bool:
        return any(letter.doubtful for letter in self.letters)

    @property
    def alternatives(self) -> list[Reading]:
        """The likeliest readings, taking the letters as independent. ``Diacritizer.readings`` does not."""
        beam: list[tuple[float, tuple[int, ...]]] = [(1.0, ())]
        for letter in self.letters:
            options = letter.alternatives
            longer = [
                (so_far * chance, (*labels, label)) for so_far, labels in beam for _, label, chance in options
            ]
            beam = sorted(longer, reverse=True)[:MOST_READINGS]
        likely = [reading for reading in beam if reading[0] >= LEAST_LIKELY] or beam[:1]
        return [self.reading(labels, chance) for chance, labels in likely if labels]

    def reading(self, labels: Sequence[int], probability: float) -> Reading:
        """This word with other classes on its letters."""
        pairs = list(zip(self.letters, labels, strict=True))
        text = "".join(letter.char + CLASS_MARKS[label] for letter, label in pairs)
        pins = {letter.start: BARE if label == NONE else label for letter, label in reversed(pairs)}
        return Reading(text, probability, pins)
