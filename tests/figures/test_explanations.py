import numpy as np
import pytest

import diacviz
from diacviz import figures
from diacviz.errors import DiacvizError
from diacviz.script import strip_marks


def test_repeated_words_have_their_own_columns_and_only_the_own_word_is_masked(d2):
    analysis = d2.analyze("قال من قال من")
    chart = figures.attention(analysis)
    values = np.array(chart.values, float)
    assert [strip_marks(column) for column in chart.columns] == ["قال", "من", "قال", "من"]
    assert np.argwhere(np.isnan(values)).tolist() == [
        [row, letter.word] for row, letter in enumerate(analysis.letters)
    ]
    assert np.nan_to_num(values) == pytest.approx(analysis.attention, abs=1e-4)
    assert (chart.scale.low, chart.scale.high, chart.right_to_left) == (0, 1, True)
    assert "".join(chart.rows) == analysis.text.replace(" ", "")


def test_the_endings_view_is_the_last_row_of_each_word(d2):
    analysis = d2.analyze("ذهب الولد، 3 مرات")
    whole, endings = figures.attention(analysis), figures.attention(analysis, endings_only=True)
    assert endings.row_ids == [2, 7, 11]
    assert endings.values == [whole.values[row] for row in endings.row_ids]


def test_attention_that_leaves_a_sentence_is_shown_and_not_lost(d2):
    analysis = d2.analyze("ذهب الولد إلى المدرسة. ثم عاد إلى البيت.")
    chart = figures.attention(analysis, analysis.sentences[1])
    assert chart.column_ids == [5, 6, 7, 8, 9, None]
    assert np.nansum(np.array(chart.values, float), axis=1) == pytest.approx(1, abs=0.01)
    assert [analysis.letters[row].word for row in chart.row_ids[:3]] == [5, 5, 6]
    assert strip_marks(chart.sentence) == "ثم عاد إلى البيت."


@pytest.mark.parametrize("text", ["<img src=x onerror=alert(1)> مرحبا", "$x$ هل قرأت PDF (رقم 3) 😀"])
def test_the_caption_is_the_whole_sentence(d2, text):
    assert strip_marks(figures.attention(d2.analyze(text)).sentence) == text


@pytest.mark.parametrize(
    ("text", "note"), [("كتب", "lone word"), ("", "no Arabic"), ("only Latin", "no Arabic")]
)
def test_a_figure_with_nothing_to_show_says_why(d2, text, note):
    analysis = d2.analyze(text)
    assert note in figures.attention(analysis).notes[0]
    assert note in figures.notebook_html(analysis)
    assert (
        len(figures.occlusion(d2, analysis).rows)
        == len(figures.marginals(analysis).rows)
        == len(analysis.letters)
    )


def test_occlusion_is_the_change_from_the_probability_shown(d2):
    analysis = d2.analyze("ذهب الولد إلى المدرسة")
    last = len(analysis.letters) - 1
    letter, hidden = analysis.letters[last], d2.occlusion(analysis, range(4))[last]
    row = figures.occlusion(d2, analysis).values[last]
    assert row[:3] == pytest.approx(hidden[:3] - letter.probabilities[letter.label], abs=1e-4)
    assert row[3] is None
    attention, change = figures.letter_occlusion(d2, analysis, last).panels
    assert (attention.values, change.values) == (figures.attention(analysis).values[last], row)


def test_a_letters_classes_come_likeliest_first(d2):
    analysis = d2.analyze("كتب الدرس")
    (panel,) = figures.probabilities(analysis, 1).panels
    assert panel.values == pytest.approx(
        sorted(analysis.letters[1].probabilities, reverse=True)[:6], abs=1e-4
    )
    with pytest.raises(DiacvizError, match="no letter 8"):
        figures.probabilities(analysis, 8)


def test_a_difference_is_after_less_before(d2):
    before, after = d2.analyze("كتب الولد الدرس"), d2.analyze("كُتُب الولد الدرس")
    change = np.nan_to_num(np.array(figures.difference(before, after).values, float))
    assert change == pytest.approx(after.attention - before.attention, abs=1e-4)
    assert change.any()
    assert "the same" in figures.difference(before, before).notes[0]
    with pytest.raises(DiacvizError, match="same words"):
        figures.difference(before, d2.analyze("قرأ الولد الدرس"))


def test_a_model_with_no_attention_says_so_and_shows_what_it_has(d2):
    analysis = diacviz.load("moroccan").analyze("فين غادي")
    chart = figures.attention(analysis)
    assert "no attention" in chart.notes[0]
    assert np.sum(chart.values, axis=1) == pytest.approx(1, abs=0.05)
    steps = figures.transitions(analysis)
    assert steps.values[1][2] == pytest.approx(
        analysis.transitions[steps.row_ids[1], steps.column_ids[2]], abs=1e-4
    )
    with pytest.raises(DiacvizError, match="no CRF"):
        figures.transitions(d2.analyze("كتب"))


def test_a_notebook_gets_a_bounded_table_with_no_markup_from_the_text(d2):
    page = figures.notebook_html(d2.analyze("<img src=x onerror=alert(1)> قال من\n" * 50))
    assert "<img" not in page
    assert "&lt;img src=x" in page
    assert page.count("<table") == 3
    assert page.count('title="masked"') == 3 * len("قالمن")
    assert "of 50 sentences" in page
