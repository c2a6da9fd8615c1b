import pytest


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "page",
    [
        "---\ntitle: عنوان\n---\n# ⟦عنوان⟧ {#معرف}\n\n⟦نص⟧\n===\n",
        "\ufeff+++\ntitle = 'عنوان'\n+++\n⟦نص⟧",
        "---\n\n⟦نص بين خطين⟧\n\n---\n",
        "⟦قبل⟧\n```عربي\nاطبع\n\nنص\n```\n⟦بعد⟧\n\n    شفرة\n",
        "- ⟦بند⟧\n\n    ⟦تتمة⟧\n\n  ~~~\n  شفرة\n  ~~~\n> ⟦اقتباس⟧\n>\n>     شفرة\n",
        "⟦اكتب⟧ `اطبع` ⟦أو⟧ ``أ ` ب`` ⟦ثم⟧ \\` ⟦نص⟧ ` ⟦نص⟧",
        '[⟦رابط⟧](/صفحة_(أولى) "عنوان") ![⟦صورة⟧](<ملف صورة.png>) [⟦ملف⟧](ملف آخر.md) <mailto:علي>',
        "[⟦رابط⟧][مرجع] [مرجع] [مرجع][] [⟦بين قوسين⟧] [⟦آخر⟧][⟦مجهول⟧]\n\n[مرجع]: /صفحة\n",
        "⟦نص⟧[^أولى] [[صفحة]]\n\n[^أولى]: ⟦حاشية⟧\n",
        "$س + ص$ ⟦بسعر⟧ $5 ⟦أو⟧ 6$\n\n$$\nس\n$$\n",
        '<div title="نص">\n⟦نص⟧ <code>شفرة</code>\n</div>\n\n⟦نص⟧ <b title="نص">⟦غليظ⟧</b> <!-- تعليق -->',
        "⟦أصغر⟧ <b ⟦وليس وسما⟧",
        "| ⟦أ⟧ | ⟦ب⟧ |\n|---|---|\n| `شفرة` | ⟦خلية⟧ |\n",
    ],
)
def test_only_prose_is_marked(check, page, line_end):
    check("page.md", page.replace("\n", line_end))


def test_markup_and_wrapping_break_neither_a_word_nor_a_sentence(prose):
    page = "## عنوان\n> 1. ذهب و**الولد**\n>    إلى ال[مدرسة](a.md)  \n>    ثم عاد\n\n|أ|ب|\n|-|-|\n"
    assert prose("page.md", page) == ["عنوان", "ذهب والولد إلى المدرسة", "ثم عاد", "أ", "ب"]


def test_a_lone_asterisk_joins_no_words(prose):
    assert prose("page.md", "الطول*العرض") == ["الطول*العرض"]
