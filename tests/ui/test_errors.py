import json

import pytest

from diacviz import evaluation
from diacviz.script import strip_marks
from diacviz.script.marks import DAMMA, FATHA, KASRA

GOLD = "قَرَأَ زَيْدٌ.\nفَتَحَ 3 وَلَدٌ الْبَابَ ثُمَّ خَرَجَ"
OUTPUT = "قَرَأَ زَيْدٌ.\nفَتَحَ 3 وَلَدٌ الْبَابُ ثُمَّ خَرِجَ"


@pytest.fixture
def visitor(visitor):
    visitor.click("#tab-errors")
    return visitor


def scores(result):
    return [f"{score.der:.2f} / {score.wer:.2f}" for score in result.scores]


def test_the_benchmark_stands_beside_the_published_systems(visitor):
    stored = evaluation.load_benchmark("d2").evaluation
    assert visitor.texts("#scores .ours td") == scores(stored)
    assert visitor.texts("#scores tbody th")[1:] == [system.name for system in evaluation.PUBLISHED]
    assert visitor.texts("#core-worst .gold") == [word.gold for word in stored.worst_words("core")]


def test_a_cell_shows_counts_or_rates_and_opens_its_words(visitor):
    stored = evaluation.load_benchmark("d2").evaluation
    counts, cell = stored.confusion["endings"], f'.matrix [value="endings:{KASRA}:{DAMMA}"]'
    right = f'.matrix [value="endings:{KASRA}:{KASRA}"]'
    assert visitor.text(cell) == str(counts[KASRA, DAMMA])
    visitor.click(cell)
    assert visitor.text("#cell h2") == "Gold kasra, predicted damma"
    assert visitor.texts("#cell .gold") == [word.gold for word in stored.cell_words("endings", KASRA, DAMMA)]
    assert visitor[right].count() == 0
    visitor.click("#errors-only")
    visitor.click("#rates")
    assert float(visitor.text(right)) == pytest.approx(
        100 * counts[KASRA, KASRA] / counts[KASRA].sum(), abs=0.5
    )
    (figure,) = json.loads(visitor.export("#endings-export", "json")[1])["figures"]
    assert sum(figure["values"][KASRA]) == pytest.approx(100, abs=0.01)


def test_a_visitors_files_lead_from_a_cell_to_the_attention_view(visitor, d2):
    visitor.click("[value=own][name=source]")
    visitor.upload("#gold-file", "gold.txt", GOLD)
    assert visitor.texts("#scores tbody td") == scores(evaluation.evaluate_model(d2, GOLD))

    visitor.upload("#predicted-file", "other.txt", OUTPUT.replace("زَيْدٌ", "عَمْرٌو"))
    assert "line 1" in visitor.problem.lower() and visitor["#scores"].is_hidden()
    visitor.upload("#predicted-file", "other.txt", OUTPUT)
    assert visitor.texts("#scores tbody th") == ["other"]
    assert visitor[".matrix button"].evaluate_all("cells => cells.map(cell => cell.value)") == [
        f"endings:{FATHA}:{DAMMA}",
        f"core:{FATHA}:{KASRA}",
    ]
    assert visitor.text(".sentence-list .note") == "Line 2"
    visitor.click(".sentence-list button")
    assert visitor["#attention"].is_visible()
    assert strip_marks(visitor.text("#sentences .own")) == "الباب"
