"""The CRF against an enumeration of every path."""

from itertools import pairwise, product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from diacviz.inference.prediction import IMPOSSIBLE
from diacviz.models.bilstm_crf import Crf
from diacviz.models.crf import marginals, viterbi

CLASSES, WORDS = 4, 3


@st.composite
def problems(draw):
    """Scores for a few words, with some classes ruled out as typed marks do."""
    random = np.random.default_rng(draw(st.integers(0, 1 << 32)))
    shape = (draw(st.integers(1, 4)), WORDS, CLASSES)
    emissions = random.normal(0, draw(st.sampled_from([1, 10])), shape)
    ruled_out = (random.random(shape) < draw(st.sampled_from([0, 0.6]))) & (np.arange(CLASSES) != 2)
    return np.where(ruled_out, IMPOSSIBLE, emissions), random.normal(0, 2, (CLASSES, CLASSES))


def every_path(emissions, transitions):
    """The paths of one word, and their log probabilities."""
    paths = np.array(list(product(range(CLASSES), repeat=len(emissions))))
    scores = np.array(
        [
            sum(emissions[step, label] for step, label in enumerate(path))
            + sum(transitions[pair] for pair in pairwise(path))
            for path in paths
        ]
    )
    return paths, scores - np.logaddexp.reduce(scores)


@given(problems())
def test_viterbi_finds_the_likeliest_path(problem):
    emissions, transitions = problem
    for word, found in enumerate(viterbi(emissions, transitions).T):
        paths, scores = every_path(emissions[:, word], transitions)
        assert found.tolist() == paths[scores.argmax()].tolist()


@given(problems())
def test_marginals_sum_the_paths_through_each_class(problem):
    emissions, transitions = problem
    found = marginals(emissions, transitions)
    for word in range(WORDS):
        paths, scores = every_path(emissions[:, word], transitions)
        expected = [np.bincount(column, np.exp(scores), CLASSES) for column in paths.T]
        np.testing.assert_allclose(found[:, word], expected, atol=1e-9)


@given(problems(), st.sampled_from([1.0, 1.7]), st.integers(0, 255))
def test_the_loss_is_a_paths_negative_log_probability(problem, temperature, choice):
    emissions, transitions = problem
    crf = Crf()
    crf.transitions.data = torch.from_numpy(transitions)
    paths, scores = every_path(emissions[:, 0] / temperature, transitions / temperature)
    choice %= len(paths)
    loss = crf(torch.from_numpy(emissions[:, :1]), torch.from_numpy(paths[choice, :, None]), temperature)
    assert loss.item() == pytest.approx(-scores[choice], abs=1e-8)


def test_marginals_survive_a_long_word_with_extreme_scores():
    emissions = np.random.default_rng(0).normal(0, 200, (64, 2, CLASSES)).astype(np.float32)
    np.testing.assert_allclose(marginals(emissions, 20 * np.eye(CLASSES, dtype=np.float32)).sum(-1), 1)
