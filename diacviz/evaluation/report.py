"""Scoring a marked text, or a model, against a gold text."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from diacviz.evaluation.alignment import check_alignment
from diacviz.evaluation.calibration import Calibration, measure_calibration
from diacviz.evaluation.comparison import (
    PARTS,
    Comparison,
    Example,
    Text,
    checked_part,
    parse_gold,
    parse_lines,
)
from diacviz.evaluation.scores import Score, count_words, error_rates
from diacviz.evaluation.scoring import comparable_labels, default_scoring, gold_labels, written_labels
from diacviz.evaluation.stored import check_header, header
from diacviz.evaluation.words import KEPT_PER_CELL, WordErrors, WordRanker
from diacviz.script import parse
from diacviz.script.marks import CLASS_NAMES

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
        comparison: The texts. They are not stored, so an evaluation that was loaded has none.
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
    cells: dict[str, dict[tuple[int, int], list[WordErrors]]] = field(repr=False)
    comparison: Comparison | None = field(default=None, repr=False)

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
        if (comparison := self.comparison) is None:
            return []
        in_cell = (comparison.gold == gold_class) & (comparison.predicted == predicted_class)
        document = comparison.document
        tokens = np.unique(document.letter_token[in_cell & comparison.in_part(part)])
        if word is not None:
            wanted = parse(word).spellings
            tokens = tokens[np.isin(document.spellings, wanted)[document.token_spelling[tokens]]]
        return [comparison.example(token) for token in tokens[:count]]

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
    document, output = parse_gold(gold), parse_lines(predicted)
    check_alignment(document, output)
    labels = comparable_labels(document, written_labels(output, scoring), scoring)
    return _summarize(Comparison(document, gold_labels(document, scoring), labels), scoring, system)


def evaluate_model(
    model: "Diacritizer",
    gold: Text,
    *,
    style: str = "modern",
    scoring: str | None = None,
    voting: bool = False,
) -> Evaluation:
    """Score a model on the gold text with its marks taken off. The scoring follows the style unless named."""
    document, scoring = parse_gold(gold), scoring or default_scoring(model.info, style)
    right = gold_labels(document, scoring)
    prediction = model.predict(document, np.zeros(len(right), np.int64), style=style, voting=voting)
    comparison = Comparison(document, right, comparable_labels(document, prediction.labels, scoring))
    confidence = prediction.probabilities[np.arange(len(right)), prediction.labels]
    calibration = measure_calibration(comparison, confidence)
    return _summarize(comparison, scoring, model.info.name, model.info.sha256, calibration)


def _summarize(
    comparison: Comparison,
    scoring: str,
    system: str,
    sha256: str = "",
    calibration: Calibration | None = None,
) -> Evaluation:
    ranker = WordRanker(comparison)
    return Evaluation(
        system=system,
        sha256=sha256,
        scoring=scoring,
        letters=int(comparison.scored.sum()),
        words=count_words(comparison, comparison.scored),
        scores=error_rates(comparison),
        calibration=calibration,
        confusion={part: comparison.confusion(part) for part in PARTS},
        worst={part: ranker.worst(part) for part in PARTS},
        cells={part: ranker.by_cell(part) for part in PARTS},
        comparison=comparison,
    )
