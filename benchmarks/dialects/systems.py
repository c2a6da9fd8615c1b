"""Trains each system on a fold, and keeps what it writes for the fold's test verses."""

import tomllib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import diacviz
from benchmarks.dialects.feature_crf import train_feature_crf
from benchmarks.dialects.folds import Fold
from diacviz.inference.dialect.loading import predictors_by_dialect
from diacviz.inference.dialect.predictor import DialectPredictor
from diacviz.inference.dialect_identifier import DIALECTS
from diacviz.inference.prediction import Request
from diacviz.models.checkpoint import read_checkpoint
from diacviz.script import insert_marks, parse, strip_marks
from diacviz.training.dialect.recipe import DialectRecipe
from diacviz.training.dialect.tables import count_forms
from diacviz.training.dialect.task import DialectTask
from diacviz.training.files import Files
from diacviz.training.loop import MODEL_FILE, Run

RECIPES = Path(__file__).parents[2] / "recipes"
JOINT = "joint"

Marker = Callable[[str], str]
Systems = Iterator[tuple[str, str, Marker]]
"""Each system's name, the dialect that it takes the text to be in (or ``JOINT``), and its function."""


def _baselines(fold: Fold, source: str, folder: Path) -> Systems:
    known = parse(fold.known(*(DIALECTS if source == JOINT else [source])))
    forms = count_forms(known, known.token_sizes > 0)

    def commonest(word: str) -> list[int]:
        return list(forms[word].most_common(1)[0][0]) if word in forms else [0] * len(word)

    yield "most frequent form", source, partial(_mark_words, commonest)
    yield "feature CRF", source, partial(_mark_words, train_feature_crf(known, folder / "features.crf"))


def _paper(fold: Fold, dialect: str, folder: Path) -> Systems:
    network = _predictors(_train("maghrebi-paper", [dialect], fold, folder))[dialect]
    with_table = replace(network, config=replace(network.config, lookup=True))
    no_context = replace(network.table, weights=np.zeros_like(network.table.weights))
    yield "the paper's network", dialect, partial(_mark, network)
    yield "+ table", dialect, partial(_mark, replace(with_table, table=no_context))
    yield "+ context", dialect, partial(_mark, with_table)


def _single(fold: Fold, dialect: str, folder: Path) -> Systems:
    yield (
        "+ analogies",
        dialect,
        diacviz.load(_train("maghrebi", [dialect], fold, folder), threads=1).diacritize,
    )


def _joint(fold: Fold, source: str, folder: Path) -> Systems:
    path = _train("maghrebi", list(DIALECTS), fold, folder)
    for dialect, predictor in _predictors(path).items():
        yield "+ both dialects, tagged", dialect, partial(_mark, predictor)
    yield "+ both dialects, tagged", source, diacviz.load(path, threads=1).diacritize


EXPERIMENTS = {
    "joint": (_joint, [JOINT]),
    "paper": (_paper, DIALECTS),
    "single": (_single, DIALECTS),
    "baselines": (_baselines, [*DIALECTS, JOINT]),
}


def run_experiment(name: str, fold: Fold, out: Path) -> None:
    """Writes ``OUT/FOLD/marked/SYSTEM.SOURCE.DIALECT.txt``. What is done already is not done again."""
    systems, sources = EXPERIMENTS[name]
    marked = out / str(fold.number) / "marked"
    for source in sources:
        folder = marked.with_name(f"{name}-{source}")
        if (folder / "done").exists():
            continue
        for needed in (folder, marked):
            needed.mkdir(parents=True, exist_ok=True)
        for system, trained_on, mark in systems(fold, source, folder):
            for dialect in DIALECTS:
                text = mark(strip_marks(fold.gold(dialect)))
                (marked / f"{system}.{trained_on}.{dialect}.txt").write_text(text, "utf-8")
        (folder / "done").touch()


def _train(name: str, dialects: list[str], fold: Fold, folder: Path) -> Path:
    table = tomllib.loads((RECIPES / f"{name}.toml").read_text("utf-8"))
    texts = {dialect: [f"maghrebi/{dialect}.tsv"] for dialect in dialects}
    recipe = DialectRecipe.model_validate(table | {"texts": texts, "split": fold.split})
    Run(DialectTask(recipe, Files(fold.data, RECIPES, folder), "cpu"), recipe.training, folder).train()
    return folder / MODEL_FILE


def _predictors(path: Path) -> dict[str, DialectPredictor]:
    return predictors_by_dialect(read_checkpoint(path), "cpu", use_graphs=True)


def _mark(predictor: DialectPredictor, text: str) -> str:
    document = parse(text)
    return insert_marks(document, predictor.predict(document, document.typed, Request()).labels)


def _mark_words(classes_of: Callable[[str], list[int]], text: str) -> str:
    document = parse(text).words_only()
    spellings = document.token_spelling.tolist()
    classes = {index: classes_of(document.spellings[index]) for index in set(spellings)}
    return insert_marks(document, np.array([label for index in spellings for label in classes[index]]))
