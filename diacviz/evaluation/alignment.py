"""The check that two texts have the same words, without which their marks cannot be compared."""

import numpy as np

from diacviz.errors import DiacvizError
from diacviz.evaluation.comparison import token_text
from diacviz.evaluation.scoring import written_labels
from diacviz.evaluation.texts import blocks
from diacviz.script import Document
from diacviz.script.letters import LETTERS

# Some tools, Farasa among them, correct these letters as they add marks.
_RESPELT = np.array(
    [LETTERS.index(letter) for letter in LETTERS.translate(str.maketrans("أإآىة", "ااايه"))], np.uint8
)


def aligned_labels(gold: str, predicted: str, scoring: str) -> np.ndarray:
    """``[letters]``, the predicted text's classes. Spacing, punctuation and line breaks may differ."""
    wanted = b"".join(_spelling(block.document) for block in blocks(gold))
    found, labels = bytearray(), bytearray()
    for block in blocks(predicted):
        found += _spelling(block.document)
        labels += written_labels(block.document, scoring).tobytes()
    if found != wanted:
        shared = min(len(wanted), len(found))
        differs = np.frombuffer(wanted, np.uint8, shared) != np.frombuffer(found, np.uint8, shared)
        letter = int(differs.argmax()) if differs.any() else shared
        raise DiacvizError(
            f"The texts do not line up: the gold text {_place(gold, letter)}, but the predicted text "
            f"{_place(predicted, letter)}. They must have the same Arabic words, in the same order."
        )
    return np.frombuffer(labels, np.int8)


def _spelling(document: Document) -> bytes:
    """A byte for each letter, which also says whether it ends its word."""
    return (2 * _RESPELT[document.letters] + (document.from_end == 0)).tobytes()


def _place(text: str, letter: int) -> str:
    line = number = 0
    for block in blocks(text):
        document = block.document
        words = document.token_letters[:-1] <= letter - block.letters.start
        words = (words & (document.token_sizes > 0)).nonzero()[0]
        lines = block.token_lines[words]
        # A long line goes on from the block before.
        line, number = lines[-1], (lines == lines[-1]).sum() + (number if lines[-1] == line else 0)
        if letter < block.letters.stop:
            return f"has '{token_text(document, words[-1])}' at line {line}, word {number}"
    return f"ends after line {line}" if line else "has no Arabic words"
