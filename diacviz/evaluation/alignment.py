"""The check that two texts have the same words, without which their marks cannot be compared."""

import numpy as np

from diacviz.errors import DiacvizError
from diacviz.evaluation.comparison import line_numbers, token_text
from diacviz.script import Document
from diacviz.script.letters import LETTERS

# Some tools, Farasa among them, correct these letters as they add marks.
_RESPELT = np.array(
    [LETTERS.index(letter) for letter in LETTERS.translate(str.maketrans("أإآىة", "ااايه"))], np.uint8
)


def check_alignment(gold: Document, predicted: Document) -> None:
    """Only the Arabic words must agree. Spacing, punctuation and line breaks may differ."""
    gold, predicted = gold.words_only(), predicted.words_only()
    shared = min(len(gold.letters), len(predicted.letters))
    differs = _RESPELT[gold.letters[:shared]] != _RESPELT[predicted.letters[:shared]]
    differs |= (gold.from_end[:shared] == 0) != (predicted.from_end[:shared] == 0)
    if differs.any():
        word = int(gold.letter_token[differs.argmax()])
    elif len(gold.letters) != len(predicted.letters):
        word = min(len(gold.token_start), len(predicted.token_start))
    else:
        return
    raise DiacvizError(
        f"The texts do not line up: the gold text {_place(gold, word)}, but the predicted text "
        f"{_place(predicted, word)}. They must have the same Arabic words, in the same order."
    )


def _place(words: Document, word: int) -> str:
    lines = line_numbers(words)
    if not len(lines):
        return "has no Arabic words"
    if word == len(lines):
        return f"ends after line {lines[-1]}"
    number = word - np.searchsorted(lines, lines[word]) + 1
    return f"has '{token_text(words, word)}' at line {lines[word]}, word {number}"
