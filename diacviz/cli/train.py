"""`diacviz train`."""

from pathlib import Path
from typing import Annotated

import typer

from diacviz.cli.options import Device, Encoding


def train(
    recipe: Annotated[Path, typer.Argument(help="A TOML recipe.", show_default=False)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the model, the log and the state go.")],
    data: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder with the recipe's text files.")
    ] = Path(),
    start: Annotated[
        str | None, typer.Option(metavar="NAME", help="A model to go on from, in place of the recipe's.")
    ] = None,
    stop_after: Annotated[
        float | None,
        typer.Option(metavar="MINUTES", min=0, help="Pause after this long; the run can be resumed."),
    ] = None,
    device: Device = "auto",
    encoding: Encoding = "utf-8",
) -> None:
    """Train or fine-tune a model. The same command resumes a run that was stopped."""
    from diacviz.training.launch import prepare_run
    from diacviz.training.loop import MODEL_FILE

    run = prepare_run(recipe, data, out, start=start, device=device, encoding=encoding)
    if run.train(stop_after):
        print(out / MODEL_FILE)
    else:
        typer.echo(f"Paused at step {run.position.step}. Run the same command to go on.", err=True)
