"""A Prediction whose costly parts wait until they are read."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from diacviz.inference.prediction import Prediction


class DeferredPrediction(Prediction):
    """Labels need the network only for new words, and scores need it for all. Plain marking reads none."""

    _scores: Callable[[], np.ndarray]
    _own: Callable[[], np.ndarray]

    def __init__(
        self,
        labels: np.ndarray,
        scores: Callable[[], np.ndarray],
        own: Callable[[], np.ndarray],
        transitions: np.ndarray | None,
        attention: np.ndarray | None = None,
        attention_start: np.ndarray | None = None,
    ) -> None:
        vars(self).update(  # Assignment is closed, as in any frozen dataclass.
            labels=labels,
            _scores=scores,
            _own=own,
            transitions=transitions,
            attention=attention,
            attention_start=attention_start,
        )

    @cached_property
    def scores(self) -> np.ndarray:
        return self._scores()

    @cached_property
    def own(self) -> np.ndarray:
        return self._own()
