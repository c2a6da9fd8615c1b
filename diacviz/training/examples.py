"""Windows to what the network reads, with the targets that it should meet."""

from typing import NamedTuple

import numpy as np

from diacviz.models.batch import Batch, make_batch
from diacviz.models.subwords import Bags, Subwords
from diacviz.script import parse
from diacviz.script.conventions import Link, link_of
from diacviz.script.marks import STYLES, UNKNOWN
from diacviz.script.partial import DOUBLED, ending_size, without_vowels
from diacviz.script.ragged import owners, spans
from diacviz.training.corpus import AS_WRITTEN, Corpus
from diacviz.training.noise import CARELESS_LEVELS, careless, careless_levels, sample_hints
from diacviz.training.recipe import Noise
from diacviz.training.targets import whole_classes
from diacviz.training.windows import UNSURE_EDGE


class Example(NamedTuple):
    """``targets`` and ``word`` have an entry for each letter; ``word`` numbers the tokens of the batch."""

    batch: Batch
    bags: Bags
    targets: np.ndarray
    word: np.ndarray


class Examples:
    """Makes batches of a corpus.

    Args:
        whole_windows: if false, a word with nothing to teach is only context, and its letters are skipped.
        padding: as in ``make_batch``.
    """

    def __init__(self, corpus: Corpus, subwords: Subwords, whole_windows: bool, padding: int = 0) -> None:
        self.corpus, self.subwords, self.whole_windows = corpus, subwords, whole_windows
        self.padding = padding
        self.link = corpus.by_form(link_of)
        self.ending_size = corpus.by_form(ending_size)

    def make(
        self, tokens: np.ndarray, windows: np.ndarray, noise: Noise, rng: np.random.Generator
    ) -> Example | None:
        """The windows must have one length. None if they have no letter to learn from."""
        forms = tokens[windows["start"][:, None] + np.arange(windows["length"][0])]
        keeps_habits = windows["style"] == STYLES.index("tashkeela")
        sizes = self.corpus.form_size[forms]
        word, targets = owners(sizes.ravel()), self._targets(forms, windows, keeps_habits)
        teaches = np.bincount(word[targets != UNKNOWN], minlength=sizes.size) > 0
        if not teaches.any():
            return None
        if not self.whole_windows:
            word, targets = word[teaches[word]], targets[teaches[word]]
            sizes = sizes * teaches.reshape(sizes.shape)

        levels = careless_levels(noise.careless_spelling * ~keeps_habits, forms.shape[1], rng)
        spellings, spelling = self._spell(forms.ravel(), levels.ravel())
        spelt = parse("\n".join(spellings))
        batch = make_batch(
            windows["length"],
            windows["style"],
            spelling,
            sizes.ravel(),
            spelt.letters[spans(spelt.token_letters[spelling], sizes.ravel())],
            sample_hints(whole_classes(targets), sizes, noise.hints, windows["typed_letter"], rng),
            hidden=(rng.random(forms.shape) < windows["hidden"][:, None]).ravel(),
            padding=self.padding,
        )
        return Example(batch, self.subwords.bags(spellings), targets, word)

    def _targets(self, forms: np.ndarray, windows: np.ndarray, keeps_habits: np.ndarray) -> np.ndarray:
        corpus, width = self.corpus, forms.shape[1]
        sizes = corpus.form_size[forms.ravel()]
        word, letters = owners(sizes), spans(corpus.form_bounds[forms.ravel()], sizes)
        window, place = np.divmod(word, width)

        following = np.pad(self.link[forms[:, 1:]], ((0, 0), (0, 1)), constant_values=Link.PLAIN)
        row = np.where(keeps_habits[:, None], AS_WRITTEN, following).ravel()[word]
        targets = corpus.labels[row, letters].astype(np.int64)
        targets[(targets == UNKNOWN) & corpus.has_lone_shadda[letters]] = DOUBLED

        is_ending = -spans(1 - sizes, sizes) < self.ending_size[forms.ravel()[word]]
        lacks_context = windows["is_list"][window] & is_ending & (targets != UNKNOWN)
        targets[lacks_context] = without_vowels(targets[lacks_context])
        first, stop = UNSURE_EDGE * windows["cut_start"], width - UNSURE_EDGE * windows["cut_end"]
        return np.where((place >= first[window]) & (place < stop[window]), targets, UNKNOWN)

    def _spell(self, forms: np.ndarray, levels: np.ndarray) -> tuple[list[str], np.ndarray]:
        """The distinct spellings at these levels of carelessness, and which of them each token has."""
        keys = self.corpus.form_spelling[forms] * CARELESS_LEVELS + levels
        distinct, spelling = np.unique(keys, return_inverse=True)
        pairs = (divmod(key, CARELESS_LEVELS) for key in distinct.tolist())
        return [careless(self.corpus.spellings[index], level) for index, level in pairs], spelling
