"""Inputs that break other diacritizers."""

import re
import subprocess
import sys
import unicodedata

import pytest

import diacviz
from diacviz.script import parse, strip_marks
from diacviz.script.completeness import lacks_mark
from tests.texts import NEWS, nfc


def is_fully_marked(text):
    document = parse(text)
    return not lacks_mark(document, document.typed, "modern").any()


def classes(text):
    return parse(text).typed.tolist()


@pytest.fixture(scope="module", params=["d2", "d3"])
def mark(request):
    model = request.getfixturevalue(request.param)
    return lambda text, **options: model.diacritize(text, **options)


def test_a_plain_sentence(mark):
    assert mark("ذهب الولد إلى المدرسة") == "ذَهَبَ الْوَلَدُ إِلَى الْمَدْرَسَةِ"


def test_a_long_word_is_marked_to_its_end(mark):
    marked = mark("درس الأمواج والكهرومغناطيسية")
    assert is_fully_marked(marked)
    assert nfc("طِيسِيَّة") in nfc(marked)


def test_a_lone_letter_stays_bare_unless_it_is_a_particle(mark):
    words = mark("قال د. أحمد في ص 12 عام 1440 هـ و بـ 5").split()
    assert [words[1], words[4], words[8]] == ["د.", "ص", "هـ"]
    assert words[9] == "وَ"
    assert words[10] != "بـ"
    assert mark("قِ نفسك").startswith("قِ ")


def test_a_typed_vowel_stays_and_steers(mark):
    assert nfc(mark("كَتب الطالب الدرس")) == nfc("كَتَبَ الطَّالِبُ الدَّرْسَ")
    assert nfc(mark("كُتب الدرس")) in (nfc("كُتِبَ الدَّرْسُ"), nfc("كُتُبُ الدَّرْسِ"))


def test_a_shadda_alone_gains_its_vowel(mark):
    assert mark("علّم المدرس").startswith("عَل\u0651\u064eم")


def test_a_fully_marked_word_keeps_its_long_vowels_and_silent_letters_bare(mark):
    assert mark("لن يَدْعُو أحدا").split()[1] == "يَدْعُو"
    assert mark("قَالُوا لِعَمْرٍو فِي الشَّمْسِ") == "قَالُوا لِعَمْرٍو فِي الشَّمْسِ"
    assert mark("هُو هنا").startswith("هُوَ")


def test_the_typed_order_of_shadda_and_vowel_is_kept(mark):
    for typed in ("\u0651\u064e", "\u064e\u0651"):
        assert mark(f"عل{typed}م المدرس").startswith(f"عَل{typed}م")


def test_marks_on_either_side_of_an_alef_mean_the_same(mark):
    assert mark("قرأت كتاباً").endswith(" كِتَاباً")
    assert mark("قرأت كتابًا").endswith(" كِتَابًا")
    assert classes(mark("لاَ أعرف")) == classes(mark("لَا أعرف"))
    assert mark("لاَ أعرف").startswith("لاَ ")


@pytest.mark.parametrize("text", ["ما جاء إلاّ زيد", "كناّ هنا", "هذا جميل جداّ", "ماَ هذا"])
def test_a_mark_typed_after_an_alef_is_not_written_again(mark, text):
    marked = mark(text)
    assert not re.search("\u0651[\u064b-\u0650]?ا\u0651|\u064eا\u064e|ا\u0651[\u064b-\u0652]", marked)
    assert mark(marked) == marked


@pytest.mark.parametrize("text", ["ذهب الولد إلى المدرسة. " * 200, "ذهب الولد إلى المدرسة " * 1250])
def test_the_end_of_a_long_line_is_marked_as_the_start(d2, text):
    marked = d2.diacritize(text)
    assert is_fully_marked(marked)
    assert marked.count("الْمَدْرَسَة") == text.count("المدرسة")


def test_whitespace_comes_back(mark):
    text = "  سطر أول\r\n\r\n\tسطر  ثان\n"
    assert strip_marks(mark(text)) == text
    assert mark("ذهب\tالولد") == mark("ذهب الولد").replace(" ", "\t")


def test_other_scripts_are_untouched(mark):
    rest = "٣٤٩٩ 😀 25°C https://example.com/a?b=1"
    marked = mark(f"اشتريت iPhone 15 من Café بسعر {rest}")
    assert marked.startswith("اشْتَرَيْت")
    assert marked.endswith(rest)
    assert " iPhone 15 مِنْ Café بِسِعْر" in marked


