"""Trains each system on a fold, and keeps what it writes for the fold's test verses."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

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
from diacviz.training.recipe import read_toml

RECIPES = Path(__file__).parents[2] / "recipes"
JOINT = "joint"
SHIPPED_SYSTEM = "+ both dialects, tagged"

Marker = Callable[[str], str]
Systems = Iterator[tuple[str, str, Marker]]
"""Each system's name, the dialect that it takes the text to be in (or ``JOINT``), and its function."""


class Trial(NamedTuple):
    """``source`` is the dialect to learn from, or ``JOINT``."""

    fold: Fold
    source: str
    folder: Path

    @property
    def dialects(self) -> tuple[str, ...]:
        return DIALECTS if self.source == JOINT else (self.source,)


def _baselines(trial: Trial) -> Systems:
    known = parse(trial.fold.known(*trial.dialects))
    forms = count_forms(known, known.token_sizes > 0)

    def commonest(word: str) -> list[int]:
        return list(forms[word].most_common(1)[0][0]) if word in forms else [0] * len(word)

    yield "most frequent form", trial.source, partial(_mark_words, commonest)
    tagger = train_feature_crf(known, trial.folder / "features.crf")
    yield "feature CRF", trial.source, partial(_mark_words, tagger)


def _paper(trial: Trial) -> Systems:
    """Joint training is the paper's too: the two texts as one, with no tag."""
    network = predictors_of(_train("maghrebi-paper", trial, tagged=False))[trial.source]
    for system, predictor in zip(
        ("the paper's network", "+ table", "+ context"), with_and_without_table(network), strict=True
    ):
        yield system, trial.source, partial(mark_with, predictor)


def _analogies(trial: Trial) -> Systems:
    yield "+ analogies", trial.source, diacviz.load(_train("maghrebi", trial), threads=1).diacritize


def _tagged(trial: Trial) -> Systems:
    """One network stands for all three shipped models, whose recipes differ only in the tables kept."""
    path = _train("maghrebi", trial)
    for dialect, predictor in predictors_of(path).items():
        yield SHIPPED_SYSTEM, dialect, partial(mark_with, predictor)
    yield SHIPPED_SYSTEM, JOINT, diacviz.load(path, threads=1).diacritize


class Experiment(NamedTuple):
    systems: Callable[[Trial], Systems]
    sources: tuple[str, ...]


EXPERIMENTS = {
    "tagged": Experiment(_tagged, (JOINT,)),
    "baselines": Experiment(_baselines, (*DIALECTS, JOINT)),
    "paper": Experiment(_paper, (*DIALECTS, JOINT)),
    "analogies": Experiment(_analogies, DIALECTS),
}


def run_experiment(name: str, folds: list[Fold], out: Path) -> None:
    """Writes ``OUT/FOLD/marked/SYSTEM.SOURCE.DIALECT.txt``. What is done already is not done again."""
    systems, sources = EXPERIMENTS[name]
    for fold, source in product(folds, sources):
        marked = out / str(fold.number) / "marked"
        folder = marked.with_name(f"{name}-{source}")
        if (folder / "done").exists():
            continue
        for needed in (folder, marked):
            needed.mkdir(parents=True, exist_ok=True)
        for system, trained_on, mark in systems(Trial(fold, source, folder)):
            for dialect in DIALECTS:
                text = mark(strip_marks(fold.gold(dialect)))
                (marked / f"{system}.{trained_on}.{dialect}.txt").write_text(text, "utf-8")
        (folder / "done").touch()


def _train(name: str, trial: Trial, tagged: bool = True) -> Path:
    table = read_toml(RECIPES / f"{name}.toml")
    files = {dialect: f"maghrebi/{dialect}.tsv" for dialect in trial.dialects}
    texts = {tag: [path] for tag, path in files.items()} if tagged else {trial.source: [*files.values()]}
    recipe = DialectRecipe.model_validate(table | {"texts": texts, "split": trial.fold.split})
    task = DialectTask(recipe, Files(trial.fold.data, RECIPES, trial.folder), "cpu")
    Run(task, recipe.training, trial.folder).train()
    return trial.folder / MODEL_FILE


def predictors_of(path: Path) -> dict[str, DialectPredictor]:
    return predictors_by_dialect(read_checkpoint(path), "cpu", use_graphs=True)


def with_and_without_table(predictor: DialectPredictor) -> tuple[DialectPredictor, ...]:
    """The network alone; with each known word's commonest form; with the form that its neighbours suggest."""
    alone, looking_up = (
        replace(predictor, config=replace(predictor.config, lookup=on)) for on in (False, True)
    )
    no_context = replace(predictor.table, weights=np.zeros_like(predictor.table.weights))
    return alone, replace(looking_up, table=no_context), looking_up


def mark_with(predictor: DialectPredictor, text: str) -> str:
    document = parse(text)
    return insert_marks(document, predictor.predict(document, document.typed, Request()).labels)


def _mark_words(classes_of: Callable[[str], list[int]], text: str) -> str:
    document = parse(text).words_only()
    spellings = document.token_spelling.tolist()
    classes = {index: classes_of(document.spellings[index]) for index in set(spellings)}
    return insert_marks(document, np.array([label for index in spellings for label in classes[index]]))
