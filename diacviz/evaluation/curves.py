"""Error against the rate of hints, over several seeds."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from diacviz.errors import DiacvizError
from diacviz.evaluation.hints import HintExperiment
from diacviz.evaluation.stored import check_header, header
from diacviz.evaluation.texts import Block, Text, blocks, checked_gold
from diacviz.script import parse

if TYPE_CHECKING:
    from diacviz import Diacritizer

RATES = tuple(range(0, 101, 10))
SAMPLE_WORDS = 10_000

_LONGEST_PASSAGE = 500  # Tokens. Longer lines are sampled in parts.


@dataclass(frozen=True)
class CurvePoint:
    """DER in percent over the seeds, at a rate of hints in percent."""

    rate: float
    hints_to: str
    measure: str
    endings: bool
    mean: float
    deviation: float


@dataclass(frozen=True)
class HintCurves:
    """
    Attributes:
        words: The size of the text, or of its sample.
        points: There is none where no letter counts, as for unhinted letters at 100%.
    """

    model: str
    sha256: str
    scoring: str
    words: int
    seeds: int
    points: list[CurvePoint]

    @property
    def routes(self) -> tuple[str, ...]:
        """Where the hints went: "encoder", and "decoder" too for a model that has one."""
        return tuple(dict.fromkeys(point.hints_to for point in self.points))

    def curve(self, hints_to: str, measure: str, endings: bool) -> list[CurvePoint]:
        wanted = (hints_to, measure, endings)
        points = [point for point in self.points if (point.hints_to, point.measure, point.endings) == wanted]
        return sorted(points, key=lambda point: point.rate)

    def to_dict(self) -> dict[str, Any]:
        return header("hint-curves") | asdict(self)

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> "HintCurves":
        check_header(content, "hint-curves")
        facts = {name: content[name] for name in ("model", "sha256", "scoring", "words", "seeds")}
        return cls(**facts, points=[CurvePoint(**point) for point in content["points"]])


def hint_curves(
    model: "Diacritizer",
    gold: Text,
    *,
    style: str = "modern",
    scoring: str | None = None,
    rates: Sequence[float] = RATES,
    seeds: int = 5,
    sample_words: int = SAMPLE_WORDS,
    progress: Callable[[int, int], object] | None = None,
) -> HintCurves:
    """All three measures, with and without endings, for each way that the model takes hints.

    Args:
        rates: In percent. A rate's points do not depend on which other rates are asked for.
        sample_words: A longer text is stood for by random lines, always the same, with about this many words.
        progress: Called after each pass over the text, with the passes done and their total.
    """
    if seeds < 1 or sample_words < 1:
        raise DiacvizError("Hint curves need at least one seed and one word.")
    document = parse(_sample(checked_gold(gold), sample_words))
    experiment = HintExperiment(model, document, style, scoring)
    routes = ("encoder", "decoder") if model.info.architecture == "d3" else ("encoder",)
    # With no hints or with all of them, every seed draws the same.
    plan = [(rate, route, seeds if 0 < rate < 100 else 1) for rate in rates for route in routes]
    points, done, total = [], 0, sum(passes for *_, passes in plan)
    for rate, route, passes in plan:
        results = []
        for seed in range(passes):
            results.append(experiment.run(rate / 100, seed, route).der)
            done += 1
            if progress:
                progress(done, total)
        for case in results[0]:
            if values := [result[case] for result in results if not np.isnan(result[case])]:
                mean, deviation = round(float(np.mean(values)), 4), round(float(np.std(values)), 4)
                points.append(CurvePoint(rate, route, *case, mean, deviation))
    words = int(np.count_nonzero(document.token_sizes))
    return HintCurves(model.info.name, model.info.sha256, experiment.scoring, words, seeds, points)


def _sample(text: str, words: int) -> str:
    starts, ends, sizes = np.concatenate([_passages(block) for block in blocks(text)], axis=1)
    if sizes.sum() <= words:
        return text
    order = np.random.default_rng(0).permutation(len(sizes))
    chosen = np.sort(order[: sizes[order].cumsum().searchsorted(words) + 1])
    return "\n".join(text[start:end] for start, end in zip(starts[chosen], ends[chosen], strict=True))


def _passages(block: Block) -> np.ndarray:
    """``[3, passages]``: where each starts and ends in the whole text, and its number of words."""
    document = block.document
    lines = pairwise(document.line_tokens.tolist())
    firsts = np.array([first for line in lines for first in range(*line, _LONGEST_PASSAGE)])
    starts, ends = document.token_start[firsts], document.token_end[np.append(firsts[1:], 0) - 1]
    sizes = np.add.reduceat((document.token_sizes > 0).astype(int), firsts)
    return np.stack([block.start + starts, block.start + ends, sizes])
