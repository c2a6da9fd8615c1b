"""Finds the letters on which a typed mark settles a reading.

A hint on a random letter seldom tells the network anything new, so from those alone it learns to copy a hint
and not to follow it.
"""

import numpy as np

from diacviz.script.conventions import Link
from diacviz.script.marks import NONE, UNKNOWN
from diacviz.script.ragged import owners, spans
from diacviz.training.corpus import Corpus

NO_LETTER = -1


def telling_letters(corpus: Corpus, forms: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each form, the first marked letter of its stem that a random other of its spelling lacks."""
    spelling = corpus.form_spelling[forms]
    order = np.lexsort((rng.random(len(forms)), spelling))
    rivals = np.empty_like(forms)
    rivals[order] = forms[np.roll(order, 1)]
    sizes = (corpus.form_size[forms] - 1).clip(min=0) * (corpus.form_spelling[rivals] == spelling)
    own, other = (
        corpus.labels[Link.PLAIN, spans(corpus.form_bounds[side], sizes)] for side in (forms, rivals)
    )
    differs = (own != other) & (own != NONE) & (own != UNKNOWN) & (other != UNKNOWN)
    found, first = np.unique(owners(sizes)[differs], return_index=True)
    letters = np.full(len(forms), NO_LETTER)
    letters[found] = spans(0, sizes)[differs][first]
    return letters
