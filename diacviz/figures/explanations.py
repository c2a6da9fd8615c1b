"""Figures that show why a model chose its marks, one sentence at a time."""

from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from diacviz.errors import DiacvizError
from diacviz.figures.charts import BarPanel, Bars, Heatmap, RowGroup, plain_values
from diacviz.figures.labels import class_label, label
from diacviz.figures.palette import CHANGE, CHANGE_SCALE, SHARE, Scale
from diacviz.script.marks import CLASS_COUNT, strip_marks

if TYPE_CHECKING:
    from diacviz import Analysis, Diacritizer
    from diacviz.inference.words import Letter

_NEGLIGIBLE = 0.005
_CLASSES_SHOWN = 6


class _Sentence:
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
        if (np.abs(values[:, len(columns) :]) > _NEGLIGIBLE).any():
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


def attention(
    analysis: "Analysis", words: range | None = None, endings_only: bool = False, language: str = "en"
) -> Heatmap:
    """Letters by words. For a model with no attention: its marginals, with a note that says so.

    Args:
        words: One of ``analysis.sentences``; the first if not given.
        endings_only: Show only each word's last letter.
    """
    if not analysis.model.has_attention:
        chart = marginals(analysis, words, endings_only, language)
        return replace(chart, notes=(label("no attention", language), *chart.notes))
    sentence = _Sentence(analysis, words, endings_only, language)
    weights = sentence.attention()
    notes = ["own word"] if np.nansum(weights) else ["lone word", "own word"]
    caption = sentence.caption("ending attention" if endings_only else "attention", *notes)
    return sentence.by_words(weights, SHARE, "attention", **caption)


def difference(
    before: "Analysis",
    after: "Analysis",
    words: range | None = None,
    endings_only: bool = False,
    language: str = "en",
) -> Heatmap:
    """One analysis's attention less another's: two models, or a sentence before and after a hint."""
    for analysis in before, after:
        if not analysis.model.has_attention:
            raise DiacvizError(f"The model '{analysis.model.name}' has no attention to compare.")
    if [strip_marks(word.source) for word in before.words] != [
        strip_marks(word.source) for word in after.words
    ]:
        raise DiacvizError("Attention can be compared only between analyses of the same words.")
    sentence = _Sentence(after, words, endings_only, language)
    change = sentence.attention() - _Sentence(before, sentence.range, endings_only, language).attention()
    caption = sentence.caption("difference", "own word")
    if before.model != after.model:
        caption |= {"model": f"{after.model.name} − {before.model.name}", "sha256": ""}
    return sentence.by_words(change, CHANGE, "difference", **caption)


def occlusion(
    model: "Diacritizer",
    analysis: "Analysis",
    words: range | None = None,
    endings_only: bool = False,
    language: str = "en",
) -> Heatmap:
    """Letters by words: the change in the probability of a letter's class when a word is hidden."""
    sentence = _Sentence(analysis, words, endings_only, language)
    return sentence.by_words(
        sentence.changes(model), CHANGE, "change", **sentence.caption("occlusion", "out of reach")
    )


def letter_occlusion(model: "Diacritizer", analysis: "Analysis", letter: int, language: str = "en") -> Bars:
    """For one of ``analysis.letters``: its attention to each word, beside the effect of hiding that word."""
    sentence, caption = _about_letter(analysis, letter, "letter occlusion", language)
    row = letter - sentence.first_letter
    panels = [BarPanel(label("change", language), plain_values(sentence.changes(model)[row]), low=-1.0)]
    if analysis.model.has_attention:
        panels.insert(0, BarPanel(label("attention", language), plain_values(sentence.attention()[row, :-1])))
    return Bars(
        **caption,
        categories=[word.text for word in sentence.words],
        panels=tuple(panels),
        masked_label=label("masked", language),
    )


def probabilities(analysis: "Analysis", letter: int, language: str = "en") -> Bars:
    """The likeliest classes of one of ``analysis.letters``."""
    _, caption = _about_letter(analysis, letter, "probabilities", language)
    values = np.asarray(analysis.letters[letter].probabilities)
    classes = np.argsort(-values, stable=True)[:_CLASSES_SHOWN]
    return Bars(
        **caption,
        categories=[class_label(class_id, language) for class_id in classes],
        panels=(BarPanel(label("probability", language), plain_values(values[classes])),),
        right_to_left=language == "ar",
    )


def _about_letter(
    analysis: "Analysis", index: int, title: str, language: str
) -> tuple[_Sentence, dict[str, Any]]:
    if not 0 <= index < len(analysis.letters):
        raise DiacvizError(
            f"There is no letter {index}: the text has {len(analysis.letters)}, counted from 0."
        )
    letter = analysis.letters[index]
    words = next(words for words in analysis.sentences if letter.word in words)
    sentence, word = _Sentence(analysis, words, False, language), analysis.words[letter.word]
    place = 1 + [other.start for other in word.letters].index(letter.start)
    note = label("which letter", language).format(place, word.text)
    return sentence, sentence.caption(title) | {"notes": (note,)}


def marginals(
    analysis: "Analysis", words: range | None = None, endings_only: bool = False, language: str = "en"
) -> Heatmap:
    """Letters by classes: each letter's probabilities, which for a CRF are its marginals."""
    sentence = _Sentence(analysis, words, endings_only, language)
    values = np.array([letter.probabilities for letter in sentence.letters]).reshape(-1, CLASS_COUNT)
    classes = (values > _NEGLIGIBLE).any(axis=0).nonzero()[0].tolist()
    return Heatmap(
        **sentence.caption("probabilities" if analysis.transitions is None else "marginals"),
        **sentence.row_labels(),
        columns=[class_label(class_id, language) for class_id in classes],
        column_ids=classes,
        values=[plain_values(row) for row in values[:, classes]],
        scale=SHARE,
        value_title=label("probability", language),
    )


def transitions(analysis: "Analysis", language: str = "en") -> Heatmap:
    """The score that a CRF adds when one class follows another."""
    if analysis.transitions is None:
        raise DiacvizError(f"The model '{analysis.model.name}' has no CRF, and so no transitions.")
    scores = np.asarray(analysis.transitions, float)
    classes = np.isfinite(scores).any(axis=1).nonzero()[0].tolist()
    scores = np.where(np.isfinite(scores), scores, np.nan)[np.ix_(classes, classes)]
    names, reach = (
        [class_label(class_id, language) for class_id in classes],
        float(np.nanmax(np.abs(scores))) or 1.0,
    )
    return Heatmap(
        title=label("transitions", language),
        model=analysis.model.name,
        sha256=analysis.model.sha256,
        rows=names,
        columns=names,
        row_ids=classes,
        column_ids=classes,
        values=[plain_values(row) for row in scores],
        scale=Scale(CHANGE_SCALE, -reach, reach),
        value_title=label("score", language),
        row_title=label("from", language),
        column_title=label("to", language),
        right_to_left=language == "ar",
        cell_format=".1f",
    )
