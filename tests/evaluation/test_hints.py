import json
import math
from itertools import pairwise

import numpy as np
import pytest

from diacviz.errors import DiacvizError
from diacviz.evaluation import HintCurves, evaluate_model, hint_curves, inject_hints
from diacviz.script import strip_marks

# Some marks are wrong on purpose, so that any model has errors for the hints to cover.
GOLD = "ذَهَبُ الْوَلَدِ إِلَى الْبَيْتُ،  ثُمَّ قَرَأَ PDF (رَقْمَ 3) 😀\nوَكَتُبَ جون دَرْسًا."


def letters(passage):
    return [letter for word in passage.words for letter in word.letters]


def test_a_higher_rate_keeps_the_hints_of_a_lower_one(d3):
    hinted = [
        {
            index
            for index, letter in enumerate(letters(inject_hints(d3, GOLD, rate)))
            if letter.state == "hinted"
        }
        for rate in (0, 0.3, 0.6, 1)
    ]
    assert not hinted[0]
    assert all(lower < higher for lower, higher in pairwise(hinted))


@pytest.mark.parametrize("hints_to", ["encoder", "decoder"])
def test_the_states_agree_with_the_marks_shown_and_with_the_error_rate(d3, hints_to):
    passage = inject_hints(d3, GOLD, 0.3, hints_to=hints_to)
    scored = [letter for letter in letters(passage) if letter.state != "unscored"]
    wrong = [letter for letter in scored if letter.text != letter.gold]
    assert wrong == [letter for letter in scored if letter.state == "wrong"]
    assert passage.der["covered", True] == pytest.approx(100 * len(wrong) / len(scored))
    assert passage.der["unhinted", True] == pytest.approx(
        100 * len(wrong) / sum(each.state != "hinted" for each in scored)
    )
    assert strip_marks(passage.text) == strip_marks(GOLD)


def test_the_ends_of_the_slider(d3):
    none, every = inject_hints(d3, GOLD, 0), inject_hints(d3, GOLD, 1, hints_to="decoder")
    assert none.der["own", True] == pytest.approx(evaluate_model(d3, GOLD).der)
    assert every.der["covered", True] == 0
    assert every.der["own", True] > 0
    assert math.isnan(every.der["unhinted", True])
    assert [letter.state for letter in letters(every)].count("unscored") == len("جون")
    with pytest.raises(DiacvizError, match="from 0 to 1"):
        inject_hints(d3, GOLD, 50)


def test_a_curve_is_the_slider_over_five_seeds(d3):
    steps = []
    curves = hint_curves(
        d3, GOLD, rates=[0, 50, 100], progress=lambda done, total: steps.append((done, total))
    )
    runs = [
        inject_hints(d3, GOLD, 0.5, seed=seed, hints_to="decoder").der["covered", True] for seed in range(5)
    ]
    point = curves.curve("decoder", "covered", True)[1]
    assert (point.rate, point.mean, point.deviation) == pytest.approx(
        (50, np.mean(runs), np.std(runs)), abs=1e-3
    )
    assert curves.routes == ("encoder", "decoder")
    assert [point.rate for point in curves.curve("encoder", "unhinted", False)] == [0, 50]
    assert steps == [(done, 14) for done in range(1, 15)]
    assert HintCurves.from_dict(json.loads(json.dumps(curves.to_dict(), allow_nan=False))) == curves


@pytest.mark.parametrize("gap", ["\n", " "])
def test_a_long_text_is_sampled_the_same_way_each_time(d2, gap):
    first, second = (hint_curves(d2, f"ذَهَبُ الْوَلَدُ{gap}" * 2000, rates=[0], sample_words=300) for _ in range(2))
    assert 300 <= first.words <= 800
    assert first == second
    assert first.routes == ("encoder",)
