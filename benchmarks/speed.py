"""Times diacviz beside the peer, in one run.

    python benchmarks/speed.py TEXT GOLD

TEXT is unmarked prose of two million words or more (plain or .bz2), and GOLD is marked text. No system sees
a line of TEXT twice. Each figure is the median of three rounds, in which the systems take turns.
"""

import bz2
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import peer
from processes import run_python

import diacviz
from diacviz.evaluation import evaluate_model, hint_curves
from diacviz.script import parse

ROUNDS = 3
SENTENCE_WORDS = 12
SENTENCE = "أعلنت وزارة النقل اليوم أن العمل في الخط الجديد سيبدأ مطلع العام"
Job = Callable[[list[str]], Any]


def count_words(lines: list[str]) -> int:
    """Arabic words only: punctuation and numbers are not counted."""
    return int((parse("\n".join(lines)).token_sizes > 0).sum())


def take(lines: Iterator[str], words: int) -> list[str]:
    taken: list[str] = []
    while words > 0:
        taken.append(next(lines))
        words -= taken[-1].count(" ") + 1
    return taken


def seconds(job: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - start


def through_the_command(lines: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in.txt"), Path(folder, "out.txt")
        source.write_text("\n".join(lines), "utf-8")
        run_python("-m", "diacviz", "diacritize", source, "-o", target)


def bulk(lines: Iterator[str], models: dict[str, diacviz.Diacritizer]) -> None:
    as_shipped, one_thread = peer.load_peer(), peer.load_peer(1)
    jobs: dict[str, tuple[Job, int]] = {
        "peer, as shipped": (lambda part: [as_shipped(line) for line in part], 20_000),
        "peer, a thread a core": (lambda part: peer.in_parallel(one_thread, part), 30_000),
        **{name: (model.diacritize, 100_000 if name == "d2" else 40_000) for name, model in models.items()},
        "d2, the command with its start": (through_the_command, 400_000),
        "d2, analyze": (lambda part: models["d2"].analyze("\n".join(part)).words, 20_000),
    }
    rates: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(ROUNDS):
        for name, (job, words) in jobs.items():
            part = take(lines, words)
            rates[name].append(count_words(part) / seconds(job, part))
    medians = {name: statistics.median(values) for name, values in rates.items()}
    shipped, tuned = list(medians.values())[:2]
    print("\n| Bulk | words a second | x peer as shipped | x peer, a thread a core |\n|---|---|---|---|")
    for name, rate in medians.items():
        print(f"| {name} | {rate:,.0f} | {rate / shipped:.2f} | {rate / tuned:.2f} |")


def sentences(lines: Iterator[str], models: dict[str, diacviz.Diacritizer]) -> None:
    jobs: dict[str, Callable[[str], Any]] = {
        "peer, as shipped": peer.load_peer(),
        "peer, one thread": peer.load_peer(1),
        **{name: model.diacritize for name, model in models.items()},
        "d2, analyze": lambda text: models["d2"].analyze(text).words,
    }
    words = ([word for word in line.split() if word.isalpha()] for line in lines)
    texts = (" ".join(line[:SENTENCE_WORDS]) for line in words if len(line) >= SENTENCE_WORDS)
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(ROUNDS):
        part = list(islice(texts, 200))
        for name, job in jobs.items():
            time.sleep(0.3)  # The peer's idle threads spin for a while.
            times[name] += [seconds(job, text) for text in part]
    medians = {name: statistics.median(values) for name, values in times.items()}
    fastest_peer = min(list(medians.values())[:2])
    print(f"\n| One {SENTENCE_WORDS}-word sentence | ms | x the peer's best time |\n|---|---|---|")
    for name, median in medians.items():
        print(f"| {name} | {1000 * median:.2f} | {median / fastest_peer:.2f} |")


def first_result() -> None:
    programs = {
        "peer": ["-c", peer.FIRST_RESULT.replace("TEXT", repr(SENTENCE))],
        "library": ["-c", f"import diacviz; diacviz.diacritize({SENTENCE!r})"],
        "command": ["-m", "diacviz", "diacritize", "--text", SENTENCE],
    }
    print("\n| A new process to its first result | s | MB |\n|---|---|---|")
    for name, arguments in programs.items():
        usage = sorted(run_python(*arguments) for _ in range(ROUNDS))[ROUNDS // 2]
        print(f"| {name} | {usage.seconds:.2f} | {usage.megabytes:.0f} |")


def evaluation(gold: list[str], model: diacviz.Diacritizer) -> None:
    jobs: dict[str, tuple[Job, int]] = {
        "evaluate, given the output": (lambda part: diacviz.evaluate(part, part).to_dict(), len(gold)),
        "evaluate, with d2": (lambda part: evaluate_model(model, part).to_dict(), len(gold)),
        "hint curves, d2": (lambda part: hint_curves(model, part), 50),
    }
    print("\n| Evaluation | words | s | words | s |\n|---|---|---|---|---|")
    for name, (job, most) in jobs.items():
        cells = (f"{count_words(part):,} | {seconds(job, part):.3f}" for part in (gold[:2], gold[:most]))
        print(f"| {name} | {' | '.join(cells)} |")


def main(text: str, gold: str) -> None:
    models = {name: diacviz.load(name) for name in ("d2", "d3", "moroccan", "auto")}
    with (bz2.open if text.endswith(".bz2") else open)(text, "rt", encoding="utf-8") as file:
        lines = iter(dict.fromkeys(line.strip() for line in islice(file, 60_000)))
    first_result()
    sentences(lines, models)
    bulk(lines, models)
    evaluation(Path(gold).read_text("utf-8").splitlines(), models["d2"])


if __name__ == "__main__":
    main(*sys.argv[1:])
