import pytest


@pytest.mark.parametrize(
    "page",
    [
        "<title>⟦عنوان⟧</title><p class=\"نص\" title='أ > ب' lang=عربي>⟦ذهب الولد⟧</p>",
        "<script>if (a < b) say('مرحبا <p>بك</p>')</script><STYLE>p::after{content:'نص'}</STYLE>⟦نص⟧",
        "<pre><code>اطبع</code> نص</pre>⟦قال⟧ <kbd><kbd>أ</kbd> ب</kbd> <textarea>قيمة</textarea>",
        "<!-- تعليق <p>قديم</p> -->⟦نص⟧<![CDATA[ بيانات > أخرى ]]><?php echo 'أ > ب' ?>",
        "<p>⟦مرحبا⟧ {{ الاسم }} {% إذا %}</p>",
        "<p>⟦الأول⟧ < ⟦الثاني⟧ & ⟦الثالث⟧</p>",
        '<script src="a.js"/><p>⟦نص⟧</p>',
        '<كتاب لغة="عربي"><عنوان>⟦نص⟧</عنوان></كتاب>',
        '⟦نص⟧ <a href="بلا نهاية',
    ],
)
def test_only_text_outside_tags_and_code_is_marked(check, page):
    check("page.html", page)


def test_inline_tags_break_neither_a_word_nor_a_sentence(prose, mark):
    page = "<h1>عنوان</h1><p>ذهب <b>ال</b>ولد\n  إلى <a href=x>المدرسة</a><br>ثم&nbsp;عاد</p>"
    assert prose("page.html", page) == ["عنوان", "ذهب الولد إلى المدرسة", "ثم عاد"]
    assert mark("page.html", "<b>ك</b>ت<!-- x --><i>ب</i>") == "<b>كَ</b>تَ<!-- x --><i>بِ</i>"


def test_cells_menu_links_and_note_numbers_are_not_joined_into_words(prose):
    page = '<td>أ</td><td>ب</td><a href="1">بيت</a><a href="2">باب</a><sup>ج</sup>'
    assert prose("page.html", page) == ["أ", "ب", "بيت باب ج"]


def test_a_letter_written_as_a_reference_gets_its_mark_as_one(mark):
    assert mark("page.html", "&#1603;&#x62A;&#1615;ب") == "&#1603;&#1614;&#x62A;&#1615;بِ"


def test_ssml_inside_a_sentence_does_not_end_it_and_sentences_that_touch_are_not_one_word(prose):
    speech = '<speak><s>ذهب <phoneme ph="x">الولد</phoneme><break/>مسرعا</s><s>ثم عاد</s></speak>'
    assert prose("a.ssml", speech) == ["ذهب الولد مسرعا ثم عاد"]
