"""Trains the paper's ablations and its Flat model at a size that a CPU can afford, and scores them.

usage: python benchmarks/ablations.py TRAIN VALIDATION TEST WORK

Each run is one of recipes/paper with the same changes. A second call resumes what the first left unfinished.
"""

import json
import sys
import time
from pathlib import Path

import torch

import diacviz
from diacviz.encoding import read_text
from diacviz.script import strip_marks
from diacviz.training.launch import prepare_run

RECIPES = Path(__file__).parents[1] / "recipes" / "paper"
CHANGES = """
exclude = [{test}]
[model]
vocabulary_size = 20_000
buckets = 50_000
vector_width = 48
word_hidden = 48
char_hidden = 64
attention_width = {attention_width}
recurrent_dropout = 0
[vectors]
file = ""
epochs = 1
threads = 1
[training]
rate = 0.008
final_rate = 0
tokens = 1_000_000
precision = "auto"
[sources.train]
files = [{train}]
[validation.val]
files = [{validation}]
"""
ATTENTION_WIDTHS = {"d2": 64, "no-attention": 0, "no-sentence-dropout": 64, "neither": 0, "flat": 0}


def measure(name: str, files: dict[str, str], work: Path) -> str:
    folder = work / name
    folder.mkdir(exist_ok=True)
    if not (folder / "cache").exists():  # All runs share one corpus and one set of vectors.
        (folder / "cache").symlink_to(work / "cache")
    quoted = {key: json.dumps(path) for key, path in files.items()}
    changes = CHANGES.format(attention_width=ATTENTION_WIDTHS[name], **quoted)
    (folder / "recipe.toml").write_text(f"extends = {json.dumps(str(RECIPES / f'{name}.toml'))}{changes}")
    run = prepare_run(folder / "recipe.toml", Path(), folder, device="cpu")
    began, tokens = time.process_time(), run.position.tokens
    run.train()
    training_speed = (run.position.tokens - tokens) / (time.process_time() - began)

    model, gold = diacviz.load(folder, device="cpu", backend="torch"), read_text(files["test"])
    bare, began = strip_marks(gold), time.process_time()
    predicted = model.diacritize(bare, style="tashkeela")
    seconds = time.process_time() - began
    evaluation = diacviz.evaluate(gold, predicted)
    parameters = sum(parameter.numel() for parameter in run.optimizer.dense)
    scores = " | ".join(f"{score.der:.2f} / {score.wer:.2f}" for score in evaluation.scores)
    return (
        f"| {name} | {scores} | {parameters:,} | {training_speed:,.0f} | {evaluation.words / seconds:,.0f} |"
    )


def main(train: str, validation: str, test: str, work: str) -> None:
    torch.set_num_threads(1)
    (Path(work) / "cache").mkdir(parents=True, exist_ok=True)
    files = {"train": train, "validation": validation, "test": test}
    print("| model | DER / WER, four ways | parameters | tokens trained a second | words marked a second |")
    for name in ATTENTION_WIDTHS:
        print(measure(name, files, Path(work).resolve()), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
