"""Runs the dialect experiments, and prints their tables. The same command resumes."""

import argparse
from pathlib import Path

from benchmarks.dialects.folds import FOLDS, Fold
from benchmarks.dialects.report import report
from benchmarks.dialects.systems import EXPERIMENTS, run_experiment

parser = argparse.ArgumentParser("python -m benchmarks.dialects", description=__doc__)
parser.add_argument("data", type=Path, help="the folder that holds maghrebi/")
parser.add_argument("out", type=Path, help="for the models, what they write, and the confusion matrices")
parser.add_argument("--only", nargs="*", choices=EXPERIMENTS, default=EXPERIMENTS, help="experiments to run")
parser.add_argument("--full", action="store_true", help="every network at its recipe's size, on every fold")
arguments = parser.parse_args()

folds = [Fold(arguments.data, number) for number in range(FOLDS)]
out = arguments.out / ("full" if arguments.full else "reduced")
for name in arguments.only:
    run_experiment(name, folds, out, arguments.full)
print(*report(folds, out), sep="\n\n")
