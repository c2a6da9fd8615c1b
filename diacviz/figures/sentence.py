"""One sentence of an analysis, as the rows, columns and caption of a figure."""

from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from diacviz.figures.charts import Heatmap, RowGroup, plain_values
from diacviz.figures.labels import label
from diacviz.figures.palette import Scale

if TYPE_CHECKING:
    from diacviz import Analysis, Diacritizer
    from diacviz.inference.words import Letter

NEGLIGIBLE = 0.005


class Sentence:
    """Some words of an analysis, and the letters of theirs that a figure has rows for."""

    def __init__(self, analysis: "Analysis", words: range | None, endings_only: bool, language: str) -> None:
        if words is None:
            words = analysis.sentences[0] if analysis.sentences else range(0)
        self.analysis, self.range, self.language = analysis, words, language
        self.words = [analysis.words[index] for index in words]
        letters = [letter for word in self.words for letter in word.letters]
        is_last = [letter is word.letters[-1] for word in self.words for letter in word.letters]
        self.rows = [row for row, last in enumerate(is_last) if last or not endings_only]
        self.letters = [letters[row] for row in self.rows]
        self.first_letter = int(analysis.columns.token_letters[words.start])

    def caption(self, title: str, *notes: str) -> dict[str, Any]:
        notes = notes if self.letters else ("no letters",)
        return {
            "title": label(title, self.language),
            "model": self.analysis.model.name,
            "sha256": self.analysis.model.sha256,
            "sentence": self.text(),
            "notes": tuple(label(note, self.language) for note in notes),
        }

    def text(self) -> str:
        """The marked words, with what stands between them and the symbols around them on their line."""
        source, words = self.analysis.source, self.analysis.words
        if not self.words:
            return source
        start, stop = self.range.start, self.range.stop
        before = source[words[start - 1].end if start else 0 : self.words[0].start]
        lead = before.rpartition("\n")[2] if "\n" in before or not start else ""
        ends = [word.start for word in self.words[1:]] + [
            words[stop].start if stop < len(words) else len(source)
        ]
        gaps = [source[word.end : end] for word, end in zip(self.words, ends, strict=True)]
        gaps[-1] = gaps[-1].partition("\n")[0]
        return (lead + "".join(word.text + gap for word, gap in zip(self.words, gaps, strict=True))).strip()

    def row_labels(self) -> dict[str, Any]:
        groups, start = [], 0
        for index, letters in groupby(letter.word for letter in self.letters):
            stop = start + len(list(letters))
            groups.append(RowGroup(self.analysis.words[index].text, start, stop))
            start = stop
        return {
            "rows": [self._shape_of(letter) + letter.marks for letter in self.letters],
            "row_ids": [self.first_letter + row for row in self.rows],
            "groups": tuple(groups),
        }

    def _shape_of(self, letter: "Letter") -> str:
        """A dialect's or a keyboard's own letter as it was typed; a presentation form as its plain letter."""
        typed = self.analysis.source[letter.start]
        return typed if "\u0671" <= typed <= "\u08c9" else letter.char

    @property
    def has_attention(self) -> bool:
        """Where a model routes lines, those that went to a dialect's CRF have none, though others do."""
        if self.analysis.columns.attention is None:
            return False
        is_lone = sum(bool(word.letters) for word in self.words) < 2
        return is_lone or bool(self.analysis.attention_of(self.range).any())

    def attention(self) -> np.ndarray:
        """``[rows, words + 1]``, NaN at the own word. The last column is what goes outside these words."""
        if not self.letters:
            return np.zeros((0, len(self.words) + 1))
        weights = self.analysis.attention_of(self.range)[self.rows].astype(float)
        total = weights.sum(axis=1, keepdims=True)
        weights = np.hstack([weights, np.where(total > 0, 1 - total, 0).clip(min=0)])
        weights[range(len(self.rows)), [letter.word - self.range.start for letter in self.letters]] = np.nan
        return weights

    def changes(self, model: "Diacritizer") -> np.ndarray:
        """``[rows, words]``, how the probability of each letter's class changes when a word is hidden."""
        if not self.letters:
            return np.zeros((0, len(self.words)))
        columns, letters = self.analysis.columns, self.first_letter + np.array(self.rows)
        before = columns.probabilities[letters, columns.predicted[letters]]
        return model.occlusion(self.analysis, self.range)[self.rows] - before[:, None]

    def by_words(self, values: np.ndarray, scale: Scale, value_title: str, **caption: Any) -> Heatmap:
        columns: list[tuple[int | None, str]] = [
            (index, self.analysis.words[index].text) for index in self.range
        ]
        if (np.abs(values[:, len(columns) :]) > NEGLIGIBLE).any():
            columns.append((None, label("elsewhere", self.language)))
        return Heatmap(
            **caption,
            **self.row_labels(),
            columns=[text for _, text in columns],
            column_ids=[index for index, _ in columns],
            values=[plain_values(row) for row in values[:, : len(columns)]],
            scale=scale,
            value_title=label(value_title, self.language),
        )
