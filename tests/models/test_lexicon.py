import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from diacviz.inference.prediction import softmax
from diacviz.models.config import STANDARD_CLASSES
from diacviz.models.lexicon import LONGEST_WORD, STRENGTHS, Lexicon, pack_labels, word_keys
from diacviz.script.marks import ALLOWED, DAMMA, NONE, SHADDA
from diacviz.script.partial import FITS, FREE

WORD = "كتب"
EVERY_READING = np.array(list(itertools.product(range(STANDARD_CLASSES), repeat=len(WORD))))
labels = st.sampled_from([*range(STANDARD_CLASSES), *range(FREE - 2, FREE + 1)])
listed = st.tuples(st.lists(labels, min_size=3, max_size=3), st.integers(1, STRENGTHS - 1))


@given(st.lists(listed, min_size=1, max_size=4), st.sampled_from([NONE, DAMMA, SHADDA]), st.integers(0, 99))
def test_the_marginals_are_those_of_enumerating_every_reading(readings, hint, seed):
    padded = np.array([labels + [FREE] * (LONGEST_WORD - 3) for labels, _ in readings])
    strengths = np.array([strength for _, strength in readings])
    lexicon = Lexicon(word_keys([WORD] * len(readings)), pack_labels(padded) + strengths)
    before = 3 * np.random.default_rng(seed).normal(size=(5, STANDARD_CLASSES)).astype(np.float32)
    hints, logits = np.array([NONE, NONE, hint, NONE, NONE]), before.copy()
    lexicon.favour(logits, hints, np.array([2, 0, 3]), lexicon.find(["في", ".", WORD]))

    allowed = ALLOWED[hints[2:], :STANDARD_CLASSES]
    chances = (softmax(before[2:]) * allowed)[np.arange(3), EVERY_READING].prod(1)
    chances *= 1 + sum(4.0**strength * FITS[labels, EVERY_READING].all(1) for labels, strength in readings)
    expected = [np.bincount(column, chances) / chances.sum() for column in EVERY_READING.T]
    np.testing.assert_allclose(softmax(np.where(allowed, logits[2:], -1e4)), expected, atol=1e-4)
    assert (logits[:2] == before[:2]).all()


def test_a_typed_mark_that_is_no_standard_class_spoils_nothing(d2):
    analysis = d2.analyze("وصلت الطبيبّْة")
    assert np.isfinite(analysis.columns.probabilities).all()
    assert analysis.words[1].letters[2].marks
