"""How the stages of D2 and D3 fit together, whether they are torch modules or exported graphs."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from diacviz.models.batch import Batch
from diacviz.models.config import STANDARD_CLASSES

Array = Any
"""A torch tensor or a numpy array, whichever the stages work on."""


class Stages(Protocol):
    """The network's modules by name, and the few operations on arrays that join them."""

    def run(self, stage: str, *inputs: Array) -> tuple[Array, ...]: ...
    def array(self, values: np.ndarray) -> Array: ...
    def take(self, values: Array, rows: np.ndarray) -> Array: ...
    def join(self, parts: list[Array]) -> Array: ...


class Output(NamedTuple):
    """A row for each letter, in reading order.

    Attributes:
        logits: ``[letters, classes]``, before the temperature.
        attention: ``[letters, width]``, over the tokens of the letter's window. None without attention.
    """

    logits: Array
    attention: Array | None


class Encoded(NamedTuple):
    """Each is ``[windows, most letters, ...]``. States are the paper's ``g``, and the view its ``f*``."""

    logits: Array
    states: Array
    view: Array
    attention: Array


def encode(stages: Stages, batch: Batch, vectors: Array) -> Encoded:
    """Runs the word encoder, the character encoder on each group of words, and the attention.

    Args:
        vectors: ``[spellings, vector_width]``, the mean of each spelling's fastText rows.
    """
    styles, lengths = stages.array(batch.styles), stages.array(batch.lengths)
    visible, word_hints = stages.array(batch.visible), stages.array(batch.word_hints)
    context, keys, values = stages.run(
        "words", stages.take(vectors, batch.spelling), visible, word_hints, styles, lengths
    )
    groups = [
        stages.run(
            "letters",
            stages.array(group.letters),
            stages.array(group.hints),
            stages.take(context, group.token),
            stages.array(group.lengths),
        )[0]
        for group in batch.groups
    ]
    states = stages.take(stages.join(groups), batch.slots)
    logits, view, attention = stages.run(
        "attend", states, keys, values, stages.array(batch.own_word), lengths
    )
    return Encoded(logits, states, view, attention)


def decode(stages: Stages, batch: Batch, encoded: Encoded, allowed: np.ndarray, state_width: int) -> Array:
    """D3's greedy decoding: each step is told the class chosen for the letter before.

    Args:
        allowed: ``[letters, classes]``. A hint steers the next step by ruling out the other classes.

    Returns:
        The decoder's own logits, ``[windows, most letters, classes]``.
    """
    windows, steps = batch.slots.shape
    penalty = stages.array(batch.by_window(np.where(allowed, 0, -1e4).astype(np.float32)))
    first_letter = stages.array(batch.first_letter[..., None])
    one_hot = stages.array(np.eye(STANDARD_CLASSES, dtype=np.float32))
    previous = stages.array(np.zeros((windows, STANDARD_CLASSES), np.float32))
    hidden = cell = stages.array(np.zeros((1, windows, state_width), np.float32))
    logits = []
    for step in range(steps):
        states, view = encoded.states[:, step], encoded.view[:, step]
        own, hidden, cell = stages.run("decoder", states, view, previous, first_letter[:, step], hidden, cell)
        previous = one_hot[(own + penalty[:, step]).argmax(-1)]
        logits.append(own[None])
    return stages.join(logits).swapaxes(0, 1)


def in_reading_order(stages: Stages, batch: Batch, values: Array) -> Array:
    """From ``[windows, most letters, width]`` to ``[letters, width]``."""
    return stages.take(values.reshape(batch.slots.size, values.shape[-1]), batch.reading_order)
