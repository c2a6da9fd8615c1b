"""`diacviz precompute`: the benchmark results that the app shows."""

from pathlib import Path
from typing import Annotated

import typer

from diacviz.cli.evaluate import Columns, read_passages
from diacviz.cli.options import Device, Encoding, ModelName, Style


def precompute(
    gold: Annotated[Path, typer.Argument(metavar="GOLD", help="The benchmark's correctly marked text.")],
    model: ModelName = "d2",
    dataset: Annotated[
        str | None, typer.Option(metavar="TITLE", help="What the app calls it (default: the file's name).")
    ] = None,
    style: Style = "modern",
    sample: Annotated[
        int, typer.Option(min=1, metavar="WORDS", help="The size of the curves' sample.")
    ] = 10_000,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where MODEL.json goes (default: assets/benchmarks).")
    ] = None,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    device: Device = "auto",
) -> None:
    """Store a model's scores, confusion, worst words and hint curves on a benchmark, for the app."""
    import diacviz
    from diacviz.evaluation import Benchmark, evaluate_model, hint_curves
    from diacviz.evaluation.benchmarks import BENCHMARKS
    from diacviz.formats.output import atomic_output

    text, diacritizer = read_passages(gold, column or (), encoding), diacviz.load(model, device=device)
    result = evaluate_model(diacritizer, text, style=style)
    curves = hint_curves(diacritizer, text, style=style, sample_words=sample)
    path = (out or BENCHMARKS) / f"{Path(result.system).name}.json"
    with atomic_output(path) as file:
        file.write(Benchmark(dataset or gold.name, style, result, curves).to_json())
    print(f"{path}: DER {result.der:.2f}%, WER {result.wer:.2f}% ({result.scoring})")
