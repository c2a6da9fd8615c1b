"""Decoding a linear-chain CRF, for many words of one length at once. No torch.

``emissions`` is ``[steps, words, classes]``, and ``transitions[a, b]`` scores class ``b`` after class ``a``.
"""

import numpy as np


def viterbi(emissions: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """``[steps, words]``, the classes on each word's best path."""
    best = emissions.copy()  # The score of the best path that ends in each class.
    for step in range(1, len(best)):
        best[step] += (best[step - 1].T[:, :, None] + transitions[:, None]).max(0)
    path = best.argmax(-1)
    for step in range(len(best) - 2, -1, -1):
        path[step] = (best[step] + transitions.T[path[step + 1]]).argmax(-1)
    return path


def marginals(emissions: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """``[steps, words, classes]``, each class's probability over all paths (forward-backward)."""
    weights = np.exp(emissions - emissions.max(-1, keepdims=True), dtype=np.float64)
    moves = np.exp(transitions, dtype=np.float64)
    forward, backward = weights.copy(), np.ones_like(weights)
    for step in range(1, len(weights)):
        forward[step] = _normalized(forward[step - 1] @ moves * weights[step])
        backward[-1 - step] = _normalized((backward[-step] * weights[-step]) @ moves.T)
    return _normalized(forward * backward)


def _normalized(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(-1, keepdims=True)
