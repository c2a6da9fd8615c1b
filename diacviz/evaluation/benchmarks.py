"""Results that are computed ahead, because the benchmarks' texts cannot be shipped."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any

from diacviz.evaluation.curves import HintCurves
from diacviz.evaluation.report import Evaluation
from diacviz.evaluation.stored import check_header, header
from diacviz.resources import ASSETS

BENCHMARKS = ASSETS / "benchmarks"


@dataclass(frozen=True, eq=False)
class Benchmark:
    """One model on one data set: statistics and single words, and no sentences."""

    dataset: str
    style: str
    evaluation: Evaluation
    curves: HintCurves

    @property
    def model(self) -> str:
        return self.evaluation.system

    @property
    def sha256(self) -> str:
        """The hash of the checkpoint that gave these results."""
        return self.evaluation.sha256

    def to_dict(self) -> dict[str, Any]:
        return header("benchmark") | {
            "model": self.model,
            "sha256": self.sha256,
            "dataset": self.dataset,
            "style": self.style,
            "evaluation": self.evaluation.to_dict(lines=False),
            "curves": self.curves.to_dict(),
        }

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> "Benchmark":
        check_header(content, "benchmark")
        evaluation, curves = (
            Evaluation.from_dict(content["evaluation"]),
            HintCurves.from_dict(content["curves"]),
        )
        return cls(content["dataset"], content["style"], evaluation, curves)

    def to_json(self) -> bytes:
        return f"{json.dumps(self.to_dict(), ensure_ascii=False, separators=(',', ':'))}\n".encode()


@cache
def load_benchmark(model_name: str) -> Benchmark | None:
    """A shipped model's results, or None for any other name."""
    path = {path.stem: path for path in BENCHMARKS.glob("*.json")}.get(model_name)
    return Benchmark.from_dict(json.loads(path.read_bytes())) if path else None
