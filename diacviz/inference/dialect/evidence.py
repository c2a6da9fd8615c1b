"""How strongly each word speaks for each dialect."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from diacviz.script import Document
from diacviz.script.ragged import owners

_AFFIX = 3
_PRIOR_SIGHTINGS = 1.0
_AFFIX_SHARE = 0.5
"""A word that is judged by its two ends counts as one word."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """
    Attributes:
        features: words, and for unlisted words, starts such as ``كيت-`` and ends such as ``-هاش``.
        scores: ``[features, dialects]``, the log of how much commoner each is there than in other Arabic.
    """

    features: list[str]
    scores: np.ndarray

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.features)}

    @cached_property
    def _padded(self) -> np.ndarray:
        return np.pad(self.scores.astype(np.float64), [(0, 1), (0, 0)])

    def of_lines(self, document: Document) -> np.ndarray:
        """``[lines, dialects]``. A word counts once in a line, since repeating it proves nothing more."""
        rows = self._rows
        found = [
            (rows[word], -1) if word in rows else [rows.get(affix, -1) for affix in _affixes(word)]
            for word in document.spellings
        ]
        scores = self._padded[np.array(found, np.int64).reshape(-1, 2)].sum(1)
        sizes = np.diff(document.line_tokens)
        line, spelling = np.divmod(
            np.unique(owners(sizes) * len(found) + document.token_spelling), len(found)
        )
        return np.stack([np.bincount(line, column[spelling], len(sizes)) for column in scores.T], 1)


def weigh_words(
    dialects: Sequence[Mapping[str, int]], others: Sequence[Mapping[str, int]], least: float = 0.0
) -> Evidence:
    """Compares each dialect's word counts with the kind of other text in which a word is commonest.

    The score is ``log((seen + 1) / (expected + 1))``, so a word that is merely off a small corpus's subject
    says nothing, and only the absence of a common word speaks against a dialect.

    Args:
        least: a word that no dialect has is listed only if its score is at least this large.
    """
    words = _log_ratios(dialects, others, least)
    affix_counts = [
        [Counter(affix for word in counts for affix in _affixes(word)) for counts in side]
        for side in (dialects, others)
    ]
    affixes = _log_ratios(affix_counts[0], affix_counts[1], least)
    return Evidence(
        words.features + affixes.features, np.vstack([words.scores, _AFFIX_SHARE * affixes.scores])
    )


def _log_ratios(
    dialects: Sequence[Mapping[str, int]], others: Sequence[Mapping[str, int]], least: float
) -> Evidence:
    features = list(dict.fromkeys(feature for counts in (*dialects, *others) for feature in counts))
    seen, elsewhere = (
        np.array([[counts.get(feature, 0) for feature in features] for counts in side], np.float64).T
        for side in (dialects, others)
    )
    expected = (elsewhere / elsewhere.sum(0)).max(1, keepdims=True) * seen.sum(0)
    scores = np.log((seen + _PRIOR_SIGHTINGS) / (expected + _PRIOR_SIGHTINGS))
    kept = (seen.any(1) | (np.abs(scores).max(1) >= least)).nonzero()[0]
    return Evidence([features[row] for row in kept.tolist()], scores[kept])


def _affixes(word: str) -> tuple[str, str]:
    return f"{word[:_AFFIX]}-", f"-{word[-_AFFIX:]}"
