"""The hints tab: a passage at one rate of hints, and the curves over all rates."""

from collections import Counter
from typing import Literal

from pydantic import Field

from diacviz import evaluation, figures
from diacviz.evaluation import HintCurves, HintedWord
from diacviz.ui import limits, models
from diacviz.ui.calls import Json, Request
from diacviz.ui.passage import Style
from diacviz.ui.transfer import Export, Upload


class Hinting(Request):
    model: str
    gold: str
    style: Style
    rate: int = Field(ge=0, le=100)
    route: Literal["encoder", "decoder"]


class Named(Request):
    model: str


class Measuring(Request):
    """One rate at a time, so that the page can show progress and other visitors get turns in between."""

    model: str
    style: Style
    file: Upload
    rate: int = Field(ge=0, le=100)


class CurvesExport(Export):
    curves: HintCurves
    rate: int = Field(ge=0, le=100)


def hint(request: Hinting) -> Json:
    if not request.gold.strip():
        return {"words": [], "counts": {}, "der": {}}
    limits.require_length(request.gold, limits.HINTED_CHARACTERS, "The passage")
    hinted = evaluation.inject_hints(
        models.get(request.model),
        request.gold,
        request.rate / 100,
        style=request.style,
        hints_to=request.route,
    )
    counts = Counter(letter.state for word in hinted.words for letter in word.letters)
    return {
        "words": [_drawn(word) for word in hinted.words],
        "after": hinted.text[sum(len(word.before + word.text) for word in hinted.words) :],
        "counts": {state: counts[state] for state in ("hinted", "right", "wrong")},
        "der": {measure: hinted.der[measure, True] for measure in evaluation.MEASURES},
    }


def _drawn(word: HintedWord) -> Json:
    clusters = [{"text": letter.text, "kind": letter.state} for letter in word.letters]
    return {"before": word.before, "gold": word.gold, "clusters": clusters or [{"text": word.text}]}


def benchmark_curves(request: Named) -> Json:
    benchmark = evaluation.load_benchmark(request.model)
    return {"dataset": benchmark.dataset, "curves": benchmark.curves} if benchmark else {}


def measure_curves(request: Measuring) -> HintCurves:
    gold = request.file.text(limits.GOLD_BYTES)
    return evaluation.hint_curves(models.get(request.model), gold, style=request.style, rates=[request.rate])


def export_curves(request: CurvesExport) -> Json:
    return request.of(
        figures.hint_curves(request.curves, rate=request.rate, language=request.language), "hints"
    )
