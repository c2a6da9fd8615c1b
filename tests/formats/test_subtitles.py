import pytest

SRT = """1
00:00:01,000 --> 00:00:03,000
{\\an8}<font face="نسخ">⟦ذهب الولد⟧</font>
⟦إلى المدرسة⟧

2
00:00:04,000 --> 00:00:05,000
- ⟦من هناك⟧؟
- ⟦أنا⟧
"""
VTT = """WEBVTT عنوان

NOTE ملاحظة
من سطرين

STYLE
::cue(v[voice="علي"]) { color: red }

الافتتاح
00:01.000 --> 00:03.000 align:start
<v علي>⟦ذهب⟧ <00:02.000><c.أحمر>⟦الولد⟧</c>
⟦إلى المدرسة⟧

00:04.000 --> 00:05.000
<v علي>- ⟦من هناك⟧؟
<v عمر>- ⟦أنا⟧

NOTE النهاية
"""
ASS = """[Script Info]
Title: عنوان

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:00.00,0:00:01.00,نمط,,0,0,0,,تعليق
Dialogue: 0,0:00:01.00,0:00:03.00,نمط,علي,0,0,0,,{\\fnنسخ}⟦ذهب الولد⟧\\N⟦إلى المدرسة⟧
Dialogue: 0,0:00:04.00,0:00:05.00,نمط,عمر,0,0,0,,- ⟦من هناك⟧؟\\N- ⟦أنا⟧
"""
PASSAGES = ["ذهب الولد إلى المدرسة", "- من هناك؟", "- أنا"]


@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
@pytest.mark.parametrize(("name", "content"), [("a.srt", SRT), ("a.vtt", VTT), ("a.ass", ASS)], ids=range(3))
def test_each_cue_is_one_passage_and_nothing_else_is_marked(check, prose, name, content, start, line_end):
    content = start + content.replace("\n", line_end)
    check(name, content)
    assert prose(name, content.replace("⟦", "").replace("⟧", "")) == PASSAGES


@pytest.mark.parametrize(
    ("old", "new"), [("\n\n", "\n"), ("\n", "\r\r\n"), (",000", ".000"), (" --> ", "-->")]
)
def test_sloppy_subrip_reads_the_same(prose, old, new):
    assert prose("a.srt", SRT.replace(old, new).replace("⟦", "").replace("⟧", "")) == PASSAGES


@pytest.mark.parametrize("wrap", ["<br>", "<BR />", "\\N"])
def test_another_formats_line_break_parts_two_words(prose, wrap):
    assert prose("a.srt", f"1\n00:00:01,000 --> 00:00:02,000\nذهب{wrap}الولد\n") == ["ذهب الولد"]


@pytest.mark.parametrize("ending", ["", "\n"])
def test_the_last_speaker_needs_no_line_end(prose, ending):
    assert prose("a.srt", f"1\n00:00:01,000 --> 00:00:02,000\nمن -\nأنا -{ending}") == ["من -", "أنا -"]
