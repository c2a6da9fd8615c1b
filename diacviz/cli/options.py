"""Options that several subcommands share."""

from typing import Annotated

import typer

ModelName = Annotated[
    str,
    typer.Option(
        "--model", "-m", metavar="NAME", help="A name from `diacviz models`, a checkpoint or a Hub repo id."
    ),
]
Encoding = Annotated[
    str, typer.Option(metavar="NAME", help="The files' encoding, such as windows-1256 or utf-16.")
]
Device = Annotated[str, typer.Option(metavar="NAME", help="auto, cpu or cuda.")]
