"""Word error rates of diacviz, on both backends, beside the peer's.

python benchmarks/accuracy.py GOLD:STYLE [GOLD:STYLE ...]
"""

import sys
from pathlib import Path

import peer

import diacviz
from diacviz.evaluation import default_scoring
from diacviz.script import insert_marks, parse, strip_marks
from diacviz.script.marks import CLASS_COUNT


def on_our_letters(bare: str, marked: str) -> str:
    """The peer may change a letter, as when it restores a hamza. Only its marks are scored."""
    source, theirs = parse(bare), parse(marked)
    if len(source.letters) != len(theirs.letters):
        raise SystemExit(f"The peer's output does not line up with: {bare}")
    return insert_marks(source, theirs.typed % CLASS_COUNT)


def main(*sets: str) -> None:
    rival = peer.load_peer(1)
    models = {
        "d2": diacviz.load("d2"),
        "d2, float32": diacviz.load("d2", "cpu", "torch"),
        "d3": diacviz.load("d3"),
        "d3, float32": diacviz.load("d3", "cpu", "torch"),
    }
    print(f"| WER % | peer | {' | '.join(models)} |\n|{'---|' * (len(models) + 2)}")
    for path, _, style in (entry.rpartition(":") for entry in sets):
        gold = Path(path).read_text("utf-8").splitlines()
        bare = [strip_marks(line) for line in gold]
        outputs = [list(map(on_our_letters, bare, peer.in_parallel(rival, bare)))]
        outputs += [model.diacritize(bare, style=style) for model in models.values()]
        scoring = default_scoring(models["d2"].info, style)
        rates = (f"{diacviz.evaluate(gold, output, scoring=scoring).wer:.2f}" for output in outputs)
        print(f"| {Path(path).stem}, {scoring} | {' | '.join(rates)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
