"""`diacviz explain`: draw why a model chose its marks."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from diacviz.cli.options import Device, Endings, ModelName, Style
from diacviz.cli.report import report
from diacviz.errors import DiacvizError

if TYPE_CHECKING:
    from diacviz import Analysis, Diacritizer
    from diacviz.figures import Chart

View = Literal["attention", "occlusion", "probabilities", "transitions"]


def explain(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="The text. Its own marks are hints.")],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FIGURE", help="A .svg, .pdf, .png, .html, .json or .csv file."
        ),
    ],
    model: ModelName = "d2",
    view: Annotated[View, typer.Option(help="What to draw.")] = "attention",
    endings_only: Annotated[
        bool, typer.Option("--endings-only", help="Only each word's last letter.")
    ] = False,
    sentence: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Only this sentence (default: all, but the first for SVG and PNG)."
        ),
    ] = None,
    letter: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only the text's Nth Arabic letter, as bars.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="NAME", help="Draw the attention less that of this other model.")
    ] = None,
    style: Style = "modern",
    endings: Endings = "full",
    language: Annotated[Literal["en", "ar"], typer.Option(help="The language of the labels.")] = "en",
    device: Device = "auto",
) -> None:
    """Draw a model's attention, or another view of why it chose each mark."""
    import diacviz
    from diacviz import figures
    from diacviz.cli.outputs import check_target, write_figures, write_report
    from diacviz.figures.export import ONE_FIGURE_FORMATS

    holds_one = check_target(output) in ONE_FIGURE_FORMATS
    if against and (letter or view != "attention"):
        raise DiacvizError("--against compares attention, so it does not go with --letter or another --view.")
    if letter and (sentence or endings_only or view == "transitions"):
        raise DiacvizError("--letter does not go with --sentence, --endings-only or --view transitions.")
    text = text.encode(errors="surrogateescape").decode(errors="replace")  # Also under an ASCII locale.
    diacritizer = diacviz.load(model, device=device)
    analysis = diacritizer.analyze(text, style=style, endings=endings)

    charts: list[Chart]
    if view == "transitions":
        charts = [figures.transitions(analysis, language)]
    elif letter:
        charts = [_letter_figure(diacritizer, analysis, letter, view, language)]
    else:
        draw: Callable[..., Chart]
        if against:
            other = diacviz.load(against, device=device).analyze(text, style=style, endings=endings)
            draw = partial(figures.difference, other)
        elif view == "occlusion":
            draw = partial(figures.occlusion, diacritizer)
        else:
            draw = figures.attention if view == "attention" else figures.marginals
        charts = [
            draw(analysis, words, endings_only, language)
            for words in _sentences(analysis, sentence, holds_one)
        ]
    if view == "attention" and analysis.columns.attention is None and not letter:
        report(f"{analysis.model.name} has no attention, so the figure shows its probabilities.")
        if analysis.transitions is not None and not holds_one:
            charts.append(figures.transitions(analysis, language))
    write_figures(charts, output)
    write_report(analysis.text)


def _sentences(analysis: "Analysis", number: int | None, holds_one: bool) -> list[range]:
    sentences = list(analysis.sentences) or [range(0)]
    if number:
        if number > len(sentences):
            raise DiacvizError(f"there is no sentence {number}: the text has {len(sentences)}.")
        return [sentences[number - 1]]
    arabic = [words for words in sentences if any(analysis.words[index].letters for index in words)]
    if holds_one and len(arabic) > 1:
        report(
            f"drawing sentence {sentences.index(arabic[0]) + 1} of {len(sentences)}. Choose another with "
            "--sentence, or get them all as PDF, HTML, CSV or JSON."
        )
    return (arabic or sentences)[: 1 if holds_one or not arabic else None]


def _letter_figure(
    model: "Diacritizer", analysis: "Analysis", number: int, view: View, language: str
) -> "Chart":
    from diacviz import figures

    if number > len(analysis.letters):
        raise DiacvizError(f"there is no letter {number}: the text has {len(analysis.letters)}.")
    if view == "probabilities" or analysis.columns.attention is None:
        return figures.probabilities(analysis, number - 1, language)
    return figures.letter_occlusion(model, analysis, number - 1, language)
