import csv
import io
import json

import numpy as np
import pytest

from diacviz.figures import FORMATS

SENTENCE = "ذهب المجتهد إلى المدرسة مع زميلته"

CELLS = """rows => rows.map(row => [...row.querySelectorAll("td")].map(cell =>
  cell.matches(".masked") ? null
    : cell.style.getPropertyValue("--value") * (cell.matches(".negative") ? -1 : 1)))"""
LIGHTS = "words => words.map(word => Number(word.style.getPropertyValue('--weight')))"


@pytest.fixture
def visitor(visitor):
    visitor.click("#tab-attention")
    return visitor


def heatmap(visitor):
    return np.array(visitor["#heatmap tbody tr"].evaluate_all(CELLS), float)


def masked(analysis, values):
    values = values.astype(float)
    values[range(len(values)), [letter.word for letter in analysis.letters]] = np.nan
    return values


def changes_if_hidden(model, analysis):
    before = np.array([letter.probabilities[letter.label] for letter in analysis.letters])
    return model.occlusion(analysis, analysis.sentences[0]) - before[:, None]


def assert_drawn(visitor, expected):
    np.testing.assert_allclose(heatmap(visitor), expected, atol=0.006)


def test_the_heatmap_is_the_attention_of_the_prediction_shown(visitor, d2):
    visitor.enter(SENTENCE)
    analysis = d2.analyze(SENTENCE)
    assert visitor.text("#sentences") == analysis.text
    assert_drawn(visitor, masked(analysis, analysis.attention))
    visitor.click("#endings-only")
    endings = np.cumsum([len(word.letters) for word in analysis.words]) - 1
    assert_drawn(visitor, masked(analysis, analysis.attention)[endings])


def test_pointing_lights_the_words_without_a_call(visitor, d2):
    visitor.enter(SENTENCE)
    analysis, calls = d2.analyze(SENTENCE), []
    visitor.page.on("request", record := lambda request: calls.append(request.url))
    for letter in (2, 19):
        visitor[f'#sentences [data-letter="{letter}"]'].hover()
        lights = visitor["#sentences .word"].evaluate_all(LIGHTS)
        np.testing.assert_allclose(lights, analysis.attention[letter], atol=1e-3)
        assert visitor["#heatmap [aria-current]"].get_attribute("data-letter") == str(letter)
    visitor.page.remove_listener("request", record)
    assert calls == []


def test_arrow_keys_move_right_to_left(visitor):
    visitor.enter(SENTENCE)
    visitor.click('#sentences [data-letter="0"]')
    visited = []
    for key in ("ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp"):
        visitor.press(key)
        visited.append(int(visitor["#sentences .chosen"].get_attribute("data-letter")))
    assert visited == [1, 9, 8, 2]


def test_hiding_a_word_is_shown_beside_attention(visitor, d2):
    visitor.enter(SENTENCE)
    analysis = d2.analyze(SENTENCE)
    changes = changes_if_hidden(d2, analysis)
    listed = {
        row[0]: row[2]
        for row in visitor["#influence tbody tr"].evaluate_all(
            "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
        )
    }
    for word, change in zip(analysis.words[:-1], changes[-1], strict=False):
        assert int(listed[word.text].replace("−", "-")) == pytest.approx(100 * change, abs=0.6)
    visitor.click("#maps [value=occlusion]")
    assert_drawn(visitor, changes)


def test_a_late_hidden_word_test_neither_delays_nor_spoils_the_next_sentence(visitor, d2):
    held, calls = [], "**/component_server/**"

    def hold_the_first(route):
        if route.request.post_data_json["fn_name"] == "hide_words" and not held:
            held.append(route)
        else:
            route.fallback()

    visitor.click("#maps [value=occlusion]")
    visitor.page.route(calls, hold_the_first)
    for text in ("قال من قال من", SENTENCE):
        visitor.page.fill("#text", text)
        visitor["#sentences"].filter(has_text=d2.diacritize(text)).wait_for()
        assert visitor.text("#influence td >> nth=1") == "…"
    held[0].fallback()
    visitor.settle()
    visitor.page.unroute(calls)
    assert_drawn(visitor, changes_if_hidden(d2, d2.analyze(SENTENCE)))


