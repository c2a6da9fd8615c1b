"""Marks text in one dialect: known words from the table, and the rest by the network."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from diacviz.inference.dialect.analogies import Analogies
from diacviz.inference.dialect.deferred import DeferredPrediction
from diacviz.inference.dialect.table import Candidates, Table, best_candidates
from diacviz.inference.prediction import IMPOSSIBLE, Prediction, Request
from diacviz.models import crf
from diacviz.models.batch import group_by_length
from diacviz.models.config import BilstmCrfConfig
from diacviz.script import Document
from diacviz.script.marks import ALLOWED, CLASS_COUNT, IRREGULAR, NONE
from diacviz.script.ragged import bounds, spans

Network = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""``BilstmCrf.forward`` on arrays."""

_BATCH_LETTERS = 1024
_NETWORK_SAY = 0.5
"""In a known word's probabilities, the network counts as this many sightings of the word."""


@dataclass(frozen=True, eq=False)
class DialectPredictor:
    config: BilstmCrfConfig
    network: Network
    transitions: np.ndarray
    dialect: str
    table: Table

    def predict(self, document: Document, hints: np.ndarray, request: Request) -> Prediction:
        """Hints rule out forms and paths. Styles, voting and attention do not apply to these models."""
        # An irregular pile says nothing about the rest of its word.
        allowed = ALLOWED[np.where(hints == IRREGULAR, NONE, hints)] if hints.any() else None
        candidates = self.table.candidates(document, allowed)
        if not self.config.lookup:
            candidates = Candidates(candidates.tokens[:0], candidates.forms[:0])
        chances = self.table.probabilities(document, candidates)

        found = best_candidates(candidates, chances)
        is_new = document.token_sizes > 0
        is_new[found.tokens] = False
        labels = np.zeros(len(hints), np.int64)
        labels[~is_new[document.letter_token]] = self.table.lexicon.labels_of(found.forms)
        self._decode(crf.viterbi, document, allowed, is_new, out=labels)
        labels[hints == IRREGULAR] = NONE

        def own() -> np.ndarray:
            if allowed is None:
                return labels
            return np.where(
                hints > NONE, self.predict(document, np.zeros_like(hints), request).labels, labels
            )

        return DeferredPrediction(
            labels, lambda: self._scores(document, allowed, candidates, chances), own, self.transitions
        )

    @cached_property
    def _analogies(self) -> Analogies:
        return Analogies(self.table.lexicon)

    def _scores(
        self, document: Document, allowed: np.ndarray | None, candidates: Candidates, chances: np.ndarray
    ) -> np.ndarray:
        """The log of the CRF's marginals, which a known word's forms outweigh as far as they were seen."""
        weights = np.zeros((len(document.letters), CLASS_COUNT))
        self._decode(crf.marginals, document, allowed, document.token_sizes > 0, out=weights)
        weights *= _NETWORK_SAY
        (tokens, forms), lexicon = candidates, self.table.lexicon
        sightings = np.bincount(tokens, lexicon.counts[forms])[tokens] * chances
        sizes = document.token_sizes[tokens]
        cells = spans(document.token_letters[tokens], sizes), lexicon.labels_of(forms)
        np.add.at(weights, cells, sightings.repeat(sizes))
        with np.errstate(divide="ignore"):
            return np.maximum(np.log(weights), IMPOSSIBLE).astype(np.float32)

    def _decode(
        self,
        decoder: Callable[[np.ndarray, np.ndarray], np.ndarray],
        document: Document,
        allowed: np.ndarray | None,
        chosen: np.ndarray,
        out: np.ndarray,
    ) -> None:
        """Fills the rows of the ``chosen`` tokens' letters. The network reads each spelling once."""
        tokens = chosen.nonzero()[0]
        _, first, spelling = np.unique(
            document.token_spelling[tokens], return_index=True, return_inverse=True
        )
        emissions, starts = self._emissions(document, tokens[first])
        if allowed is not None:  # Hints differ from token to token, so each needs a path of its own.
            first, starts, spelling = np.arange(len(tokens)), starts[spelling], np.arange(len(tokens))

        sizes, places = document.token_sizes[tokens[first]], document.token_letters[tokens[first]]
        for group in group_by_length(sizes, padding=0, most_cells=8 * _BATCH_LETTERS):
            steps = np.arange(sizes[group[0]])[:, None]
            scores = emissions[starts[group] + steps]
            if allowed is not None:
                scores[~allowed[places[group] + steps]] = IMPOSSIBLE
            temperature = self.config.temperature
            out[places[group] + steps] = decoder(scores / temperature, self.transitions / temperature)
        out[chosen[document.letter_token]] = out[spans(places[spelling], sizes[spelling])]

    def _emissions(self, document: Document, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """``[the letters of these tokens, classes]``, and each token's first row."""
        sizes = document.token_sizes[tokens]
        starts = bounds(sizes)
        words = self.table.lexicon.find(
            [document.spellings[index] for index in document.token_spelling[tokens]]
        )
        emissions = np.empty((starts[-1], CLASS_COUNT), np.float32)
        for group in group_by_length(sizes, padding=0, most_cells=_BATCH_LETTERS):
            steps = np.arange(sizes[group[0]])[:, None]
            letters = document.letters[document.token_letters[tokens[group]] + steps].astype(np.int64)
            tags = np.full(len(group), self.config.dialects.index(self.dialect))
            analogies = self._analogies.describe(letters, words[group])
            emissions[starts[group] + steps] = self.network(letters, tags, analogies)
        return emissions, starts[:-1]
