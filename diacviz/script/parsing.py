"""Any string to a Document."""

import re
import unicodedata

import numpy as np

from diacviz.script import symbols as sym
from diacviz.script.document import Document
from diacviz.script.letters import ALEF, ALEF_MAKSURA, LAM, LETTERS
from diacviz.script.marks import CLASS_MARKS, FATHA, FATHATAN, IRREGULAR, MARKS, NONE, SHADDA
from diacviz.script.pieces import cuts
from diacviz.script.ragged import bounds, shifted, spans

LONGEST_TOKEN = 64
"""A longer run of letters or digits is no word. It is read in parts, which bounds the cost of a window."""

_ADDRESS_TAIL = r'[^\s<>"«»“”،؛]*[^\s<>"«»“”،؛.,:;!?؟)\]]'
# From the end of a scheme or of "www", or from a host's last dot. The Latin letters before that are foreign
# already, and a search for punctuation is fast.
_URL = re.compile(r"[:.](?:(?<=[A-Za-z]:)//|(?<=[Ww]{3}\.)|(?<=[A-Za-z0-9]\.)[a-z]{2,24}/)" + _ADDRESS_TAIL)
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")

_GAP, _PUNCTUATION, _FOREIGN, _NUMBER, _WORD = range(5)
_KIND = np.digitize(
    np.arange(len(sym.ALPHABET)), [sym.FIRST_PUNCTUATION, sym.FOREIGN, sym.FIRST_DIGIT, sym.FIRST_LETTER]
).astype(np.uint8)
_SYMBOL_CODES = sym.to_codes(sym.ALPHABET)

_MARK_BITS = np.array([1 << MARKS.index(char) if char in MARKS else 0 for char in sym.ALPHABET], np.uint8)
_CLASS_BITS = [sum(1 << MARKS.index(mark) for mark in marks) for marks in CLASS_MARKS]
_CLASS_OF_BITS = np.full(256, IRREGULAR, np.uint8)
_CLASS_OF_BITS[_CLASS_BITS] = np.arange(len(CLASS_MARKS))


def _composed(letter: str, sign: str) -> int:
    joined = unicodedata.normalize("NFC", letter.replace("ى", "ي") + sign)
    return sym.ALPHABET.index(joined if len(joined) == 1 else letter)


_COMPOSED = np.array([[_composed(letter, sign) for sign in sym.HAMZA_SIGNS] for letter in LETTERS], np.uint8)


def parse(text: str) -> Document:
    """Finds the tokens, the letters and the marks that are typed on them."""
    symbols, offsets = sym.read_symbols(text)
    _hide_addresses(text, symbols, offsets)

    # From here on, a base is a symbol that is not attached to the one before it.
    is_base = symbols >= sym.LINE_BREAK
    base, start = symbols[is_base], offsets[is_base]
    end, bits = start + 1, np.zeros(len(base), np.uint8)
    if len(base) < len(symbols):
        _attach(symbols, offsets, is_base, base, end, bits)

    kind = _KIND.take(base)
    piece_starts = start.searchsorted(list(cuts(text)))
    first, last = _find_tokens(kind, piece_starts)
    starts_line = base == sym.LINE_BREAK
    starts_line[piece_starts[piece_starts < len(base)]] = True
    line = starts_line.cumsum()[first]
    spellings, token_spelling = _spell(base, first, np.where(kind[first] == _FOREIGN, 1, last - first + 1))

    at = (kind == _WORD).nonzero()[0]
    token_letters = bounds((last - first + 1) * (kind[first] == _WORD))
    letters, letter_bits, letter_start = base[at] - sym.FIRST_LETTER, bits[at], start[at]
    writable = _writable(base, start)[at] if len(symbols) > len(text) else np.ones(len(at), bool)
    if letter_bits.any():
        _move_marks_off_alef(letters, letter_bits, writable, token_letters)
    return Document(
        text=text,
        letters=letters,
        typed=_CLASS_OF_BITS.take(letter_bits),
        writable=writable,
        letter_start=letter_start,
        letter_end=end[at],
        token_start=start[first],
        token_end=end[last],
        token_spelling=token_spelling,
        token_letters=token_letters,
        line_tokens=np.append((line != shifted(line, -1, -1)).nonzero()[0], len(first)),
        spellings=spellings,
    )


