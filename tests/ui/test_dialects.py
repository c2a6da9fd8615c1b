import numpy as np
import pytest

import diacviz
from diacviz import evaluation
from diacviz.inference.dialect_identifier import identify
from diacviz.ui.examples import load_examples

STANDARD = "ذهب الولد إلى المدرسة"


def example(variety):
    """The place in the menu, and the text, of an example that is clearly in this dialect."""
    examples = enumerate(load_examples()["examples"])
    return next((str(place), one["text"]) for place, one in examples if identify(one["text"]) == variety)


@pytest.mark.parametrize("dialect", ["moroccan", "tunisian"])
def test_dialect_text_gets_a_notice_and_its_own_model(visitor, dialect):
    _, text = example(dialect)
    assert visitor["#dialect"].is_hidden()
    visitor.enter(text)
    assert f"looks {dialect.title()}" in visitor["#dialect"].inner_text()
    visitor.click("#dialect button")
    assert visitor["#dialect"].is_hidden()
    assert visitor.text("#marked") == diacviz.load(dialect).diacritize(text)
    assert visitor["#readings [aria-pressed=true]"].count() == 1


def test_a_model_without_attention_shows_marginals_and_transitions(visitor):
    visitor.click("#tab-attention")
    visitor.select("#examples", example("moroccan")[0])
    assert "The model moroccan has no attention" in visitor.text("#attention-notice")
    assert visitor.texts("#maps label") == ["Marginals", "Transitions"]
    shares = visitor["#heatmap tbody tr"].evaluate_all(
        """rows => rows.map(row => [...row.querySelectorAll("td")]
          .map(cell => Number(cell.style.getPropertyValue("--value"))))"""
    )
    np.testing.assert_allclose(np.sum(shares, axis=1), 1, atol=0.05)
    visitor.click("#maps [value=transitions]")
    assert visitor.texts("#heatmap th[scope=row]") == visitor.texts("#heatmap th[scope=col]") != []
    assert visitor.export("#attention-export", "csv")[0] == "transitions-moroccan.csv"


def test_auto_marks_and_explains_each_line_with_its_own_model(visitor, d2):
    _, line = example("tunisian")
    visitor.select("#model", "auto")
    visitor.enter(f"{STANDARD}\n{line}")
    assert (
        visitor.text("#marked") == f"{d2.diacritize(STANDARD)}\n{diacviz.load('tunisian').diacritize(line)}"
    )
    visitor.click("#tab-attention")
    assert visitor.texts("#maps label") == ["Attention", "Hidden words"]
    visitor.click("#next")
    assert "The model tunisian has no attention" in visitor.text("#attention-notice")


@pytest.mark.parametrize("name", ["moroccan", "tunisian", "maghrebi"])
def test_hints_and_errors_have_the_dialects_own_data(visitor, name):
    benchmark = evaluation.load_benchmark(name)
    visitor.select("#model", name)
    visitor.click("#tab-hints")
    visitor.fill("#rate", "100")
    assert visitor["#passage"].input_value() in ("moroccan", "tunisian")
    assert visitor["#hinted .hinted"].count() > 20 and visitor["#hinted .wrong"].count() == 0
    assert benchmark.dataset in visitor.text("#curves-source")
    visitor.click("#tab-errors")
    assert visitor.texts("#scores tbody th") == [name]
    assert visitor.text("#scores td >> nth=0").endswith(f"{benchmark.evaluation.wer:.2f}")
