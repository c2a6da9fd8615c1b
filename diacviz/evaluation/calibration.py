"""Whether a model is as sure as it is right."""

import math
from dataclasses import dataclass

import numpy as np

from diacviz.evaluation.comparison import Comparison
from diacviz.evaluation.scores import percent

FLAGGED_SHARE = 0.1
_BINS = 15


@dataclass(frozen=True)
class Calibration:
    """All in percent.

    Attributes:
        letter_error, word_error: The expected calibration error over letters, and over words.
        errors_caught: The share of wrong words that are among the least sure tenth. None if none is wrong.
    """

    letter_error: float
    word_error: float
    errors_caught: float | None


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, over bins of equal width, in percent."""
    return _mean_gap(_gaps(confidence, right), len(confidence))


def _gaps(confidence: np.ndarray, right: np.ndarray) -> np.ndarray:
    bins = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    return np.bincount(bins, confidence - right, _BINS)


def _mean_gap(gaps: np.ndarray, count: int) -> float:
    return percent(np.abs(gaps).sum(), count, if_empty=0.0)


def errors_caught(confidence: np.ndarray, right: np.ndarray) -> float | None:
    flagged = np.argsort(confidence, stable=True)[: math.ceil(FLAGGED_SHARE * len(confidence))]
    return None if right.all() else percent((~right[flagged]).sum(), (~right).sum())


class CalibrationTally:
    """Gathers a text's Calibration from its blocks."""

    def __init__(self) -> None:
        self._letter_gaps, self._letters = np.zeros(_BINS), 0
        self._word_confidence: list[np.ndarray] = []
        self._word_right: list[np.ndarray] = []

    def add(self, comparison: Comparison, confidence: np.ndarray) -> None:
        """
        Args:
            confidence: ``[letters]``, the probability of each predicted class.
        """
        scored = comparison.scored
        self._letter_gaps += _gaps(confidence[scored], ~comparison.wrong[scored])
        self._letters += int(scored.sum())
        firsts = (comparison.document.from_start == 0).nonzero()[0]
        is_scored = np.logical_or.reduceat(scored, firsts)
        self._word_right.append(~np.logical_or.reduceat(comparison.wrong, firsts)[is_scored])
        self._word_confidence.append(np.multiply.reduceat(confidence, firsts)[is_scored])

    def result(self) -> Calibration:
        confidence, right = np.concatenate(self._word_confidence), np.concatenate(self._word_right)
        return Calibration(
            letter_error=_mean_gap(self._letter_gaps, self._letters),
            word_error=calibration_error(confidence, right),
            errors_caught=errors_caught(confidence, right),
        )
