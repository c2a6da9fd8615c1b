import unicodedata
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from diacviz.script import insert_marks, parse, pieces
from diacviz.script.marks import CLASS_COUNT, FATHA, FATHATAN, IRREGULAR, SHADDA
from diacviz.script.parsing import LONGEST_TOKEN
from tests.texts import NEWS, any_text, only_adds_marks


def tokens(text):
    document = parse(text)
    return [document.spellings[index] for index in document.token_spelling]


def lines(text):
    words, edges = tokens(text), parse(text).line_tokens
    return [words[start:stop] for start, stop in pairwise(edges)]


@settings(max_examples=500)
@given(any_text, st.integers(0, 2**32))
def test_any_labels_only_add_marks(text, seed):
    document = parse(text)
    labels = np.random.default_rng(seed).integers(0, CLASS_COUNT, len(document.letters))
    assert only_adds_marks(text, insert_marks(document, labels))
    assert insert_marks(document, np.zeros_like(labels)) == text


@settings(max_examples=500)
@given(any_text)
def test_offsets_are_ordered_and_letters_lie_in_their_token(text):
    document = parse(text)
    assert (np.diff(document.token_start) >= 0).all()
    assert (document.token_start[document.letter_token] <= document.letter_start).all()
    assert (document.letter_start < document.letter_end).all()
    assert (document.letter_end <= document.token_end[document.letter_token]).all()
    assert (document.token_end <= len(text)).all()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("هل قرأت PDF (رقم ٣٤)?", ["هل", "قرأت", "x", "(", "رقم", "34", ")", "؟"]),
        ("العـــربية", ["العربية"]),
        ("ﺍﻟﻜﺘﺎﺏ ﻻ ﷺ", ["الكتاب", "لا", "صلى", "الله", "عليه", "وسلم"]),
        (unicodedata.normalize("NFD", "أَإِآمؤئ"), ["أإآمؤئ"]),
        ("فی کتاب", ["في", "كتاب"]),
        ("ݣال ڭال ڨال پال چال ڤال", ["كال", "كال", "قال", "بال", "جال", "فال"]),
        ("\ufeffٱلكتاب\u200f هٰذا\u06d6 ك\u200cتب", ["الكتاب", "هذا", "كتب"]),
        (
            "زر https://example.com/كتب?a=1، أو راسل بريد@example.com.",
            ["زر", "x", "،", "أو", "راسل", "x", "."],
        ),
        ("زر Https://example.com/كتب وWWW.example.com/كتب", ["زر", "x", "و", "x"]),
        ("انظر example.org/wiki/كتاب. أو file:///كتب/أول", ["انظر", "x", ".", "أو", "x"]),
        ("PDF/نص 2.5/ساعة", ["x", "/", "نص", "2", ".", "5", "/", "ساعة"]),
        ("😀 \u064e", []),
    ],
)
def test_tokens(text, expected):
    assert tokens(text) == expected


@pytest.mark.parametrize(
    ("spellings", "classes"),
    [
        (["رب\u0651\u064e", "رب\u064e\u0651"], [0, SHADDA + FATHA]),
        (["كتاباً", "كتابًا"], [0, 0, 0, FATHATAN, 0]),
        (["لاَ", "لَا", "ﻻَ"], [FATHA, 0]),
        (["مَا", "ماَ"], [FATHA, 0]),
        (["إلَّا", "إلاَّ", "إلَاّ", "إلّاَ", "كنَاّ", "كناَّ"], [0, SHADDA + FATHA, 0]),
        (["كنّا", "كناّ"], [0, SHADDA, 0]),
        (["وَاَل"], [FATHA, FATHA, 0]),
        (["ب\u064e\u064f"], [IRREGULAR]),
    ],
)
def test_typed_marks(spellings, classes):
    for spelling in spellings:
        assert parse(spelling).typed.tolist() == classes


def test_every_kind_of_line_break_ends_a_line():
    assert lines("أ\r\n\r\nب\tت\rث\u2028ج") == [["أ"], ["ب", "ت"], ["ث"], ["ج"]]


@pytest.mark.parametrize("excess", [-1, 0, 1])
def test_a_line_at_the_limit_is_cut_the_same_before_another_line(excess):
    line = (f"{NEWS} " * 50)[: pieces.LONGEST_PIECE + excess]
    assert lines(f"{line}\nنص") == [*lines(line), ["نص"]]


def test_an_endless_word_is_read_in_parts():
    document = parse("ب" * 25_000)
    assert len(document.letters) == 25_000
    assert document.token_sizes.max() == LONGEST_TOKEN


@pytest.mark.parametrize("chunk", [999, 7001, 50_000])
def test_blocks_parse_as_the_whole_does(chunk):
    text = f"{NEWS}\n" * 30 + f"{NEWS} " * 130 + "\n" + "كلمة " * 5000
    streamed = list(
        pieces.settled_blocks(text[start : start + chunk] for start in range(0, len(text), chunk))
    )
    for blocks in (streamed, pieces.split_blocks(text, chunk)):
        assert "".join(blocks) == text
        assert len(blocks) > 1
        assert [line for block in blocks for line in lines(block)] == lines(text)
