"""Supervises the attention itself: a word's last letter should attend most to the word that governs it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from torch import Tensor

from diacviz.evaluation.treebank import Treebank, read_treebank, score_attention
from diacviz.models.batch import group_by_length, make_batch
from diacviz.models.network import Network
from diacviz.models.subwords import Subwords
from diacviz.script.marks import STYLES
from diacviz.script.ragged import spans

# A treebank is small: hiding words keeps the network from learning its sentences by heart.
_HIDDEN_WORDS = 0.15
_BATCH_TOKENS = 400


class Sentences(NamedTuple):
    """Lines of the treebank that have one length."""

    lines: np.ndarray


class _Attended(NamedTuple):
    """For each Arabic word: its token, its sentence's first token, and its last letter's attention."""

    tokens: np.ndarray
    starts: np.ndarray
    weights: Tensor


class Governors:
    def __init__(self, path: Path, network: Network, subwords: Subwords) -> None:
        self.network, self.subwords = network, subwords
        self.training, self.validation = read_treebank(path, "train"), read_treebank(path, "validation")

    def batches(self) -> list[Sentences]:
        return _batches(self.training)

    def total_loss(self, sentences: Sentences, rng: np.random.Generator) -> Tensor:
        tokens, starts, weights = self._attend(self.training, sentences, rng)
        governors = self.training.governors[tokens]
        words = (governors >= 0).nonzero()[0]
        on_governor = weights[self.network.array(words), self.network.array((governors - starts)[words])]
        return -(on_governor + 1e-6).log().sum()

    def accuracy(self) -> float:
        """The percentage of validation words that attend most to their governor."""
        document = self.validation.document
        attended = np.zeros(len(document.token_sizes), np.int64)
        for sentences in _batches(self.validation):
            tokens, starts, weights = self._attend(self.validation, sentences, None)
            attended[tokens] = starts + weights.argmax(1).cpu().numpy()
        return score_attention(self.validation, attended[document.letter_token]).attention

    def _attend(self, treebank: Treebank, sentences: Sentences, rng: np.random.Generator | None) -> _Attended:
        document = treebank.document
        starts, lengths = (
            document.line_tokens[sentences.lines],
            np.diff(document.line_tokens)[sentences.lines],
        )
        tokens = spans(starts, lengths)
        sizes = document.token_sizes[tokens]
        letters = document.letters[spans(document.token_letters[tokens], sizes)]
        used, spelling = np.unique(document.token_spelling[tokens], return_inverse=True)
        batch = make_batch(
            lengths,
            np.full(len(lengths), STYLES.index("modern")),
            spelling,
            sizes,
            letters,
            np.zeros_like(letters),
            hidden=rng.random(len(tokens)) < _HIDDEN_WORDS if rng else None,
        )
        attention = self.network(
            batch, self.subwords.bags([document.spellings[index] for index in used])
        ).attention
        is_word = sizes > 0
        last_letters = self.network.array(sizes.cumsum()[is_word] - 1)
        return _Attended(tokens[is_word], starts.repeat(lengths)[is_word], attention[last_letters])


def _batches(treebank: Treebank) -> list[Sentences]:
    edges = treebank.document.line_tokens
    has_governor = np.logical_or.reduceat(treebank.governors >= 0, edges[:-1])
    return [Sentences(lines) for lines in group_by_length(np.diff(edges) * has_governor, 0, _BATCH_TOKENS)]
