"""Reads any character as symbols of a small alphabet, so that parsing can work on arrays."""

import unicodedata
from functools import cache

import numpy as np

from diacviz.script.letters import LETTERS, nearest_letter
from diacviz.script.marks import MARKS
from diacviz.script.ragged import owners

LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"
PUNCTUATION = '.،؛:؟!()[]{}"-/%'
HAMZA_SIGNS = "\N{ARABIC MADDAH ABOVE}\N{ARABIC HAMZA ABOVE}\N{ARABIC HAMZA BELOW}"
_DIGITS = "0123456789"
_IGNORED = "\N{ARABIC TATWEEL}"

# The order matters: each kind of symbol is a range, and kinds are told apart by comparison.
ALPHABET = "\0\1" + _IGNORED + HAMZA_SIGNS + MARKS + "\n " + PUNCTUATION + "x" + _DIGITS + LETTERS
_UNSEEN, _LIGATURE, IGNORED, FIRST_HAMZA_SIGN = range(4)
FIRST_MARK, LINE_BREAK, SPACE, FIRST_PUNCTUATION, FOREIGN, FIRST_DIGIT, FIRST_LETTER = map(
    ALPHABET.index, (MARKS[0], "\n", " ", PUNCTUATION[0], "x", _DIGITS[0], LETTERS[0])
)

_READ_AS = {
    **dict(zip(",;?–—٪۔﴿﴾", "،؛؟--%.{}", strict=True)),
    **dict.fromkeys("«»“”", '"'),
    **dict.fromkeys(LINE_BREAKS, "\n"),
    # Quranic typography has its own sukun and tanwin, and small letters that belong to their word.
    **dict(zip("\u06e1\u08f0\u08f1\u08f2", "\u0652\u064b\u064c\u064d", strict=True)),
    **dict.fromkeys("\N{ARABIC SMALL WAW}\N{ARABIC SMALL YEH}", _IGNORED),
    "\N{ARABIC END OF AYAH}": " ",
}

# Filled as characters are met, because classifying all of Unicode would take seconds.
_symbol_of = np.zeros(0x110000, np.uint8)


def to_codes(text: str) -> np.ndarray:
    """A code point for each index of the string."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def from_codes(codes: np.ndarray) -> str:
    return codes.tobytes().decode("utf-32-le", "surrogatepass")


def read_symbols(text: str) -> tuple[np.ndarray, np.ndarray]:
    """The text's symbols, and the offset in the text of each. A ligature gives several at one offset."""
    codes = to_codes(text)
    symbols = _symbol_of.take(codes)
    if symbols.min(initial=IGNORED) >= IGNORED:
        return symbols, np.arange(len(codes))
    for code in set(codes[symbols == _UNSEEN].tolist()):
        reading = _read(chr(code))
        _symbol_of[code] = reading[0] if len(reading) == 1 else _LIGATURE
    symbols = _symbol_of.take(codes)
    is_ligature = symbols == _LIGATURE
    readings = [_read(chr(code)) for code in codes[is_ligature].tolist()]
    counts = np.ones(len(codes), np.int64)
    counts[is_ligature] = [len(reading) for reading in readings]
    symbols = symbols.repeat(counts)
    symbols[symbols == _LIGATURE] = np.frombuffer(b"".join(readings), np.uint8)
    return symbols, owners(counts)


@cache
def _read(char: str) -> bytes:
    plain = unicodedata.normalize("NFKC", char)
    if plain.lstrip(" ")[:1] in tuple(MARKS):  # The presentation form of a mark sits on a space.
        plain = plain.lstrip(" ")
    return bytes(ALPHABET.index(_read_plain(part)) for part in plain)


def _read_plain(char: str) -> str:
    if char in _READ_AS:
        return _READ_AS[char]
    if char in _IGNORED + HAMZA_SIGNS + MARKS + PUNCTUATION:
        return char
    category = unicodedata.category(char)
    if category == "Nd":
        return str(unicodedata.digit(char))
    if category[0] == "M" or category == "Cf":
        return _IGNORED
    if category[0] == "L":
        return nearest_letter(char) if unicodedata.name(char, "").startswith("ARABIC LETTER") else "x"
    return " "
