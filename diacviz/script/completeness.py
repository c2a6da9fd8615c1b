"""Which letters a fully marked word leaves bare.

Predictions obey this rule, and words that obey it gain no marks. That is why a second pass changes nothing.
"""

import numpy as np

from diacviz.script import letters as letter
from diacviz.script.document import Document
from diacviz.script.marks import CLASS_COUNT, DAMMA, DAMMATAN, FATHA, FATHATAN, KASRA, KASRATAN, NONE, SHADDA
from diacviz.script.ragged import shifted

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
    table[1, letter.WAW, [DAMMATAN, KASRATAN]] = True  # The name Amr.
    return table


_BARE_AFTER = _bare_after()
_PRONOUNS = frozenset(prefix + pronoun for prefix in ("", "و", "ف") for pronoun in ("هو", "هي"))


def lacks_mark(document: Document, classes: np.ndarray, style: str) -> np.ndarray:
    """``[letters]``: bare, or with a shadda alone, though it is neither a long vowel nor silent."""
    classes = np.where(document.writable, np.minimum(classes, _UNREADABLE), _UNREADABLE)
    is_last = document.from_end == 0
    before = shifted(classes, -1, NONE) * (document.from_start > 0)
    may_be_bare = _BARE_AFTER[is_last.view(np.uint8), document.letters, before]
    may_be_bare |= (document.letters == letter.LAM) & (shifted(classes, 1, NONE) >= SHADDA) & ~is_last
    if not _PRONOUNS.isdisjoint(document.spellings):  # These look like long vowels, and are not.
        is_pronoun = np.array([spelling in _PRONOUNS for spelling in document.spellings])
        may_be_bare[document.token_letters[1:][is_pronoun[document.token_spelling]] - 1] = False
    if style == "tashkeela":
        may_be_bare |= _habitually_bare(document) & document.anywhere_in_word(classes > NONE)
    return ((classes == NONE) & ~may_be_bare) | (classes == SHADDA)


def _habitually_bare(document: Document) -> np.ndarray:
    """The benchmark's books often omit the kasra of a hamza below, and the vowel of the suffixes -t and -k."""
    letters, from_end = document.letters, document.from_end
    after_hamza = (shifted(letters, -1, 0) == letter.ALEF_HAMZA_BELOW) & (document.from_start > 0)
    before_pronoun = np.isin(shifted(letters, 1, 0), (letter.HEH, letter.KAF)) & (from_end <= 3)
    return (
        (letters == letter.ALEF_HAMZA_BELOW)
        | ((letters == letter.YEH) & after_hamza)
        | ((letters == letter.KAF) & (from_end == 0))
        | ((letters == letter.TEH) & ((from_end == 0) | before_pronoun))
    )
