"""No test starts a cluster, because a starting Ray asks cloud metadata services where it is."""

import os
import runpy
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import create_autospec

import pytest
import typer

import diacviz

pytestmark = pytest.mark.skipif(find_spec("ray") is None, reason='needs Ray: pip install ".[ray]"')

RECIPE = Path(__file__).parents[2] / "recipes/ray_corpus.py"
TEXTS = ["ذهب الولد إلى المدرسة", None, "", "قرأت\nقصة", "PDF"]
CLUSTER = os.environ.get("DIACVIZ_TEST_RAY_ADDRESS")


def marked(texts):
    return [text and diacviz.diacritize(text, endings="pausal") for text in texts]


@pytest.fixture
def corpus(monkeypatch):
    """Stands in for the cluster's data set, and takes only calls that fit Ray's own signatures."""
    import ray.data

    corpus = create_autospec(ray.data.Dataset, instance=True)
    corpus.columns.return_value = ["id", "body"]
    corpus.map_batches.return_value = corpus
    monkeypatch.setattr(ray, "init", create_autospec(ray.init))
    monkeypatch.setattr(ray.data, "read_parquet", create_autospec(ray.data.read_parquet, return_value=corpus))
    return corpus


def mark_corpus(**options):
    runpy.run_path(str(RECIPE))["mark_corpus"]("in", "out", **options)


@pytest.mark.parametrize("texts", [TEXTS, [None, None], []], ids=["mixed", "nulls", "empty"])
def test_the_task_survives_the_way_to_a_worker_and_marks_as_the_library_does(corpus, texts):
    import pyarrow as pa
    import ray
    from ray import cloudpickle

    mark_corpus(column="body", endings="pausal")
    call = corpus.map_batches.call_args
    task, arguments = cloudpickle.loads(cloudpickle.dumps((call.args[0], call.kwargs["fn_args"])))
    rows = {"id": list(range(len(texts))), "body": texts}
    assert task(pa.table(rows), *arguments).to_pydict() == rows | {"body_marked": marked(texts)}
    corpus.write_parquet.assert_called_once_with("out", mode=ray.data.SaveMode.ERROR)


def test_a_missing_column_is_refused_before_any_work(corpus):
    with pytest.raises(typer.BadParameter, match="no column 'text', only id, body"):
        mark_corpus()
    corpus.map_batches.assert_not_called()


@pytest.mark.skipif(not CLUSTER, reason="needs a Ray cluster on this machine, in DIACVIZ_TEST_RAY_ADDRESS")
def test_on_a_cluster_each_row_is_marked_and_results_are_never_mixed(tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    (tmp_path / "in").mkdir()
    for part in range(2):
        rows = pa.table({"id": range(5 * part, 5 * part + 5), "body": TEXTS})
        pq.write_table(rows, tmp_path / "in" / f"{part}.parquet")
    command = [sys.executable, RECIPE, tmp_path / "in", tmp_path / "out"]
    command += ["--column", "body", "--endings", "pausal", "--address", CLUSTER]

    first = subprocess.run(command, capture_output=True, text=True, timeout=150)
    assert first.returncode == 0, first.stderr
    again = subprocess.run(command, capture_output=True, text=True, timeout=150)
    assert "already exists" in again.stderr

    result = pq.read_table(tmp_path / "out").sort_by("id").to_pydict()
    assert result == {"id": list(range(10)), "body": TEXTS * 2, "body_marked": marked(TEXTS) * 2}
