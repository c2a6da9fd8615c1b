from pathlib import Path

import numpy as np
import pytest

import diacviz
from diacviz.inference.dialect_identifier import identify, identify_lines
from diacviz.script import parse
from tests.texts import NEWS

MOROCCAN = "واش نتا غادي تمشي للسوق دابا مع الولاد ديالك؟"
TUNISIAN = "شنوة تحب تعمل توا؟ عندي برشا خدمة وما نجمش نخرج."


@pytest.fixture(scope="module")
def auto():
    return diacviz.load("auto", device="cpu")


def test_dialects_are_named_with_or_without_marks(auto):
    assert identify(MOROCCAN) == identify(auto.diacritize(MOROCCAN)) == "moroccan"
    assert identify(TUNISIAN) == identify(auto.diacritize(TUNISIAN)) == "tunisian"


@pytest.mark.parametrize(
    "text",
    [
        NEWS,
        "",
        "hello 12",
        "كتب",
        "كيف حالك يا أختي؟",
        "السلام عليكم",
        "ذهب الولد الي المدرسه",
        "خرج يسوع مع بطرس ويوحنا إلى أورشليم",
        "يسوع المسيح " * 30,
        f"{NEWS}\n{MOROCCAN}",
    ],
)
def test_other_text_is_not_called_a_dialect(text):
    assert identify(text) is None


def test_auto_gives_each_line_to_its_model(auto):
    lines = [(MOROCCAN, "moroccan"), (NEWS, "d2"), ("", "d2"), (TUNISIAN, "tunisian"), ("كُتب الدرس", "d2")]
    expected = [diacviz.load(name, device="cpu").diacritize(line) for line, name in lines]
    assert auto.diacritize([line for line, _ in lines]) == expected


def test_standard_lines_keep_their_attention_among_dialect_lines(auto, d2):
    mixed, alone = auto.analyze(f"{NEWS}\n{TUNISIAN}\n{NEWS}"), d2.analyze(NEWS)
    letters, words = alone.attention.shape
    np.testing.assert_allclose(mixed.attention[:letters, :words], alone.attention, atol=1e-4)
    np.testing.assert_allclose(mixed.attention[-letters:, -words:], alone.attention, atol=1e-4)
    assert not mixed.attention[letters:-letters].any()


@pytest.mark.parametrize("words", [1, 2, 4, 100])
def test_everyday_standard_lines_stay_standard_however_short(words):
    files = (Path(__file__).parents[2] / "recipes" / "text").glob("validation-*.txt")
    lines = [line.split() for path in files for line in path.read_text("utf-8").splitlines()]
    pieces = [" ".join(line[at : at + words]) for line in lines for at in range(0, len(line), words)]
    assert len(pieces) > 400
    assert (identify_lines(parse("\n".join(pieces))) > 0).mean() < 0.002


@pytest.mark.parametrize(
    ("text", "dialect"), [("صافي واخا، نتلاقاو غدا", "moroccan"), ("عسلامة، شبيك ما جيتش؟", "tunisian")]
)
def test_chat_is_known_by_words_that_scripture_lacks(text, dialect):
    assert identify(text) == dialect
