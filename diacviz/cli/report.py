"""How the command says what went wrong."""

import sys


def report(problem: Exception | str) -> None:
    if isinstance(problem, OSError) and problem.filename:
        problem = f"{problem.filename}: {problem.strerror}"
    print(f"diacviz: {problem}", file=sys.stderr)