def _hide_addresses(text: str, symbols: np.ndarray, offsets: np.ndarray) -> None:
    """A mark would break a link, so each becomes one foreign word."""
    for pattern in (_URL, _EMAIL) if "@" in text else (_URL,):
        for match in pattern.finditer(text):
            symbols[slice(*offsets.searchsorted(match.span()))] = sym.FOREIGN


def _attach(
    symbols: np.ndarray,
    offsets: np.ndarray,
    is_base: np.ndarray,
    base: np.ndarray,
    end: np.ndarray,
    bits: np.ndarray,
) -> None:
    """Gives each mark and hamza sign to the base before it, by updating ``base``, ``end`` and ``bits``."""
    at = (~is_base & (symbols != sym.IGNORED)).nonzero()[0]
    owner = is_base.cumsum()[at] - 1
    at, owner = at[owner >= 0], owner[owner >= 0]
    np.bitwise_or.at(bits, owner, _MARK_BITS[symbols[at]])
    np.maximum.at(end, owner, offsets[at] + 1)
    is_hamza = (symbols[at] < sym.FIRST_MARK) & (base[owner] >= sym.FIRST_LETTER)
    seat, sign = owner[is_hamza], symbols[at[is_hamza]] - sym.FIRST_HAMZA_SIGN
    base[seat] = _COMPOSED[base[seat] - sym.FIRST_LETTER, sign]


def _find_tokens(kind: np.ndarray, piece_starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each token's first and last base."""
    is_edge = np.ones(len(kind) + 1, bool)
    is_edge[1:-1] = (kind[1:] != kind[:-1]) | (kind[1:] == _PUNCTUATION)
    is_edge[piece_starts] = True
    edges = is_edge.nonzero()[0]
    sizes = edges[1:] - edges[:-1]
    if sizes.max(initial=0) > LONGEST_TOKEN:
        parts = np.where(kind[edges[:-1]] >= _NUMBER, -(-sizes // LONGEST_TOKEN), 1)
        edges = np.append(edges[:-1].repeat(parts) + spans(0, parts) * LONGEST_TOKEN, len(kind))
    is_token = kind[edges[:-1]] != _GAP
    return edges[:-1][is_token], edges[1:][is_token] - 1


def _spell(base: np.ndarray, first: np.ndarray, sizes: np.ndarray) -> tuple[list[str], np.ndarray]:
    """The distinct tokens, and which of them each token is."""
    spaced = base.take(spans(first, sizes + 1), mode="clip")
    spaced[(sizes + 1).cumsum() - 1] = sym.SPACE
    tokens = sym.from_codes(_SYMBOL_CODES.take(spaced)).split()
    index: dict[str, int] = {}
    token_spelling = np.array([index.setdefault(token, len(index)) for token in tokens], np.int64)
    return list(index), token_spelling


def _writable(base: np.ndarray, start: np.ndarray) -> np.ndarray:
    """A ligature of two letters takes the last one's marks, or in lam-alef the lam's. Longer ones none."""
    size = np.bincount(start)[start]
    is_last = start != shifted(start, 1, -1)
    ends_in_alef = base[start.searchsorted(start, "right") - 1] == sym.FIRST_LETTER + ALEF
    return (size == 1) | ((size == 2) & (is_last != ends_in_alef))


def _move_marks_off_alef(
    letters: np.ndarray, bits: np.ndarray, writable: np.ndarray, token_letters: np.ndarray
) -> None:
    """Marks that people type after an alef, and that belong to the letter before it.

    They are fathatan at a word's end, a shadda, and on a letter with no vowel a fatha, or any mark for a lam.
    """
    is_edge = np.zeros(len(letters) + 1, bool)
    is_edge[token_letters] = True
    at = (((letters == ALEF) | (letters == ALEF_MAKSURA)) & (bits > 0) & ~is_edge[:-1]).nonzero()[0]
    shadda, is_alef = _CLASS_BITS[SHADDA], letters[at] == ALEF
    vowel, vowel_before = bits[at] & (0xFF ^ shadda), bits[at - 1] & (0xFF ^ shadda)
    is_tanwin = is_edge[at + 1] & (bits[at] & _CLASS_BITS[FATHATAN] > 0)
    fills_gap = (vowel_before == NONE) & ((letters[at - 1] == LAM) | (vowel == _CLASS_BITS[FATHA]))
    moves = is_tanwin | (is_alef & (fills_gap | (vowel == NONE)))
    at = at[moves]
    bits[at - 1] = np.where(vowel[moves], bits[at - 1] & shadda, bits[at - 1]) | bits[at]
    bits[at], writable[at] = NONE, False
