"""The readings of each stem in marked text, used to correct a teacher on words that it has rarely seen."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from diacviz.script import Document
from diacviz.script.conventions import SUN_LETTERS, Link
from diacviz.script.marks import CLASS_COUNT, FATHA, KASRA, NONE, PINNED, SHADDA, SUKUN, UNKNOWN
from diacviz.training.corpus import Corpus
from diacviz.training.targets import DOUBLED, SINGLE

COMMON = 200
"""A teacher is trusted on spellings that it has seen this often."""

# In nats, against the teacher's own choice: for a reading that no stem has, and for each affix taken off.
_UNATTESTED_COST, _PREFIX_COST, _SUFFIX_COST = 5.0, 0.7, 2.0
_FREQUENCY_WEIGHT = 0.15
_SHORTEST_STEM = 3

# In a reading, the stem's last letter is DOUBLED or SINGLE, and a suffix's letters are free.
_FREE = SINGLE + 1
_HINT = np.array([*range(PINNED, PINNED + CLASS_COUNT), SHADDA, NONE, NONE])

_CONJUNCTIONS = {"": (), "و": (FATHA,), "ف": (FATHA,)}
_PARTICLES = {"": (), "ب": (KASRA,), "ل": (KASRA,), "ك": (FATHA,), "س": (FATHA,)}
_ARTICLES = {"ال": (NONE,), "بال": (KASRA, NONE), "كال": (FATHA, NONE), "لل": (KASRA,)}
_PREFIXES = {
    conjunction + particle: (first + rest, particle in _ARTICLES)
    for conjunction, first in _CONJUNCTIONS.items()
    for particle, rest in (_PARTICLES | _ARTICLES).items()
}
_PRONOUNS = ("", "ه", "ها", "هما", "هم", "هن", "ك", "كما", "كم", "ي", "ني", "نا")
_INFLECTIONS = ("", "ا", "ة", "ت", "ات", "ان", "ين", "ون", "تان", "تين", "و", "وا", "ي", "ية", "يين", "يون")
_SUFFIXES = {
    inflection + pronoun: bool(inflection) + bool(pronoun)
    for inflection in _INFLECTIONS
    for pronoun in _PRONOUNS
    if not (pronoun and inflection.endswith(("ة", "ن", "وا")))
} | dict.fromkeys(_PRONOUNS[1:], 1)


class _Split(NamedTuple):
    """A word as prefix, stem and suffix. ``key`` is the stem as the lexicon lists it."""

    prefix_labels: tuple[int, ...]
    stop: int
    key: str
    doubles_first: bool
    cost: float


def _splits(word: str) -> Iterator[_Split]:
    for start in range(min(5, max(len(word) - _SHORTEST_STEM + 1, 1))):
        if word[:start] not in _PREFIXES:
            continue
        labels, has_article = _PREFIXES[word[:start]]
        doubles_first = has_article and word[start] in SUN_LETTERS
        if has_article:
            labels = (*labels, NONE if doubles_first else KASRA if word[start] == "ا" else SUKUN)
        for stop in range(min(start + _SHORTEST_STEM, len(word)), len(word) + 1):
            if (suffixes := _SUFFIXES.get(word[stop:])) is None:
                continue
            stem, cost = word[start:stop], _PREFIX_COST * bool(start) + _SUFFIX_COST * suffixes
            yield _Split(labels, stop, stem, doubles_first, cost)
            if (
                stem[0] in "يتن" and not has_article
            ):  # An imperfect verb's vowels are the same in each person.
                yield _Split(labels, stop, "*" + stem[1:], False, cost + _SUFFIX_COST)


class Lexicon:
    def __init__(self, corpora: Sequence[Corpus]) -> None:
        self._counts: Counter[str] = Counter()
        words: Counter[tuple[str, bytes]] = Counter()
        for corpus in corpora:
            standard = np.where(corpus.has_lone_shadda, SHADDA, corpus.labels[Link.PLAIN])
            labels, edges = standard.astype(np.int8).tobytes(), corpus.form_bounds.tolist()
            counts = np.bincount(corpus.tokens, minlength=len(corpus.form_size)).tolist()
            for form in corpus.form_is_marked.nonzero()[0].tolist():
                spelling = corpus.spellings[corpus.form_spelling[form]]
                words[spelling, labels[edges[form] : edges[form + 1]]] += counts[form]
                self._counts[spelling] += counts[form]
        # For each stem and reading, its evidence: a word counts for less with each suffix taken off.
        self._stems: dict[str, dict[tuple[int, ...], float]] = defaultdict(dict)
        splits_of = cache(lambda word: list(_splits(word)))
        for (word, packed), count in words.items():
            for split in splits_of(word):
                if reading := _stem_reading(tuple(memoryview(packed).cast("b")), split):
                    readings = self._stems[split.key]
                    readings[reading] = readings.get(reading, 0) + count**0.5 * math.exp(-split.cost)
        self._candidates = cache(self._list_candidates)

    def hints(self, document: Document, probabilities: np.ndarray) -> np.ndarray:
        """``[letters]``, pinning each rare word to the attested reading that the teacher finds likeliest."""
        doubled = probabilities[:, SHADDA:].sum(1, keepdims=True)
        best = probabilities.max(1, keepdims=True)
        likelier = np.maximum(doubled, 1 - doubled)
        odds = np.hstack(
            [probabilities / best, doubled / likelier, (1 - doubled) / likelier, np.ones_like(best)]
        )
        regret = -np.log(odds.clip(min=1e-6))
        hints, edges = np.zeros(len(probabilities), np.int64), document.token_letters.tolist()
        is_rare = np.array([self._counts[word] < COMMON for word in document.spellings], bool)
        for token in (is_rare[document.token_spelling] & (document.token_sizes > 1)).nonzero()[0].tolist():
            readings, costs = self._candidates(document.spellings[document.token_spelling[token]])
            if len(costs):
                letters = np.arange(edges[token], edges[token + 1])
                costs = costs + regret[letters, readings].sum(1)
                if costs.min() < _UNATTESTED_COST + _SUFFIX_COST:
                    hints[letters] = _HINT[readings[costs.argmin()]]
        return hints

    def _list_candidates(self, word: str) -> tuple[np.ndarray, np.ndarray]:
        """``[candidates, letters]``, and what each costs before the teacher is heard."""
        readings, costs = [], []
        for split in _splits(word):
            for (first, *rest), evidence in self._stems.get(split.key, {}).items():
                first += SHADDA * (split.doubles_first and first < SHADDA)
                readings.append([*split.prefix_labels, first, *rest] + [_FREE] * (len(word) - split.stop))
                costs.append(split.cost - _FREQUENCY_WEIGHT * math.log(evidence))
        return np.array(readings, np.int8), np.array(costs)


def _stem_reading(labels: tuple[int, ...], split: _Split) -> tuple[int, ...]:
    """Empty if the word's marks rule the split out, or leave its stem open."""
    start = len(split.prefix_labels)
    inner, last = labels[start : split.stop - 1], labels[split.stop - 1]
    if labels[:start] != split.prefix_labels or not inner or UNKNOWN in inner or SHADDA in inner:
        return ()
    return (inner[0] % SHADDA, *inner[1:], DOUBLED if last >= SHADDA else SINGLE)
