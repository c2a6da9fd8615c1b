import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from diacviz.inference.dialect.analogies import Analogies
from diacviz.models.config import ANALOGY_SIZES
from diacviz.script import parse
from diacviz.script.marks import CLASS_COUNT, CLASS_MARKS
from diacviz.training.dialect.tables import build_lexicon

words = st.text("بتك", min_size=1, max_size=8)  # Few letters, so that runs repeat.


def classes_of(word):
    return [(len(word) + place * ord(letter)) % 3 + 1 for place, letter in enumerate(word)]


def marked(word):
    return "".join(letter + CLASS_MARKS[label] for letter, label in zip(word, classes_of(word), strict=True))


def by_searching(word, known):
    votes, padded = np.zeros((len(word) + 2, len(ANALOGY_SIZES), CLASS_COUNT)), f"<{word}>"
    for column, size in enumerate(ANALOGY_SIZES):
        for start in range(len(padded) - size + 1):
            found = [
                [None, *classes_of(other), None][at : at + size]
                for other in known
                for at in range(len(other) + 2)
                if f"<{other}>".startswith(padded[start : start + size], at) and (other, at) != (word, start)
            ]
            for run in found:
                for place, label in enumerate(run, start):
                    if label:
                        votes[place, column, label] += 1 / (len(found) + 0.5)
    return (votes / np.sqrt(votes.sum(-1, keepdims=True) + 0.5))[1:-1].reshape(len(word), -1)


@given(st.lists(words, min_size=1, max_size=12, unique=True), words)
def test_the_index_agrees_with_a_plain_search(known, other):
    lexicon = build_lexicon(parse(" ".join(map(marked, known))))
    for word in (known[0], other):
        found = Analogies(lexicon).describe(parse(word).letters[:, None], lexicon.find([word]))
        np.testing.assert_allclose(found[:, 0], by_searching(word, known), atol=1e-5)


def test_a_word_does_not_vote_on_itself():
    lexicon = build_lexicon(parse("كْتَبْ"))
    assert not Analogies(lexicon).describe(parse("كتب").letters[:, None], lexicon.find(["كتب"])).any()
