import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diacviz.errors import DiacvizError
from diacviz.evaluation import PUBLISHED, evaluate
from diacviz.script.letters import LETTERS
from diacviz.script.marks import MARKS

FATHA, DAMMA, KASRA, FATHATAN, _, _, SUKUN, SHADDA = MARKS
GOLD = "ذَهَبَ الْوَلَدُ\nإِلَى الْبَيْتِ."


def rates(result):
    return [rate for score in result.scores for rate in (score.der, score.wer)]


def plain_scorer(gold, predicted):
    """The published rules, a letter at a time."""

    def class_of(marks):
        pair = set(marks[:2])
        return pair if len(pair) == 2 and SHADDA in pair and SUKUN not in pair else set(marks[:1])

    def words(text):
        found = re.findall(f"(?:[{LETTERS}][{MARKS}]*)+", text)
        return [[class_of(marks) for marks in re.findall(f"[{LETTERS}]([{MARKS}]*)", word)] for word in found]

    results = []
    for unmarked in True, False:
        for stop in None, -1:
            errors = [
                [right != given for right, given in zip(a[:stop], b[:stop], strict=True) if right or unmarked]
                for a, b in zip(words(gold), words(predicted), strict=True)
            ]
            letters = [error for word in errors for error in word]
            results += [100 * sum(letters) / max(len(letters), 1), 100 * sum(map(any, errors)) / len(errors)]
    return results


piles = st.text(MARKS, max_size=3)
letter_pairs = st.tuples(
    st.sampled_from("بلاىنو"), piles, piles, st.sampled_from(["", "", "", " ", "،", "\n", "3", "x"])
)


@given(st.lists(letter_pairs, max_size=30))
def test_the_four_variants_follow_the_published_rules(letters):
    gold = "بَ" + "".join(letter + marks + gap for letter, marks, _, gap in letters)
    predicted = "بَ" + "".join(letter + marks + gap for letter, _, marks, gap in letters)
    assert rates(evaluate(gold, predicted)) == pytest.approx(plain_scorer(gold, predicted))


def test_a_worked_example():
    result = evaluate(GOLD, "ذَهَبَ الْوَلَدَ\nإلَى الْبَيْتِ.")
    assert (result.letters, result.words) == (16, 4)
    assert rates(result) == pytest.approx([200 / 16, 50, 100 / 12, 25, 200 / 13, 50, 100 / 10, 25])


def test_farasa_gets_its_published_scores(shared):
    gold, output = (
        (shared / "data/test" / name).read_text(encoding="utf-8")
        for name in ("fadel-test.txt", "known/farasa.txt")
    )
    assert [round(rate, 2) for rate in rates(evaluate(gold, output))] == rates(PUBLISHED[0])


@pytest.mark.parametrize("scoring", ["published", "one-convention", "as-written"])
@pytest.mark.parametrize(
    "retype",
    [
        lambda text: unicodedata.normalize("NFC", text),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"),
        lambda text: text.replace(" ", "\u00a0\u200f").replace("\n", " "),
        lambda text: text.replace("ي", "ی").replace("سّ", "ـسّ"),
        lambda text: text.replace("ل" + FATHA + "ا", "ﻻ" + FATHA),
        lambda text: text.split("\n"),
    ],
)
def test_the_way_a_text_was_typed_or_saved_changes_no_score(scoring, retype):
    gold = f"أَلْقَى الس{SHADDA}{FATHA}لَامَ\nفِي الْبَيْتِ"
    predicted = gold.replace("مَ", "مُ")
    expected = rates(evaluate(gold, predicted, scoring=scoring))
    assert expected[1] == 25
    assert rates(evaluate(retype(gold), predicted, scoring=scoring)) == expected
    assert rates(evaluate(gold, retype(predicted), scoring=scoring)) == expected


@pytest.mark.parametrize(
    ("gold", "predicted"),
    [
        ("قَالَ", "قالَ"),
        ("الْقَمَرُ", "القَمَرُ"),
        ("كِتَابًا", "كِتَاباً"),
        ("لَا", "لاَ"),
        ("كَتَبَتْ الْبِنْتُ", "كَتَبَتِ الْبِنْتُ"),
        ("فِي", "فِيْ"),
    ],
)
def test_spelling_habits_are_errors_only_to_the_published_scorer(gold, predicted):
    assert evaluate(gold, predicted).der > 0
    assert evaluate(gold, predicted, scoring="one-convention").der == 0
    assert evaluate(predicted, gold, scoring="one-convention").der == 0


def test_one_convention_skips_what_the_gold_omits_but_not_what_the_prediction_omits():
    skipped = evaluate("كَتَب جون", "كَتَبَ جُونُ", scoring="one-convention")
    assert (skipped.letters, skipped.words, skipped.der) == (2, 1, 0)
    assert evaluate("كَتَبَ", "كَتَب", scoring="one-convention").der == pytest.approx(100 / 3)
    assert evaluate("كَتَبَ", "كتب", scoring="one-convention").der == 100


def test_shadda_with_sukun_is_a_class_only_as_written():
    gold, predicted = f"حَق{SHADDA}{SUKUN}", f"حَق{SHADDA}"
    assert evaluate(gold, predicted).der == 0
    assert evaluate(gold, predicted, scoring="as-written").der == 50


def test_a_tool_may_correct_hamza_and_yeh():
    assert evaluate("اَخَذَ عَلَي", "أَخَذَ عَلَى").der == 0


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ("ذهب الولد\n\nإلى المدرسة", "'الْبَيْتِ' at line 2, word 2, .* 'المدرسة' at line 3, word 2"),
        ("ذهب الولد\rإلىالبيت", "'إِلَى' at line 2, word 1, .* 'إلىالبيت' at line 2, word 1"),
        ("ذهب الولد\nإلى البيتين", "'الْبَيْتِ' at line 2, word 2, .* 'البيتين'"),
        ("عنوان\nذهب الولد\nإلى البيت", "line 1, word 1, .* 'عنوان' at line 1, word 1"),
        ("ذهب الولد", "'إِلَى' at line 2, word 1, but the predicted text ends after line 1"),
        ("ذهب الولد\nإلى البيت\nأمس", "gold text ends after line 2, .* 'أمس' at line 3, word 1"),
        ("", "predicted text has no Arabic words"),
    ],
)
def test_texts_that_do_not_line_up_are_refused_with_the_place(predicted, message):
    with pytest.raises(DiacvizError, match=message):
        evaluate(GOLD, predicted)


@pytest.mark.parametrize(
    ("gold", "scoring", "message"),
    [
        ("", "published", "no Arabic"),
        (b"text", "published", "a str"),
        ("حقّ", "one-convention", "nothing to score"),
        ("ذهب", "published", "no vowel marks"),
        ("ذَهَبَ", "strict", "not a scoring"),
    ],
)
def test_what_cannot_be_scored_is_refused(gold, scoring, message):
    with pytest.raises(DiacvizError, match=message):
        evaluate(gold, gold, scoring=scoring)
