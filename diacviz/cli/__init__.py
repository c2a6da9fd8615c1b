"""The `diacviz` command. Each subcommand is a module, which imports what is slow only when it runs."""

import sys
from collections.abc import Sequence
from typing import Annotated

import typer

import diacviz
from diacviz.cli.app import app
from diacviz.cli.diacritize import diacritize
from diacviz.cli.evaluate import evaluate
from diacviz.cli.explain import explain
from diacviz.cli.export import export
from diacviz.cli.models import models
from diacviz.cli.precompute import precompute
from diacviz.cli.report import report
from diacviz.cli.train import train
from diacviz.errors import DiacvizError

COMMANDS = (diacritize, models, app, explain, evaluate, precompute, train, export)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"diacviz {diacviz.__version__}")
        raise typer.Exit


def _common_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Restore the vowel marks of Arabic text, and see why each one was chosen."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command and exit: with 1 for bad input, 2 for bad usage and 130 after Ctrl-C."""
    program = typer.Typer(
        callback=_common_options,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for command in COMMANDS:
        program.command()(command)
    try:
        program(arguments, prog_name="diacviz")
    except (DiacvizError, OSError) as error:
        report(error)
        sys.exit(1)
