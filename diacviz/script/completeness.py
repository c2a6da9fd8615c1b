"""Which letters a fully marked word leaves bare.

Predictions obey this rule, and words that obey it gain no marks. That is why a second pass changes nothing.
"""

import numpy as np

from diacviz.script import letters as letter
from diacviz.script.document import Document
from diacviz.script.marks import CLASS_COUNT, DAMMA, DAMMATAN, FATHA, FATHATAN, KASRA, KASRATAN, NONE, SHADDA
from diacviz.script.ragged import owners, shifted

_UNREADABLE = CLASS_COUNT
"""Stands for the class of a letter inside a ligature, or under an irregular pile of marks."""


def _bare_after() -> np.ndarray:
    """``[is the word's last letter, letter, class of the letter before]``"""
    table = np.zeros((2, len(letter.LETTERS), CLASS_COUNT + 1), bool)
    table[:, [letter.ALEF, letter.ALEF_MADDA, letter.ALEF_MAKSURA]] = True
    table[:, [letter.WAW, letter.YEH], _UNREADABLE] = True
    for shadda in (NONE, SHADDA):
        table[:, letter.WAW, shadda + DAMMA] = table[:, letter.YEH, shadda + KASRA] = True
        table[1, letter.YEH, [shadda + FATHA, shadda + FATHATAN]] = True  # Typed for alef maksura.
    table[1, letter.WAW, [KASRA, DAMMATAN, KASRATAN]] = True  # The name Amr.
    return table


_BARE_AFTER = _bare_after()
_USUAL_GAPS = 0.1
_PRONOUNS = frozenset(prefix + pronoun for prefix in ("", "و", "ف") for pronoun in ("هو", "هي"))
_CAN_ABBREVIATE = np.array([char not in "وبلكف" for char in letter.LETTERS])
"""The others are particles, which stand apart before a number, a quote or a Latin word."""


def is_abbreviation(document: Document, hints: np.ndarray) -> np.ndarray:
    """``[letters]`` that stand alone, unhinted, as for page or doctor. Standard Arabic leaves them bare."""
    is_alone = document.from_start + document.from_end == 0
    return is_alone & _CAN_ABBREVIATE[document.letters] & (hints == NONE)


def lacks_mark(
    document: Document, classes: np.ndarray, style: str, excused: np.ndarray | bool = False
) -> np.ndarray:
    """``[letters]``: bare, or with a shadda alone, though it is not a long vowel, silent or excused."""
    classes = np.where(document.writable, np.minimum(classes, _UNREADABLE), _UNREADABLE)
    is_last = document.from_end == 0
    before = shifted(classes, -1, NONE) * (document.from_start > 0)
    may_be_bare = _BARE_AFTER[is_last.view(np.uint8), document.letters, before]
    is_doubled = (classes >= SHADDA) & (document.letters != letter.ALEF)
    may_be_bare |= (document.letters == letter.LAM) & shifted(is_doubled, 1, False) & ~is_last
    if not _PRONOUNS.isdisjoint(document.spellings):  # These look like long vowels, and are not.
        is_pronoun = np.array([spelling in _PRONOUNS for spelling in document.spellings])
        may_be_bare[document.token_letters[1:][is_pronoun[document.token_spelling]] - 1] = False
    lacking = ((classes == NONE) & ~may_be_bare) | (classes == SHADDA)
    lacking &= np.logical_not(excused)
    return _beyond_habit(document, classes, lacking) if style == "tashkeela" else lacking


def _beyond_habit(document: Document, classes: np.ndarray, lacking: np.ndarray) -> np.ndarray:
    """The benchmark's books omit some marks: on a hamza below and a final teh or kaf, and a few anywhere."""
    letters, in_marked_word = document.letters, document.anywhere_in_word(classes % SHADDA > NONE)
    is_suffix = (document.from_end == 0) & ((letters == letter.TEH) | (letters == letter.KAF))
    lacking = lacking & ~(in_marked_word & (is_suffix | (letters == letter.ALEF_HAMZA_BELOW)))
    line_sizes = np.diff(document.token_letters[document.line_tokens])
    line = owners(line_sizes)
    has_few_gaps = np.bincount(line, lacking, len(line_sizes)) <= _USUAL_GAPS * line_sizes
    return lacking & ~(in_marked_word & has_few_gaps[line])
