"""Subtitles: what is said in each cue, read as one passage however it is wrapped."""

import re
from collections.abc import Iterator

from diacviz.formats import html
from diacviz.formats.lines import EOL
from diacviz.formats.prose import BREAK, HIDDEN, SPACE, Mask, Piece, cut

_LINE_START = r"(?:\A|(?<=[\r\n]))"
_TIMING = r"[ \t\u200e\u200f]*+[0-9]++:[0-9:.,\u060c]++[ \t]*+-+>[^\r\n]*+"
_STYLE = r"<(?:/?[A-Za-z]|[0-9]+:)[^<>\r\n]*+>|\{[^{}\r\n]*+\}"
_IN_CUE = (
    # Converters leave other formats' line breaks in a cue.
    r"(?P<wrap><(?i:br) ?/?>|\\[Nnh])"
    rf"|(?P<hidden>(?!\{{[^\\A-Za-z])(?:{_STYLE}))|(?P<reference>{html.REFERENCE})"
    # A dash at either end of a line brings in another speaker; right-to-left editors put it last.
    r"|(?P<speaker>[\r\n]\s*+(?=(?:<[^<>\r\n]*+>|[\u200e\u200f\u202a-\u202e])*+[-–—]"
    r"|<v[ .]|[^\r\n]*- ?(?![^\r\n])))"
    r"|(?P<space>[\r\n]\s*+)"
)
_SRT = re.compile(rf"(?P<cue>{_LINE_START}(?:\ufeff?[0-9]++\s++)?{_TIMING})|{_IN_CUE}")
# In WebVTT, a block with no timing is a header, a note or a style, and a line above the timing is an id.
_UNTIMED = rf"(?!{_TIMING})[ \t]*+\S[^\r\n]*+"
_VTT_BLOCK = rf"{_UNTIMED}(?:{EOL}{_UNTIMED})*+"
_VTT = re.compile(
    rf"(?P<cue>\A{_VTT_BLOCK}|{EOL}(?:[ \t]*+{EOL})++{_VTT_BLOCK}|{_LINE_START}{_TIMING})|{_IN_CUE}"
)
# In SubStation Alpha, the text is the tenth field of a Dialogue line.
_ASS = re.compile(
    rf"(?P<cue>{_LINE_START}(?:Dialogue:(?:[^,\r\n]*+,){{9}}|[^\r\n]++))"
    r"|(?P<hidden>\{[^{}\r\n]*+\})|(?P<speaker>\\N(?=[-–—]))|(?P<space>\\[Nnh])"
)

_NOT_PROSE = {"srt": _SRT, "vtt": _VTT, "ass": _ASS}
_STAND_INS = {"cue": BREAK, "speaker": BREAK, "hidden": HIDDEN, "space": SPACE, "wrap": SPACE}


def pieces(text: str, kind: str) -> Iterator[Piece]:
    return cut(text, _masks(_NOT_PROSE[kind], text), html.ESCAPE)


def _masks(not_prose: re.Pattern[str], text: str) -> Iterator[Mask]:
    for found in not_prose.finditer(text):
        kind = str(found.lastgroup)
        yield *found.span(), html.character(found.group()) if kind == "reference" else _STAND_INS[kind]
