"""The marks, the classes that they combine into, and what a hint leaves open."""

import numpy as np

NONE, FATHA, DAMMA, KASRA, FATHATAN, DAMMATAN, KASRATAN, SUKUN, SHADDA = range(9)
"""Class ids. ``SHADDA + c`` is class ``c`` with a shadda; ``SHADDA + SUKUN`` occurs only in dialects."""

MARKS = (
    "\N{ARABIC FATHA}\N{ARABIC DAMMA}\N{ARABIC KASRA}"
    "\N{ARABIC FATHATAN}\N{ARABIC DAMMATAN}\N{ARABIC KASRATAN}"
    "\N{ARABIC SUKUN}\N{ARABIC SHADDA}"
)
_VOWEL_MARKS = ("", *MARKS[:-1])
_VOWEL_NAMES = ("fatha", "damma", "kasra", "fathatan", "dammatan", "kasratan", "sukun")

CLASS_MARKS = (*_VOWEL_MARKS, *(MARKS[-1] + vowel for vowel in _VOWEL_MARKS))
CLASS_NAMES = ("none", *_VOWEL_NAMES, "shadda", *(f"shadda + {name}" for name in _VOWEL_NAMES))
CLASS_COUNT = len(CLASS_MARKS)

UNKNOWN = -1
"""A gold label that its source leaves out."""

# A hint is 0 for none, the class that was typed, or one of these.
PINNED = CLASS_COUNT
"""``PINNED + c`` is exactly class ``c``, whereas a typed vowel may gain a shadda, and a shadda a vowel."""
BARE = PINNED + NONE
IRREGULAR = PINNED + CLASS_COUNT
"""A typed pile of marks that is no class. It is left alone."""

STYLES = ("modern", "classical", "tashkeela")


def _allowed_classes() -> np.ndarray:
    allowed = np.zeros((IRREGULAR + 1, CLASS_COUNT), bool)
    classes = np.arange(CLASS_COUNT)
    allowed[NONE] = True
    allowed[classes, classes] = allowed[PINNED + classes, classes] = True
    allowed[classes[FATHA:SUKUN], SHADDA + classes[FATHA:SUKUN]] = True
    allowed[SHADDA, SHADDA:] = True
    allowed[IRREGULAR, NONE] = True
    return allowed


ALLOWED = _allowed_classes()
"""``[hints, classes]``: the classes that a letter with this hint may end up in."""

_WITHOUT_MARKS = dict.fromkeys(map(ord, MARKS))


def strip_marks(text: str) -> str:
    """The text without its vowel marks, tanwin, shadda and sukun."""
    return text.translate(_WITHOUT_MARKS)
