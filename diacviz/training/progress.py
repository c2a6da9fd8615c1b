"""A run's reports: a bar on a terminal, a line for each validation, and the same lines in a log file."""

import json
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from diacviz.training.state import Position

LOG_VERSION = 1
console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)


class Reporter:
    def __init__(self, log: Path) -> None:
        self.log = log
        self.bar = Progress(
            BarColumn(),
            TaskProgressColumn(),
            TextColumn("{task.description}"),
            console=console,
            transient=True,
            disable=not console.is_terminal,
        )
        self.task = self.bar.add_task("", total=1)
        self.losses: list[float] = []

    def step(self, position: Position, done: float, loss: float) -> None:
        self.losses.append(loss)
        self.bar.update(self.task, completed=done, description=f"{_summary(position)}, loss {loss:.4f}")

    def validation(self, position: Position, scores: dict[str, float], is_kept: bool) -> None:
        if self.losses:
            scores = {"training loss": sum(self.losses) / len(self.losses)} | scores
            self.losses.clear()
        figures = ", ".join([_summary(position), *(f"{name} {value:.4g}" for name, value in scores.items())])
        console.print(figures if is_kept else f"{figures} (no better, so not kept)")
        record = {"version": LOG_VERSION, "step": position.step, "tokens": position.tokens}
        with self.log.open("a", encoding="utf-8") as file:
            print(json.dumps(record | {"seconds": round(position.seconds, 1), "scores": scores}), file=file)


def _summary(position: Position) -> str:
    speed = position.tokens / max(position.seconds, 1e-9)
    return f"step {position.step}, {position.tokens:,} tokens ({speed:,.0f} a second)"
