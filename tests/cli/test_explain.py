import json

import pytest

from diacviz.cli import main
from diacviz.script import strip_marks

TWO_SENTENCES = "ذهب الولد.\nHello\nعاد الرجل."


@pytest.fixture
def explain(capsys, tmp_path):
    def explain(text, *options, name="figure.json"):
        path = tmp_path / name
        with pytest.raises(SystemExit):
            main(["explain", text, "-o", str(path), *options])
        content = path.read_bytes() if path.exists() else None
        return json.loads(content)["figures"] if content and name.endswith(
            "json"
        ) else content, capsys.readouterr().err

    return explain


def test_long_text_is_drawn_a_sentence_at_a_time(explain):
    charts, _ = explain(TWO_SENTENCES)
    assert [strip_marks(chart["sentence"]) for chart in charts] == ["ذهب الولد.", "عاد الرجل."]
    assert explain(TWO_SENTENCES, "--sentence", "3")[0] == charts[1:]


def test_an_image_holds_one_sentence_and_says_so(explain):
    image, message = explain(TWO_SENTENCES, name="figure.SVG")
    assert b"<svg" in image
    assert "sentence 1 of 3" in message


@pytest.mark.parametrize(
    ("options", "titles"),
    [
        ("--endings-only", ["Attention of case endings"]),
        ("--view occlusion", ["Effect of hiding each word"]),
        ("--view probabilities --letter 2", ["Class probabilities"]),
        ("--letter 2", ["Attention beside the effect of hiding a word"]),
        ("--model d3 --against d2", ["Change in attention"]),
        ("--language ar", ["الانتباه"]),
        ("--model moroccan", ["Marginal probabilities", "CRF transitions"]),
    ],
)
def test_views(explain, options, titles):
    assert [chart["title"] for chart in explain("ذهب الولد", *options.split())[0]] == titles


@pytest.mark.parametrize(
    ("text", "note"), [("كتب", "lone word"), ("", "no Arabic"), ("One.\nTwo.", "no Arabic")]
)
def test_text_with_no_attention_to_show_still_gets_a_figure(explain, text, note):
    (chart,), _ = explain(text)
    assert note in chart["notes"][0]


@pytest.mark.parametrize(
    ("options", "message"),
    [("--sentence 2", "no sentence 2"), ("--letter 9", "no letter 9"), ("--view transitions", "no CRF")],
)
def test_a_refusal_writes_nothing(explain, options, message):
    content, problem = explain("ذهب الولد", *options.split())
    assert content is None
    assert message in problem
