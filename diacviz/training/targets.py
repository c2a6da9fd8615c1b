"""The loss, for letters whose class is known in whole or in part."""

import numpy as np
import torch
from torch import Tensor

from diacviz.models.config import STANDARD_CLASSES
from diacviz.script.marks import CLASS_COUNT, SHADDA, UNKNOWN

DOUBLED, SINGLE = CLASS_COUNT, CLASS_COUNT + 1
"""Targets beside the classes: a letter with a shadda, or without one, whose vowel is not known."""


def _penalties() -> np.ndarray:
    fits = np.eye(SINGLE + 2, STANDARD_CLASSES, dtype=bool)
    fits[DOUBLED, SHADDA + 1 :] = fits[SINGLE, :SHADDA] = fits[UNKNOWN] = True
    return np.where(fits, 0, -1e4).astype(np.float32)


_PENALTIES = _penalties()


def whole_classes(targets: np.ndarray) -> np.ndarray:
    return np.where(targets < CLASS_COUNT, targets, UNKNOWN)


def total_loss(logits: Tensor, targets: np.ndarray) -> Tensor:
    """Minus the log probability of the classes that fit each target: nothing, for one that is ``UNKNOWN``."""
    logits, penalties = logits.float(), torch.from_numpy(_PENALTIES[targets]).to(logits.device)
    return (logits.logsumexp(1) - (logits + penalties).logsumexp(1)).sum()
