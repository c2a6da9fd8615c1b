"""Injecting gold marks as hints, and the error that is left (AlKhamissi et al. 2020, Figure 2)."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from diacviz.errors import DiacvizError
from diacviz.evaluation.comparison import letter_texts, remarked, token_text
from diacviz.evaluation.scores import percent
from diacviz.evaluation.scoring import comparable_labels, default_scoring, gold_labels, require_scored
from diacviz.evaluation.texts import Text, checked_gold
from diacviz.script import Document, parse, strip_marks
from diacviz.script.marks import NONE, PINNED, UNKNOWN

if TYPE_CHECKING:
    from diacviz import Diacritizer

MEASURES = ("own", "covered", "unhinted")
"""The error of the model's own output, of that output under the hints, and of the letters with no hint."""

ErrorRates = dict[tuple[str, bool], float]
"""DER in percent, by measure and by whether endings count. NaN where no letter counts."""


@dataclass(frozen=True)
class HintedLetter:
    """``text`` and ``gold`` are the letter with its marks. ``state`` is hinted, right, wrong or unscored."""

    text: str
    gold: str
    state: str


@dataclass(frozen=True)
class HintedWord:
    """A token. ``before`` is what stands between it and the token before, such as a space."""

    before: str
    text: str
    gold: str
    letters: list[HintedLetter]


@dataclass(frozen=True)
class HintedText:
    text: str
    words: list[HintedWord]
    der: ErrorRates


@dataclass(frozen=True, eq=False)
class Outcome:
    """``[letters]``: which were hinted, and their classes with the hints over them."""

    hinted: np.ndarray
    labels: np.ndarray
    der: ErrorRates


class HintExperiment:
    """One gold text and one model, to be run at any rate of hints."""

    def __init__(self, model: "Diacritizer", document: Document, style: str, scoring: str | None) -> None:
        self.model, self.document, self.style = model, document, style
        self.scoring = scoring or default_scoring(model.info, style)
        self.gold = gold_labels(document, self.scoring)
        require_scored(self.gold)

    def run(self, rate: float, seed: int, hints_to: str) -> Outcome:
        """As in the paper, any letter may be hinted, a bare one too."""
        if not 0 <= rate <= 1:
            raise DiacvizError(f"The rate of hints must be from 0 to 1, not {rate}.")
        scored = self.gold != UNKNOWN
        # A letter's draw does not depend on the rate, so a higher rate keeps the hints of a lower one.
        hinted = scored & (np.random.default_rng(seed).random(len(scored)) < rate)
        hints = np.where(hinted, PINNED + self.gold, NONE).astype(np.int64)
        prediction = self.model.predict(self.document, hints, style=self.style, hints_to=hints_to)
        own = comparable_labels(self.document, prediction.own, self.scoring)
        covered = np.where(
            hinted, self.gold, comparable_labels(self.document, prediction.labels, self.scoring)
        )
        cases = zip(MEASURES, (own, covered, covered), (scored, scored, scored & ~hinted), strict=True)
        der = {}
        for measure, labels, letters in cases:
            for endings in (True, False):
                counted = letters & ((self.document.from_end > 0) | endings)
                der[measure, endings] = percent((counted & (labels != self.gold)).sum(), counted.sum())
        return Outcome(hinted, covered, der)


def inject_hints(
    model: "Diacritizer",
    gold: Text,
    rate: float,
    *,
    seed: int = 0,
    style: str = "modern",
    hints_to: str = "encoder",
    scoring: str | None = None,
) -> HintedText:
    """Predict a marked passage again, given a share of its own marks.

    Args:
        rate: The probability that a letter is hinted, from 0 to 1.
        hints_to: "encoder" (and any decoder too), or "decoder" alone, as in the paper.
    """
    document = parse(checked_gold(gold))
    experiment = HintExperiment(model, document, style, scoring)
    outcome = experiment.run(rate, seed, hints_to)
    states = np.select(
        [outcome.hinted, experiment.gold == UNKNOWN, outcome.labels == experiment.gold],
        ["hinted", "unscored", "right"],
        "wrong",
    ).tolist()
    everything = range(len(states))
    texts = letter_texts(document, outcome.labels, everything)
    letters = list(map(HintedLetter, texts, letter_texts(document, experiment.gold, everything), states))
    gap_starts = [0, *document.token_end.tolist()]
    words = [
        HintedWord(
            before=strip_marks(document.text[gap_starts[token] : start]),
            text=remarked(document, outcome.labels, token, token),
            gold=token_text(document, token),
            letters=letters[document.token_letters[token] : document.token_letters[token + 1]],
        )
        for token, start in enumerate(document.token_start.tolist())
    ]
    text = "".join(word.before + word.text for word in words) + document.text[gap_starts[-1] :]
    return HintedText(text, words, outcome.der)
