"""Cuts lines into the windows of an epoch, and groups those into batches."""

import numpy as np

from diacviz.script.conventions import Link
from diacviz.script.marks import FATHATAN, KASRATAN, SHADDA, STYLES, UNKNOWN
from diacviz.script.ragged import bounds, owners, spans
from diacviz.training.corpus import Corpus
from diacviz.training.recipe import Noise, Source, Windows

WINDOW = np.dtype(
    [
        ("start", "i8"),
        ("length", "i4"),
        ("cut_start", "?"),
        ("cut_end", "?"),
        ("style", "i1"),
        ("hidden", "f4"),
    ]
)
"""A run of tokens. It is cut where it breaks off inside a clause; ``hidden`` is a share of its words."""

PAUSES = frozenset(".،؛:؟!")
UNSURE_EDGE = 2
"""Tokens beside a cut lack their context, and are not learned from."""
_SHORT_SHARE = 0.2  # So that the model also knows lengths between a clause's and a paragraph's.
_PAUSE_REACH = 12
_LONGEST_OPENING = 6


def make_windows(start: np.ndarray, stop: np.ndarray) -> np.ndarray:
    windows = np.zeros(len(start), WINDOW)
    windows["start"], windows["length"] = start, stop - start
    return windows


def sliding_windows(corpus: Corpus, lines: np.ndarray, length: int, stride: int) -> np.ndarray:
    """Windows that start every ``stride`` tokens, until one reaches the line's end."""
    counts = 1 + -(-(corpus.line_size[lines] - length).clip(min=0) // stride)
    line = lines[owners(counts)]
    start = corpus.line_bounds[line] + stride * spans(0, counts)
    return make_windows(start, np.minimum(start + length, corpus.line_bounds[line + 1]))


def into_batches(windows: np.ndarray, batch_tokens: int) -> list[np.ndarray]:
    """Windows of one batch have one length, so that no LSTM needs padding or packing."""
    windows = windows[windows["length"] > 0]
    windows = windows[windows["length"].argsort(kind="stable")]
    return [
        batch
        for group in np.split(windows, np.diff(windows["length"]).nonzero()[0] + 1)
        for batch in np.array_split(group, np.clip(-(-group["length"].sum() // batch_tokens), 1, len(group)))
    ]


class Sampler:
    """Draws windows over ``tokens``: the corpus's own, followed by a copy without pauses."""

    def __init__(self, corpus: Corpus, settings: Windows, noise: Noise) -> None:
        self.corpus, self.settings, self.noise = corpus, settings, noise
        self.is_pause = corpus.forms_where(PAUSES.__contains__)[corpus.tokens]
        self.tokens = np.concatenate([corpus.tokens, corpus.tokens[~self.is_pause]])
        self.pauses = np.append(-_PAUSE_REACH, self.is_pause.nonzero()[0])
        vowel = np.where(corpus.labels[Link.PLAIN] == UNKNOWN, 0, corpus.labels[Link.PLAIN] % SHADDA)
        has_tanwin = np.diff(bounds((vowel >= FATHATAN) & (vowel <= KASRATAN))[corpus.form_bounds]) > 0
        # A noun with tanwin or the article needs no noun after it, so a sentence could end there.
        self.can_end = has_tanwin | corpus.forms_where(lambda word: word.startswith("ال") and len(word) > 4)

    def epoch(self, training: list[tuple[Source, np.ndarray]], rng: np.random.Generator) -> list[np.ndarray]:
        windows = np.concatenate([self._draw(source, lines, rng) for source, lines in training])
        batches = into_batches(windows[rng.permutation(len(windows))], self.settings.batch_tokens)
        return [batches[index] for index in rng.permutation(len(batches))]

    def _draw(self, source: Source, lines: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        lines = lines.repeat((source.weight + rng.random(len(lines))).astype(int))
        if self.settings.stride:
            windows = sliding_windows(self.corpus, lines, self.settings.length, self.settings.stride)
        else:
            windows = self._clauses(lines, rng)
        windows = np.concatenate(
            [windows, self._openings(lines[rng.random(len(lines)) < source.openings], rng)]
        )
        shares = np.array(list(source.style.values()))
        windows["style"] = rng.choice(
            list(map(STYLES.index, source.style)), len(windows), p=shares / shares.sum()
        )
        windows["hidden"] = source.hidden_words
        self._drop_punctuation(windows, rng)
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
        start = self.corpus.line_bounds[lines]
        could_end = self.can_end[self.tokens[start[:, None] + np.arange(1, _LONGEST_OPENING)]]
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
