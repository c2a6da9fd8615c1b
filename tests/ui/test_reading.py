import json

import pytest

from diacviz import Analysis, WordList
from diacviz.script import strip_marks
from diacviz.script.buckwalter import to_buckwalter

AMBIGUOUS = "كتب الدرس"


def pin_another_reading(visitor, word=0):
    visitor.click(f'#marked [data-word="{word}"]')
    other = "#readings [aria-pressed=false] >> nth=0"
    reading = visitor.text(f"{other} >> bdi.arabic")
    visitor.click(other)
    return reading


def test_opens_on_a_worked_example(visitor, d2):
    example = visitor["#text"].input_value()
    assert len(example.split()) > 5
    assert visitor.text("#marked") == d2.diacritize(example) != example
    assert visitor.text("#readings [aria-pressed=true] bdi.arabic") == visitor.text("#marked [aria-current]")


def test_typing_is_marked_without_a_click(visitor, d2):
    visitor.page.fill("#text", "وصل القطار")
    visitor.page.wait_for_function("document.querySelectorAll('#marked .word').length === 2")
    assert visitor.text("#marked") == d2.diacritize("وصل القطار")


@pytest.mark.parametrize(
    "text",
    [
        "  سطر أول\n\n\tسطر  ثان\n",
        "😀 اشتريت iPhone 15 من Café بسعر ٣٤٩٩ 😀 25°C https://example.com/a?b=1",
        "اللغة العـــربية ﺍﻟﻜﺘﺎﺏ ﺟﻤﻴﻞ ﻻ ﷺ ا\u0654حمد فی کتاب ڭال",
        "\ufeffٱلكتاب هٰذا\u200f كتاباً لاَ علّم ۖ",
        "only Latin",
        "",
    ],
)
def test_the_page_shows_what_the_library_gives(visitor, d2, text):
    visitor.enter(text)
    assert visitor.text("#marked") == d2.diacritize(text)
    assert visitor["#reading-empty"].is_visible() == text.isascii()
    visitor.click("#tab-attention")
    assert visitor["#attention-body"].is_visible() != text.isascii()
    assert visitor.problem == ""


def test_typed_predicted_and_doubtful_letters_differ(visitor, d2):
    text = "كُتب الدرس عقد حسب ملك شعر"
    visitor.enter(text)
    letters = d2.analyze(text).letters
    kinds = visitor["#marked [data-letter]"].evaluate_all("spans => spans.map(span => [...span.classList])")
    assert "typed" in kinds[0] and "predicted" in kinds[1]
    assert ["doubtful" in kind for kind in kinds] == [letter.doubtful for letter in letters]
    looks = visitor["#reading .sample"].evaluate_all(
        "spans => spans.map(getComputedStyle).map(style => style.color + style.textDecorationLine)"
    )
    assert len(set(looks)) == 3


def test_a_reading_is_pinned_shown_as_a_change_and_undone(visitor):
    visitor.enter(AMBIGUOUS)
    before = visitor.text("#marked")
    reading = pin_another_reading(visitor)
    assert visitor.text('#marked [data-word="0"]') == reading
    assert visitor.text("#readings [aria-pressed=true] bdi.arabic") == reading
    assert visitor['#marked [data-word="0"] .predicted'].count() == 0
    assert visitor.texts(".change >> nth=0 >> bdi") == [before.split()[0], reading]
    visitor.click("#undo")
    assert visitor.text("#marked") == before


def test_a_pin_follows_its_word_through_edits_elsewhere(visitor):
    visitor.enter(AMBIGUOUS)
    reading = pin_another_reading(visitor)
    visitor.enter(f"😀 ثم {AMBIGUOUS}")
    assert visitor.text('#marked [data-word="1"]') == reading
    assert visitor["#clear-pins"].is_visible()
    visitor.enter("😀 ثم كتبت الدرس")
    assert visitor["#clear-pins"].is_hidden()


def test_copy_downloads_and_buckwalter_carry_the_pins(visitor, tmp_path):
    visitor.enter(f"سطر أول\n{AMBIGUOUS}")
    pin_another_reading(visitor, word=2)
    shown = visitor.text("#marked")
    visitor.click("#copy")
    assert visitor.page.evaluate("navigator.clipboard.readText()") == shown
    assert visitor.export("#download", "txt") == ("marked-d2.txt", shown.encode())
    records = map(json.loads, visitor.export("#download", "jsonl")[1].splitlines())
    assert [(record["line"], record["text"]) for record in records] == list(enumerate(shown.split("\n"), 1))
    (tmp_path / "saved.json").write_bytes(visitor.export("#download", "json")[1])
    assert Analysis.load(tmp_path / "saved.json").text == shown
    visitor.click("#show-buckwalter")
    assert visitor["#buckwalter"].inner_text() == to_buckwalter(shown)


def test_each_option_reaches_the_model(visitor, d2):
    text = "وصل منير إلى المدرسة وكتب الدرس."
    visitor.enter(text)
    if visitor["#more-options"].is_hidden():
        visitor.click("#more")
    steps = [
        (lambda: visitor.select("#style", "tashkeela"), {"style": "tashkeela"}),
        (lambda: visitor.select("#endings", "pausal"), {"endings": "pausal"}),
        (lambda: visitor.fill("#word-list", "مَنْيَر"), {"word_list": WordList.parse("مَنْيَر")}),
        (lambda: visitor.fill("#min-confidence", "99"), {"min_confidence": 0.99}),
        (lambda: visitor.click("#only-ambiguous"), {"only_ambiguous": True}),
    ]
    options = {}
    for step, option in steps:
        step()
        options |= option
        assert visitor.text("#marked") == d2.diacritize(text, **options)


def test_the_keyboard_alone_corrects_a_word(visitor):
    visitor.enter(f"ثم {AMBIGUOUS}")
    visitor['#marked [data-word="0"]'].focus()
    for key in ("ArrowLeft", "Enter", "Tab"):
        visitor.press(key)
    reading = visitor.text("#readings :focus bdi.arabic")
    visitor.press("Enter")
    visitor.press("Escape")
    assert strip_marks(reading) == "كتب"
    assert visitor.text("#marked :focus") == reading


def test_a_file_in_another_encoding_names_the_remedy(visitor, d2):
    content = AMBIGUOUS.encode("windows-1256")
    visitor.upload("#text-file", "old.txt", content)
    assert "old.txt: this is not utf-8" in visitor.problem and '"File encoding"' in visitor.problem
    visitor.select("#more-options [data-state=encoding]", "windows-1256")
    visitor.upload("#text-file", "old.txt", content)
    assert visitor.text("#marked") == d2.diacritize(AMBIGUOUS)


def test_text_over_the_limit_is_refused_and_kept(visitor):
    text = "كلمة " * 4001
    visitor.enter(text)
    assert "20,005 characters" in visitor.problem
    assert visitor.text("#marked") == ""
    assert visitor["#text"].input_value() == text
