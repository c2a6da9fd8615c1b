"""A visitor's text with its options, and its words as the page draws them."""

import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Literal

from pydantic import Field

from diacviz.encoding import naming
from diacviz.inference.analysis import Analysis
from diacviz.inference.word_list import WordList
from diacviz.inference.words import Word
from diacviz.script.endings import ENDINGS
from diacviz.script.marks import STYLES
from diacviz.ui import limits, models
from diacviz.ui.calls import Json, Request

Style = Literal[STYLES]  # type: ignore[valid-type]


class Options(Request):
    model: str
    style: Style = "modern"
    endings: Literal[ENDINGS] = "full"  # type: ignore[valid-type]
    min_confidence: float = Field(default=0, ge=0, le=1)
    only_ambiguous: bool = False
    word_list: str = ""

    def keywords(self) -> dict[str, Any]:
        """The options as a model takes them."""
        limits.require_length(self.word_list, limits.WORD_LIST_CHARACTERS, "The word list")
        with naming("Word list"):
            word_list = WordList.parse(self.word_list) if self.word_list.strip() else None
        return self.model_dump(exclude={"model"}) | {"word_list": word_list}


class Passage(Request):
    text: str
    options: Options
    pins: dict[int, int] = Field(default_factory=dict)

    def with_model(self, name: str) -> "Passage":
        return self.model_copy(update={"options": self.options.model_copy(update={"model": name})})

    def part(self, start: int, stop: int) -> "Passage":
        """Some whole lines, with their pins. Lines are independent, so they are marked as in the whole."""
        pins = {offset - start: label for offset, label in self.pins.items() if start <= offset < stop}
        return Passage(text=self.text[start:stop], options=self.options, pins=pins)

    def analyze(self) -> Analysis:
        limits.require_length(self.text, limits.TEXT_CHARACTERS)
        return models.get(self.options.model).analyze(self.text, pins=self.pins, **self.options.keywords())


def drawn_words(analysis: Analysis, words: range, first_letter: int = 0) -> list[Json]:
    """Each token with the text before it, cut into the spans that the page colours."""
    drawn = []
    for index in words:
        word = analysis.words[index]
        gap_start = analysis.words[index - 1].end if index else 0
        drawn.append(
            {
                "before": analysis.source[gap_start : word.start],
                "text": word.text,
                # One character, such as ﷺ, can be several words. It is written once.
                "repeat": word.start < gap_start and index != words.start,
                "offsets": [letter.start for letter in word.letters],
                "clusters": list(_clusters(word, first_letter)) if word.letters else [{"text": word.text}],
            }
        )
        first_letter += len(word.letters)
    return drawn


def _clusters(word: Word, first_letter: int) -> Iterator[Json]:
    """A character with all that combines with it. A ligature is one cluster of several letters."""
    indices: dict[int, list[int]] = {}
    for index, letter in enumerate(word.letters):
        indices.setdefault(letter.start - word.start, []).append(index)
    # Marking adds only marks, so the two forms have the same clusters.
    for (start, end), marked in zip(_bounds(word.source), _bounds(word.text), strict=True):
        text, own = word.text[slice(*marked)], indices.get(start, [])
        letters = [word.letters[index] for index in own]
        given = text == word.source[start:end] or any(letter.pinned for letter in letters)
        kind = "typed" if given else "predicted"
        yield {
            "text": text,
            "kind": f"{kind} doubtful" if any(letter.doubtful for letter in letters) else kind,
            "letters": [first_letter + index for index in own],
        }


def _bounds(text: str) -> Iterator[tuple[int, int]]:
    starts = [index for index, char in enumerate(text) if index == 0 or not unicodedata.combining(char)]
    return pairwise([*starts, len(text)])
