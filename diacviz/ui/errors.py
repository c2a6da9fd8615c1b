"""The errors tab: one answer holds every matrix and cell, so that exploring them needs no further call."""

from itertools import product
from pathlib import PurePath
from typing import Literal

from diacviz import evaluation, figures
from diacviz.errors import DiacvizError
from diacviz.evaluation import PARTS, PUBLISHED, Evaluation, Example
from diacviz.script import parse
from diacviz.ui import limits, models
from diacviz.ui.calls import Json, Request
from diacviz.ui.passage import Style
from diacviz.ui.transfer import Export, Upload

_SENTENCES_PER_CELL = 10
_NEIGHBOURS = 5  # Words listed on each side. The attention view gets more.


class Source(Request):
    """A model's stored benchmark, or a gold file beside the model's output or another tool's."""

    model: str
    style: Style = "modern"
    scoring: str | None = None
    gold: Upload | None = None
    predicted: Upload | None = None

    def evaluate(self) -> tuple[str, Evaluation] | None:
        """The name of the gold text, and the results on it."""
        if self.gold is None:
            benchmark = evaluation.load_benchmark(self.model)
            return (benchmark.dataset, benchmark.evaluation) if benchmark else None
        model, gold = models.get(self.model), self.gold.text(limits.GOLD_BYTES)
        scoring = self.scoring or evaluation.default_scoring(model.info, self.style)
        if self.predicted is None:
            return self.gold.name, evaluation.evaluate_model(model, gold, style=self.style, scoring=scoring)
        predicted, tool = self.predicted.text(limits.GOLD_BYTES), PurePath(self.predicted.name).stem
        return self.gold.name, evaluation.evaluate(gold, predicted, scoring=scoring, system=tool)


class ConfusionExport(Export):
    source: Source
    part: Literal["endings", "core"]
    errors_only: bool
    rates: bool


def report(request: Source) -> Json:
    if not (evaluated := request.evaluate()):
        return {}
    dataset, results = evaluated
    # Of the stored benchmarks, only Fadel's test set is scored as the published systems were.
    comparable = request.gold is None and results.scoring == "published"
    return {
        "report": {
            "dataset": dataset,
            "system": results.system,
            "scoring": results.scoring,
            "words": results.words,
            "scores": results.scores,
            "published": PUBLISHED if comparable else [],
            "worst": {part: results.worst_words(part) for part in PARTS},
            "matrices": {part: _matrices(results, part) for part in PARTS},
            "cells": {
                f"{part}:{gold}:{predicted}": _cell(results, part, gold, predicted)
                for part in PARTS
                for gold, predicted in results.cells[part]
            },
        }
    }


def _matrices(results: Evaluation, part: str) -> list[Json]:
    charts = {
        (errors_only, rates): figures.confusion(results, part, errors_only, rates)
        for errors_only, rates in product((True, False), repeat=2)
    }
    return [
        {"errors_only": errors_only, "rates": rates, "labels": chart.row_ids, "values": chart.values}
        for (errors_only, rates), chart in charts.items()
    ]


def _cell(results: Evaluation, part: str, gold: int, predicted: int) -> Json:
    return {
        "part": part,
        "gold": gold,
        "predicted": predicted,
        "count": int(results.confusion[part][gold, predicted]),
        "words": results.cell_words(part, gold, predicted),
        "sentences": list(map(_sentence, results.cell_sentences(part, gold, predicted, _SENTENCES_PER_CELL))),
    }


def _sentence(example: Example) -> Json:
    before, after = example.gold[: example.start], example.gold[example.end :]
    earlier, later = before.split(" "), after.split(" ")
    return {
        "line": example.line,
        "before": "… " * (len(earlier) > _NEIGHBOURS) + " ".join(earlier[-_NEIGHBOURS:]),
        "word": example.gold[example.start : example.end],
        "after": " ".join(later[:_NEIGHBOURS]) + " …" * (len(later) > _NEIGHBOURS),
        "bare": example.bare,
        "index": len(parse(before).token_start),
    }


def export_confusion(request: ConfusionExport) -> Json:
    if not (evaluated := request.source.evaluate()):
        raise DiacvizError(f"The model '{request.source.model}' has no stored benchmark.")
    chart = figures.confusion(
        evaluated[1], request.part, request.errors_only, request.rates, request.language
    )
    return request.of(chart, f"confusion-{request.part}")
