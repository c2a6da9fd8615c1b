import pytest

from diacviz.evaluation import RATES, load_benchmark
from diacviz.evaluation.benchmarks import BENCHMARKS
from diacviz.inference.loading import shipped_models

MODELS = {model.name: model for model in shipped_models()}


@pytest.mark.parametrize("name", MODELS)
def test_the_stored_results_are_those_of_the_shipped_weights(name):
    benchmark, remedy = load_benchmark(name), f"run `diacviz precompute` for {name}: see docs/evaluation.md"
    assert benchmark, remedy
    assert benchmark.sha256 == benchmark.curves.sha256 == MODELS[name].sha256, remedy
    assert [point.rate for point in benchmark.curves.curve("encoder", "own", True)] == list(RATES)


def test_no_results_outlive_their_model():
    assert {path.stem for path in BENCHMARKS.glob("*.json")} <= set(MODELS)


def test_a_name_is_never_read_as_a_path():
    assert load_benchmark("../benchmarks/d2") is None
