"""Options that several subcommands share."""

from typing import Annotated, Literal

import typer

MODEL_HELP = (
    "A name from `diacviz models`, a checkpoint or a Hub repo id."
    " auto chooses standard Arabic, Moroccan or Tunisian for each line."
)
ModelName = Annotated[
    str,
    typer.Option("--model", "-m", metavar="NAME", help=MODEL_HELP),
]
Encoding = Annotated[
    str, typer.Option(metavar="NAME", help="The files' encoding, such as windows-1256 or utf-16.")
]
Device = Annotated[str, typer.Option(metavar="NAME", help="auto, cpu or cuda.")]

# Spelled out, because importing the library's own lists would make --help wait for numpy.
StyleName = Literal["modern", "classical", "tashkeela"]
Style = Annotated[StyleName, typer.Option(help="The marking convention; tashkeela is the benchmark's own.")]
Endings = Annotated[
    Literal["full", "pausal", "none"],
    typer.Option(help="Case endings on every word, as read aloud with pauses, or on none."),
]
