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
arguments = parser.parse_args()

folds = [Fold(arguments.data, number) for number in range(FOLDS)]
for name in arguments.only:
    run_experiment(name, folds, arguments.out)
print(*report(folds, arguments.out), sep="\n\n")
