"""Figures that show why a model chose its marks, one sentence at a time."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from diacviz.errors import DiacvizError
from diacviz.figures.charts import BarPanel, Bars, Heatmap, plain_values
from diacviz.figures.labels import class_label, label
from diacviz.figures.palette import CHANGE, CHANGE_SCALE, SHARE, Scale
from diacviz.figures.sentence import NEGLIGIBLE, Sentence
from diacviz.script.marks import CLASS_COUNT, strip_marks

if TYPE_CHECKING:
    from diacviz import Analysis, Diacritizer

_CLASSES_SHOWN = 6


def attention(
    analysis: "Analysis", words: range | None = None, endings_only: bool = False, language: str = "en"
) -> Heatmap:
    """Letters by words. For a model with no attention: its marginals, with a note that says so.

    Args:
        words: One of ``analysis.sentences``; the first if not given.
        endings_only: Show only each word's last letter.
    """
    sentence = Sentence(analysis, words, endings_only, language)
    if not sentence.has_attention:
        chart = marginals(analysis, words, endings_only, language)
        return replace(chart, notes=(label("no attention", language), *chart.notes))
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
        if analysis.columns.attention is None:
            raise DiacvizError(f"The model '{analysis.model.name}' has no attention to compare.")
    if [strip_marks(word.source) for word in before.words] != [
        strip_marks(word.source) for word in after.words
    ]:
        raise DiacvizError("Attention can be compared only between analyses of the same words.")
    sentence = Sentence(after, words, endings_only, language)
    change = sentence.attention() - Sentence(before, sentence.range, endings_only, language).attention()
    notes = ["own word"] if np.nan_to_num(change).any() else ["same attention", "own word"]
    caption = sentence.caption("difference", *notes)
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
    sentence = Sentence(analysis, words, endings_only, language)
    return sentence.by_words(
        sentence.changes(model), CHANGE, "change", **sentence.caption("occlusion", "out of reach")
    )


def letter_occlusion(model: "Diacritizer", analysis: "Analysis", letter: int, language: str = "en") -> Bars:
    """For one of ``analysis.letters``: its attention to each word, beside the effect of hiding that word."""
    sentence, caption = _about_letter(analysis, letter, "letter occlusion", language)
    row = letter - sentence.first_letter
    panels = [BarPanel(label("change", language), plain_values(sentence.changes(model)[row]), low=-1.0)]
    if sentence.has_attention:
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
) -> tuple[Sentence, dict[str, Any]]:
    if not 0 <= index < len(analysis.letters):
        raise DiacvizError(
            f"There is no letter {index}: the text has {len(analysis.letters)}, counted from 0."
        )
    letter = analysis.letters[index]
    words = next(words for words in analysis.sentences if letter.word in words)
    sentence, word = Sentence(analysis, words, False, language), analysis.words[letter.word]
    place = 1 + [other.start for other in word.letters].index(letter.start)
    note = label("which letter", language).format(place, word.text)
    return sentence, sentence.caption(title) | {"notes": (note,)}


def marginals(
    analysis: "Analysis", words: range | None = None, endings_only: bool = False, language: str = "en"
) -> Heatmap:
    """Letters by classes: each letter's probabilities, which for a CRF are its marginals."""
    sentence = Sentence(analysis, words, endings_only, language)
    values = np.array([letter.probabilities for letter in sentence.letters]).reshape(-1, CLASS_COUNT)
    classes = np.flatnonzero((values > NEGLIGIBLE).any(axis=0)).tolist()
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
    # A class that the training text lacks keeps the zeros that it started with.
    sizes = np.abs(analysis.transitions)
    classes = np.flatnonzero(np.maximum(sizes, sizes.T).max(axis=1) > NEGLIGIBLE).tolist()
    scores, reach = analysis.transitions[np.ix_(classes, classes)], float(sizes.max())
    names = [class_label(class_id, language) for class_id in classes]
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
