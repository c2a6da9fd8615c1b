"""Windows over a corpus's tokens, and batches of them."""

import numpy as np

from diacviz.script.ragged import owners, spans
from diacviz.training.contrasts import NO_LETTER
from diacviz.training.corpus import Corpus

WINDOW = np.dtype(
    [
        ("start", "i8"),
        ("length", "i4"),
        # Whether it breaks off inside a clause, at either end.
        ("cut_start", "?"),
        ("cut_end", "?"),
        # Whether it is unrelated words, whose case endings then mean nothing.
        ("is_list", "?"),
        ("style", "i1"),
        # The share of its words whose vector is hidden.
        ("hidden", "f4"),
        # A letter of its first word that is always hinted.
        ("typed_letter", "i4"),
    ]
)
UNSURE_EDGE = 2
"""Tokens beside a cut lack their context, and are not learned from."""


def make_windows(start: np.ndarray, stop: np.ndarray) -> np.ndarray:
    windows = np.zeros(len(start), WINDOW)
    windows["start"], windows["length"] = start, stop - start
    windows["typed_letter"] = NO_LETTER
    return windows


def sliding_windows(corpus: Corpus, lines: np.ndarray, length: int, stride: int) -> np.ndarray:
    """Windows that start every ``stride`` tokens, until one reaches the line's end."""
    counts = 1 + -(-(corpus.line_size[lines] - length).clip(min=0) // stride)
    line = lines[owners(counts)]
    start = corpus.line_bounds[line] + stride * spans(0, counts)
    return make_windows(start, np.minimum(start + length, corpus.line_bounds[line + 1]))


def into_batches(windows: np.ndarray, batch_tokens: int) -> list[np.ndarray]:
    """Windows of one batch have one length, so that no LSTM needs padding or packing."""
    windows = windows[windows["length"] > 0]
    windows = windows[windows["length"].argsort(kind="stable")]
    return [
        batch
        for group in np.split(windows, np.diff(windows["length"]).nonzero()[0] + 1)
        for batch in np.array_split(group, np.clip(-(-group["length"].sum() // batch_tokens), 1, len(group)))
    ]
