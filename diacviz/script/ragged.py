"""Index arithmetic for rows of different lengths that lie end to end in one array."""

import numpy as np


def bounds(lengths: np.ndarray) -> np.ndarray:
    """Where each row starts, and where the last one ends: ``[2, 3]`` gives ``[0, 2, 5]``."""
    result = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=result[1:])
    return result


def spans(starts: np.ndarray | int, lengths: np.ndarray) -> np.ndarray:
    """Ranges joined together: starts ``[10, 20]`` and lengths ``[2, 3]`` give ``[10, 11, 20, 21, 22]``."""
    edges = bounds(lengths)
    return np.arange(edges[-1]) + (starts - edges[:-1]).repeat(lengths)


def owners(lengths: np.ndarray) -> np.ndarray:
    """The row of each element: ``[2, 3]`` gives ``[0, 0, 1, 1, 1]``."""
    return np.arange(len(lengths)).repeat(lengths)


def shifted(values: np.ndarray, by: int, fill: int) -> np.ndarray:
    """Each element's neighbour ``by`` places later (earlier if negative), and ``fill`` past the ends."""
    result = np.empty_like(values)
    if by > 0:
        result[:-by], result[-by:] = values[by:], fill
    else:
        result[-by:], result[:-by] = values[:by], fill
    return result
