"""What runs a network on a batch."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from diacviz.models.batch import Batch
from diacviz.models.stages import Output
from diacviz.models.subwords import Bags


class BatchSizes(NamedTuple):
    """The most tokens in a batch, and the padded tokens and letters that cost as much as one more call."""

    tokens: int
    token_padding: int
    letter_padding: int


class Backend(Protocol):
    sizes: BatchSizes

    def prepare(self, bags: Bags) -> Any:
        """Whatever ``classify`` needs of a document's distinct words."""

    def classify(self, batch: Batch, words: Any, allowed: np.ndarray | None, attention: bool) -> Output:
        """The output as numpy arrays. ``allowed`` is given to a network with a decoder."""
