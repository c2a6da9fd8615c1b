"""`diacviz export`."""

from pathlib import Path
from typing import Annotated

import typer

from diacviz.errors import DiacvizError


def export(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new or empty folder.")],
    model: Annotated[
        str,
        typer.Option("--model", "-m", metavar="NAME", help="A shipped model, a checkpoint or a Hub repo id."),
    ] = "d2",
) -> None:
    """Write a model's ONNX graphs and tables, for use from other languages."""
    from diacviz.inference.dialect.automatic import AUTOMATIC
    from diacviz.inference.loading import find_checkpoint
    from diacviz.models.bundle import write_bundle
    from diacviz.models.checkpoint import read_checkpoint

    if model == AUTOMATIC:
        raise DiacvizError("auto only chooses among other models. Export each of those.")
    # Files of an earlier export would be taken for parts of this one.
    if folder.exists() and any(folder.iterdir()):
        raise DiacvizError(f"{folder} is not empty. Name a new folder.")
    for path in write_bundle(read_checkpoint(find_checkpoint(model)), folder):
        print(path)
