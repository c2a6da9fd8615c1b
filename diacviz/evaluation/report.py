"""Scoring a marked text, or a model, against a gold text."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from diacviz.evaluation.alignment import aligned_labels
from diacviz.evaluation.calibration import Calibration, CalibrationTally
from diacviz.evaluation.comparison import PARTS, ComparedText, Comparison, Example, checked_part
from diacviz.evaluation.scores import VARIANTS, Score, count_errors, scores_of
from diacviz.evaluation.scoring import comparable_labels, default_scoring, gold_labels, require_scored
from diacviz.evaluation.stored import check_header, header
from diacviz.evaluation.texts import Block, Text, blocks, checked_gold, joined
from diacviz.evaluation.words import KEPT_PER_CELL, Cell, Forms, WordErrors, rank_words
from diacviz.script import parse
from diacviz.script.marks import CLASS_COUNT, CLASS_NAMES

if TYPE_CHECKING:
    from diacviz import Diacritizer


@dataclass(frozen=True, eq=False, kw_only=True)
class Evaluation:
    """Scores, confusion and worst words. A ``part`` is "endings" (each word's last letter) or "core".

    Attributes:
        system: The name of what was scored.
        sha256: Its checkpoint's hash, if it is a model.
        letters, words: How many were scored.
        scores: The four variants, in the order of the published tables.
        calibration: Only for a model.
        confusion: For each part, ``[gold class, predicted class]``, numbers of letters.
        compared: The text. It is not stored, so an evaluation that was loaded has none.
    """

    system: str
    sha256: str
    scoring: str
    letters: int
    words: int
    scores: tuple[Score, ...]
    calibration: Calibration | None
    confusion: dict[str, np.ndarray] = field(repr=False)
    worst: dict[str, list[WordErrors]] = field(repr=False)
    cells: dict[str, dict[Cell, list[WordErrors]]] = field(repr=False)
    compared: ComparedText | None = field(default=None, repr=False)

    @cached_property
    def comparison(self) -> Comparison | None:
        """Every letter at once, for studies of one's own. This takes far more memory than the text."""
        whole = self.compared
        return Comparison(parse(whole.text), whole.gold, whole.predicted) if whole else None

    @property
    def der(self) -> float:
        """In percent, with endings and with unmarked letters."""
        return self.scores[0].der

    @property
    def wer(self) -> float:
        """In percent, with endings and with unmarked letters."""
        return self.scores[0].wer

    def worst_words(self, part: str, count: int = 10) -> list[WordErrors]:
        """The words that are wrong most often, up to 50."""
        return self.worst[checked_part(part)][:count]

    def cell_words(
        self, part: str, gold_class: int, predicted_class: int, count: int = KEPT_PER_CELL
    ) -> list[WordErrors]:
        """The commonest words in a cell of the confusion matrix, up to 20."""
        return self.cells[checked_part(part)].get((gold_class, predicted_class), [])[:count]

    def cell_sentences(
        self, part: str, gold_class: int, predicted_class: int, count: int = 20, word: str | None = None
    ) -> list[Example]:
        """The first places where a cell's letters stand, in any word or in this one."""
        return list(islice(self._examples(checked_part(part), (gold_class, predicted_class), word), count))

    def _examples(self, part: str, cell: Cell, word: str | None) -> Iterator[Example]:
        for block, comparison in self.compared.blocks() if self.compared else ():
            document = block.document
            in_cell = (comparison.gold == cell[0]) & (comparison.predicted == cell[1])
            tokens = np.unique(document.letter_token[in_cell & comparison.in_part(part)])
            if word is not None:
                wanted = parse(word).spellings
                tokens = tokens[np.isin(document.spellings, wanted)[document.token_spelling[tokens]]]
            yield from (comparison.example(token, int(block.token_lines[token])) for token in tokens)

    def to_dict(self, lines: bool = True) -> dict[str, Any]:
        """Plain data for JSON. Of the texts it has only single words, with or without their line numbers."""

        def listed(words: list[WordErrors]) -> list[dict[str, Any]]:
            return [vars(word) | {"lines": word.lines if lines else []} for word in words]

        return header("evaluation") | {
            "system": self.system,
            "sha256": self.sha256,
            "scoring": self.scoring,
            "letters": self.letters,
            "words": self.words,
            "der": self.der,
            "wer": self.wer,
            "scores": [asdict(score) for score in self.scores],
            "calibration": asdict(self.calibration) if self.calibration else None,
            "classes": list(CLASS_NAMES),
            "confusion": {part: matrix.tolist() for part, matrix in self.confusion.items()},
            "worst_words": {part: listed(words) for part, words in self.worst.items()},
            "cells": {
                part: [
                    {"gold": gold, "predicted": predicted, "words": listed(words)}
                    for (gold, predicted), words in cells.items()
                ]
                for part, cells in self.cells.items()
            },
        }

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> "Evaluation":
        check_header(content, "evaluation")
        return cls(
            **{name: content[name] for name in ("system", "sha256", "scoring", "letters", "words")},
            scores=tuple(Score(**score) for score in content["scores"]),
            calibration=Calibration(**content["calibration"]) if content["calibration"] else None,
            confusion={part: np.array(content["confusion"][part]) for part in PARTS},
            worst={part: [WordErrors(**word) for word in content["worst_words"][part]] for part in PARTS},
            cells={
                part: {
                    (cell["gold"], cell["predicted"]): [WordErrors(**word) for word in cell["words"]]
                    for cell in content["cells"][part]
                }
                for part in PARTS
            },
        )


def evaluate(
    gold: Text, predicted: Text, *, scoring: str = "published", system: str = "predicted"
) -> Evaluation:
    """Score any tool's output against the correctly marked text.

    Args:
        gold, predicted: Each a string or a list of lines, with the same Arabic words.
        scoring: "published", "one-convention" or "as-written".
        system: The tool's name, for figures and reports.
    """
    text = checked_gold(gold)
    labels = aligned_labels(text, joined(predicted), scoring)
    return _summarize(text, lambda block: _compare(block, labels[block.letters], scoring), scoring, system)


def evaluate_model(
    model: "Diacritizer",
    gold: Text,
    *,
    style: str = "modern",
    scoring: str | None = None,
    voting: bool = False,
) -> Evaluation:
    """Score a model on the gold text with its marks taken off. The scoring follows the style unless named."""
    chosen, tally = scoring or default_scoring(model.info, style), CalibrationTally()

    def compare(block: Block) -> Comparison:
        no_hints = np.zeros(len(block.document.letters), np.int64)
        prediction = model.predict(block.document, no_hints, style=style, voting=voting)
        comparison = _compare(block, prediction.labels, chosen)
        tally.add(comparison, prediction.probabilities[np.arange(len(no_hints)), prediction.labels])
        return comparison

    result = _summarize(checked_gold(gold), compare, chosen, model.info.name)
    return replace(result, sha256=model.info.sha256, calibration=tally.result())


def _compare(block: Block, predicted: np.ndarray, scoring: str) -> Comparison:
    document = block.document
    return Comparison(
        document, gold_labels(document, scoring), comparable_labels(document, predicted, scoring)
    )


def _summarize(text: str, compare: Callable[[Block], Comparison], scoring: str, system: str) -> Evaluation:
    counts, forms = np.zeros((len(VARIANTS), 4), np.int64), Forms()
    confusion = {part: np.zeros((CLASS_COUNT, CLASS_COUNT), np.int64) for part in PARTS}
    gold, predicted = [], []
    for block in blocks(text):
        comparison = compare(block)
        counts += count_errors(comparison)
        for part in PARTS:
            confusion[part] += comparison.confusion(part)
        forms.add(block, comparison)
        gold.append(comparison.gold)
        predicted.append(comparison.predicted)
    compared = ComparedText(text, np.concatenate(gold), np.concatenate(predicted))
    require_scored(compared.gold)
    worst, cells = rank_words(forms, (comparison for _, comparison in compared.blocks()))
    letters, _, words, _ = counts[0].tolist()
    return Evaluation(
        system=system,
        sha256="",
        scoring=scoring,
        letters=letters,
        words=words,
        scores=scores_of(counts),
        calibration=None,
        confusion=confusion,
        worst=worst,
        cells=cells,
        compared=compared,
    )
