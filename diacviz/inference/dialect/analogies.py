"""How the runs of letters in a word are marked in other words.

A new word is mostly a known stem with other affixes, and an index recalls stems better than a small network.
"""

import numpy as np

from diacviz.inference.dialect.lexicon import UNKNOWN_WORD, Lexicon
from diacviz.models.config import ANALOGY_SIZES
from diacviz.script.letters import LETTERS
from diacviz.script.marks import CLASS_COUNT
from diacviz.script.ragged import bounds, spans

_LONGEST = max(ANALOGY_SIZES)
_BITS = 6
_PAST_END, _START, _END = range(len(LETTERS), len(LETTERS) + 3)
_ONE_HOT = np.eye(CLASS_COUNT + 1, CLASS_COUNT, dtype=np.uint8)  # The last row is for a word's edges.
_SMOOTHING = 0.5


class Analogies:
    """A suffix array over the lexicon. A run's places are a slice of it, so running totals count them."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        sizes = lexicon.sizes.astype(np.int64)
        labels = np.full((sizes + 2).sum() + _LONGEST, CLASS_COUNT, np.uint8)
        labels[_letter_places(sizes)] = lexicon.labels_of(lexicon.word_forms[:-1])
        keys = _keys(lexicon.letters, sizes)
        order = keys.argsort()
        self._keys = keys[order]
        # Totals may wrap around, since their differences count one run and none is commoner than a letter.
        kind = np.min_scalar_type(max(np.bincount(lexicon.letters).max(), len(sizes)))
        self._totals = np.zeros((len(keys) + 1, _LONGEST, CLASS_COUNT), kind)
        self._totals[1:] = _ONE_HOT.take(labels[order[:, None] + np.arange(_LONGEST)], axis=0)
        self._totals.cumsum(0, kind, out=self._totals)

    def describe(self, letters: np.ndarray, words: np.ndarray) -> np.ndarray:
        """``[steps, words, sizes * classes]``: by size, the votes of all the runs that cover a letter.

        A word never votes on itself, so the network learns from known words what it will see for new ones.

        Args:
            letters: ``[steps, words]``
            words: ``[words]``, their indices in the lexicon, or ``UNKNOWN_WORD``.
        """
        steps, count = letters.shape
        keys = _keys(letters.T.ravel(), np.full(count, steps)).reshape(count, -1).T
        is_known = words != UNKNOWN_WORD
        own = np.zeros((steps + 2, count, CLASS_COUNT), np.uint8)
        own_labels = self._lexicon.labels_of(self._lexicon.word_forms[words[is_known]])
        own[1:-1, is_known] = _ONE_HOT[own_labels.reshape(-1, steps).T]

        votes = np.zeros((len(ANALOGY_SIZES), steps + 2, count, CLASS_COUNT), np.float32)
        for size, total in zip(ANALOGY_SIZES, votes, strict=True):
            places, ignored = steps + 3 - size, _BITS * (_LONGEST - size)
            if places < 1:
                break
            runs = keys[:places] >> ignored
            first, stop = self._keys.searchsorted([runs << ignored, (runs + 1) << ignored])
            found = self._totals[stop, :size] - self._totals[first, :size]
            weight = (1 / (stop - first - is_known + _SMOOTHING)).astype(np.float32)[..., None]
            for offset in range(size):
                covered = slice(offset, offset + places)
                total[covered] += (found[:, :, offset] - own[covered]) * weight
        votes = votes[:, 1:-1]
        votes /= np.sqrt(votes.sum(-1, keepdims=True) + _SMOOTHING)
        return votes.transpose(1, 2, 0, 3).reshape(steps, count, -1)


def _letter_places(sizes: np.ndarray) -> np.ndarray:
    """Where letters fall when each word stands between a start and an end symbol."""
    return spans(bounds(sizes + 2)[:-1] + 1, sizes)


def _keys(letters: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each symbol, the longest run that starts there, as an integer that sorts as the run does."""
    edges = bounds(sizes + 2)
    symbols = np.full(edges[-1] + _LONGEST, _END, np.int64)
    symbols[edges[:-1]] = _START
    symbols[_letter_places(sizes)] = letters
    left = -spans(-sizes - 2, sizes + 2)
    keys = np.zeros(edges[-1], np.int64)
    for offset in range(_LONGEST):
        keys = keys << _BITS | np.where(offset < left, symbols[offset : offset + len(keys)], _PAST_END)
    return keys
