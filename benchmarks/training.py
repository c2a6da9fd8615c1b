"""Training speed beside the prototype scripts that trained the starting weights, at their size.

python benchmarks/training.py PROTOTYPE TEXT

Both take turns on the marked lines of TEXT, in float32 on one thread. A step is timed from making its batch
to updating the weights.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import torch

from diacviz.models.config import D2Config
from diacviz.training.launch import prepare_run

STEPS, BATCH_TOKENS = 8, 4096
REPEATS = 20  # Of each line, so that a short text fills the batches of every length.
RECIPE = """
architecture = "d2"
start = "d2"
training = {{ optimizer = "muon", clip_norm = 2, table_rate = 5, epochs = 1, precision = "float32" }}
windows.batch_tokens = {batch_tokens}
noise = {{ hints = 0.4, careless_spelling = 0.1, no_final_stop = 0.3, no_punctuation = 0.06 }}
sources.text = {{ files = [{text}], style = {{ tashkeela = 0.45, classical = 0.55 }}, weight = {repeats} }}
"""

Step = Callable[[], int]
"""Trains on one batch, and returns its number of tokens."""


def our_step(text: str, work: Path) -> Step:
    recipe = work / "recipe.toml"
    recipe.write_text(RECIPE.format(text=json.dumps(text), batch_tokens=BATCH_TOKENS, repeats=REPEATS))
    run = prepare_run(recipe, Path(), work, device="cpu")
    plan = run.task.plan_epoch(np.random.default_rng(0))

    def step() -> int:
        before = run.position.tokens
        run.step(plan)
        return run.position.tokens - before

    return step


def prototype_step(prototype: str, text: str, work: Path) -> Step:
    sys.path.insert(0, prototype)
    import batches
    import prepare
    import train

    (work / "held.txt").write_text("كَلِمَةٌ " * 8, encoding="utf-8")  # It insists on a test set.
    (work / "vocab.txt").write_text("x")
    held = {"name": "held", "style": 2, "test": 1, "files": [str(work / "held.txt")]}
    (work / "sources.json").write_text(json.dumps([{"name": "text", "style": 2, "files": [text]}, held]))
    with redirect_stdout(sys.stderr):
        prepare.pack(work / "sources.json", work)
    prepare.expand(work)
    corpus = batches.Corpus(dict(np.load(work / "corpus.npz")))
    stream = iter(batches.Stream(corpus, REPEATS * (corpus.line_source == 0), BATCH_TOKENS, 0))
    size = D2Config()
    network = train.D2(
        size.vocabulary_size + size.buckets,
        *(size.vector_width, size.word_hidden, size.word_layers, size.context_width),
        *(size.char_hidden, size.char_layers, size.attention_width),
        dropout=0,
    )
    learner = train.Learner(network, 0.003)
    # Its Muon casts to bfloat16, which would hold it back on a CPU that has to emulate that.
    torch.Tensor.bfloat16 = torch.Tensor.float

    def step() -> int:
        batch = next(stream)
        learner.step(train.cross_entropy(network(batch)[0], batch), 0.1)
        return batch["bag"].numel()

    return step


def main(prototype: str, text: str) -> None:
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as work:
        steps = {
            "diacviz": our_step(text, Path(work)),
            "prototype": prototype_step(prototype, text, Path(work)),
        }
    tokens, seconds = dict.fromkeys(steps, 0), dict.fromkeys(steps, 0.0)
    for step in steps.values():
        step()  # The first allocates the optimiser's state.
    for _ in range(STEPS):
        for name, step in steps.items():
            began = time.process_time()
            tokens[name] += step()
            seconds[name] += time.process_time() - began
    speeds = {name: tokens[name] / seconds[name] for name in steps}
    for name, speed in speeds.items():
        print(f"{name}: {speed:,.0f} tokens a second of CPU time, over {tokens[name]:,} tokens")
    print(f"ratio: {speeds['diacviz'] / speeds['prototype']:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
