"""Lines as windows of tokens."""

from typing import NamedTuple

import numpy as np

from diacviz.script.ragged import owners, spans

VOTING_WIDTH, VOTING_STRIDE = 20, 2


class Windows(NamedTuple):
    """``[windows]`` of token indices. A window decides only from ``keep_start`` to ``keep_stop``."""

    start: np.ndarray
    stop: np.ndarray
    keep_start: np.ndarray
    keep_stop: np.ndarray

    def select(self, which: np.ndarray) -> "Windows":
        return Windows(*(column[which] for column in self))


def tiled_windows(line_tokens: np.ndarray, width: int, margin: int) -> Windows:
    """Each token is kept once, with ``margin`` tokens of context or the line's edge on both sides."""
    line_start, line_stop = line_tokens[:-1], line_tokens[1:]
    if (line_stop - line_start).max(initial=0) <= width:
        return Windows(line_start, line_stop, line_start, line_stop)
    inner = line_stop - line_start - 2 * margin
    counts = np.maximum(-(-inner // (width - 2 * margin)), 1)
    line, index = owners(counts), spans(0, counts)
    start = line_start[line] + index * inner[line] // counts[line]
    stop = line_start[line] + (index + 1) * inner[line] // counts[line] + 2 * margin
    return Windows(start, stop, start + margin * (index > 0), stop - margin * (index + 1 < counts[line]))


def sliding_windows(line_tokens: np.ndarray) -> Windows:
    """The paper's overlapping windows for voting (3.3.1). Every window keeps all its tokens."""
    line_start, line_stop = line_tokens[:-1], line_tokens[1:]
    last_start = np.maximum(line_stop - line_start - VOTING_WIDTH, 0)
    counts = 1 - (-last_start // VOTING_STRIDE)
    line = owners(counts)
    start = line_start[line] + np.minimum(spans(0, counts) * VOTING_STRIDE, last_start[line])
    stop = np.minimum(start + VOTING_WIDTH, line_stop[line])
    return Windows(start, stop, start, stop)
