import unicodedata

import numpy as np
import pytest

import diacviz
from diacviz.errors import DiacvizError
from diacviz.inference.word_list import WordList
from diacviz.script import insert_marks, parse
from diacviz.script.marks import BARE, NONE, PINNED

ENTRIES = """# diacviz word list 1
عَمَّان   # the city
سَلْمَى
مُوسَى
لُغَة
اِسْم
القُدْس
اللَّه
=دُرّ
وَرْد
رُدّ
نِيُو يُورْك
حَيْثُ
"""


def pinned(text, entries=ENTRIES):
    """The text with the list's marks alone."""
    document = parse(text)
    return nfc(insert_marks(document, WordList.parse(entries).hints(document) % PINNED))


def nfc(text):
    return unicodedata.normalize("NFC", text)


@pytest.mark.parametrize(
    "expected",
    [
        "عَمَّان وَعَمَّان فَبِعَمَّان لِعَمَّان كَعَمَّان",
        "الْعَمَّان وَبِالْعَمَّان لِلْعَمَّان السَّلْمَى وَلِلسَّلْمَى",
        "لُغَة اللُّغَة لِلُغَة",
        "اِسْم بِاسْم الِاسْم",
        "القُدْس بِالقُدْس لِلقُدْس وَاللَّه لِلَّه",
        "دُرّ بدر",
        "وَرْد بِرُدّ",
        "وَنِيُو يُورْك، نيو دلهي، نيو\nيورك",
        "حَيْثُ عمانه معمان x 12",
        "",
    ],
)
def test_entries_are_found_with_their_prefixes_and_nowhere_else(expected):
    assert pinned(diacviz.script.strip_marks(expected)) == nfc(expected)


def test_long_vowels_are_pinned_bare_and_the_ending_is_left_open():
    hints = WordList.parse("يُوسُف").hints(parse("يوسف"))
    assert np.array_equal(hints[[1, 3]], [BARE, NONE])


def test_typed_marks_win():
    assert pinned("عُمان عمّان حيثَ") == nfc("عُمان عَمَّان حَيْثَ")


def test_a_list_as_a_spreadsheet_saves_it(tmp_path):
    (tmp_path / "names.csv").write_bytes('\ufeff"عَمَّان";\r\n;\r\n عَمَّان \r\n'.encode())
    assert WordList.load(tmp_path / "names.csv").hints(parse("عمان")).any()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# diacviz word list 2\n", "version 2"),
        ("\nعمان", "line 2: each word needs its marks"),
        ("Amman", "line 1: write one marked Arabic word"),
        ("عَمَّان، سَلْمَى", "line 1: write one"),
        ("عَمَّان\tسَلْمَى", "line 1: write one"),
        ("😀\nعَمَّان", "line 1: write one"),
        ("عَُمان", "do not go together"),
        ("عَمَّان\n\nعُمَان", "lines 1 and 3 give two readings"),
    ],
)
def test_mistakes_are_named_with_their_line(text, message):
    with pytest.raises(DiacvizError, match=message):
        WordList.parse(text)


def test_the_model_follows_the_list_and_adds_the_ending():
    marked = diacviz.load().diacritize("مررت بالكتاب", word_list=WordList.parse("كُتَّاب"))
    assert nfc(marked).endswith(nfc("بِالْكُتَّابِ"))


def test_a_number_in_a_comment_is_not_a_version():
    assert pinned("عمان", "# diacviz word list for grade 5\nعُمَان # page 12") == nfc("عُمَان")


def test_a_list_in_another_encoding_gets_advice_that_works(tmp_path):
    (tmp_path / "names.txt").write_bytes("عُمَان".encode("cp1256"))
    with pytest.raises(DiacvizError, match="Save the word list as UTF-8"):
        WordList.load(tmp_path / "names.txt")
