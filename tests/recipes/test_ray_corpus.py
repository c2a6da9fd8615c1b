import os
import secrets
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import diacviz

pytestmark = pytest.mark.skipif(find_spec("ray") is None, reason='needs Ray: pip install ".[ray]"')

ROOT = Path(__file__).parents[2]


@pytest.fixture
def cluster(monkeypatch):
    """The address of a cluster of one machine that uses loopback only."""
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # On any system, 0 means loopback.
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())  # Or Ray would save one in the home folder.
    monkeypatch.setenv("RAY_DATA_PARQUET_FOOTER_NUM_ACTORS", "1")  # Each is a process to start.
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    import ray

    # Even with the dashboard and usage statistics off, this server asks cloud metadata services where it is.
    monkeypatch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
    context = ray.init(
        "local", num_cpus=2, resources={"TPU": 0}, include_dashboard=False, object_store_memory=10**8
    )
    yield context.address_info["gcs_address"]
    ray.shutdown()


def test_each_row_is_marked_as_the_library_marks_it_and_results_are_never_mixed(cluster, tmp_path):
    import pyarrow as pa
    import pyarrow.parquet as pq

    texts = ["ذهب الولد إلى المدرسة", None, "", "قرأت\nقصة", "PDF"]
    (tmp_path / "in").mkdir()
    for part in range(2):
        rows = pa.table({"id": range(5 * part, 5 * part + 5), "body": texts})
        pq.write_table(rows, tmp_path / "in" / f"{part}.parquet")
    command = [sys.executable, ROOT / "recipes/ray_corpus.py", tmp_path / "in", tmp_path / "out"]
    command += ["--column", "body", "--endings", "pausal", "--address", cluster]

    first = subprocess.run(command, capture_output=True, text=True, timeout=150)
    assert first.returncode == 0, first.stderr
    again = subprocess.run(command, capture_output=True, text=True, timeout=150)
    assert "already exists" in again.stderr

    result = pq.read_table(tmp_path / "out").sort_by("id").to_pydict()
    expected = [text and diacviz.diacritize(text, endings="pausal") for text in texts]
    assert result == {"id": list(range(10)), "body": texts * 2, "body_marked": expected * 2}
