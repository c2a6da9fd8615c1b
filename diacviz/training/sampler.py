"""The windows of an epoch: how often each source is seen, where its lines are cut, and in which style."""

import numpy as np

from diacviz.errors import DiacvizError
from diacviz.script.conventions import Link
from diacviz.script.marks import FATHATAN, KASRATAN, SHADDA, STYLES, UNKNOWN
from diacviz.script.ragged import bounds
from diacviz.training.contrasts import NO_LETTER, telling_letters
from diacviz.training.corpus import Corpus
from diacviz.training.recipe import Noise, Source, Windows
from diacviz.training.windows import UNSURE_EDGE, WINDOW, into_batches, make_windows, sliding_windows

PAUSES = frozenset(".،؛:؟!")
_SHORT_SHARE = 0.2  # So that the model also knows lengths between a clause's and a paragraph's.
_PAUSE_REACH = 12
_LONGEST_OPENING = 6
_COMMON = 60  # Occurrences from which running text teaches a word well enough.


def _repeated(items: np.ndarray, times: np.ndarray | float, rng: np.random.Generator) -> np.ndarray:
    """Each item that many times on average: 0.3 means once, with a chance of 30%."""
    return items.repeat((times + rng.random(len(items))).astype(int))


class Sampler:
    """Draws an epoch's windows over ``tokens``: the corpus's own, a copy without pauses, and word lists."""

    def __init__(
        self, corpus: Corpus, settings: Windows, noise: Noise, reference_counts: np.ndarray | None = None
    ) -> None:
        self.reference_counts = reference_counts
        self.corpus, self.settings, self.noise = corpus, settings, noise
        self.tokens = corpus.tokens
        self.is_pause = corpus.by_form(PAUSES.__contains__)[corpus.tokens]
        self.pauses = np.append(-_PAUSE_REACH, self.is_pause.nonzero()[0])
        vowel = np.where(corpus.labels[Link.PLAIN] == UNKNOWN, 0, corpus.labels[Link.PLAIN] % SHADDA)
        has_tanwin = corpus.form_totals((vowel >= FATHATAN) & (vowel <= KASRATAN)) > 0
        # A noun with tanwin or the article needs no noun after it, so a sentence could end there.
        self.can_end = has_tanwin | corpus.by_form(lambda word: word.startswith("ال") and len(word) > 4)

    def epoch(self, training: list[tuple[Source, np.ndarray]], rng: np.random.Generator) -> list[np.ndarray]:
        self.tokens = np.concatenate([self.corpus.tokens, self.corpus.tokens[~self.is_pause]])
        windows = np.concatenate([self._draw(source, lines, rng) for source, lines in training])
        if not windows["length"].any():
            raise DiacvizError("The sources' weights leave nothing to train on.")
        return into_batches(windows[rng.permutation(len(windows))], self.settings.batch_tokens)

    def _draw(self, source: Source, lines: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        weights = source.weight * (self._rarity(lines, source.rare_count) if source.rare_count else 1)
        drawn = _repeated(lines, weights, rng)
        if self.settings.stride:
            windows = sliding_windows(self.corpus, drawn, self.settings.length, self.settings.stride)
        else:
            windows = self._clauses(drawn, rng)
        openings = self._openings(drawn[rng.random(len(drawn)) < source.openings], rng)
        windows = np.concatenate([windows, openings])
        if source.contrasts:
            windows = np.concatenate([windows, self._contrasts(lines, source.contrasts, rng)])
        windows["hidden"] = source.hidden_words
        self._drop_punctuation(windows, rng)
        if source.word_list_passes:
            windows = np.concatenate([windows, self._word_list(lines, source.word_list_passes, rng)])
        styles, shares = list(map(STYLES.index, source.style)), np.array(list(source.style.values()))
        windows["style"] = rng.choice(styles, len(windows), p=shares / shares.sum())
        return windows

    def _rarity(self, lines: np.ndarray, rare_count: int) -> np.ndarray:
        """Each line's density of rare words, as a multiple of the mean over all their tokens."""
        corpus = self.corpus
        rarity = (
            rare_count
            / corpus.spelling_counts().clip(min=rare_count)[corpus.form_spelling]
            * corpus.form_is_marked
        )
        totals, sizes = corpus.line_totals(rarity)[lines], corpus.line_size[lines]
        return totals / sizes * sizes.sum() / totals.sum()

    def _word_list(self, lines: np.ndarray, passes: float, rng: np.random.Generator) -> np.ndarray:
        """The lines' forms in random order. Running text spends most tokens on words already learned."""
        corpus = self.corpus
        counts = corpus.form_counts(lines) * corpus.form_is_marked
        if self.reference_counts is None:
            repeats = passes * (counts > 0)
        else:
            spelling_counts = np.bincount(corpus.form_spelling, counts)[corpus.form_spelling]
            need = np.sqrt(0.1 + self.reference_counts.clip(max=_COMMON))[corpus.form_spelling]
            # A spelling's readings keep their proportions, so that no rare reading gains on a usual one.
            repeats = passes * need * (spelling_counts < _COMMON) * counts / spelling_counts.clip(min=1)
        forms = rng.permutation(_repeated(np.arange(len(counts), dtype=self.tokens.dtype), repeats, rng))
        edges = bounds(rng.integers(1, self.settings.length // 2 + 2, len(forms))).clip(max=len(forms))
        edges = len(self.tokens) + np.unique(edges)
        self.tokens = np.concatenate([self.tokens, forms])
        windows = make_windows(edges[:-1], edges[1:])
        windows["is_list"] = True
        return windows

    def _clauses(self, lines: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Windows of random length that end at a pause where one is near."""
        longest = self.settings.length
        start, end = self.corpus.line_bounds[lines], self.corpus.line_bounds[lines + 1]
        was_cut, found = np.zeros(len(lines), bool), [np.zeros(0, WINDOW)]
        while len(start):
            share = np.where(
                rng.random(len(start)) < _SHORT_SHARE,
                rng.uniform(0.1, 0.3, len(start)),
                rng.uniform(0.6, 1, len(start)),
            )
            stop = np.minimum(start + np.ceil(share * longest).astype(int).clip(min=3 * UNSURE_EDGE), end)
            after_pause = self.pauses[self.pauses.searchsorted(stop) - 1] + 1
            ends_at_pause = (stop < end) & (after_pause > np.maximum(start, stop - _PAUSE_REACH))
            stop = np.where(ends_at_pause, after_pause, stop)
            is_cut = (stop < end) & ~ends_at_pause
            found.append(make_windows(start, stop))
            found[-1]["cut_start"], found[-1]["cut_end"] = was_cut, is_cut
            remains = stop < end
            start, end, was_cut = (stop - 2 * UNSURE_EDGE * is_cut)[remains], end[remains], is_cut[remains]
        return np.concatenate(found)

    def _openings(self, lines: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """A line's first words, up to one that could end a sentence."""
        lines = lines[self.corpus.line_size[lines] > _LONGEST_OPENING]
        return self._short_sentences(self.corpus.line_bounds[lines], rng)

    def _contrasts(self, lines: np.ndarray, passes: float, rng: np.random.Generator) -> np.ndarray:
        """The openings of clauses whose first word has other readings, with the letter that tells."""
        corpus = self.corpus
        places = corpus.places_in(lines)
        start = np.union1d(corpus.line_bounds[lines], places[self.is_pause[places - 1]])
        letters = telling_letters(corpus, corpus.tokens[start], rng)
        start, letters = start[letters != NO_LETTER], letters[letters != NO_LETTER]
        # Or a few particles would take most of the draws.
        spelling = corpus.form_spelling[corpus.tokens[start]]
        times = passes * (_COMMON / np.bincount(spelling)[spelling]).clip(max=1)
        windows = self._short_sentences(_repeated(start, times, rng), rng)
        windows["typed_letter"] = letters[start.searchsorted(windows["start"])]
        return windows

    def _short_sentences(self, start: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """From each start to a word of its line that could end a sentence, if one is near."""
        later, edges = start[:, None] + np.arange(1, _LONGEST_OPENING), self.corpus.line_bounds
        in_line = later < edges[edges.searchsorted(start, "right"), None]
        could_end = self.can_end[self.corpus.tokens.take(later, mode="clip")] & in_line
        length = 2 + (could_end * rng.random(could_end.shape)).argmax(1)
        return make_windows(start, start + length)[could_end.any(1)]

    def _drop_punctuation(self, windows: np.ndarray, rng: np.random.Generator) -> None:
        ends_in_pause = self.is_pause[windows["start"] + windows["length"] - 1]
        windows["length"] -= ends_in_pause & (rng.random(len(windows)) < self.noise.no_final_stop)
        plain = rng.random(len(windows)) < self.noise.no_punctuation
        start = windows["start"][plain]
        before, within = self.pauses.searchsorted([start, start + windows["length"][plain]]) - 1
        windows["start"][plain] += len(self.corpus.tokens) - before
        windows["length"][plain] -= within - before
