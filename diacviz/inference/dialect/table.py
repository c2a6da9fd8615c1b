"""Looking words up, and choosing among a word's forms by its neighbours."""

import zlib
from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple

import numpy as np

from diacviz.inference.dialect.lexicon import UNKNOWN_WORD, Lexicon
from diacviz.models.checkpoint import Checkpoint
from diacviz.script import Document
from diacviz.script.letters import TEH_MARBUTA
from diacviz.script.ragged import bounds, owners, spans

BUCKET_BITS = 17
WEIGHT_STEP = 1 / 32
"""Context weights are stored as int8 multiples of this."""
_LINE_EDGE = "."
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing.


class Candidates(NamedTuple):
    """Pairs of a token and a form that it may take, in the order of the tokens."""

    tokens: np.ndarray
    forms: np.ndarray


@dataclass(frozen=True, eq=False)
class Table:
    """A form's score is the log of its count, plus a weight for each pair of a trait and a clue.

    The traits are the form itself, and its pattern of marks, which other words share. The clues are the words
    on either side, and their first and last letters.
    """

    lexicon: Lexicon
    weights: np.ndarray

    def candidates(self, document: Document, allowed: np.ndarray | None = None) -> Candidates:
        """The forms of each known word, less those with a class that is not ``allowed[letter, class]``."""
        lexicon = self.lexicon
        words = lexicon.find(document.spellings)[document.token_spelling]
        known = (words != UNKNOWN_WORD).nonzero()[0]
        variety = lexicon.variety[words[known]].astype(np.int64)
        tokens, forms = known.repeat(variety), spans(lexicon.word_forms[words[known]], variety)
        if allowed is None:
            return Candidates(tokens, forms)
        sizes = document.token_sizes[tokens]
        fits = allowed[spans(document.token_letters[tokens], sizes), lexicon.labels_of(forms)]
        keep = np.bincount(owners(sizes)[~fits], minlength=len(tokens)) == 0
        return Candidates(tokens[keep], forms[keep])

    def probabilities(self, document: Document, candidates: Candidates) -> np.ndarray:
        """Of each candidate, among those of its token."""
        tokens, forms = candidates
        contested = np.bincount(tokens)[tokens] > 1
        odds = self.lexicon.counts[forms].astype(np.float64)
        if contested.any():
            buckets = self.buckets(document, Candidates(tokens[contested], forms[contested]))
            odds[contested] *= np.exp(WEIGHT_STEP * self.weights[buckets].sum(1))
        return odds / np.bincount(tokens, odds)[tokens]

    def buckets(self, document: Document, candidates: Candidates) -> np.ndarray:
        """``[candidates, features]``, indices into ``weights``."""
        pairs = self._traits[candidates.forms, :, None] + _clues(document, candidates.tokens)[:, None]
        return (_mix(pairs) >> np.uint64(64 - BUCKET_BITS)).astype(np.int64).reshape(len(pairs), -1)

    @cached_property
    def _traits(self) -> np.ndarray:
        """``[forms, 2]``, hashes. With teh marbuta the pattern is the ending: construct state or not."""
        lexicon, sizes = self.lexicon, self.lexicon.form_sizes
        from_end = -spans(1 - sizes, sizes)
        is_feminine = lexicon.letters[lexicon.word_letters[1:] - 1][lexicon.form_word] == TEH_MARBUTA
        is_feminine = is_feminine.repeat(sizes)
        marks = _mix((2 * (from_end << 4 | lexicon.labels) + is_feminine + 1).astype(np.uint64))
        marks[is_feminine & (from_end > 1)] = 0
        itself = _mix(~np.arange(len(sizes), dtype=np.uint64))
        return np.stack([itself, np.add.reduceat(marks, lexicon.form_labels[:-1])], 1)


def _clues(document: Document, tokens: np.ndarray) -> np.ndarray:
    """``[tokens, clues]``, hashes. The first is a constant."""
    line = document.line_tokens.searchsorted(tokens, "right")
    neighbours = np.stack([tokens - 1, tokens + 1], 1)
    in_line = (neighbours >= document.line_tokens[line - 1, None]) & (
        neighbours < document.line_tokens[line, None]
    )
    spellings = np.where(in_line, document.token_spelling.take(neighbours, mode="clip"), -1)
    distinct, which = np.unique(spellings, return_inverse=True)
    words = [document.spellings[index] if index >= 0 else _LINE_EDGE for index in distinct.tolist()]
    hashes = [[zlib.crc32(part.encode()) for part in (word, word[:2], word[-2:])] for word in words]
    clues = np.pad(np.array(hashes, np.uint64)[which].reshape(len(tokens), -1), [(0, 0), (1, 0)])
    return clues + (np.arange(clues.shape[1], dtype=np.uint64) << np.uint64(32))


def _mix(values: np.ndarray) -> np.ndarray:
    values = values * _MIXER
    return (values ^ (values >> np.uint64(32))) * _MIXER


def best_candidates(candidates: Candidates, probabilities: np.ndarray) -> Candidates:
    """One for each token; in a tie, the commoner form."""
    counts = np.bincount(candidates.tokens)
    best = np.lexsort((-probabilities, candidates.tokens))[bounds(counts[counts > 0])[:-1]]
    return Candidates(candidates.tokens[best], candidates.forms[best])


def pack_table(dialect: str, table: Table) -> dict[str, np.ndarray]:
    """The tensors that hold a table in a checkpoint."""
    arrays = {field.name: getattr(table.lexicon, field.name) for field in fields(Lexicon)}
    return {
        f"tables/{dialect}/{name}": values for name, values in (arrays | {"weights": table.weights}).items()
    }


def read_tables(checkpoint: Checkpoint) -> dict[str, Table]:
    """By dialect. A model writes the dialects that it has tables for, and may have learned from more."""
    tensors = checkpoint.tensors
    return {
        dialect: Table(
            Lexicon(*(tensors[f"tables/{dialect}/{field.name}"] for field in fields(Lexicon))), weights
        )
        for dialect in checkpoint.config.dialects
        if (weights := tensors.get(f"tables/{dialect}/weights")) is not None
    }
