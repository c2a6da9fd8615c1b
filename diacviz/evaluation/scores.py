"""Diacritic and word error rates (Fadel et al. 2019), and what published systems scored."""

import math
from dataclasses import dataclass

import numpy as np

from diacviz.evaluation.comparison import Comparison
from diacviz.script.marks import NONE

VARIANTS = ((True, True), (False, True), (True, False), (False, False))
"""``(endings, unmarked)``, in the order of the published tables."""


@dataclass(frozen=True)
class Score:
    """
    Attributes:
        endings: Whether each word's last letter counts.
        unmarked: Whether letters that are bare in the gold text count.
        der, wer: The percentage of letters that are wrong, and of words that have a wrong letter.
    """

    endings: bool
    unmarked: bool
    der: float
    wer: float


@dataclass(frozen=True)
class PublishedSystem:
    name: str
    scores: tuple[Score, ...]


def percent(part: float, whole: float, if_empty: float = math.nan) -> float:
    return 100 * float(part) / float(whole) if whole else if_empty


def count_words(comparison: Comparison, letters: np.ndarray) -> int:
    """The number of words that have any of these letters."""
    return int(np.count_nonzero(np.bincount(comparison.document.letter_token[letters])))


def count_errors(comparison: Comparison) -> np.ndarray:
    """``[variants, 4]``: letters, wrong letters, words and wrong words, which add up over a text's blocks.

    A word counts in every variant, even where all its letters are left out.
    """
    words = count_words(comparison, comparison.scored)
    is_core, is_marked = comparison.document.from_end > 0, comparison.gold != NONE
    counts = []
    for endings, unmarked in VARIANTS:
        counted = comparison.scored & (is_core | endings) & (is_marked | unmarked)
        wrong = comparison.wrong & counted
        counts.append((counted.sum(), wrong.sum(), words, count_words(comparison, wrong)))
    return np.array(counts)


def scores_of(counts: np.ndarray) -> tuple[Score, ...]:
    return tuple(
        Score(*variant, percent(wrong, letters, if_empty=0.0), percent(wrong_words, words, if_empty=0.0))
        for variant, (letters, wrong, words, wrong_words) in zip(VARIANTS, counts, strict=True)
    )


def error_rates(comparison: Comparison) -> tuple[Score, ...]:
    """The four variants."""
    return scores_of(count_errors(comparison))


def _published(name: str, *rates: tuple[float, float]) -> PublishedSystem:
    return PublishedSystem(
        name, tuple(Score(*variant, *pair) for variant, pair in zip(VARIANTS, rates, strict=True))
    )


PUBLISHED = (
    _published(
        "Farasa (in Fadel et al. 2019)", (21.43, 58.88), (23.93, 53.13), (24.90, 57.28), (27.55, 51.84)
    ),
    _published("Shakkala (Barqawi 2017)", (3.73, 11.19), (2.88, 6.53), (4.36, 10.89), (3.33, 6.37)),
    _published("Abbad and Xiong 2020", (3.39, 9.94), (2.61, 5.83), (3.34, 7.98), (2.43, 3.98)),
    _published("Fadel et al. 2019b", (2.60, 7.69), (2.11, 4.57), (3.00, 7.39), (2.42, 4.44)),
    _published("D2 (AlKhamissi et al. 2020)", (1.85, 5.53), (1.49, 3.27), (2.11, 5.26), (1.71, 3.15)),
    _published("D3 (AlKhamissi et al. 2020)", (1.83, 5.34), (1.48, 3.11), (2.09, 5.08), (1.69, 3.00)),
)
"""On Fadel's test set, by the published scorer. All but Farasa are from Table 3 of AlKhamissi et al."""
