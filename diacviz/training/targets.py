"""The loss, for letters whose class is known in whole or in part."""

import numpy as np
import torch
from torch import Tensor

from diacviz.models.config import STANDARD_CLASSES
from diacviz.script.marks import CLASS_COUNT, UNKNOWN
from diacviz.script.partial import FITS

_PENALTIES = np.where(FITS[:, :STANDARD_CLASSES], 0, -1e4).astype(np.float32)


def whole_classes(targets: np.ndarray) -> np.ndarray:
    return np.where(targets < CLASS_COUNT, targets, UNKNOWN)


def total_loss(logits: Tensor, targets: np.ndarray) -> Tensor:
    """Minus the log probability of the classes that fit each target: nothing, for one that is ``UNKNOWN``."""
    logits, penalties = logits.float(), torch.from_numpy(_PENALTIES[targets]).to(logits.device)
    return (logits.logsumexp(1) - (logits + penalties).logsumexp(1)).sum()
