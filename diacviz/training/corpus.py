"""Marked text as arrays. Each distinct marked word, a form, is analysed once."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from diacviz.models.config import STANDARD_CLASSES
from diacviz.script import parse
from diacviz.script.conventions import Link, standard_word, with_article_sukun, with_helping_vowel
from diacviz.script.marks import SHADDA, UNKNOWN
from diacviz.script.ragged import bounds, owners, spans

CACHE_VERSION = 1
AS_WRITTEN = len(Link)
"""The row of ``Corpus.labels`` that keeps the source's habits. The rest are standard, by ``Link``."""


@dataclass(frozen=True, eq=False)
class Corpus:
    """Lines of tokens, each token being the index of a form.

    Attributes:
        form_spelling, form_size: ``[forms]``, an index into ``spellings`` and the number of letters.
        labels: ``[AS_WRITTEN + 1, letters of all forms]``
        line_size: ``[lines]``, the number of tokens.
    """

    spellings: list[str]
    form_spelling: np.ndarray
    form_size: np.ndarray
    labels: np.ndarray
    tokens: np.ndarray
    line_size: np.ndarray

    @cached_property
    def form_bounds(self) -> np.ndarray:
        return bounds(self.form_size)

    @cached_property
    def line_bounds(self) -> np.ndarray:
        return bounds(self.line_size)

    @cached_property
    def form_is_marked(self) -> np.ndarray:
        return self.form_totals(self.labels[Link.PLAIN] != UNKNOWN) > 0

    @cached_property
    def has_lone_shadda(self) -> np.ndarray:
        """``[letters of all forms]``, where the source wrote a shadda and left its vowel out."""
        return (self.labels[AS_WRITTEN] == SHADDA) & (self.labels[Link.PLAIN] == UNKNOWN)

    def form_totals(self, letter_values: np.ndarray) -> np.ndarray:
        return np.diff(bounds(letter_values)[self.form_bounds])

    def by_form(self, describe: Callable[[str], int]) -> np.ndarray:
        """``[forms]``, a function of each form's spelling."""
        return np.array(list(map(describe, self.spellings)))[self.form_spelling]

    def line_totals(self, form_values: np.ndarray) -> np.ndarray:
        """``[lines]``, the sum over each line's tokens of a value for each form."""
        totals, filled = np.zeros(len(self.line_size), np.result_type(form_values, int)), self.line_size > 0
        totals[filled] = np.add.reduceat(
            form_values[self.tokens], self.line_bounds[:-1][filled], dtype=totals.dtype
        )
        return totals

    def marked_share(self) -> np.ndarray:
        """``[lines]``, the share of letters whose mark is known."""
        known = self.form_totals(self.labels[Link.PLAIN] != UNKNOWN)
        return self.line_totals(known) / self.line_totals(self.form_size).clip(min=1)

    def places_in(self, lines: np.ndarray) -> np.ndarray:
        """Where these lines' tokens stand in ``tokens``."""
        return spans(self.line_bounds[lines], self.line_size[lines])

    def form_counts(self, lines: np.ndarray) -> np.ndarray:
        """``[forms]``, how often these lines have each."""
        return np.bincount(self.tokens[self.places_in(lines)], minlength=len(self.form_size))

    def spelling_counts(self) -> np.ndarray:
        form_counts = np.bincount(self.tokens, minlength=len(self.form_size))
        return np.bincount(self.form_spelling, form_counts, len(self.spellings))

    def counts_in(self, other: "Corpus") -> np.ndarray:
        """``[spellings]``, how often another corpus has each."""
        counts = dict(zip(other.spellings, other.spelling_counts().tolist(), strict=True))
        return np.array([counts.get(spelling, 0) for spelling in self.spellings])

    def keeping(self, kept_forms: np.ndarray) -> "Corpus":
        """The same lines, with only the tokens of these forms."""
        return replace(
            self, tokens=self.tokens[kept_forms[self.tokens]], line_size=self.line_totals(kept_forms)
        )

    def bare_lines(self, lines: np.ndarray) -> Iterable[str]:
        words = np.array(self.spellings, object)[self.form_spelling]
        for line in lines:
            yield " ".join(words[self.tokens[self.line_bounds[line] : self.line_bounds[line + 1]]])


