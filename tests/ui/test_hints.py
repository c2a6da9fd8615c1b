import json
from collections import Counter

import pytest

from diacviz import evaluation

GOLD = "حُمِلَ الْخَبَرُ إِلَى الْقَرْيَةِ، فَهَبَّ أَهْلُهَا.\nفُتِحَ الْبَابُ (3) 😀"
UNLIKELY = "ذِهُبِ الْوَلَدُ إِلَى الْمَدْرَسَةِ"  # No model guesses the first word.


@pytest.fixture
def visitor(visitor):
    visitor.click("#tab-hints")
    return visitor


def marker_place(visitor):
    marker = visitor["#curves circle"].first
    return float(marker.get_attribute("cx")), float(marker.get_attribute("cy"))


def test_the_slider_injects_the_visitors_own_marks(visitor, d2):
    visitor.select("#passage", "own")
    visitor.fill("#gold", GOLD)
    for rate in (0, 50, 100):
        visitor.fill("#rate", str(rate))
        expected = evaluation.inject_hints(d2, GOLD, rate / 100)
        states = [letter.state for word in expected.words for letter in word.letters]
        drawn = visitor["#hinted .word > [class]"].evaluate_all("spans => spans.map(span => span.className)")
        assert visitor.text("#hinted") == expected.text
        assert drawn == states
        assert visitor.texts("#hint-counts strong") == [
            str(Counter(states)[state]) for state in ("hinted", "right", "wrong")
        ]
    assert visitor.texts("#hint-scores dd")[1:] == ["0.0%", "–"]


def test_the_point_moves_along_the_stored_curve(visitor):
    curve = evaluation.load_benchmark("d2").curves.curve("encoder", "own", True)
    places = []
    for point in (curve[0], curve[5]):
        visitor.fill("#rate", str(round(point.rate)))
        assert visitor.text("#curves circle >> nth=0") == f"{point.mean:.2f}%"
        places.append(marker_place(visitor))
    assert places[0][0] < places[1][0] and places[0][1] < places[1][1]


def test_the_papers_way_is_drawn_beside_ours(visitor, d3):
    visitor.click("#paper-way")
    assert visitor["#model"].input_value() == "d3"
    assert visitor["#curves figure"].count() == 3
    assert visitor["#curves .series.decoder"].count() == visitor["#curves .series.encoder"].count() == 6
    visitor.select("#passage", "own")
    visitor.fill("#gold", UNLIKELY)
    visitor.fill("#rate", "100")
    for route in ("encoder", "decoder"):
        visitor.select("#route", route)
        expected = evaluation.inject_hints(d3, UNLIKELY, 1, hints_to=route).der["own", True]
        assert float(visitor.text("#hint-scores dd >> nth=0")[:-1]) == pytest.approx(expected, abs=0.06)


def test_a_wrong_word_is_listed_with_its_gold_form(visitor):
    visitor.select("#passage", "own")
    visitor.fill("#gold", UNLIKELY)
    visitor.fill("#rate", "0")
    written = visitor.text("#hinted .word >> nth=0")
    assert visitor.texts("#corrections .change >> nth=0 >> bdi") == [written, UNLIKELY.split()[0]]
    visitor.fill("#rate", "100")
    assert visitor.text("#corrections") == ""


def test_a_gold_file_gets_its_own_curves(visitor, d2):
    visitor.upload("#curves-file", "mine.txt", GOLD)
    assert "d2 on mine.txt" in visitor.text("#curves-source")
    assert visitor["#curves-progress"].evaluate("bar => [bar.value, bar.hidden]") == [1, True]
    (figure,) = json.loads(visitor.export("#curves-export", "json")[1])["figures"]
    expected = evaluation.hint_curves(d2, GOLD).curve("encoder", "own", True)
    assert figure["panels"][0]["lines"][0]["mean"] == [point.mean for point in expected]
    visitor.click("#curves-benchmark")
    assert "Fadel" in visitor.text("#curves-source")


def test_a_passage_without_marks_is_refused(visitor):
    visitor.select("#passage", "own")
    visitor.fill("#gold", "نص بلا حركات")
    assert "no vowel marks" in visitor.problem
