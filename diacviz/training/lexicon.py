"""Builds a model's lexicon from the readings in its training text."""

from collections.abc import Sequence

import numpy as np

from diacviz.models.lexicon import LONGEST_WORD, STRENGTHS, Lexicon, pack_labels, word_keys
from diacviz.script.conventions import Link
from diacviz.script.marks import FATHATAN, SHADDA, UNKNOWN
from diacviz.script.partial import DOUBLED, FREE, ending_size, without_vowels
from diacviz.script.ragged import spans
from diacviz.script.symbols import to_codes
from diacviz.training.corpus import Corpus
from diacviz.training.dataset import Dataset

COMMONEST = 3000
"""The vocabulary's first words are not listed: the network knows them, and they are most of a text."""
# Chosen on validation text. A word's only reading, seen often, has the greatest strength.
_STRONGEST, _SHARE_POWER, _PRIOR_SIGHTINGS = 4.8, 0.75, 2.0
# Sources differ in whether they mark these.
_FREE_LETTERS = to_codes("اإ")


def build_lexicon(dataset: Dataset, vocabulary: Sequence[str], inherited: Lexicon | None) -> Lexicon:
    """An inherited reading stays, and is at least as strong as it was."""
    corpus, common = dataset.corpus, set(vocabulary[:COMMONEST])
    counts = np.zeros(len(corpus.form_size))
    for source, lines in dataset.training:
        if not source.teacher:
            counts += source.lexicon_weight * corpus.form_counts(lines)
    fits = corpus.form_is_marked & (corpus.form_size <= LONGEST_WORD) & ~corpus.by_form(common.__contains__)
    forms, words, labels = _usable_readings(corpus, (counts * fits).nonzero()[0])
    lexicon = _weighed(word_keys(words), pack_labels(labels), counts[forms])
    if inherited:
        lexicon = Lexicon(*map(np.concatenate, zip(lexicon, inherited, strict=True)))
        order, starts = _runs(*lexicon)
        lexicon = Lexicon(lexicon.keys[order[starts]], np.maximum.reduceat(lexicon.readings[order], starts))
    return lexicon


def _usable_readings(corpus: Corpus, forms: np.ndarray) -> tuple[np.ndarray, list[str], np.ndarray]:
    """The forms that are marked inside, their spellings, and their labels less what depends on context."""
    sizes, place = corpus.form_size[forms, None], np.arange(LONGEST_WORD)
    known = np.where(corpus.has_lone_shadda, DOUBLED, corpus.labels[Link.PLAIN])
    labels = np.full((len(forms), LONGEST_WORD), FREE, np.int8)
    labels[place < sizes] = known[spans(corpus.form_bounds[forms], sizes[:, 0])]
    words = [corpus.spellings[spelling] for spelling in corpus.form_spelling[forms].tolist()]
    codes = to_codes("".join(word.ljust(LONGEST_WORD) for word in words)).reshape(labels.shape)
    labels[np.isin(codes, _FREE_LETTERS)] = FREE

    endings = np.array(list(map(_open_letters, words)), np.int64)[:, None]
    is_open = (place >= sizes - endings) | (labels % SHADDA == FATHATAN)
    usable = ~((labels == UNKNOWN) & ~is_open).any(1) & (sizes[:, 0] > 1)
    labels = np.select(
        [(labels == UNKNOWN) | (labels == FREE), is_open], [FREE, without_vowels(labels)], labels
    )
    return forms[usable], [words[row] for row in usable.nonzero()[0].tolist()], labels[usable]


def _open_letters(word: str) -> int:
    """Context also tells a dual from a plural."""
    return 3 if word.endswith("ين") and len(word) > 5 else ending_size(word)


def _weighed(keys: np.ndarray, readings: np.ndarray, counts: np.ndarray) -> Lexicon:
    """Each distinct reading once, with a strength that grows with its share of its word's sightings."""
    order, starts = _runs(keys, readings)
    keys, readings, counts = (
        keys[order[starts]],
        readings[order[starts]],
        np.add.reduceat(counts[order], starts),
    )
    word = np.unique(keys, return_inverse=True)[1]
    shares = counts / (np.bincount(word, counts)[word] + _PRIOR_SIGHTINGS)
    strengths = np.round(_STRONGEST + _SHARE_POWER * np.log2(shares) / 2).astype(np.int64)
    return Lexicon(keys[strengths > 0], (readings + strengths)[strengths > 0])


def _runs(keys: np.ndarray, readings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The order that sorts the rows, and where in it each run of one word and one reading starts."""
    order = np.lexsort((readings, keys))
    is_new = np.ones(len(order), bool)
    is_new[1:] = (np.diff(keys[order]) != 0) | (np.diff(readings[order] // STRENGTHS) != 0)
    return order, is_new.nonzero()[0]
