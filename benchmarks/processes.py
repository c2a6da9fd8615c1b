"""What a Python process costs. Needs Linux."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

# A child's peak memory starts at its parent's, so a small process stands between it and the benchmark.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[1:]], check=True, stdout=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


class Usage(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float


def run_python(*arguments: str | Path) -> Usage:
    report = subprocess.check_output([sys.executable, "-c", _MEASURE, *arguments], text=True)
    return Usage(*map(float, report.split()))
