"""Arabic for terminals that neither join letters nor lay out right to left. For display only."""

import re

from arabic_reshaper import ArabicReshaper
from bidi import get_display

# The reshaper's defaults would delete the marks, and draw one glyph with marks of its own for "Allah".
_RESHAPER = ArabicReshaper({"delete_harakat": False, "ARABIC LIGATURE ALLAH": False})
_LINE = re.compile(r"[^\r\n]+")


def visual(text: str) -> str:
    """Each line in joined letter forms, in the order in which they are drawn from the left."""
    return _LINE.sub(lambda line: str(get_display(_RESHAPER.reshape(line.group()))), text)
