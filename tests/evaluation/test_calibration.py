import numpy as np
import pytest

from diacviz.evaluation import evaluate
from diacviz.evaluation.calibration import CalibrationTally, calibration_error, errors_caught


def test_being_right_as_often_as_claimed_is_no_error():
    assert calibration_error(np.full(10, 0.7), np.arange(10) < 7) == pytest.approx(0, abs=1e-9)


def test_too_sure_and_too_unsure_do_not_cancel():
    confidence, right = np.array([1.0, 1.0, 0.5, 0.5]), np.array([True, False, True, True])
    assert calibration_error(confidence, right) == pytest.approx(50)


def test_flagging_catches_the_errors_among_the_least_sure_tenth():
    confidence, right = np.linspace(0, 1, 20), np.ones(20, bool)
    assert errors_caught(confidence, right) is None
    right[[0, 1, 2, 19]] = False
    assert errors_caught(confidence, right) == 50


def test_a_word_is_as_sure_as_all_its_letters_together_and_unscored_words_are_left_out():
    comparison = evaluate("لَمْ جون قَدْ", "لَمْ جُونُ قَدَ", scoring="one-convention").comparison
    tally = CalibrationTally()
    tally.add(comparison, np.array([1, 1, 0.1, 0.1, 0.1, 0.5, 0.5]))
    result = tally.result()
    assert (result.letter_error, result.word_error, result.errors_caught) == (0, 12.5, 100)
