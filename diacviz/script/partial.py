"""Labels for letters whose class is known only in part, as an ending is when its word stands alone."""

import re

import numpy as np

from diacviz.script.marks import CLASS_COUNT, SHADDA

DOUBLED, SINGLE, FREE = range(CLASS_COUNT, CLASS_COUNT + 3)
"""Beside the classes: any vowel with a shadda, any class without one, and any class at all."""

_CLASSES = np.arange(CLASS_COUNT)
FITS = np.vstack([np.eye(CLASS_COUNT, dtype=bool), _CLASSES > SHADDA, _CLASSES < SHADDA, _CLASSES >= 0])
"""``[labels, classes]``. The last row serves ``UNKNOWN`` too."""

_ENDING = re.compile("(?:(?<=..).(?:ه|ها|هما|هم|هن|ك|كما|كم|نا)|.)$")


def ending_size(word: str) -> int:
    """The letters whose vowels may depend on case: the last, or a pronoun and the one before it."""
    return len(_ENDING.findall(word)[0])


def without_vowels(classes: np.ndarray) -> np.ndarray:
    return np.where(classes >= SHADDA, DOUBLED, SINGLE)
