import json
import tracemalloc

import numpy as np
import pytest

from diacviz.errors import DiacvizError
from diacviz.evaluation import Evaluation, WordErrors, evaluate, evaluate_model, texts
from diacviz.script import strip_marks
from diacviz.script.marks import DAMMA, FATHA, KASRA

GOLD = "كَتَبَ الْوَلَدُ\n\nجَاءَ (الْوَلَدُ) وَالرَّجُلُ\nنَامَ الْوَلَدُ"
PREDICTED = "كُتِبَ الْوَلَدَ\nجَاءَ (الْوَلَدَ) وَالرَّجُلَ\nنَامَ الْوَلَدُ"


@pytest.fixture(scope="module")
def result():
    return evaluate(GOLD, PREDICTED)


def errors(matrix):
    return {(gold, got): matrix[gold, got] for gold, got in np.argwhere(matrix) if gold != got}


def test_endings_and_core_letters_have_their_own_matrices(result):
    assert errors(result.confusion["endings"]) == {(DAMMA, FATHA): 3}
    assert errors(result.confusion["core"]) == {(FATHA, DAMMA): 1, (FATHA, KASRA): 1}
    assert result.confusion["endings"].sum() == result.words
    assert sum(matrix.sum() for matrix in result.confusion.values()) == result.letters


def test_the_worst_words_come_first_and_count_once_however_many_letters_are_wrong(result):
    assert result.worst_words("endings", 1) == [WordErrors("الولد", 2, 3, "الْوَلَدُ", "الْوَلَدَ", [1, 3])]
    assert result.worst_words("core") == [WordErrors("كتب", 1, 1, "كَتَبَ", "كُتِبَ", [1])]


def test_a_word_is_shown_with_its_commonest_mistake():
    (word,) = evaluate("عَلِمَ عَلِمَ عَلِمَ", "عُلِمَ عَلَمَ عَلَمَ").worst_words("core")
    assert (word.count, word.predicted) == (3, "عَلَمَ")


def test_the_words_of_each_cell_add_up_to_it(result):
    for part, matrix in result.confusion.items():
        for (gold, predicted), count in np.ndenumerate(matrix):
            assert sum(word.count for word in result.cell_words(part, gold, predicted)) == count


def test_a_cell_opens_its_sentences(result):
    assert [example.line for example in result.cell_sentences("endings", DAMMA, FATHA)] == [1, 3, 3]
    _, example = result.cell_sentences("endings", DAMMA, FATHA, word="الولد")
    assert example.gold[example.start : example.end] == "الْوَلَدُ"
    assert example.bare == "جاء (الولد) والرجل"
    assert example.predicted.startswith("جَاءَ (الْوَلَدَ)")


def test_an_example_from_a_very_long_line_is_the_part_near_its_word():
    filler = "فِي " * 1000
    (example,) = evaluate(f"{filler}قَلَمُ {filler}", f"{filler}قَلَمَ {filler}").cell_sentences(
        "endings", DAMMA, FATHA
    )
    assert example.gold[example.start : example.end] == "قَلَمُ"
    assert len(example.gold.split()) < 200


def test_dialect_letters_are_shown_as_they_were_typed():
    assert evaluate("ڭَالْ", "ڭَالَ", scoring="as-written").worst_words("endings")[0].word == "ڭال"


def test_it_survives_json_without_its_sentences(result):
    stored = json.dumps(result.to_dict(), ensure_ascii=False, allow_nan=False)
    loaded = Evaluation.from_dict(json.loads(stored))
    assert loaded.to_dict() == result.to_dict()
    assert loaded.cell_words("endings", DAMMA, FATHA) == result.cell_words("endings", DAMMA, FATHA)
    assert loaded.cell_sentences("endings", DAMMA, FATHA) == []
    assert "كتب الولد" not in strip_marks(stored)
    with pytest.raises(DiacvizError, match="version"):
        Evaluation.from_dict(result.to_dict() | {"version": 99})


@pytest.mark.parametrize(("style", "scoring"), [("modern", "one-convention"), ("tashkeela", "published")])
def test_a_model_gets_the_score_of_its_output_for_the_bare_text(d2, style, scoring):
    gold = PREDICTED  # Wrong marks, which the model cannot know unless they leak.
    direct = evaluate_model(d2, gold, style=style)
    output = d2.diacritize(strip_marks(gold), style=style)
    assert direct.scoring == scoring
    assert direct.scores == evaluate(gold, output, scoring=scoring).scores
    assert direct.der > 0
    assert direct.sha256 == d2.info.sha256


@pytest.fixture
def small_blocks(monkeypatch):
    """Gives a function that makes each piece of about 10,000 characters a block of its own."""
    return lambda: monkeypatch.setattr(texts, "BLOCK_SIZE", 1)


def spread_out(text, gap):
    return text.replace("\n", gap)


@pytest.mark.parametrize("gap", ["\r\n" * 6000, " \r\n" * 4000, "x " * 11_000], ids=range(3))
def test_no_result_depends_on_where_blocks_end(d2, small_blocks, gap):
    gold = spread_out(f"{GOLD}\nجون\n{GOLD}", gap)

    def results():
        result = evaluate(gold, f"{PREDICTED}\nجون\n{GOLD}", scoring="one-convention")
        return result.to_dict(), result.cell_sentences("endings", DAMMA, FATHA), evaluate_model(d2, gold)

    *whole, whole_model = results()
    small_blocks()
    *parts, parts_model = results()
    assert len(list(texts.blocks(gold))) > 4
    assert parts == whole
    assert parts_model.scores == whole_model.scores
    assert vars(parts_model.calibration) == pytest.approx(vars(whole_model.calibration), abs=0.01)


def test_words_are_numbered_along_a_line_of_many_blocks(small_blocks):
    small_blocks()
    with pytest.raises(DiacvizError, match=r"'قَلَمُ' at line 2, word 6001, .* 'علم' at line 6002, word 1"):
        evaluate("قَدْ\n" + "فِي " * 6000 + "قَلَمُ", "قد\n" + "في\n" * 6000 + "علم")


def test_memory_stays_near_the_size_of_the_text(small_blocks):
    small_blocks()
    gold = f"{GOLD}\n" * 4000
    evaluate(GOLD, GOLD)  # What is imported on first use is not counted.
    tracemalloc.start()
    evaluate(gold, gold)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5 * len(gold.encode())
