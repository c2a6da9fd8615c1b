"""The three ways of reading marks as classes, which decide what counts as an error."""

from typing import TYPE_CHECKING

import numpy as np

from diacviz.errors import DiacvizError
from diacviz.script import Document, symbols
from diacviz.script.conventions import standard_labels
from diacviz.script.marks import FATHA, IRREGULAR, MARKS, NONE, SHADDA, SUKUN, UNKNOWN
from diacviz.script.ragged import shifted

if TYPE_CHECKING:
    from diacviz.models.checkpoint import ModelInfo

SCORINGS = {
    "published": "the scorer of Fadel et al. (2019), for which spelling habits are errors too",
    "one-convention": "both texts in the standard convention, without letters whose mark the gold omits",
    "as-written": "marks as they stand, with shadda + sukun as a class",
}
_STANDARD_ARABIC = ("d2", "d3", "flat")


def default_scoring(model: "ModelInfo", style: str) -> str:
    """The scoring that suits what a model was trained to write in this style."""
    if model.architecture not in _STANDARD_ARABIC:
        return "as-written"
    return "published" if style == "tashkeela" else "one-convention"


def written_labels(document: Document, scoring: str) -> np.ndarray:
    """``[letters]``, the class of the marks in the text."""
    if scoring not in SCORINGS:
        raise DiacvizError(f"'{scoring}' is not a scoring. Choose from {', '.join(SCORINGS)}.")
    labels = document.typed.astype(np.int8)
    if scoring == "published":
        # The scorer knows no ligatures; in one, the parser says which letter a mark is on.
        starts = document.letter_start
        literal = (starts != shifted(starts, 1, -1)) & (starts != shifted(starts, -1, -1))
    else:
        literal = labels == IRREGULAR
    return np.where(literal, _first_marks(document), labels) if literal.any() else labels


def gold_labels(document: Document, scoring: str) -> np.ndarray:
    """``[letters]``, the right class, or ``UNKNOWN`` for a letter that is not scored."""
    labels = written_labels(document, scoring)
    return standard_labels(document, labels) if scoring == "one-convention" else labels


def require_scored(gold: np.ndarray) -> None:
    if (gold == UNKNOWN).all():
        raise DiacvizError("The gold text omits the vowel of every letter, so there is nothing to score.")


def comparable_labels(document: Document, labels: np.ndarray, scoring: str) -> np.ndarray:
    """``[letters]``, predicted classes in the form that is compared with the gold ones."""
    labels = labels.astype(np.int8)
    if scoring == "published":
        return np.where(labels == SHADDA + SUKUN, SHADDA, labels)
    if scoring == "one-convention":
        # A mark that the prediction omits stays missing, and so is an error.
        standard = standard_labels(document, labels)
        return np.where(standard == UNKNOWN, labels, standard)
    return labels


def _first_marks(document: Document) -> np.ndarray:
    """The published rule: a letter's first two marks if they are a shadda and a vowel, else its first."""
    found, offsets = symbols.read_symbols(document.text)
    is_mark = (found >= symbols.FIRST_MARK) & (found < symbols.FIRST_MARK + len(MARKS))
    classes = np.append(found[is_mark] - symbols.FIRST_MARK + FATHA, [NONE, NONE])
    index = offsets[is_mark].searchsorted(document.letter_start)
    count = offsets[is_mark].searchsorted(document.letter_end) - index
    first, second = classes[index] * (count > 0), classes[index + 1] * (count > 1)
    vowel = np.minimum(first, second)
    is_pair = (np.maximum(first, second) == SHADDA) & (vowel > NONE) & (vowel < SUKUN)
    return np.where(is_pair, SHADDA + vowel, first).astype(np.int8)
