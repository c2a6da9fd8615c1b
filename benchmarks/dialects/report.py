"""The paper's tables, from the five folds' test verses taken together."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.dialects.folds import Fold
from benchmarks.dialects.systems import JOINT, SHIPPED_SYSTEM
from diacviz import figures
from diacviz.evaluation import PARTS, Evaluation, Score, evaluate
from diacviz.inference.dialect_identifier import DIALECTS
from diacviz.script import Document, parse
from diacviz.script.marks import CLASS_NAMES, DAMMA, FATHA, KASRA, SHADDA, SUKUN
from diacviz.training.dialect.tables import count_forms

SYSTEMS = (
    "most frequent form",
    "feature CRF",
    "the paper's network",
    "+ table",
    "+ context",
    "+ analogies",
    SHIPPED_SYSTEM,
)
_SHARED_RUN = 6


def report(folds: list[Fold], out: Path) -> Iterator[str]:
    """Markdown. A system is listed once it has finished all folds."""

    @cache
    def scored(system: str, source: str, dialect: str) -> Evaluation | None:
        paths = [out / str(fold.number) / "marked" / f"{system}.{source}.{dialect}.txt" for fold in folds]
        if not all(path.exists() for path in paths):
            return None
        gold, marked = [fold.gold(dialect) for fold in folds], [path.read_text("utf-8") for path in paths]
        return evaluate(gold, marked, scoring="as-written", system=f"{system}, {source} on {dialect}")

    pairs = [*zip(DIALECTS, DIALECTS, strict=True), *zip(DIALECTS, DIALECTS[::-1], strict=True)]
    pairs += [(JOINT, dialect) for dialect in DIALECTS]
    rows = [[system, *(rates(scored(system, *pair)) for pair in pairs)] for system in SYSTEMS]
    header = ["DER / WER %", *(f"{source} on {dialect}" for source, dialect in pairs)]
    yield table(header, (row for row in rows if any(row[1:])))
    yield table(["% of words", *DIALECTS], _columns(_forms_per_word(folds, dialect) for dialect in DIALECTS))

    best = {
        f"{dialect}{', joint' * (source == JOINT)}": (dialect, result)
        for dialect in DIALECTS
        for source in (dialect, JOINT)
        if (result := scored(SHIPPED_SYSTEM, source, dialect))
    }
    yield table(["%", *best], _columns(_by_kind_of_word(folds, *pair) for pair in best.values()))
    yield table(["% of wrong letters", *best], _columns(_by_mark(result) for _, result in best.values()))
    for name, (_, result) in best.items():
        yield table([f"{name}: right", "written", "% of wrong letters", "such as"], _commonest_errors(result))
        for part in PARTS:
            figures.save(figures.confusion(result, part), out / f"confusion {name}, {part}.png")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def rates(result: Evaluation | Score | None) -> str:
    return f"{result.der:.2f} / {result.wer:.2f}" if result else ""


def _columns(shares: Iterable[dict[str, float]]) -> list[list[str]]:
    columns = list(shares)
    names = dict.fromkeys(name for column in columns for name in column)
    return [[name, *(f"{100 * column[name]:.2f}" for column in columns)] for name in names]


def _forms_per_word(folds: list[Fold], dialect: str) -> dict[str, float]:
    """The paper's Table 2, over the running words of the training parts."""
    words: Counter[str] = Counter()
    for fold in folds:
        known = parse(fold.known(dialect))
        for forms in count_forms(known, known.token_sizes > 0).values():
            words.update({"all": forms.total(), "commonest": max(forms.values())})
            words[str(min(len(forms), 5))] += forms.total()
    shares = {f"{count}{' or more' * (count == 5)} seen forms": words[str(count)] for count in range(1, 6)}
    return {
        name: count / words["all"]
        for name, count in ({"most frequent form": words["commonest"]} | shares).items()
    }


def _by_kind_of_word(folds: list[Fold], dialect: str, result: Evaluation) -> dict[str, float]:
    comparison = result.comparison
    document = comparison.document.words_only()
    wrong = np.bincount(document.letter_token, comparison.wrong) > 0
    is_new, is_repeated = [], []
    for fold in folds:
        known, tested = (_lines(parse(text)) for text in (fold.known(dialect), fold.gold(dialect)))
        words, runs = set().union(*known), set().union(*map(_runs, known))
        is_new += [word not in words for line in tested for word in line]
        is_repeated += [not runs.isdisjoint(_runs(line)) for line in tested for _ in line]
    new, repeated = np.array(is_new), np.array(is_repeated)
    return {
        "new words": new.mean(),
        "WER on new words": wrong[new].mean(),
        "WER on known words": wrong[~new].mean(),
        f"words in verses that share {_SHARED_RUN} words in a row with the training part": repeated.mean(),
        "WER on the other verses": wrong[~repeated].mean(),
    }


def _lines(document: Document) -> list[list[str]]:
    words = document.words_only()
    lines = np.split(words.token_spelling, words.line_tokens[1:-1])
    return [[words.spellings[index] for index in line] for line in lines]


def _runs(words: list[str]) -> set[tuple[str, ...]]:
    return {tuple(words[start : start + _SHARED_RUN]) for start in range(len(words) - _SHARED_RUN + 1)}


def _by_mark(result: Evaluation) -> dict[str, float]:
    """The share of wrong letters whose right or written class has the mark."""
    comparison = result.comparison
    classes = np.stack([comparison.gold, comparison.predicted])[:, comparison.wrong]
    has = {mark: classes % SHADDA == mark for mark in (FATHA, SUKUN, KASRA, DAMMA)} | {
        SHADDA: classes >= SHADDA
    }
    return {CLASS_NAMES[mark]: found.any(0).mean() for mark, found in has.items()}


def _commonest_errors(result: Evaluation, count: int = 4) -> Iterator[list[str]]:
    errors = sum(result.confusion.values())
    np.fill_diagonal(errors, 0)
    for cell in (-errors).argsort(axis=None)[:count]:
        gold, predicted = map(int, np.unravel_index(cell, errors.shape))
        words = [word for part in PARTS for word in result.cell_words(part, gold, predicted)]
        word = max(words, key=lambda word: word.count)
        share = f"{100 * errors[gold, predicted] / errors.sum():.1f}"
        yield [CLASS_NAMES[gold], CLASS_NAMES[predicted], share, f"{word.gold} as {word.predicted}"]
