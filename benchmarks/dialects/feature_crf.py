"""The earlier CRF of the paper's Table 3: letter n-grams and Brown clusters, on words out of context."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pycrfsuite

from diacviz.script import Document
from diacviz.training.dialect.tables import count_forms

_CLUSTERS, _LEAST_COUNT, _PASSES = 32, 3, 3
_WINDOWS = [(start, start + size) for size in range(1, 5) for start in range(1 - size, 1)]
_C = 10
"""The paper's value, in CRF++, whose penalty is the squared weights over 2C."""


def train_feature_crf(document: Document, path: Path) -> Callable[[str], list[int]]:
    """A function from a word to its classes. A form is repeated by the root of its count, to save time."""
    clusters = brown_clusters(document)

    def features(word: str) -> list[list[str]]:
        padded, cluster = f"<<<{word}>>>", clusters.get(word)
        return [
            [f"{start}:{stop}={padded[at + start : at + stop]}" for start, stop in _WINDOWS]
            + [f"cluster={cluster} {padded[at]}"]
            for at in range(3, 3 + len(word))
        ]

    settings = {"c2": 1 / (2 * _C), "max_iterations": 60}
    trainer = pycrfsuite.Trainer("lbfgs", settings, verbose=False)
    for word, forms in count_forms(document, document.token_sizes > 0).items():
        items = pycrfsuite.ItemSequence(features(word))
        for labels, count in forms.items():
            for _ in range(math.isqrt(count)):
                trainer.append(items, list(map(str, labels)))
    trainer.train(str(path))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    return lambda word: list(map(int, tagger.tag(features(word))))


def brown_clusters(document: Document) -> dict[str, int]:
    """Classes that predict the next word's class (Brown et al. 1992), found by moving a word at a time."""
    tokens = document.token_spelling
    counts = np.bincount(tokens)
    common = (-counts).argsort(kind="stable")[: (counts >= _LEAST_COUNT).sum()]
    cluster = np.full(len(counts), _CLUSTERS)  # Rare words share the last one.
    cluster[common] = np.arange(len(common)) % _CLUSTERS
    differs = tokens[:-1] != tokens[1:]
    left, right = tokens[:-1][differs], tokens[1:][differs]
    pairs = np.zeros((_CLUSTERS + 1, _CLUSTERS + 1))
    np.add.at(pairs, (cluster[left], cluster[right]), 1)
    neighbours = {word: (left[right == word], right[left == word]) for word in common.tolist()}

    for word, sides in [*neighbours.items()] * _PASSES:
        before, after = (np.bincount(cluster[side], minlength=_CLUSTERS + 1) for side in sides)
        pairs[:, cluster[word]] -= before
        pairs[cluster[word]] -= after
        own = pairs.diagonal()
        gain = _growth(pairs.T, before).sum(1) + _growth(pairs, after).sum(1)
        gain += _growth(own + before, after) - _growth(own, after)  # Where the row and the column cross.
        gain -= _growth(pairs.sum(0), before.sum()) + _growth(pairs.sum(1), after.sum())
        cluster[word] = gain[:_CLUSTERS].argmax()
        pairs[:, cluster[word]] += before
        pairs[cluster[word]] += after
    return {document.spellings[word]: int(cluster[word]) for word in common}


def _growth(counts: np.ndarray, added: np.ndarray) -> np.ndarray:
    """Of ``n log n``."""
    return (counts + added) * np.log(np.maximum(counts + added, 1)) - counts * np.log(np.maximum(counts, 1))
