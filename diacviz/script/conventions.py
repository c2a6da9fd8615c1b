"""One marking convention out of many: the one that the modern and classical styles write.

Sources differ in habits that no reader would call errors. In the standard convention a letter before alef has
its fatha, the article has its sukun, alefs and long vowels are bare, and a final sukun becomes a helping
vowel before a connecting alef. A mark that a source left out, and that no rule supplies, is ``UNKNOWN``.
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

import numpy as np

from diacviz.script.document import Document
from diacviz.script.marks import (
    DAMMA,
    DAMMATAN,
    FATHA,
    KASRA,
    KASRATAN,
    NONE,
    SHADDA,
    SUKUN,
    UNKNOWN,
)

SUN_LETTERS = "تثدذرزسشصضطظلن"
_BEFORE_ARTICLE_LAM = re.compile("أ?[وف]?(?:[بك]?ا|ل)(?=ل.)")
_BEFORE_ALLAH_LAM = re.compile("[وف]?(?:[بتك]?ا)?ل(?=لهم?$)")
_LONG_VOWELS = {("و", DAMMA), ("ي", KASRA), ("ى", KASRA)}
_NO_VOWEL = (NONE, SHADDA)


class Link(IntEnum):
    """How a word begins, as far as it changes the end of the word before it."""

    PLAIN = 0
    CONNECTING_ALEF = 1
    ARTICLE = 2


def link_of(word: str) -> Link:
    if word.startswith("ال"):
        return Link.ARTICLE
    return Link.CONNECTING_ALEF if word.startswith("ا") else Link.PLAIN


def standard_labels(document: Document, labels: np.ndarray) -> np.ndarray:
    """Bring a class for each letter of a document, typed or predicted, to the standard convention."""
    links = np.array([link_of(word) for word in document.spellings], np.int8)[document.token_spelling]
    following = np.roll(links, -1)
    following[document.line_tokens[1:] - 1] = Link.PLAIN
    given, bounds = labels.tolist(), document.token_letters.tolist()
    standard: list[int] = []
    for spelling, link, start, end in zip(
        document.token_spelling.tolist(), following.tolist(), bounds[:-1], bounds[1:], strict=True
    ):
        if end > start:
            standard += _standard_in_context(document.spellings[spelling], tuple(given[start:end]), link)
    return np.array(standard, np.int8)


@lru_cache(maxsize=1 << 16)
def _standard_in_context(word: str, labels: tuple[int, ...], link: int) -> list[int]:
    return with_helping_vowel(word, standard_word(word, labels), link)


def standard_word(word: str, labels: Sequence[int]) -> list[int]:
    """The standard classes of one bare word, given the classes that its source wrote."""
    if not any(labels):
        return [UNKNOWN] * len(word)
    labels = [label if NONE <= label <= SHADDA + KASRATAN else UNKNOWN for label in labels]
    article = _article_lam(word)
    if allah := _BEFORE_ALLAH_LAM.match(word):
        _supply(labels, allah.end(), FATHA, doubled=True)
    labels = with_article_sukun(word, labels)
    for index, letter in enumerate(word):
        if letter in "اآ":
            labels[index] = NONE
        elif letter == "إ":
            _supply(labels, index, KASRA)
        elif word.startswith("ا", index + 1):
            if index == article and labels[index] in (NONE, SUKUN):
                labels[index] = KASRA
            elif _takes_fatha_before_alef(word, index):
                _supply(labels, index, FATHA)
    return [_unless_omitted(word, labels, index, article) for index in range(len(word))]


def with_article_sukun(word: str, labels: Sequence[int]) -> list[int]:
    """Put back the sukun that many sources leave off the article's lam before a moon letter."""
    labels = list(labels)
    lam = _article_lam(word)
    if lam is not None and labels[lam] == NONE and any(labels):
        # In a verb such as الْتَقَى the lam is a root letter: the teh after it is not doubled.
        root_letter = word[lam + 1] == "ت" and labels[lam + 1] in (FATHA, DAMMA, KASRA)
        if root_letter or word[lam + 1] not in SUN_LETTERS + "ا":
            labels[lam] = SUKUN
    return labels


def with_helping_vowel(word: str, labels: Sequence[int], link: int) -> list[int]:
    """Replace a word's final sukun by the vowel that is said when the next word has this ``Link``."""
    labels = list(labels)
    if link == Link.PLAIN:
        return labels
    if word.endswith("وا") and labels[-2] == SUKUN:
        labels[-2] = DAMMA
    elif labels[-1] == SUKUN:
        if link == Link.ARTICLE and word in ("من", "ومن", "فمن") and labels[-2] == KASRA:
            labels[-1] = FATHA
        else:
            labels[-1] = DAMMA if _ends_in_plural_pronoun(word, labels) else KASRA
    return labels


def _article_lam(word: str) -> int | None:
    prefix = _BEFORE_ARTICLE_LAM.match(word)
    return prefix.end() if prefix else None


def _supply(labels: list[int], index: int, vowel: int, doubled: bool = False) -> None:
    """Give a letter this vowel, unless it has one."""
    if labels[index] in _NO_VOWEL:
        labels[index] = vowel + (SHADDA if doubled else labels[index])


def _takes_fatha_before_alef(word: str, index: int) -> bool:
    if index + 2 < len(word):
        # A leading beh or lam may be a preposition before a connecting alef, as in بِاسْمِ.
        return index >= 2 or word[index] not in "بل"
    # Before a final alef the mark may be a fathatan, or none on waw; only particles and pronouns are sure.
    is_particle = len(word) <= 3 and word[0] in "لمه" and word[index] != "و"
    return is_particle or word.endswith(("ها", "هما"))


def _unless_omitted(word: str, labels: list[int], index: int, article: int | None) -> int:
    """A letter's class, or ``UNKNOWN`` if it has no vowel and is neither long nor silent."""
    letter, label = word[index], labels[index]
    previous = labels[index - 1] % SHADDA if index and labels[index - 1] != UNKNOWN else None
    if (letter, previous) in _LONG_VOWELS and label in (NONE, SUKUN):
        return NONE
    is_silent = (
        letter in "اآى"
        or (index == article and labels[index + 1] >= SHADDA)
        or (word[index:] == "و" and previous in (DAMMATAN, KASRATAN))  # عَمْرٌو
    )
    return UNKNOWN if label == SHADDA or (label == NONE and not is_silent) else label


def _ends_in_plural_pronoun(word: str, labels: list[int]) -> bool:
    if len(word) < 3:
        return False
    if word.endswith("هم"):
        return labels[-2] in (DAMMA, KASRA)
    return word.endswith(("كم", "تم")) and labels[-2] == DAMMA and not word.endswith("حكم")