@pytest.mark.parametrize(
    ("odd", "clean"),
    [
        ("اللغة العـــربية جميـــلة", "اللغة العربية جميلة"),
        ("ﺍﻟﻜﺘﺎﺏ ﺟﻤﻴﻞ ﻻ ﺭﻳﺐ", "الكتاب جميل لا ريب"),
        (unicodedata.normalize("NFD", "سأل أحمد عن إجابة آخر سؤال"), "سأل أحمد عن إجابة آخر سؤال"),
        ("قرأت فی کتاب", "قرأت في كتاب"),
        ("\ufeffٱلكتاب\u200f هٰذا\u06d6 مف\u200cيد", "الكتاب هذا مفيد"),
    ],
)
def test_other_ways_to_write_letters_get_the_same_marks(mark, odd, clean):
    assert strip_marks(mark(odd)) == odd
    assert classes(mark(odd)) == classes(mark(clean))


def test_a_ligature_of_whole_words_gets_no_marks(mark):
    assert " ﷺ " in mark("قال النبي ﷺ لأصحابه")


def test_careless_spelling_keeps_its_letters(mark):
    text = "اخذ احمد الكتاب الى امه"
    assert strip_marks(mark(text)) == text
    assert "خَذَ" in mark(text)
    assert "حْمَدُ الْكِتَابَ" in mark(text)


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("وصل القطار.", "وَصَلَ الْقِطَارْ."),
        ("قرأت قصة.", " قِصَّةْ."),
        ("قرأت كتابا", " كِتَابَا"),
        ("شربت ماء!", " مَاءَ!"),
        ('قال "هذا هو الحق"، ثم مشى', 'الْحَقّ"، ثُمَّ مَشَى'),
        ("وصل القطارُ.", " الْقِطَارُ."),
    ],
)
def test_pausal_endings(mark, text, ending):
    assert nfc(mark(text, endings="pausal")).endswith(nfc(ending))


@pytest.mark.parametrize(("endings", "name"), [("pausal", "عَمْرْو"), ("none", "عَمْرو")])
def test_the_ending_of_amr_lies_before_its_silent_waw(mark, endings, name):
    marked = mark("جاء عَمْرو.", endings=endings)
    assert marked.endswith(f" {name}.")
    assert mark(marked, endings=endings) == marked


def test_no_endings(mark):
    assert nfc(mark("قرأ الطالب كتابا عن الحق", endings="none")) == nfc("قَرَأ الطَّالِب كِتَابا عَن الْحَقّ")


@pytest.mark.parametrize("text", ["", "only Latin", "\n\n", "123"])
def test_text_without_arabic(mark, text):
    assert mark(text) == text
    assert mark(text, voting=True, only_ambiguous=True, endings="pausal", style="tashkeela") == text


def test_min_confidence_leaves_doubtful_letters_bare(d2):
    letters = d2.analyze(f"{NEWS}\nكتب", min_confidence=0.95).letters
    assert any(letter.confidence < 0.95 for letter in letters)
    for letter, full in zip(letters, d2.analyze(f"{NEWS}\nكتب").letters, strict=True):
        assert letter.marks == (full.marks if letter.confidence >= 0.95 else "")


def test_only_ambiguous_words(d2):
    assert d2.diacritize("كتب الطالب في الحديقة", only_ambiguous=True) == "كَتَبَ الطالب في الحديقة"


def test_voting_mostly_agrees_and_is_the_same_in_one_window(mark):
    pairs = list(zip(mark(NEWS, voting=True).split(), mark(NEWS).split(), strict=True))
    assert sum(voted == plain for voted, plain in pairs) > 0.9 * len(pairs)
    assert mark("كتب الطالب الدرس", voting=True) == mark("كتب الطالب الدرس")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("نص", {"style": "old"}, "modern, classical"),
        ("نص", {"endings": "some"}, "full, pausal"),
        ("نص", {"min_confidence": 90}, "from 0 to 1"),
        ("نص", {"word_list": "names.txt"}, "WordList"),
        ("نص", {"min_confidence": "0.9"}, "from 0 to 1"),
        ({"title": "نص"}, {}, "dict"),
        (None, {}, "NoneType"),
        (["نص", 3], {}, "int"),
    ],
)
def test_bad_arguments_are_named(text, options, message):
    with pytest.raises(diacviz.DiacvizError, match=message):
        diacviz.diacritize(text, **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: diacviz.load(None), "name or a path"),
        (lambda _: diacviz.load("~no such user/model"), "cannot be read"),
        (lambda _: diacviz.load(threads=-1), "threads"),
        (lambda _: diacviz.WordList(["زَيْد"]), "WordList.parse"),
        (lambda model: list(model.stream([b"text"])), "bytes"),
        (lambda model: model.analyze("نص", "classical"), "pins"),
        (lambda model: model.analyze("نص", pins={0: "fatha"}), "pins"),
    ],
)
def test_other_bad_calls_are_named(d2, call, message):
    with pytest.raises(diacviz.DiacvizError, match=message):
        call(d2)


def test_the_first_result_needs_no_heavy_import():
    program = (
        "import sys, diacviz; diacviz.load(device='cpu').diacritize('\\u0646\\u0635');"
        "sys.exit(sorted({'torch', 'gradio', 'matplotlib'} & set(sys.modules)) or 0)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
