"""A new network's word vectors: trained with fastText, or taken from a user's ``.bin``."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import fasttext
import numpy as np

from diacviz.errors import DiacvizError
from diacviz.models.config import D2Config
from diacviz.script.symbols import ALPHABET
from diacviz.training.progress import console
from diacviz.training.recipe import Vectors


class WordVectors(NamedTuple):
    """The config's sizes are those of the table, whose first rows the vocabulary names."""

    config: D2Config
    vocabulary: list[str]
    table: np.ndarray


def train_vectors(lines: Iterable[str], path: Path, settings: Vectors, config: D2Config) -> None:
    """Writes a skip-gram model to ``path``, unless it is there."""
    if path.exists():
        return
    console.print("Training word vectors")
    text, partial = path.with_suffix(".txt"), path.with_suffix(".partial")
    with text.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    try:
        model = fasttext.train_unsupervised(
            str(text),
            "skipgram",
            dim=config.vector_width,
            # A narrow window groups words by their grammar more than by their topic.
            ws=2,
            epoch=settings.epochs,
            minCount=settings.min_count,
            minn=config.min_ngram,
            maxn=config.max_ngram,
            bucket=config.buckets,
            thread=settings.threads or os.cpu_count(),
            verbose=2 if console.is_terminal else 0,
        )
    except (ValueError, RuntimeError) as error:
        raise DiacvizError(f"fastText could not train on this text: {error}") from error
    finally:
        text.unlink()
    model.save_model(str(partial))
    partial.replace(path)


def read_vectors(path: Path, config: D2Config) -> WordVectors:
    """Keeps the n-gram rows and the commonest words' rows, and at most ``config.vector_width`` dimensions."""
    try:
        model: Any = fasttext.load_model(str(path))
        matrix = model.get_input_matrix()
    except (ValueError, MemoryError) as error:
        raise DiacvizError(f"{path} is not an unquantised fastText .bin file ({error}).") from error
    arguments, words = model.f.getArgs(), model.get_words(on_unicode_error="replace")
    if not arguments.bucket or not arguments.maxn:
        raise DiacvizError(f"{path} has no character n-grams, so it could not read unknown words.")
    # Other words, marked ones among them, are never looked up.
    alphabet = set(ALPHABET[ALPHABET.index(" ") + 1 :])
    kept = [row for row, word in enumerate(words) if alphabet.issuperset(word)][: config.vocabulary_size]
    table = np.concatenate([matrix[kept], matrix[len(words) :]])
    # Principal axes first: narrowing then loses least, and `table_frozen` protects what says most.
    axes = np.linalg.eigh(table.T @ table).eigenvectors[:, ::-1][:, : config.vector_width]
    table = table @ axes
    config = replace(
        config,
        vocabulary_size=len(kept),
        vector_width=table.shape[1],
        buckets=arguments.bucket,
        min_ngram=arguments.minn,
        max_ngram=arguments.maxn,
    )
    # One scale for every source of vectors, so that one `table_rate` suits them all.
    return WordVectors(config, [words[row] for row in kept], table * (0.5 / table.std()))
