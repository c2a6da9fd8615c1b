from diacviz import figures
from diacviz.evaluation import evaluate, load_benchmark
from diacviz.script.marks import DAMMA, FATHA, SUKUN

GOLD = "قَلَمُ قَلَمُ قَلَمُ قَلَمُ مِنْ"
RESULT = evaluate(GOLD, "قَلَمَ قَلَمُ قَلَمُ قَلَمُ مِنْ")


def test_errors_only_masks_the_right_answers_and_drops_the_classes_with_no_errors():
    chart = figures.confusion(RESULT, "endings")
    assert chart.row_ids == chart.column_ids == [FATHA, DAMMA]
    assert chart.values == [[None, 0], [1, None]]


def test_rates_are_shares_of_all_the_letters_of_the_gold_class():
    assert figures.confusion(RESULT, "endings", rates=True).values[1] == [25, None]
    whole = figures.confusion(RESULT, "endings", errors_only=False, rates=True)
    assert whole.row_ids == [FATHA, DAMMA, SUKUN]
    assert whole.values == [[0, 0, 0], [25, 75, 0], [0, 0, 100]]


def test_a_perfect_result_says_so():
    assert "There are no errors." in figures.confusion(RESULT, "core").notes


def test_curves_put_the_papers_way_beside_ours():
    curves = load_benchmark("d3").curves
    chart = figures.hint_curves(curves, rate=30)
    assert [len(panel.lines) for panel in chart.panels] == [4, 4, 4]
    (line,) = [line for line in chart.panels[1].lines if "decoder only, without" in line.name]
    assert line.mean == [point.mean for point in curves.curve("decoder", "covered", False)]
    assert (chart.marked_x, chart.sha256) == (30, curves.sha256)
