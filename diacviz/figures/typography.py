"""Users' text, ready to be drawn. The renderers shape Arabic themselves, so it stays in logical order."""

import re
import unicodedata

from diacviz.resources import ASSETS

FONT_FAMILY = "Amiri"
FONT_FILE = ASSETS / "fonts" / "Amiri-Regular.ttf"

_RIGHT_TO_LEFT_EMBEDDING, _POP_DIRECTION = "\u202b", "\u202c"
# XML forbids the controls and the last two; a direction override would turn the rest of a label round.
_UNDRAWABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]")


def drawable(text: str) -> str:
    """The text on one line, without the characters that have no shape."""
    return _UNDRAWABLE.sub("", " ".join(text.split()))


def is_right_to_left(text: str) -> bool:
    """Whether the text starts with an Arabic letter."""
    return bool(text) and unicodedata.bidirectional(text[0]) == "AL"


def directed(text: str, right_to_left: bool = True) -> str:
    """Drawable text that keeps its direction even if it starts with a Latin word or is a lone bracket."""
    text = drawable(text)
    return f"{_RIGHT_TO_LEFT_EMBEDDING}{text}{_POP_DIRECTION}" if right_to_left and text else text


def width(text: str) -> int:
    """The number of characters that take up room."""
    return sum(not unicodedata.combining(char) for char in text)


def shortened(text: str, most: int = 24) -> str:
    """A label of bounded width, cut between letters and never between a letter and its marks."""
    seen = 0
    for index, char in enumerate(text):
        seen += not unicodedata.combining(char)
        if seen > most:
            return text[:index] + "…"
    return text


def wrapped(text: str, most: int) -> list[str]:
    """Lines of at most so many characters. Unlike textwrap, this does not count marks."""
    lines: list[str] = []
    for word in drawable(text).split():
        word = shortened(word, most)
        if lines and width(lines[-1]) + 1 + width(word) <= most:
            lines[-1] += " " + word
        else:
            lines.append(word)
    return lines
