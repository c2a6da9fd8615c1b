"""The habits of real input, imitated on fully marked text: a few typed marks, and careless spelling."""

import numpy as np

from diacviz.script.marks import BARE, DAMMA, FATHATAN, KASRATAN, NONE, SHADDA, UNKNOWN
from diacviz.script.ragged import owners, spans

CARELESS_LEVELS = 3
_WITHOUT_HAMZA = str.maketrans("أإآ", "ااا")
_CONFUSED_ENDINGS = {"ة": "ه", "ى": "ي", "ي": "ى"}


def careless(word: str, level: int) -> str:
    """Level 1 drops the hamza of alef; level 2 also writes heh for teh marbuta, and swaps the final yehs."""
    if level:
        word = word.translate(_WITHOUT_HAMZA)
    return word[:-1] + _CONFUSED_ENDINGS.get(word[-1], word[-1]) if level == 2 else word


def careless_levels(shares: np.ndarray, width: int, rng: np.random.Generator) -> np.ndarray:
    """``[windows, width]``. With its chance in ``shares``, a window is careless in some words or all."""
    windows = len(shares)
    level = rng.integers(1, CARELESS_LEVELS, windows) * (rng.random(windows) < shares)
    return level[:, None] * (rng.random((windows, width)) < rng.uniform(0.4, 1.4, (windows, 1)))


def sample_hints(
    labels: np.ndarray, sizes: np.ndarray, share: float, typed_letters: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """``[letters]``, hints in a ``share`` of the windows.

    Args:
        sizes: ``[windows, width]``
        typed_letters: ``[windows]``, the letter of each that is hinted in any case, if there is one.
    """
    word = owners(sizes.ravel())
    window = word // sizes.shape[1]
    is_first = spans(0, sizes.ravel()) == 0

    def for_each_window() -> np.ndarray:
        return rng.random(len(sizes))[window]

    # Writers mark what settles a reading: the damma of a passive, a shadda, a tanwin.
    vowel = labels % SHADDA
    is_telling = (
        (is_first & (vowel == DAMMA)) | (labels >= SHADDA) | ((vowel >= FATHATAN) & (vowel <= KASRATAN))
    )
    habit, rate, draw = for_each_window(), for_each_window(), rng.random(len(labels))
    is_writer = habit < 0.5
    is_chosen = np.select(
        [is_writer, habit < 0.85],
        [draw < rate * np.select([is_telling, is_first], [0.7, 0.2], 0.02), draw < rate**2.5],
        default=rng.random(sizes.size)[word] < rate**2,  # Whole words, as from a word list or a first pass.
    )

    hints = np.where((labels == NONE) & (for_each_window() < 0.4), BARE, labels)
    is_halved = (labels > SHADDA) & (rng.random(len(labels)) < np.where(is_writer, 0.8, 0.2))
    hints = np.where(is_halved, np.where(rng.random(len(labels)) < 0.8, SHADDA, vowel), hints)
    is_chosen &= for_each_window() < share
    is_chosen |= spans(0, sizes.sum(1)) == typed_letters[window]
    return np.where(is_chosen & (labels != UNKNOWN), hints, NONE)
