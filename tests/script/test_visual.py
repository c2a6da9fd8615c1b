import unicodedata

from diacviz.script.visual import visual


def test_letters_are_joined_and_reversed_and_each_keeps_its_marks():
    shown = visual("كَتَبَ")
    assert (
        shown == "\N{ARABIC LETTER BEH FINAL FORM}\u064e\ufe98\u064e\N{ARABIC LETTER KAF INITIAL FORM}\u064e"
    )


def test_lines_keep_their_order_and_latin_and_brackets_read_right():
    shown = unicodedata.normalize("NFKC", visual("بَ (تُ) PDF 12\r\nمِن\n"))
    assert shown == "PDF 12 (تُ) بَ\r\nنمِ\n"
