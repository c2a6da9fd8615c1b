"""Finds the lines that would leak evaluation text into training. Marks and punctuation are ignored."""

import numpy as np

from diacviz.training.corpus import Corpus

LEAKING_RUN = 8
"""A line leaks if it shares a run of this many words with evaluation text."""
SHORTEST_QUOTATION = 4
"""A shorter line leaks if it stands whole in that text; below this, only if it is one of its lines."""
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def overlapping_lines(corpus: Corpus, is_evaluation: np.ndarray) -> np.ndarray:
    """``[lines]``, whether a line overlaps one of those flagged in ``is_evaluation``, which themselves do."""
    corpus = corpus.keeping(corpus.form_size > 0)
    words = corpus.form_spelling[corpus.tokens].astype(np.uint64) + np.uint64(1)
    starts, sizes = corpus.line_bounds[:-1], corpus.line_size
    line = np.arange(len(sizes), dtype=np.int32).repeat(sizes)
    evaluated = is_evaluation[line].nonzero()[0]
    overlaps = is_evaluation.copy()

    runs = np.zeros(len(words), np.uint64)
    for length in range(1, min(LEAKING_RUN, len(words)) + 1):
        # A hash of the run of this length that starts at each word.
        runs = runs[: len(words) - length + 1]
        runs *= _MULTIPLIER
        runs += words[length - 1 :]
        if length < SHORTEST_QUOTATION:
            sought = starts[is_evaluation & (sizes == length)]
        else:
            sought = evaluated[evaluated + length <= corpus.line_bounds[line[evaluated] + 1]]
        if length < LEAKING_RUN:
            places = starts[sizes == length]
        else:
            places = (line[: len(runs)] == line[length - 1 :]).nonzero()[0]
        overlaps[line[places[_among(runs[places], runs[sought])]]] = True
    return overlaps


def _among(hashes: np.ndarray, sought: np.ndarray) -> np.ndarray:
    """``np.isin``, after a bitmap has ruled out nearly all: sorting millions of hashes takes seconds."""
    low_bits = np.uint64((1 << 24) - 1)
    bitmap = np.zeros(int(low_bits) + 1, bool)
    bitmap[sought & low_bits] = True
    found = bitmap[hashes & low_bits]
    found[found] = np.isin(hashes[found], sought)
    return found
