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
    bins = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    return percent(np.abs(np.bincount(bins, confidence - right)).sum(), len(confidence), if_empty=0.0)


def errors_caught(confidence: np.ndarray, right: np.ndarray) -> float | None:
    flagged = np.argsort(confidence, stable=True)[: math.ceil(FLAGGED_SHARE * len(confidence))]
    return None if right.all() else percent((~right[flagged]).sum(), (~right).sum())


def measure_calibration(comparison: Comparison, confidence: np.ndarray) -> Calibration:
    """
    Args:
        confidence: ``[letters]``, the probability of each predicted class.
    """
    firsts = (comparison.document.from_start == 0).nonzero()[0]
    is_scored = np.logical_or.reduceat(comparison.scored, firsts)
    word_right = ~np.logical_or.reduceat(comparison.wrong, firsts)[is_scored]
    word_confidence = np.multiply.reduceat(confidence, firsts)[is_scored]
    return Calibration(
        letter_error=calibration_error(confidence[comparison.scored], ~comparison.wrong[comparison.scored]),
        word_error=calibration_error(word_confidence, word_right),
        errors_caught=errors_caught(word_confidence, word_right),
    )
