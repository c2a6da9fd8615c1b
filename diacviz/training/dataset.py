"""A recipe's text: which lines are trained on, and which are held out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from diacviz.errors import DiacvizError
from diacviz.inference.loading import load
from diacviz.training.corpus import Corpus, cached_corpus, join_corpora
from diacviz.training.files import Files
from diacviz.training.overlap import overlapping_lines
from diacviz.training.progress import console
from diacviz.training.recipe import Recipe, Source, Teacher
from diacviz.training.teacher import marked_lines


@dataclass(frozen=True, eq=False)
class Dataset:
    """Lines of one corpus.

    Attributes:
        training: each source with its usable lines.
        validation: by name, a style and lines.
        clean: every line that overlaps no evaluation text, marked or not.
        reference: text like that which the model will read.
        digest: names the contents of all the files.
    """

    corpus: Corpus
    training: list[tuple[Source, np.ndarray]]
    validation: dict[str, tuple[str, np.ndarray]]
    clean: np.ndarray
    reference: Corpus | None
    treebank: Path | None
    digest: str


class _Reader:
    """Reads through the cache, and notes the digest of all that it reads."""

    def __init__(self, files: Files, device: str) -> None:
        self.files, self.device = files, device
        self.digests: list[str] = []

    def read(self, patterns: Sequence[str]) -> Corpus:
        paths = self.files.find(patterns)
        return self._cached(self.files.digest(paths), lambda: self.files.lines(paths))

    def taught(self, source: Source, teacher: Teacher) -> Corpus:
        paths, model = self.files.find(source.files), load(teacher.model, self.device)

        def lines() -> Iterable[str]:
            console.print(f"Marking {', '.join(source.files)} with {teacher.model}")
            taken = islice(filter(None, self.files.lines(paths)), 0, None, teacher.every)
            return marked_lines(taken, model, source.main_style, teacher.min_confidence)

        details = (model.info.sha256, source.main_style, teacher.min_confidence, teacher.every)
        return self._cached(self.files.digest(paths, *details), lines)

    def _cached(self, digest: str, lines: Callable[[], Iterable[str]]) -> Corpus:
        self.digests.append(digest)
        return cached_corpus(self.files.cache, digest, lines)


def load_dataset(recipe: Recipe, files: Files, device: str) -> Dataset:
    reader = _Reader(files, device)
    learned = [
        reader.taught(source, source.teacher) if source.teacher else reader.read(source.files)
        for source in recipe.sources.values()
    ]
    learned.append(reader.read(recipe.vectors.files))
    evaluated = [reader.read(table.files) for table in recipe.validation.values()] + [
        reader.read(recipe.exclude)
    ]
    corpus, part = join_corpora(learned + evaluated)
    marked = corpus.marked_share()

    validation: dict[str, tuple[str, np.ndarray]] = {
        name: (table.style, ((part == number) & (marked > 0)).nonzero()[0])
        for number, (name, table) in enumerate(recipe.validation.items(), len(learned))
    }
    is_usable = [
        (part == number) & (marked > 0) & (marked >= source.min_marked)
        for number, source in enumerate(recipe.sources.values())
    ]
    is_evaluation = part >= len(learned)
    for (name, source), usable in zip(recipe.sources.items(), is_usable, strict=True):
        if source.holdout:
            held = usable.nonzero()[0][:: round(1 / source.holdout)]
            is_evaluation[held] = True
            validation[f"{name} holdout"] = (source.main_style, held)
    overlaps = overlapping_lines(corpus, is_evaluation)

    training = []
    for number, ((name, source), usable) in enumerate(zip(recipe.sources.items(), is_usable, strict=True)):
        lines = (usable & ~overlaps).nonzero()[0]
        summary = (
            f"{len(lines):,} lines ({corpus.line_size[lines].sum():,} tokens) to learn from; left out: "
            f"{((part == number) & ~usable).sum():,} with too few marks, "
            f"{(usable & is_evaluation).sum():,} for validation, "
            f"{(usable & overlaps & ~is_evaluation).sum():,} that overlap evaluation text"
        )
        if not len(lines):
            raise DiacvizError(
                f"The source '{name}' has {summary}. "
                "Training needs fully marked Arabic text, with a sentence or a paragraph on each line."
            )
        console.print(f"{name}: {summary}")
        training.append((source, lines))
    for name, (_, lines) in validation.items():
        if not len(lines):
            raise DiacvizError(f"The validation set '{name}' has no marked Arabic text.")
    reference = reader.read(recipe.reference) if recipe.reference else None
    treebank = files.find([recipe.attention.treebank])[0] if recipe.attention else None
    return Dataset(
        corpus,
        training,
        validation,
        (~overlaps).nonzero()[0],
        reference,
        treebank,
        "".join(reader.digests),
    )
