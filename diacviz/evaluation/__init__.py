"""Error rates, confusion, calibration, hint curves and the study of attention. No torch."""

from diacviz.evaluation.benchmarks import Benchmark, load_benchmark
from diacviz.evaluation.calibration import Calibration
from diacviz.evaluation.comparison import PARTS, Example
from diacviz.evaluation.curves import RATES, CurvePoint, HintCurves, hint_curves
from diacviz.evaluation.hints import MEASURES, HintedLetter, HintedText, HintedWord, inject_hints
from diacviz.evaluation.report import Evaluation, evaluate, evaluate_model
from diacviz.evaluation.scores import PUBLISHED, PublishedSystem, Score
from diacviz.evaluation.scoring import SCORINGS, default_scoring
from diacviz.evaluation.treebank import GovernorScore, Treebank, governor_score, read_treebank
from diacviz.evaluation.words import WordErrors

__all__ = [
    "MEASURES",
    "PARTS",
    "PUBLISHED",
    "RATES",
    "SCORINGS",
    "Benchmark",
    "Calibration",
    "CurvePoint",
    "Evaluation",
    "Example",
    "GovernorScore",
    "HintCurves",
    "HintedLetter",
    "HintedText",
    "HintedWord",
    "PublishedSystem",
    "Score",
    "Treebank",
    "WordErrors",
    "default_scoring",
    "evaluate",
    "evaluate_model",
    "governor_score",
    "hint_curves",
    "inject_hints",
    "load_benchmark",
    "read_treebank",
]
