import pytest
from hypothesis import given
from hypothesis import strategies as st

from diacviz.script import parse
from diacviz.script.conventions import standard_labels
from diacviz.script.marks import FATHA, UNKNOWN


def standard(text):
    document = parse(text)
    return standard_labels(document, document.typed).tolist()


@pytest.mark.parametrize(
    ("habit", "expected"),
    [
        ("قالَ", "قَالَ"),
        ("الكِتَابُ", "الْكِتَابُ"),
        ("اَلشَّمْسُ", "الشَّمْسُ"),
        ("إلَى", "إِلَى"),
        ("اللهُ", "اللَّهُ"),
        ("يَقُوْلُ", "يَقُولُ"),
        ("كِتَاباً", "كِتَابًا"),
        ("الاِسْمُ", "الِاسْمُ"),
        ("مِنْ الْبَيْتِ", "مِنَ الْبَيْتِ"),
        ("مَنْ الطَّارِقُ", "مَنِ الطَّارِقُ"),
        ("عَلَيْكُمْ السَّلَامُ", "عَلَيْكُمُ السَّلَامُ"),
        ("رَأَوْا الْقَمَرَ", "رَأَوُا الْقَمَرَ"),
        ("مِنْ\nالْبَيْتِ", "مِنْ\nالْبَيْتِ"),
        ("قَالَتْ: اكْتُبْ", "قَالَتْ: اكْتُبْ"),
    ],
)
def test_habits_become_the_standard(habit, expected):
    assert standard(habit) == standard(expected) == parse(expected).typed.tolist()


def test_omitted_marks_are_unknown():
    assert standard("كَتَب قال") == [FATHA, FATHA] + [UNKNOWN] * 4


@given(st.text("الهموينكتإىَُِّْ \n.", max_size=30))
def test_every_letter_gets_a_standard_class_or_none(text):
    labels = standard(text)
    assert len(labels) == len(parse(text).letters)
    assert all(UNKNOWN <= label < 15 for label in labels)
