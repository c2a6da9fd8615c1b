"""The fastest installable peer, text2tashkeel, which is a dependency of the benchmarks only."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

MODEL = "rawi-v3-int8"
FIRST_RESULT = f"from text2tashkeel import Diacritizer; Diacritizer({MODEL!r}).diacritize(TEXT)"


def load_peer(threads: int | None = None) -> Callable[[str], str]:
    """With onnxruntime's own choice of threads, unless a number is given."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    os.environ["TT_ORT_THREADS"] = str(threads or "")
    from text2tashkeel import Diacritizer

    peer = Diacritizer(MODEL)
    peer.diacritize("نص")  # Its session is built on first use.
    return peer.diacritize


def in_parallel(mark: Callable[[str], str], lines: list[str]) -> list[str]:
    """A line a call, as its docs require, with a thread for each core."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(mark, lines))
