"""Windows of tokens, laid out for the network. Training and inference share this layout."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from diacviz.models.config import HINT_KINDS, HINT_PLACES, STANDARD_CLASSES
from diacviz.script.marks import BARE, CLASS_COUNT, IRREGULAR, NONE, SHADDA, SUKUN
from diacviz.script.ragged import bounds, owners, spans

_ENCODER_HINT = np.arange(IRREGULAR + 1) % CLASS_COUNT
_ENCODER_HINT[_ENCODER_HINT == SHADDA + SUKUN] = SHADDA
_ENCODER_HINT[BARE] = STANDARD_CLASSES
_ENCODER_HINT[IRREGULAR] = NONE


class WordGroup(NamedTuple):
    """Words of about one length, longest first, for one call of the character encoder.

    Attributes:
        letters, hints: ``[longest, words]``
        token: ``[words]``, each word's place in the flattened ``[width, windows]``.
        lengths: ``[words]``
    """

    letters: np.ndarray
    hints: np.ndarray
    token: np.ndarray
    lengths: np.ndarray


@dataclass(frozen=True, eq=False)
class Batch:
    """Letters in reading order are those of the first window, then the second's, and so on.

    Attributes:
        spelling: ``[width, windows]``, each token's index among the word vectors.
        visible: ``[width, windows, 1]``, 0 where a word's vector is hidden.
        word_hints: ``[width, windows, HINT_PLACES * HINT_KINDS]``, counts of the hints in each word.
        styles, lengths: ``[windows]``
        slots: ``[windows, most letters]``, each letter's row among the groups' flattened outputs.
        own_word: ``[windows, most letters]``, the place in its window of each letter's word.
        first_letter: ``[windows, most letters]``, 1 at the start of a word.
        reading_order: ``[letters]``, each letter's place in the flattened ``[windows, most letters]``.
        letters: ``[letters]``, in reading order.
    """

    spelling: np.ndarray
    visible: np.ndarray
    word_hints: np.ndarray
    styles: np.ndarray
    lengths: np.ndarray
    groups: list[WordGroup]
    slots: np.ndarray
    own_word: np.ndarray
    first_letter: np.ndarray
    reading_order: np.ndarray
    letters: np.ndarray

    def by_window(self, values: np.ndarray) -> np.ndarray:
        """From ``[letters, ...]`` in reading order to ``[windows, most letters, ...]``, padded with zeros."""
        return _scatter(values, self.reading_order, self.slots.shape)


def make_batch(
    lengths: np.ndarray,
    styles: np.ndarray,
    spelling: np.ndarray,
    sizes: np.ndarray,
    letters: np.ndarray,
    hints: np.ndarray,
    *,
    hidden: np.ndarray | None = None,
    wanted: np.ndarray | None = None,
    padding: int = 0,
) -> Batch:
    """Lays out windows that are given end to end. There must be at least one letter.

    Args:
        lengths, styles: ``[windows]``, the number of tokens and the index in ``STYLES``.
        spelling, sizes: ``[tokens]``, the index among the word vectors and the number of letters.
        letters, hints: ``[letters]``
        hidden: ``[tokens]``, words whose vector is replaced by zeros.
        wanted: ``[tokens]``, the words whose letters are classified; the rest are only context.
        padding: the padded letters that are worth one call less of the character encoder. With 0, each
            group has one length, which torch trains fastest on a CPU.
    """
    windows, width = len(lengths), lengths.max()
    window, place = owners(lengths), spans(0, lengths)
    cell = place * windows + window
    letters, hints = letters.astype(np.int64), _ENCODER_HINT[hints]

    word_hints = np.zeros((width * windows, HINT_PLACES * HINT_KINDS), np.float32)
    if len(hinted := hints.nonzero()[0]):
        from_end = np.minimum(-spans(1 - sizes, sizes)[hinted], HINT_PLACES - 1)
        np.add.at(word_hints, (cell.repeat(sizes)[hinted], from_end * HINT_KINDS + hints[hinted]), 1)
    if wanted is not None:
        letters, hints, sizes = letters[wanted.repeat(sizes)], hints[wanted.repeat(sizes)], sizes * wanted

    edges, token, from_start = bounds(sizes), owners(sizes), spans(0, sizes)
    groups, rows = [], 0
    first_row, row_step = np.zeros((2, len(sizes)), np.int64)
    for words in group_by_length(sizes, padding):
        grid = edges[words] + np.arange(sizes[words[0]])[:, None]
        groups.append(
            WordGroup(
                letters.take(grid, mode="clip"), hints.take(grid, mode="clip"), cell[words], sizes[words]
            )
        )
        first_row[words], row_step[words] = np.arange(rows, rows + len(words)), len(words)
        rows += grid.size

    window_sizes = np.add.reduceat(sizes, bounds(lengths)[:-1])
    shape = (windows, window_sizes.max())
    reading_order = spans(np.arange(windows) * shape[1], window_sizes)
    visible = np.ones(len(sizes), np.float32) if hidden is None else (~hidden).astype(np.float32)
    return Batch(
        spelling=_scatter(spelling, cell, (width, windows)),
        visible=_scatter(visible[:, None], cell, (width, windows)),
        word_hints=word_hints.reshape(width, windows, -1),
        styles=styles.astype(np.int64),
        lengths=lengths.astype(np.int64),
        groups=groups,
        slots=_scatter(first_row[token] + from_start * row_step[token], reading_order, shape),
        own_word=_scatter(place[token], reading_order, shape),
        first_letter=_scatter((from_start == 0).astype(np.float32), reading_order, shape),
        reading_order=reading_order,
        letters=letters,
    )


def group_by_length(lengths: np.ndarray, padding: int, most_cells: float = np.inf) -> list[np.ndarray]:
    """Indices of the rows that are not empty, longest first, in groups that waste at most ``padding`` cells.

    A group is split evenly where it would hold more than about ``most_cells``.
    """
    order = (-lengths).argsort(kind="stable")
    counts = np.bincount(lengths).tolist()
    extents: list[list[int]] = []  # Each group's longest length, first row and end.
    done = wasted = 0
    for length in range(len(counts) - 1, 0, -1):
        if count := counts[length]:
            wasted += (extents[-1][0] - length) * count if extents else padding + 1
            if wasted > padding:
                extents.append([length, done, done])
                wasted = 0
            extents[-1][2] = done = done + count
    groups = []
    for longest, start, stop in extents:
        parts = 1 + int((stop - start) * longest // most_cells)
        step = -((start - stop) // parts)
        groups += [order[first : min(first + step, stop)] for first in range(start, stop, step)]
    return groups


def _scatter(values: np.ndarray, places: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    grid = np.zeros((shape[0] * shape[1], *values.shape[1:]), values.dtype)
    grid[places] = values
    return grid.reshape(*shape, *values.shape[1:])