def test_a_long_sentences_map_is_drawn_around_the_chosen_letter(visitor):
    visitor.enter(" ".join([SENTENCE] * 10))
    assert visitor["#heatmap [aria-current]"].is_visible()
    frame, own = (visitor[part].bounding_box() for part in ("#heatmap", "#heatmap [aria-current] .masked"))
    assert 0 <= own["x"] - frame["x"] < frame["width"] and 0 <= own["y"] - frame["y"] < frame["height"]
    assert own["x"] == pytest.approx(visitor["#heatmap th[scope=col]"].last.bounding_box()["x"], abs=2)
    first_row = visitor["#heatmap tbody tr"].first
    assert first_row.is_hidden()
    visitor["#heatmap"].evaluate("map => map.scrollTo(0, 0)")
    first_row.wait_for()


def test_before_and_after_a_hint(visitor, d2):
    visitor.enter("كتب الطالب الدرس")
    visitor.select("#compare", "unhinted")
    assert "no hints yet" in visitor.text("#attention-notice")
    visitor.enter("كُتب الطالب الدرس")
    visitor.click("#maps [value=difference]")
    after, before = d2.analyze("كُتب الطالب الدرس"), d2.analyze("كتب الطالب الدرس")
    assert visitor.texts("#sentences .passage") == [after.text, before.text]
    assert_drawn(visitor, masked(after, after.attention - before.attention))


def test_a_class_is_pinned_from_its_probability(visitor):
    visitor.enter(SENTENCE)
    visitor.click('#sentences [data-letter="2"]')
    other = "#probabilities [aria-pressed=false] >> nth=0"
    marks = visitor.text(f"{other} >> .mark")[1:]
    visitor.click(other)
    assert visitor.text('#sentences .typed[data-letter="2"]') == f"ب{marks}"


def test_two_models_side_by_side(visitor, d2, d3):
    visitor.enter(SENTENCE)
    visitor.select("#compare", "d3")
    other = d3.analyze(SENTENCE)
    assert visitor.texts("#sentences .note") == ["d2", "d3"]
    assert visitor.texts("#sentences .passage") == [d2.diacritize(SENTENCE), other.text]
    visitor.click("#maps [value=other]")
    assert_drawn(visitor, masked(other, other.attention))


def test_repeated_words_keep_their_own_columns(visitor, d2):
    visitor.enter("قال من قال من")
    analysis = d2.analyze("قال من قال من")
    assert_drawn(visitor, masked(analysis, analysis.attention))
    lefts = visitor["#heatmap th[scope=col]"].evaluate_all("all => all.map(one => one.offsetLeft)")
    assert len(lefts) == 4 and lefts == sorted(lefts, reverse=True)


def test_a_lone_word_has_nothing_to_attend_to(visitor):
    visitor.enter("كتب")
    assert visitor.text("#attention-notice") == "A lone word has nothing to attend to."
    assert np.isnan(heatmap(visitor)).all()


def test_long_text_is_drawn_a_sentence_at_a_time(visitor, d2):
    text = "ذهب الولد إلى المدرسة. " * 199 + "ثم عاد."
    visitor.enter(text)
    assert visitor.text("#sentence-number") == "Sentence 1 of 200"
    visitor.click("#next")
    assert visitor.text("#sentence-number") == "Sentence 2 of 200"
    assert visitor.texts("#heatmap th[scope=col]")[5:] == ["other sentences"]
    np.testing.assert_allclose(np.nansum(heatmap(visitor), axis=1), 1, atol=0.03)


def test_the_papers_examples_are_presets(visitor):
    titles = visitor.texts("#examples option")
    for source in ("Figure 3a", "Figure 3b", "Figure 4a", "Figure 4b", "Section 4.3"):
        assert any(title.startswith(source) for title in titles)
    visitor.page.select_option("#examples", label=next(title for title in titles if "4a" in title))
    visitor.settle()
    assert visitor["#text"].input_value() == SENTENCE
    assert visitor["#sentences .own"].get_attribute("data-word") == "5"


def test_the_figure_on_screen_is_exported_in_every_format(visitor):
    visitor.enter("قال من قال من")
    visitor.click("#endings-only")
    files = {format: visitor.export("#attention-export", format) for format in FORMATS}
    assert [name for name, _ in files.values()] == [f"attention-d2.{format}" for format in files]
    for format, start in {"svg": b"<?xml", "pdf": b"%PDF", "png": b"\x89PNG", "html": b"<!"}.items():
        assert files[format][1].startswith(start)
    assert "d2" in next(row for row in list(csv.reader(io.StringIO(files["csv"][1].decode())))[1:])
    (figure,) = json.loads(files["json"][1])["figures"]
    assert_drawn(visitor, np.array(figure["values"], float))
    for menu in ("probabilities", "influence"):
        assert visitor.export(f"#{menu}-export", "json")[0] == f"{menu}-d2.json"
