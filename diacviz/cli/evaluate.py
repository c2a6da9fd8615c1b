"""`diacviz evaluate`: score a model, or another tool's output, against correctly marked text."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from diacviz.cli.options import MODEL_HELP, Device, Encoding, StyleName
from diacviz.encoding import naming, read_text
from diacviz.errors import DiacvizError
from diacviz.formats import extract_text
from diacviz.formats.kinds import KINDS_WITH_COLUMNS, Kind, kind_of

if TYPE_CHECKING:
    from diacviz.evaluation import Evaluation, GovernorScore

Scoring = Literal["published", "one-convention", "as-written"]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", "--field", metavar="NAME", help="The column or field to read in a table or JSON."
    ),
]


def _path(help: str, metavar: str = "FILE") -> Any:
    return typer.Option(metavar=metavar, help=help, show_default=False)


def evaluate(
    gold: Annotated[Path | None, typer.Argument(metavar="GOLD", help="The correctly marked text.")] = None,
    predicted: Annotated[Path | None, _path("A tool's output for the same text.")] = None,
    model: Annotated[
        str | None, typer.Option("--model", "-m", metavar="NAME", help=f"{MODEL_HELP} Default: d2.")
    ] = None,
    style: Annotated[
        StyleName | None, typer.Option(help="The gold text's style (default: modern for a model).")
    ] = None,
    scoring: Annotated[
        Scoring | None,
        typer.Option(
            help="By default: one-convention for the modern and classical styles, as-written for dialect "
            "models, and else published."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print everything as JSON.")] = False,
    voting: Annotated[bool, typer.Option("--voting", help="Let overlapping windows vote.")] = False,
    treebank: Annotated[Path | None, _path("Measure attention to governors in this CoNLL-U file.")] = None,
    split: Annotated[
        Literal["train", "validation", "test", "all"], typer.Option(help="The part of the treebank.")
    ] = "test",
    endings_figure: Annotated[Path | None, _path("Draw the confusion of case endings.", "FIGURE")] = None,
    core_figure: Annotated[Path | None, _path("Draw the confusion of core letters.", "FIGURE")] = None,
    hints_figure: Annotated[Path | None, _path("Draw the model's hint curves.", "FIGURE")] = None,
    kind: Annotated[Kind | None, typer.Option(help="What GOLD is. Default: by its suffix.")] = None,
    column: Columns = None,
    predicted_column: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="The same for --predicted, if it differs.")
    ] = None,
    encoding: Encoding = "utf-8",
    device: Device = "auto",
) -> None:
    """Score a model, or another tool's output, against correctly marked text."""
    import diacviz
    from diacviz import evaluation, figures
    from diacviz.cli.outputs import check_target, write_figures, write_report

    matrices = {part: path for part, path in (("endings", endings_figure), ("core", core_figure)) if path}
    if predicted and (model or voting or treebank or hints_figure):
        raise DiacvizError("--predicted does not go with --model, --voting, --treebank or --hints-figure.")
    if predicted_column and not predicted:
        raise DiacvizError("--predicted-column needs --predicted, which may be the GOLD file itself.")
    if not gold and (not treebank or matrices or hints_figure):
        raise DiacvizError("name the GOLD file, which holds the correctly marked text.")
    for path in filter(None, [*matrices.values(), hints_figure]):
        check_target(path, inputs=[gold, predicted, treebank])

    # Between files of two kinds, --kind is for GOLD, and --column for whichever has columns.
    are_alike = not (gold and predicted) or gold.suffix.lower() == predicted.suffix.lower()
    text = _read(gold, kind, column, are_alike, encoding) if gold else ""
    result = governors = None
    if predicted:
        scoring = scoring or ("published" if style in (None, "tashkeela") else "one-convention")
        columns, are_its_own = predicted_column or column, are_alike or bool(predicted_column)
        output = _read(predicted, kind if are_alike else None, columns, are_its_own, encoding)
        result = evaluation.evaluate(text, output, scoring=scoring, system=predicted.name)
    else:
        diacritizer, style = diacviz.load(model or "d2", device=device), style or "modern"
        if treebank:
            governors = evaluation.governor_score(
                diacritizer, evaluation.read_treebank(treebank, split), style
            )
        if gold:
            result = evaluation.evaluate_model(diacritizer, text, style=style, scoring=scoring, voting=voting)
        if hints_figure:
            curves = evaluation.hint_curves(diacritizer, text, style=style, scoring=scoring)
            write_figures([figures.hint_curves(curves)], hints_figure)

    if result:
        for part, path in matrices.items():
            write_figures([figures.confusion(result, part)], path)
    if as_json:
        content = result.to_dict() if result else evaluation.stored.header("governors")
        write_report(
            json.dumps(content | ({"governors": asdict(governors)} if governors else {}), ensure_ascii=False)
        )
    else:
        sections = [_describe(result) if result else (), _describe_governors(governors) if governors else ()]
        write_report("\n\n".join("\n".join(lines) for lines in sections if lines))


def _read(path: Path, kind: Kind | None, columns: list[str] | None, are_its_own: bool, encoding: str) -> str:
    with naming(path):
        has_columns = are_its_own or (kind or kind_of(path)) in KINDS_WITH_COLUMNS
    return read_passages(path, columns if columns and has_columns else (), encoding, kind)


def read_passages(path: Path, columns: Sequence[str], encoding: str, kind: Kind | None = None) -> str:
    """The file's prose, with the file's line numbers."""
    with naming(path):
        kind = kind or kind_of(path, columns)
    if kind == "text" and not columns:  # Read whole, its lines may be of any length.
        return read_text(path, encoding)
    return extract_text(path, kind=kind, columns=columns, encoding=encoding, same_lines=True)


def _describe(result: "Evaluation") -> Iterator[str]:
    from diacviz.evaluation import PARTS, SCORINGS

    yield f"{result.system}: {result.words:,} words, {result.letters:,} letters"
    yield f"Scoring: {result.scoring} ({SCORINGS[result.scoring]})"
    yield ""
    yield f"{'DER / WER %':<28}{'with case endings':>19}{'without case endings':>23}"
    rates = [f"{score.der:.2f} / {score.wer:.2f}" for score in result.scores]
    yield f"{'including no diacritic':<28}{rates[0]:>19}{rates[1]:>23}"
    yield f"{'excluding no diacritic':<28}{rates[2]:>19}{rates[3]:>23}"
    if sure := result.calibration:
        yield ""
        yield f"Calibration error: {sure.letter_error:.2f}% over letters, {sure.word_error:.2f}% over words"
        if sure.errors_caught is not None:
            yield f"Flagging the least sure 10% of words catches {sure.errors_caught:.1f}% of the wrong ones"
    for part in PARTS:
        if words := result.worst_words(part):
            yield ""
            yield f"Worst words, {part} (times wrong / times seen)"
            yield from (
                f"{word.count:>6} / {word.occurrences:<6} gold {word.gold}  got {word.predicted}"
                for word in words
            )


def _describe_governors(score: "GovernorScore") -> Iterator[str]:
    yield f"Governors: {score.words:,} words of the treebank's split '{score.split}'"
    yield f"  the last letter attends most to the governor  {score.attention:5.1f}%"
    yield f"  baseline: the previous word is the governor   {score.previous_word:5.1f}%"
    yield f"  the last letter attends most to punctuation   {score.punctuation:5.1f}%"
    yield f"Left out: {score.roots:,} roots, and {score.own_word:,} words governed by their own clitic"
