"""Windows to what the network reads, with the labels that it should give."""

from typing import NamedTuple

import numpy as np

from diacviz.models.batch import Batch, make_batch
from diacviz.models.subwords import Bags, Subwords
from diacviz.script import parse
from diacviz.script.conventions import Link, link_of
from diacviz.script.marks import STYLES, UNKNOWN
from diacviz.script.ragged import owners, spans
from diacviz.training.corpus import AS_WRITTEN, Corpus
from diacviz.training.noise import CARELESS_LEVELS, careless, careless_levels, sample_hints
from diacviz.training.recipe import Noise
from diacviz.training.windows import UNSURE_EDGE


class Example(NamedTuple):
    """``labels`` and ``word`` have an entry for each letter; ``word`` numbers the tokens of the batch."""

    batch: Batch
    bags: Bags
    labels: np.ndarray
    word: np.ndarray


class Examples:
    def __init__(self, corpus: Corpus, tokens: np.ndarray, subwords: Subwords, whole_windows: bool) -> None:
        """Unless ``whole_windows``, words with nothing to teach are only context, and their letters cost nothing."""
        self.corpus, self.tokens, self.subwords, self.whole_windows = corpus, tokens, subwords, whole_windows
        self.link = np.array([link_of(word) for word in corpus.spellings], np.int8)[corpus.form_spelling]

    def make(self, windows: np.ndarray, noise: Noise, rng: np.random.Generator) -> Example | None:
        """The windows must have one length. None if they have no letter to learn from."""
        width = windows["length"][0]
        forms = self.tokens[windows["start"][:, None] + np.arange(width)]
        keeps_habits = windows["style"] == STYLES.index("tashkeela")
        sizes = self.corpus.form_size[forms]
        word = owners(sizes.ravel())

        following = np.pad(self.link[forms[:, 1:]], ((0, 0), (0, 1)), constant_values=Link.PLAIN)
        row = np.where(keeps_habits[:, None], AS_WRITTEN, following).ravel()[word]
        labels = self.corpus.labels[row, spans(self.corpus.form_bounds[forms.ravel()], sizes.ravel())]
        first, stop = UNSURE_EDGE * windows["cut_start"], width - UNSURE_EDGE * windows["cut_end"]
        window, place = np.divmod(word, width)
        labels[(place < first[window]) | (place >= stop[window])] = UNKNOWN
        if (labels == UNKNOWN).all():
            return None
        if not self.whole_windows:
            teaches = np.bincount(word[labels != UNKNOWN], minlength=sizes.size) > 0
            labels, word, sizes = (
                labels[teaches[word]],
                word[teaches[word]],
                sizes * teaches.reshape(sizes.shape),
            )

        levels = careless_levels(noise.careless_spelling * ~keeps_habits, width, rng)
        keys, spelling = np.unique(
            (self.corpus.form_spelling[forms] * CARELESS_LEVELS + levels).ravel(), return_inverse=True
        )
        spellings = [
            careless(self.corpus.spellings[key // CARELESS_LEVELS], key % CARELESS_LEVELS)
            for key in keys.tolist()
        ]
        spelt = parse("\n".join(spellings))
        batch = make_batch(
            windows["length"],
            windows["style"],
            spelling,
            sizes.ravel(),
            spelt.letters[spans(spelt.token_letters[spelling], sizes.ravel())],
            sample_hints(labels, sizes, noise.hints, rng),
            hidden=(rng.random(forms.shape) < windows["hidden"][:, None]).ravel(),
        )
        return Example(batch, self.subwords.bags(spellings), labels.astype(np.int64), word)