def encode_lines(lines: Iterable[str]) -> Corpus:
    """Tokenises each distinct run of non-spaces once, which is many times faster than parsing every line."""
    chunk_ids: dict[str, int] = defaultdict(count().__next__)
    chunks, line_chunks = array("i"), [0]
    for line in lines:
        if parts := line.split():
            chunks.extend(map(chunk_ids.__getitem__, parts))
            line_chunks.append(len(chunks))
    document = parse("\n".join(chunk_ids))
    chunk_starts = bounds(np.array([len(chunk) + 1 for chunk in chunk_ids], np.int64))
    chunk_forms = document.token_start.searchsorted(chunk_starts)
    chunk = np.frombuffer(chunks, np.int32)
    sizes = np.diff(chunk_forms)[chunk]

    typed, edges = document.typed.tolist(), document.token_letters.tolist()
    labels = [array("b") for _ in range(AS_WRITTEN + 1)]
    for spelling, start, end in zip(document.token_spelling.tolist(), edges[:-1], edges[1:], strict=True):
        if end > start:
            for row, variant in zip(
                labels, _variants(document.spellings[spelling], typed[start:end]), strict=True
            ):
                row.extend(variant)
    return Corpus(
        spellings=document.spellings,
        form_spelling=document.token_spelling.astype(np.int32),
        form_size=document.token_sizes,
        labels=np.array(labels, np.int8),
        tokens=spans(chunk_forms[chunk], sizes).astype(np.int32),
        line_size=np.diff(bounds(sizes)[line_chunks]),
    )


def _variants(word: str, typed: list[int]) -> list[list[int]]:
    standard = standard_word(word, typed)
    is_usable = any(typed) and max(typed) < STANDARD_CLASSES
    as_written = with_article_sukun(word, typed) if is_usable else standard
    return [*(with_helping_vowel(word, standard, link) for link in Link), as_written]


def cached_corpus(folder: Path, digest: str, lines: Callable[[], Iterable[str]]) -> Corpus:
    """Encodes the lines, unless the folder holds the result under this digest."""
    path = folder / f"corpus-{CACHE_VERSION}-{digest}.safetensors"
    if path.exists():
        arrays = load_file(path)
        return Corpus(arrays.pop("spellings").tobytes().decode().split(), **arrays)
    corpus = encode_lines(lines())
    folder.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    save_file(
        vars(corpus) | {"spellings": np.frombuffer(" ".join(corpus.spellings).encode(), np.uint8)}, partial
    )
    partial.replace(path)
    return corpus


def join_corpora(parts: Sequence[Corpus]) -> tuple[Corpus, np.ndarray]:
    """One corpus, and the part that each of its lines came from."""
    spelling_ids: dict[str, int] = defaultdict(count().__next__)
    renumbered = [
        np.array([spelling_ids[spelling] for spelling in part.spellings], np.int32) for part in parts
    ]
    first_forms = bounds(np.array([len(part.form_size) for part in parts])).tolist()
    corpus = Corpus(
        spellings=list(spelling_ids),
        form_spelling=np.concatenate(
            [ids[part.form_spelling] for ids, part in zip(renumbered, parts, strict=True)]
        ),
        form_size=np.concatenate([part.form_size for part in parts]),
        labels=np.concatenate([part.labels for part in parts], axis=1),
        tokens=np.concatenate([part.tokens + first for part, first in zip(parts, first_forms, strict=False)]),
        line_size=np.concatenate([part.line_size for part in parts]),
    )
    return corpus, owners(np.array([len(part.line_size) for part in parts]))
