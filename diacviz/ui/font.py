"""The page's Arabic font, in which marks can differ in colour from their letters.

A browser paints a letter and its marks in one colour, and markup between them would part them. So the
bundled font is served as a colour font: letters take their ink from a palette, and marks alone follow
the CSS ``color``. Outlines and shaping are untouched.
"""

from io import BytesIO

from fontTools.colorLib.builder import buildCOLR, buildCPAL
from fontTools.ttLib import TTFont

from diacviz.figures.typography import FONT_FILE
from diacviz.script.marks import MARKS

_INK = 0


def marked_naskh() -> bytes:
    font = TTFont(FONT_FILE, recalcBBoxes=False)
    marks = {font.getBestCmap()[ord(mark)] for mark in MARKS}
    # A mark's smaller forms are named after it: uni064E.small.
    letters = [glyph for glyph in font.getGlyphOrder()[1:] if glyph.partition(".")[0] not in marks]
    layers = {glyph: [(glyph, _INK)] for glyph in letters}
    font["COLR"] = buildCOLR(layers, version=0, glyphMap=font.getReverseGlyphMap())
    font["CPAL"] = buildCPAL([[(0, 0, 0, 1)]])
    content = BytesIO()
    font.save(content)
    return content.getvalue()
