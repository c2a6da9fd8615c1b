"""How Arabic and other users' text look, wherever the page shows them."""

import io

import numpy as np
import pytest
from matplotlib.image import imread

MIXED = "هل قرأت PDF (رقم 3)؟"
MARKUP = "<img src=x onerror=alert(1)> مرحبا ${1+1} {{x}} $x$ =1+1 <b>بكم</b>"
TABS = ("reading", "attention", "hints", "errors", "files")

# The widths of a word as drawn, as one run of text, and with its joins cut.
WIDTHS = """word => [null, "", "\u200c"].map(joint => {
  const copy = word.cloneNode(true);
  if (joint !== null) copy.textContent = [...word.children].map(span => span.textContent).join(joint);
  word.after(document.createElement("br"), copy);
  const { width } = copy.getBoundingClientRect();
  copy.previousSibling.remove();
  copy.remove();
  return width;
})"""
# The order in which the characters stand on the screen, from right to left.
SCREEN_ORDER = """element => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), found = [];
  for (let node; (node = walker.nextNode()); )
    for (const match of node.data.matchAll(/[^\\s\\p{M}]/gu)) {
      const range = new Range();
      range.setStart(node, match.index);
      range.setEnd(node, match.index + 1);
      const box = range.getBoundingClientRect();
      found.push([box.left + box.right, match[0]]);
    }
  return found.sort((a, b) => b[0] - a[0]).map(([, character]) => character).join("");
}"""


def pixels(visitor, selector):
    return (255 * imread(io.BytesIO(visitor[selector].screenshot()))[..., :3]).round()


def has_colour(image, colour):
    return bool((np.abs(image - list(bytes.fromhex(colour))).max(axis=-1) < 12).any())


@pytest.mark.parametrize(("word", "letter", "cluster"), [("يَسْتَعْمِلُ", 2, "تَ"), ("سَلَام", 1, "لَ")])
def test_a_selected_letter_stays_joined_and_keeps_its_mark(visitor, word, letter, cluster):
    visitor.click("#tab-attention")
    visitor.enter(f"{word} هنا")
    visitor.click(f'#sentences [data-letter="{letter}"]')
    for selector in ("#sentences .own", "#letter bdi.arabic"):
        assert visitor.text(f"{selector} .chosen") == cluster
        drawn, whole, cut = visitor[selector].evaluate(WIDTHS)
        assert drawn == pytest.approx(whole, abs=0.3)
        assert cut > whole + 3


def test_marks_have_their_own_colours_and_are_not_clipped(visitor):
    visitor.enter("أَلَّأُ إِلٍّ غَيْرِيٍّ المدرسة")
    image = pixels(visitor, "#marked")
    ink, typed, predicted = "1f232b", "1565d8", "c8430c"
    assert all(has_colour(image, colour) for colour in (ink, typed, predicted))
    assert (image[:2] > 220).all() and (image[-2:] > 220).all()
    visitor.click("#theme")
    assert has_colour(pixels(visitor, "#marked"), "eeeae2")
    visitor.click("#theme")


def test_mixed_directions_are_in_order_in_both_languages(visitor):
    visitor.enter(MIXED)
    for _ in ("English", "Arabic"):
        for tab, selector in (("reading", "#marked"), ("attention", "#sentences .passage")):
            visitor.click(f"#tab-{tab}")
            assert visitor[selector].evaluate(SCREEN_ORDER) == "هلقرأتFDP(رقم3)؟"
        assert visitor["#heatmap thead"].evaluate(SCREEN_ORDER) == "هلقرأتFDP(رقم3)؟"
        visitor.click("#language")


def test_markup_stays_text_in_every_tab(visitor, d2):
    visitor.enter(MARKUP)
    marked = d2.diacritize(MARKUP)
    assert visitor.text("#marked") == marked
    visitor.click("#tab-attention")
    assert "مَ" in visitor.text("#sentences") and "${1+1} {{x}} $x$ =1+1" in visitor.text("#sentences")
    visitor.click("#tab-hints")
    visitor.select("#passage", "own")
    visitor.fill("#gold", marked)
    assert visitor.text("#hinted").startswith("<img src=x onerror=alert(1)>")
    visitor.click("#tab-errors")
    visitor.click("[value=own][name=source]")
    visitor.upload("#gold-file", "<b>gold.txt", marked)
    visitor.upload("#predicted-file", "<b>tool.txt", MARKUP)
    assert visitor.texts("#scores tbody th") == ["<b>tool"]
    assert "<b>" in visitor.text(".sentence-list")
    assert visitor["#workbench :is(img, b)"].count() == 0
    visitor.click("#drop-predicted")


def test_an_arabic_phone_gets_every_tab_right_to_left_and_within_its_width(newcomer):
    visitor = newcomer(
        viewport={"width": 360, "height": 740}, locale="ar-EG", color_scheme="dark", has_touch=True
    )
    assert visitor["#workbench"].get_attribute("dir") == "rtl"
    assert visitor["#workbench"].evaluate("page => getComputedStyle(page).colorScheme") == "dark"
    assert visitor.text("#tab-reading") == "القراءة"
    text, readings = (visitor[part].bounding_box() for part in ("#marked", "#word"))
    assert readings["y"] >= text["y"] + text["height"]
    for tab in TABS:
        visitor.page.tap(f"#tab-{tab}")
        visitor.settle()
        assert visitor[f"#{tab}"].is_visible() and visitor.problem == ""
        assert visitor.page.evaluate("document.documentElement.scrollWidth") <= 360
        assert "undefined" not in visitor["#workbench"].inner_text()


def test_the_tabs_follow_the_arrow_keys(visitor):
    visitor["#tab-reading"].focus()
    for key, tab in (("ArrowRight", "attention"), ("ArrowLeft", "reading"), ("ArrowLeft", "files")):
        visitor.press(key)
        assert visitor["[role=tab][aria-selected=true]:focus"].get_attribute("id") == f"tab-{tab}"
