"""Runs D2, D3 or Flat over a document, a batch of windows at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from diacviz.inference.backend import Backend
from diacviz.inference.prediction import IMPOSSIBLE, Prediction, Request, softmax
from diacviz.inference.windows import VOTING_WIDTH, Windows, sliding_windows, tiled_windows
from diacviz.models.batch import group_by_length, make_batch
from diacviz.models.config import STANDARD_CLASSES, D2Config, D3Config
from diacviz.models.lexicon import Entries, Lexicon
from diacviz.models.subwords import Subwords
from diacviz.script import Document
from diacviz.script.completeness import is_abbreviation, lacks_mark
from diacviz.script.letters import WAW, YEH
from diacviz.script.marks import ALLOWED, CLASS_COUNT, NONE, SHADDA, STYLES
from diacviz.script.ragged import spans

_PENALTY = np.where(ALLOWED, 0, 4 * IMPOSSIBLE).astype(np.float32)
"""Hints outrank every other reason to rule a class out."""
_BARE_LEAD = 4.0
"""In logits. Marked books leave about 98% of abbreviations bare, and training skips bare words."""


class _Result(NamedTuple):
    """The kept letters of a batch: their indices, windows, logits and attention."""

    letters: np.ndarray
    window: np.ndarray
    logits: np.ndarray
    attention: np.ndarray | None


class WindowPredictor:
    def __init__(
        self, config: D2Config, subwords: Subwords, backend: Backend, lexicon: Lexicon | None
    ) -> None:
        self._config, self._subwords, self._backend, self._lexicon = config, subwords, backend, lexicon

    def predict(self, document: Document, hints: np.ndarray, request: Request) -> Prediction:
        seen = self._as_seen(document)
        windows = sliding_windows(seen.line_tokens) if request.voting else self._tiles(seen)
        keep_attention = request.attention and self._config.attention_width > 0
        results = self._run(seen, windows, hints, request, keep_attention)
        scores, ranking, attention, start = (_vote if request.voting else _collect)(
            results, seen, windows, keep_attention
        )
        if attention is not None and start is not None and seen is not document:
            attention, start = _over_all_tokens(attention, start, document)
        own = ranking.argmax(1)
        return Prediction(
            scores, own, _choose(document, ranking, own, hints, request.style), attention, start
        )

    def hide_each(self, document: Document, hints: np.ndarray, style: str, tokens: range) -> np.ndarray:
        """``[letters of these tokens, tokens, classes]``: probabilities with each token's vector zeroed.

        NaN for a letter's own word, and for tokens that are not in its window.
        """
        seen = self._as_seen(document)
        shown = document.token_start.searchsorted(seen.token_start)
        first, last = shown.searchsorted([tokens.start, tokens.stop])
        windows = self._tiles(seen)
        windows = windows._replace(
            keep_start=windows.keep_start.clip(first, last), keep_stop=windows.keep_stop.clip(first, last)
        )
        which, hidden = (
            (windows.start[:, None] <= np.arange(first, last))
            & (windows.stop[:, None] > np.arange(first, last))
            & (windows.keep_start < windows.keep_stop)[:, None]
        ).nonzero()
        hidden += first
        offset, stop = document.token_letters[[tokens.start, tokens.stop]]
        probabilities = np.full((stop - offset, len(tokens), CLASS_COUNT), np.nan, np.float32)
        for result in self._run(seen, windows.select(which), hints, Request(style), False, hidden):
            cells = result.letters - offset, shown[hidden[result.window]] - tokens.start
            probabilities[cells] = np.pad(
                softmax(result.logits), ((0, 0), (0, CLASS_COUNT - STANDARD_CLASSES))
            )
        probabilities[np.arange(stop - offset), document.letter_token[offset:stop] - tokens.start] = np.nan
        return probabilities

    def _as_seen(self, document: Document) -> Document:
        return document if self._config.punctuation else document.words_only()

    def _tiles(self, document: Document) -> Windows:
        return tiled_windows(document.line_tokens, self._config.window, self._config.margin)

    def _run(
        self,
        document: Document,
        windows: Windows,
        hints: np.ndarray,
        request: Request,
        attention: bool,
        hidden: np.ndarray | None = None,
    ) -> Iterator[_Result]:
        """``hidden`` names a token for each window, whose vector it does not see."""
        if not len(document.letters):
            return
        words = self._backend.prepare(self._subwords.bags(document.spellings))
        entries = self._lexicon.find(document.spellings) if self._lexicon else None
        encoder_hints = hints if request.hints_to == "encoder" else np.zeros_like(hints)
        has_letters = document.token_letters[windows.keep_start] < document.token_letters[windows.keep_stop]
        lengths = (windows.stop - windows.start) * has_letters
        abbreviations = is_abbreviation(document, hints)
        sizes = self._backend.sizes
        has_decoder = isinstance(self._config, D3Config)
        # A decoder and the Flat model read across words; D2 needs the margins' words, but not their letters.
        skips_margins = type(self._config) is D2Config
        # Text without spaces has far longer tokens than prose, and a batch's memory goes by its letters.
        most_tokens = sizes.tokens * min(1, 6 * len(document.token_sizes) / len(document.letters))
        for group in group_by_length(lengths, sizes.token_padding, most_tokens):
            tokens, window = spans(windows.start[group], lengths[group]), group.repeat(lengths[group])
            token_sizes = document.token_sizes[tokens]
            letters = spans(document.token_letters[tokens], token_sizes)
            is_kept = (tokens >= windows.keep_start[window]) & (tokens < windows.keep_stop[window])
            batch = make_batch(
                lengths[group],
                np.full(len(group), STYLES.index(request.style)),
                document.token_spelling[tokens],
                token_sizes,
                document.letters[letters],
                encoder_hints[letters],
                hidden=None if hidden is None else tokens == hidden[window],
                wanted=is_kept if skips_margins else None,
                padding=sizes.letter_padding,
            )
            allowed = ALLOWED[hints[letters], :STANDARD_CLASSES] if has_decoder else None
            logits, weights = self._backend.classify(batch, words, allowed, attention)
            kept = is_kept.repeat(token_sizes)
            if not skips_margins:
                logits, weights = logits[kept], None if weights is None else weights[kept]
            letters, logits = letters[kept], logits / self._config.temperature
            if self._lexicon and entries:
                spelling = document.token_spelling[tokens]
                listed = Entries(entries.first[spelling], entries.counts[spelling])
                self._lexicon.favour(logits, encoder_hints[letters], token_sizes * is_kept, listed)
            if len(bare := abbreviations[letters].nonzero()[0]):
                logits[bare, NONE] = logits[bare].max(1) + _BARE_LEAD
            yield _Result(letters, window.repeat(token_sizes)[kept], logits, weights)


_Combined = tuple[np.ndarray, np.ndarray, np.ndarray | None, np.ndarray | None]
"""Scores, the ranking of classes to choose by, attention, and the token at which each row of it starts."""


def _collect(results: Iterator[_Result], document: Document, windows: Windows, attention: bool) -> _Combined:
    """Each letter has one window."""
    count = len(document.letters)
    scores = np.full((count, CLASS_COUNT), IMPOSSIBLE, np.float32)
    weights = np.zeros((count, (windows.stop - windows.start).max(initial=0) if attention else 0), np.float32)
    start = np.zeros(count, np.int64)
    for result in results:
        scores[result.letters, :STANDARD_CLASSES] = result.logits
        if result.attention is not None:
            weights[result.letters, : result.attention.shape[1]] = result.attention
            start[result.letters] = windows.start[result.window]
    return (scores, scores, weights, start) if attention else (scores, scores, None, None)


def _vote(results: Iterator[_Result], document: Document, windows: Windows, attention: bool) -> _Combined:
    """The most votes win, and in a tie the likeliest. Probabilities and attention are means."""
    count = len(document.letters)
    votes, probabilities = np.zeros((2, count, CLASS_COUNT))
    weights = np.zeros((count, 3 * VOTING_WIDTH if attention else 0))
    start = np.maximum(document.letter_token - VOTING_WIDTH, 0)
    for result in results:
        np.add.at(votes, (result.letters, result.logits.argmax(1)), 1)
        np.add.at(probabilities[:, :STANDARD_CLASSES], result.letters, softmax(result.logits))
        if result.attention is not None:
            columns = (windows.start[result.window] - start[result.letters])[:, None]
            columns = columns + np.arange(result.attention.shape[1])
            np.add.at(weights, (result.letters[:, None], columns), result.attention)
    voters = votes.sum(1, keepdims=True)
    scores = np.log(probabilities / voters + 1e-30).astype(np.float32)
    ranking = votes + probabilities / voters
    ranking[:, STANDARD_CLASSES:] = IMPOSSIBLE
    return (
        (scores, ranking, (weights / voters).astype(np.float32), start)
        if attention
        else (scores, ranking, None, None)
    )


def _over_all_tokens(
    attention: np.ndarray, start: np.ndarray, document: Document
) -> tuple[np.ndarray, np.ndarray]:
    """Puts back, with no weight, the columns of the punctuation that the network did not see."""
    token = document.token_sizes.nonzero()[0]
    letter, column = attention.nonzero()
    wide_column = token[start[letter] + column] - token[start[letter]]
    wide = np.zeros((len(attention), wide_column.max(initial=0) + 1), np.float32)
    wide[letter, wide_column] = attention[letter, column]
    return wide, token[start]


def _choose(
    document: Document, ranking: np.ndarray, own: np.ndarray, hints: np.ndarray, style: str
) -> np.ndarray:
    """The best classes that the hints allow and that leave every word fully marked."""
    labels = own.copy()
    if len(hinted := hints.nonzero()[0]):
        labels[hinted] = (ranking[hinted] + _PENALTY[hints[hinted]]).argmax(1)
    lacking = lacks_mark(document, labels, style)
    if lacking.any():
        is_word = ~is_abbreviation(document, hints)
        vowelless = np.isin(np.arange(CLASS_COUNT), (NONE, SHADDA)) * IMPOSSIBLE / 2

        def mark(letters: np.ndarray) -> None:
            letters = letters & is_word
            labels[letters] = (ranking[letters] + _PENALTY[hints[letters]] + vowelless).argmax(1)

        # Consonants first, since their vowels can turn a bare waw or yeh into a long vowel.
        mark(lacking & (document.letters != WAW) & (document.letters != YEH))
        mark(lacks_mark(document, labels, style))
    return labels
