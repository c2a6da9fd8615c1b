"""Trains the paper's models, ablations and Flat at a size that a CPU can afford, and scores them.

python benchmarks/ablations.py TRAIN VALIDATION TEST WORK

Each run is one of recipes/paper with the same changes, and sees TRAIN once. A second call resumes the first.
"""

import json
import sys
import time
from pathlib import Path
from typing import NamedTuple

import torch

import diacviz
from diacviz.encoding import read_text
from diacviz.script import strip_marks
from diacviz.training.launch import prepare_run

RECIPES = Path(__file__).resolve().parents[1] / "recipes" / "paper"
SMALL = """
extends = {recipe}
exclude = [{test}]
sources.train.files = [{train}]
validation.val.files = [{validation}]
vectors = {{ file = "", epochs = 3, threads = 1 }}
windows.stride = 10
training.epochs = 1
training.rate = 0.01
training.final_rate = 0
training.table_rate = 3
model.vocabulary_size = 20_000
model.buckets = 50_000
model.vector_width = 32
model.word_hidden = 32
model.char_hidden = 48
model.recurrent_dropout = 0
"""
ATTENTION = "model.attention_width = 48\n"


class Variant(NamedTuple):
    recipe: str
    changes: str = ""
    start: str | None = None


VARIANTS = {
    "d2": Variant("d2", ATTENTION),
    "no-attention": Variant("no-attention"),
    "no-sentence-dropout": Variant("no-sentence-dropout", ATTENTION),
    "neither": Variant("neither"),
    "d3": Variant("d3", ATTENTION + "model.decoder_hidden = 96\nramp_epochs = 0.6", start="d2"),
    "flat": Variant("flat"),
    # How far chance alone moves a score.
    "d2-other-seed": Variant("d2", ATTENTION + "training.seed = 1"),
}


def measure(variant: Variant, files: dict[str, str], folder: Path) -> str:
    paths = files | {"recipe": str(RECIPES / f"{variant.recipe}.toml")}
    recipe = folder / "recipe.toml"
    recipe.write_text(
        SMALL.format(**{key: json.dumps(path) for key, path in paths.items()}) + variant.changes
    )
    start = variant.start and str(folder.parent / variant.start)
    run = prepare_run(recipe, Path(), folder, start=start, device="cpu")
    began, tokens = time.process_time(), run.position.tokens
    run.train()
    trained = (run.position.tokens - tokens) / (time.process_time() - began)

    model, gold = diacviz.load(folder, device="cpu", backend="torch"), read_text(files["test"])
    bare, began = strip_marks(gold), time.process_time()
    predicted = model.diacritize(bare, style="tashkeela")
    seconds = time.process_time() - began
    evaluation = diacviz.evaluate(gold, predicted)
    parameters = sum(p.numel() for name, p in run.task.network.named_parameters() if name != "table.weight")
    scores = " | ".join(f"{score.der:.2f} / {score.wer:.2f}" for score in evaluation.scores)
    return (
        f"| {folder.name} | {scores} | {parameters:,} | {trained:,.0f} | {evaluation.words / seconds:,.0f} |"
    )


def main(train: str, validation: str, test: str, work: str) -> None:
    torch.set_num_threads(1)
    files, cache = {"train": train, "validation": validation, "test": test}, Path(work).resolve() / "cache"
    cache.mkdir(parents=True, exist_ok=True)
    print("| model | DER / WER, four ways | parameters | words trained a second | words marked a second |")
    for name, variant in VARIANTS.items():
        folder = cache.parent / name
        if not folder.exists():
            folder.mkdir()
            (folder / "cache").symlink_to(cache)  # All runs share one corpus and one set of vectors.
        if not (row := folder / "row.md").exists():
            row.write_text(measure(variant, files, folder))
        print(row.read_text(), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
