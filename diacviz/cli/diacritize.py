"""`diacviz diacritize`: its options. The work is in `marking`."""

import signal
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

import diacviz
from diacviz.cli.options import Device, Encoding, Endings, ModelName, Style
from diacviz.formats.kinds import Kind


def diacritize(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE]...", help="Files or folders. With none, or -, standard input is read."
        ),
    ] = None,
    text: Annotated[str | None, typer.Option("--text", "-t", help="Mark this text, not a file.")] = None,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="PATH", help="A file; for several files, a folder."),
    ] = None,
    in_place: Annotated[
        bool, typer.Option("--in-place", help="Overwrite each file with its result.")
    ] = False,
    model: ModelName = "d2",
    style: Style = "modern",
    endings: Endings = "full",
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, metavar="P", help="Add a mark only where the model is this sure.")
    ] = 0,
    only_ambiguous: Annotated[
        bool, typer.Option("--only-ambiguous", help="Mark only words whose reading depends on context.")
    ] = False,
    word_list: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Marked words, one a line, to use wherever they occur."),
    ] = None,
    voting: Annotated[bool, typer.Option("--voting", help="Let overlapping windows vote. Slower.")] = False,
    kind: Annotated[Kind | None, typer.Option(help="What the input is. Default: by its suffix.")] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="The CSV or TSV column to mark. May be repeated.")
    ] = None,
    field: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="The JSON field to mark, as text or a.b.text. May be repeated."),
    ] = None,
    encoding: Encoding = "utf-8",
    output_format: Annotated[
        Literal["text", "jsonl"],
        typer.Option(
            "--format", help="text: the input with marks. jsonl: offsets, confidence, alternatives."
        ),
    ] = "text",
    visual: Annotated[
        bool, typer.Option("--visual", help="Join and order the letters, for a terminal that does not.")
    ] = False,
    device: Device = "auto",
) -> None:
    """Add vowel marks to text or files, and change nothing else."""
    records = output_format == "jsonl"
    if text is not None and files:
        raise typer.BadParameter("give either --text or files.")
    if in_place and (output or records or text is not None):
        raise typer.BadParameter("--in-place does not go with -o, --text or --format jsonl.")
    if visual and (output or in_place or records):
        raise typer.BadParameter("--visual is only for reading on screen, not for files or --format jsonl.")

    from diacviz.cli.jobs import plan, protect
    from diacviz.cli.marking import Marking
    from diacviz.inference.word_list import WordList

    jobs = plan(files or [], output, in_place, added_suffix=".jsonl" if records else "")
    sources = [] if in_place or text is not None else [job.source for job in jobs]
    protect([*sources, *filter(None, [word_list]), Path(model)], jobs)
    options = {
        "style": style,
        "endings": endings,
        "min_confidence": min_confidence,
        "only_ambiguous": only_ambiguous,
        "voting": voting,
        "word_list": WordList.load(word_list) if word_list else None,
    }
    marking = Marking(
        model=diacviz.load(model, device=device),
        options=options,
        text=text,
        kind=kind,
        columns=column or [],
        fields=field or [],
        encoding=encoding,
        records=records,
        visual=visual,
    )
    # Unlike the default action, an exit removes a half-written file.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if not marking.run(jobs):
        raise typer.Exit(1)
