"""What holds for the shipped dialect models, whatever their weights."""

import json
import pickle
import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from hypothesis import given

import diacviz
from diacviz.evaluation import evaluate
from diacviz.resources import ASSETS, CHECKPOINTS
from diacviz.script import parse, strip_marks
from diacviz.script.marks import ALLOWED, CLASS_MARKS, DAMMATAN, IRREGULAR, PINNED, SHADDA, SUKUN
from tests.texts import arabic_text, only_adds_marks

NAMES = ("moroccan", "tunisian", "maghrebi")
EXAMPLES = json.loads((ASSETS / "dialect-examples.json").read_bytes())["dialects"]
PASSAGES = {dialect: strip_marks(examples["passage"]) for dialect, examples in EXAMPLES.items()}
LINES = [strip_marks(item["text"]) for examples in EXAMPLES.values() for item in examples["sentences"]]
load = cache(diacviz.load)


@pytest.mark.parametrize("name", ["maghrebi", "auto"])
@given(text=arabic_text)
def test_marks_are_only_added_and_a_second_pass_adds_none(name, text):
    text = f"{LINES[0]} {text}\n{text}\n{text} {LINES[-1]}"
    marked = load(name).diacritize(text)
    assert only_adds_marks(text, marked)
    assert load(name).diacritize(marked) == marked


@pytest.mark.parametrize("endings", ["pausal", "none"])
@pytest.mark.parametrize("dialect", EXAMPLES)
def test_a_second_pass_adds_nothing_with_other_endings(dialect, endings):
    marked = load(dialect).diacritize(PASSAGES[dialect], endings=endings)
    assert marked != load(dialect).diacritize(PASSAGES[dialect]) or endings == "pausal"
    assert load(dialect).diacritize(marked, endings=endings) == marked


@pytest.mark.parametrize("dialect", EXAMPLES)
def test_each_model_reads_its_own_dialect_best(dialect):
    gold = EXAMPLES[dialect]["passage"]
    wer = {
        name: evaluate(gold, load(name).diacritize(PASSAGES[dialect]), scoring="as-written").wer
        for name in NAMES
    }
    assert wer[dialect] < 30 < wer[next(other for other in EXAMPLES if other != dialect)]
    assert wer["maghrebi"] < 30


@pytest.mark.parametrize("name", NAMES)
def test_a_line_does_not_depend_on_the_others(name):
    assert load(name).diacritize(LINES) == [load(name).diacritize(line) for line in LINES]
    together = load(name).analyze("\n".join(LINES)).columns.probabilities
    apart = np.concatenate([load(name).analyze(line).columns.probabilities for line in LINES])
    np.testing.assert_allclose(together, apart, atol=1e-3)


@pytest.mark.parametrize("hint", range(1, IRREGULAR))
def test_every_hint_is_obeyed_in_known_and_new_words(hint):
    document = parse("دار تكنولوجيات")
    hints = np.zeros(len(document.letters), np.int64)
    hints[[0, 5]] = hint
    prediction = load("tunisian").predict(document, hints)
    assert ALLOWED[hints, prediction.labels].all()
    np.testing.assert_allclose((prediction.probabilities * ALLOWED[hints]).sum(1), 1, atol=1e-5)


def test_a_mark_that_the_data_lacks_stays_alone_and_the_rest_is_marked():
    letters = load("moroccan").analyze("كتاب" + CLASS_MARKS[DAMMATAN]).letters
    assert letters[-1].label == DAMMATAN
    assert letters[-1].confidence > 0.99
    assert letters[0].label and letters[1].label


def test_a_shadda_alone_gains_a_vowel_or_a_sukun():
    assert load("moroccan").analyze("علّم").letters[1].label > SHADDA


def test_a_typed_mark_steers_the_other_letters():
    assert load("moroccan").diacritize("وَلد") == "وَلْدْ"
    assert load("moroccan").diacritize("وْلد") == "وْلَدْ"


def test_own_classes_ignore_a_letters_own_hint():
    document = parse("دار")
    prediction = load("moroccan").predict(document, np.array([PINNED + SUKUN, 0, 0]))
    assert prediction.labels[0] == SUKUN
    assert prediction.own[0] == load("moroccan").predict(document, np.zeros(3, np.int64)).labels[0] != SUKUN


def test_the_dialects_own_letter_reads_alike_however_it_is_typed():
    marked = load("moroccan").diacritize([f"وهو {g}ال ليهم" for g in "ݣڭگ"])
    assert len({tuple(parse(line).typed) for line in marked}) == 1


def test_an_analysis_has_marginals_and_transitions_in_place_of_attention():
    analysis = load("maghrebi").analyze("\n".join(LINES))
    assert analysis.text == load("maghrebi").diacritize(analysis.source)
    assert analysis.attention is None
    assert analysis.transitions.shape == (16, 16) and analysis.transitions.any()
    confidence = [word.confidence for word in analysis.words if word.letters]
    assert 0 < min(confidence) < 0.9 < np.median(confidence) <= 1


@pytest.mark.parametrize("name", [*NAMES, "auto"])
@pytest.mark.parametrize("text", ["", "\n", "only Latin 12"])
def test_text_without_arabic_comes_back(name, text):
    assert load(name).diacritize(text) == load(name).analyze(text).text == text


def test_int8_agrees_with_torch():
    fast, exact = (diacviz.load("maghrebi", backend=b).analyze("\n".join(LINES)) for b in ("onnx", "torch"))
    assert 0 < np.abs(fast.columns.probabilities - exact.columns.probabilities).mean() < 1e-3


@pytest.mark.parametrize("name", ["maghrebi", "auto"])
def test_models_can_be_pickled(name):
    assert pickle.loads(pickle.dumps(load(name))).diacritize(LINES) == load(name).diacritize(LINES)


def test_marking_needs_no_torch():
    code = f"import sys, diacviz; diacviz.load('auto', 'cpu').diacritize({LINES!a})"
    code += "; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_three_checkpoints_are_small():
    assert sum((CHECKPOINTS / f"{name}.safetensors").stat().st_size for name in NAMES) < 12_000_000
