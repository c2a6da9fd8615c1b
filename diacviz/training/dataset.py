"""A recipe's text: which lines are trained on, and which are held out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from diacviz.errors import DiacvizError
from diacviz.training.corpus import Corpus, cached_corpus, join_corpora
from diacviz.training.files import Files
from diacviz.training.overlap import overlapping_lines
from diacviz.training.progress import console
from diacviz.training.recipe import Recipe, Source, Teacher


@dataclass(frozen=True, eq=False)
class Dataset:
    """Lines of one corpus.

    Attributes:
        training: each source with its usable lines.
        validation: by name, a style and lines.
        clean: every line that overlaps no evaluation text, marked or not.
        digest: names the contents of all the files.
    """

    corpus: Corpus
    training: list[tuple[Source, np.ndarray]]
    validation: dict[str, tuple[str, np.ndarray]]
    clean: np.ndarray
    digest: str


def load_dataset(recipe: Recipe, files: Files) -> Dataset:
    digests = []

    def read(patterns: Sequence[str], teacher: Teacher | None = None) -> Corpus:
        paths = files.find(patterns)
        digests.append(files.digest(paths))
        return cached_corpus(files.cache, digests[-1], lambda: files.lines(paths))

    learned = [read(source.files, source.teacher) for source in recipe.sources.values()]
    learned.append(read(recipe.vectors.files))
    evaluated = [read(validation.files) for validation in recipe.validation.values()] + [read(recipe.exclude)]
    corpus, part = join_corpora(learned + evaluated)
    marked = corpus.marked_share()

    validation = {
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
            validation[f"{name} holdout"] = (max(source.style, key=source.style.__getitem__), held)
    overlaps = overlapping_lines(corpus, is_evaluation)

    training = []
    for number, ((name, source), usable) in enumerate(zip(recipe.sources.items(), is_usable, strict=True)):
        lines = (usable & ~overlaps).nonzero()[0]
        summary = (
            f"{len(lines):,} lines ({corpus.line_size[lines].sum():,} tokens) to learn from; left out: "
            f"{((part == number) & ~usable).sum():,} with too few marks, "
            f"{(usable & overlaps).sum():,} that overlap evaluation text"
        )
        if not len(lines):
            raise DiacvizError(f"The source '{name}' has {summary}. Training needs fully marked Arabic text.")
        console.print(f"{name}: {summary}")
        training.append((source, lines))
    for name, (_, lines) in validation.items():
        if not len(lines):
            raise DiacvizError(f"The validation set '{name}' has no marked Arabic text.")
    return Dataset(corpus, training, validation, (~overlaps).nonzero()[0], "".join(digests))
