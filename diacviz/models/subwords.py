"""Which rows of a fastText table make up a token's vector (Bojanowski et al. 2017)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from diacviz.models.config import D2Config
from diacviz.script.ragged import bounds, spans
from diacviz.script.symbols import ALPHABET, to_codes

# fastText hashes UTF-8 with FNV-1a, reading each byte as signed. Tokens have one or two bytes a character.
_FNV_OFFSET, _FNV_PRIME = 2166136261, 16777619


def _hash_steps() -> np.ndarray:
    """``[4, code points]``: xor, multiply, xor, multiply. The second pair is neutral for a single byte."""
    steps = np.zeros((4, ord(max(ALPHABET)) + 1), np.uint32)
    for char in ALPHABET + "<>":
        first, *rest = (byte if byte < 0x80 else byte | 0xFFFFFF00 for byte in char.encode())
        steps[:, ord(char)] = (first, _FNV_PRIME, *((rest[0], _FNV_PRIME) if rest else (0, 1)))
    return steps


_HASH_STEPS = _hash_steps()


class Bags(NamedTuple):
    """Token ``i`` is the mean of table rows ``rows[bounds[i] : bounds[i + 1]]``."""

    rows: np.ndarray
    bounds: np.ndarray

    def select(self, tokens: np.ndarray) -> "Bags":
        sizes = self.bounds[tokens + 1] - self.bounds[tokens]
        return Bags(self.rows[spans(self.bounds[tokens], sizes)], bounds(sizes))


class Subwords:
    """The table's first rows are whole tokens, in the vocabulary's order; the rest are hashed n-grams."""

    def __init__(self, vocabulary: Sequence[str], config: D2Config) -> None:
        self._row_of = dict(zip(vocabulary, range(len(vocabulary)), strict=True))
        self._config = config

    def bags(self, spellings: Sequence[str]) -> Bags:
        """The rows of each of a Document's spellings, in fastText's order."""
        config = self._config
        sizes = np.fromiter(map(len, spellings), np.int64, len(spellings)) + 2
        edges = bounds(sizes)
        count = edges[-1]
        steps = _HASH_STEPS.take(to_codes(f"<{'><'.join(spellings)}>" + ">" * config.max_ngram), axis=1)

        # A line for each character: the token's own row if it starts there, then the n-grams that do.
        rows = np.empty((1 + config.max_ngram, count), np.uint32)
        hashes = np.full(count, _FNV_OFFSET, np.uint32)
        for n in range(config.max_ngram):
            first, first_factor, second, second_factor = steps[:, n : n + count]
            rows[n + 1] = hashes = ((hashes ^ first) * first_factor ^ second) * second_factor
        rows = rows % max(config.buckets, 1) + config.vocabulary_size
        remaining = -spans(-sizes, sizes)
        lengths = np.arange(1 + config.max_ngram)
        exists = (lengths <= remaining[:, None]) & (lengths >= max(config.min_ngram, 1))
        exists[edges[:-1], 1:2] = exists[edges[1:] - 1, 1:2] = False  # A bracket alone is no n-gram.

        own = np.array([self._row_of.get(spelling, -1) for spelling in spellings], np.int64)
        rows[0, edges[:-1]], exists[edges[:-1], 0] = own, own >= 0
        at = exists.ravel().nonzero()[0]
        return Bags(rows.T.ravel()[at].astype(np.int64), at.searchsorted(edges * len(lengths)))
