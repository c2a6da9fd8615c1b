"""What a network is asked, and what it answers, whatever its architecture."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Protocol

import numpy as np

from diacviz.script import Document

IMPOSSIBLE = -1e4
"""The score of a class that is ruled out."""


@dataclass(frozen=True)
class Request:
    """How to predict.

    Attributes:
        hints_to: ``"decoder"`` keeps hints from the encoder, as the paper does.
        voting: the paper's majority vote over sliding windows.
        attention: whether to keep the attention weights.
    """

    style: str = "modern"
    hints_to: Literal["encoder", "decoder"] = "encoder"
    voting: bool = False
    attention: bool = False


@dataclass(frozen=True, eq=False)
class Prediction:
    """A row for each letter of a Document.

    Attributes:
        scores: ``[letters, CLASS_COUNT]``, log probabilities up to a constant in each row.
        own: the network's own classes.
        labels: the classes with hints enforced.
        attention: ``[letters, width]``, weights over the tokens from ``attention_start`` on.
        transitions: ``[CLASS_COUNT, CLASS_COUNT]``, a CRF's scores from one class to the next.
    """

    scores: np.ndarray
    own: np.ndarray
    labels: np.ndarray
    attention: np.ndarray | None = None
    attention_start: np.ndarray | None = None
    transitions: np.ndarray | None = None

    @cached_property
    def probabilities(self) -> np.ndarray:
        return softmax(self.scores)


class Predictor(Protocol):
    """Must be safe to call from several threads, and must treat each line on its own."""

    def predict(self, document: Document, hints: np.ndarray, request: Request) -> Prediction: ...


def softmax(scores: np.ndarray) -> np.ndarray:
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
