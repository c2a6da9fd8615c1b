import json
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given

from diacviz import Analysis, DiacvizError
from diacviz.inference.analysis import LONGEST_SENTENCE
from diacviz.script import strip_marks
from diacviz.script.marks import DAMMA, FATHA, KASRA
from tests.texts import NEWS, any_text


def test_words_and_letters_point_into_the_source(d2):
    analysis = d2.analyze("  كُتب الدرس، PDF")
    assert [word.source for word in analysis.words] == ["كُتب", "الدرس", "،", "PDF"]
    assert " ".join(word.text for word in analysis.words[:2]) in analysis.text
    first = analysis.words[0].letters[0]
    assert (first.char, first.start, first.end, first.typed, first.confidence) == (
        "ك",
        2,
        4,
        "\u064f",
        pytest.approx(1, abs=0.01),
    )
    assert analysis.words[2].letters == analysis.words[2].alternatives == []


def test_alternatives_are_ranked_and_start_with_the_result(d2):
    word = d2.analyze("كتب").words[0]
    for alternatives in (word.alternatives, word.letters[0].alternatives):
        chances = [alternative.probability for alternative in alternatives]
        assert len(chances) > 1
        assert chances == sorted(chances, reverse=True)
        assert sum(chances) <= 1.0001
    assert word.alternatives[0].text == word.text


@pytest.mark.parametrize("voting", [False, True])
def test_attention_sums_to_one_over_the_other_words_of_the_line(d2, voting):
    analysis = d2.analyze(f"{NEWS} {NEWS}\nقال من قال من", voting=voting)
    attention, own = analysis.attention, [letter.word for letter in analysis.letters]
    assert attention.shape == (len(analysis.letters), len(analysis.words))
    np.testing.assert_allclose(attention.sum(1), 1, atol=1e-4)
    assert not attention[np.arange(len(own)), own].any()
    np.testing.assert_allclose(analysis.attention_of(analysis.sentences[-1]).sum(1), np.ones(10), atol=1e-4)


def test_a_lone_word_attends_to_nothing(d2):
    assert d2.analyze("كتب").attention.tolist() == [[0], [0], [0]]


def test_sentences(d2):
    analysis = d2.analyze('قال: "نعم." ثم دفع 3.5 دولار؟! انتهى\nسطر ' + "كلمة " * 150)
    texts = ["".join(analysis.words[index].source for index in words) for words in analysis.sentences]
    assert texts[:3] == ['قال:"نعم."', "ثمدفع3.5دولار؟!", "انتهى"]
    assert max(map(len, analysis.sentences)) <= LONGEST_SENTENCE
    assert [index for words in analysis.sentences for index in words] == list(range(len(analysis.words)))


def test_each_reading_can_be_pinned(d2):
    analysis = d2.analyze("كتب الدرس")
    readings = d2.readings(analysis, 0)
    assert {"كَتَبَ", "كُتِبَ"} <= {reading.text for reading in readings}
    for reading in readings:
        pinned = d2.analyze(analysis.source, pins=reading.pins)
        assert pinned.words[0].text == reading.text
        assert all(letter.pinned for letter in pinned.words[0].letters)
        assert d2.readings(pinned, 0) == readings


def test_readings_have_the_context_of_the_prediction(d2):
    analysis = d2.analyze(f"{NEWS} {NEWS}")
    sure = {
        index: word.text
        for index, word in enumerate(analysis.words)
        if word.letters and word.confidence > 0.8
    }
    assert {index: d2.readings(analysis, index)[0].text for index in sure} == sure


def test_a_typed_mark_outranks_a_pin(d2):
    assert d2.analyze("كُتب", pins={0: FATHA, 2: KASRA}).text.startswith("كُتِ")
    with pytest.raises(DiacvizError, match="offset 1"):
        d2.analyze("كُتب", pins={1: DAMMA})


def test_hiding_a_preposition_shakes_its_noun(d2):
    analysis = d2.analyze("مرحبا\nنظر إلى رجل")
    hidden = d2.occlusion(analysis, analysis.sentences[1])
    assert hidden.shape == (9, 3)
    assert np.isnan(hidden).nonzero()[1].tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    assert hidden[-1, 1] < hidden[-1, 0]


@pytest.mark.parametrize("words", [3, range(9), range(-2, 0), range(0, 3, 2)])
def test_words_that_are_not_there_are_named(d2, words):
    analysis = d2.analyze("نظر إلى رجل")
    for call in (analysis.attention_of, partial(d2.occlusion, analysis), partial(d2.readings, analysis)):
        with pytest.raises(DiacvizError, match="must be"):
            call(words)


def test_occlusion_refuses_a_matrix_too_large_for_memory(d2):
    analysis = d2.analyze("المدرسة " * 700)
    with pytest.raises(DiacvizError, match="each sentence"):
        d2.occlusion(analysis, range(700))


def test_a_failed_save_names_the_file(d2, tmp_path):
    with pytest.raises(DiacvizError, match="absent"):
        d2.analyze("نص").save(tmp_path / "absent" / "a.json")


@given(any_text)
def test_saving_and_loading(d2, tmp_path_factory, text):
    path, analysis = tmp_path_factory.getbasetemp() / "analysis.json", d2.analyze(text)
    analysis.save(path)
    loaded = Analysis.load(path)
    assert (loaded.source, loaded.text, loaded.model) == (text, analysis.text, d2.info)
    assert [word.text for word in loaded.words] == [word.text for word in analysis.words]
    assert loaded.sentences == analysis.sentences
    np.testing.assert_allclose(loaded.attention, analysis.attention, atol=1e-6)


def test_format_1_opens_whole():
    path = Path(__file__).with_name("analysis-1.json")
    analysis = Analysis.load(path)
    assert [strip_marks(word.text) for word in analysis.words] == ["وصل", "القطار", "."]
    assert analysis.attention.shape == (9, 3)
    assert analysis.to_dict()["columns"] == json.loads(path.read_bytes())["columns"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "cannot be read"),
        ("[]", "not a saved"),
        ('{"format": "diacviz-analysis", "version": 9}', "format 9"),
        ('{"format": "diacviz-analysis", "version": 1}', "damaged"),
    ],
)
def test_a_bad_file_is_named(tmp_path, content, message):
    (tmp_path / "a.json").write_text(content)
    with pytest.raises(DiacvizError, match=message):
        Analysis.load(tmp_path / "a.json")
