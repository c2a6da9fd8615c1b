"""The readings that a model's training text attests for its rarer words, and how they weigh on a prediction.

A small network cannot memorise half a million words, and it invents readings for those that it forgot. Here
each attested reading has its probability multiplied by ``1 + 4 ** strength``, and the word's other readings
stay possible. Case endings are left to the network.
"""

import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from diacviz.models.config import STANDARD_CLASSES
from diacviz.script.marks import ALLOWED
from diacviz.script.partial import FITS
from diacviz.script.ragged import bounds, owners, spans

LONGEST_WORD = 12
STRENGTHS = 8
_LABEL_BITS = 5
_FITS = FITS[:, :STANDARD_CLASSES].astype(np.float32)


def word_keys(words: Sequence[str]) -> np.ndarray:
    """Words rarely share a key, and the network finds another word's readings too unlikely to matter."""
    return np.fromiter(map(zlib.crc32, map(str.encode, words)), np.uint32, len(words))


def pack_labels(labels: np.ndarray) -> np.ndarray:
    """From ``[readings, LONGEST_WORD]`` to one number each, whose lowest bits are left for the strength."""
    return (labels.astype(np.int64) << _LABEL_BITS * np.arange(LONGEST_WORD)).sum(1) * STRENGTHS


class Entries(NamedTuple):
    """For each word, where its readings start and how many it has."""

    first: np.ndarray
    counts: np.ndarray


class Lexicon(NamedTuple):
    """A row for each reading, sorted by its word's key: ``pack_labels`` plus the strength."""

    keys: np.ndarray
    readings: np.ndarray

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, np.ndarray]) -> Self | None:
        return (
            cls(tensors["lexicon/keys"], tensors["lexicon/readings"]) if "lexicon/keys" in tensors else None
        )

    def tensors(self) -> dict[str, np.ndarray]:
        return {f"lexicon/{name}": values for name, values in self._asdict().items()}

    def find(self, words: Sequence[str]) -> Entries:
        keys = word_keys(words)
        first = self.keys.searchsorted(keys)
        return Entries(first, self.keys.searchsorted(keys, "right") - first)

    def favour(self, logits: np.ndarray, hints: np.ndarray, sizes: np.ndarray, entries: Entries) -> None:
        """Changes the ``[letters, classes]`` logits of whole words into those of the weighted marginals."""
        words = (entries.counts * (sizes > 1) * (sizes <= LONGEST_WORD)).nonzero()[0]
        if not len(words):
            return
        letters = spans(bounds(sizes)[words], sizes[words])
        scores = logits.take(letters, axis=0)
        odds = np.exp(scores - scores.max(1, keepdims=True))
        if hints.any():
            odds = (odds + 1e-30) * ALLOWED[hints[letters], :STANDARD_CLASSES]

        # A row for each letter in each of its word's readings.
        sizes, counts = sizes[words], entries.counts[words]
        repeats = counts.repeat(sizes)
        letter, candidate = owners(repeats), spans(bounds(counts)[:-1].repeat(sizes), repeats)
        packed = self.readings[spans(entries.first[words], counts)]
        labels = (packed // STRENGTHS)[candidate] >> _LABEL_BITS * spans(0, sizes)[letter]
        fits = _FITS.take(labels % (1 << _LABEL_BITS), axis=0)

        chances = np.einsum("rc,rc->r", odds.take(letter, axis=0), fits).astype(np.float64)
        # A typed shadda with sukun allows none of the classes.
        chances = chances / (np.einsum("lc->l", odds)[letter] + 1e-37) + 1e-30
        weights = np.exp2(np.bincount(candidate, np.log2(chances)) + 2 * (packed % STRENGTHS))
        fits *= (weights[candidate] / chances).astype(np.float32)[:, None]
        logits[letters] = scores + np.log1p(np.add.reduceat(fits, bounds(repeats)[:-1]))
