"""The training loop, for any network: schedule, validation, early stopping, time limit and exact resume."""

import math
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from diacviz.errors import DiacvizError
from diacviz.training.optimizer import Optimizer
from diacviz.training.progress import Reporter
from diacviz.training.settings import Settings
from diacviz.training.state import Position, load_state, save_state

MODEL_FILE, STATE_FILE, LOG_FILE = "model.safetensors", "state.safetensors", "log.jsonl"
SECONDS_BETWEEN_SAVES = 60


class Task(Protocol):
    """What is learned. To resume exactly, it draws only from the generators it is given and from torch's."""

    @property
    def network(self) -> nn.Module: ...

    @property
    def identity(self) -> str:
        """Differs whenever the recipe or the data does, so that no run resumes from another's state."""

    def plan_epoch(self, rng: np.random.Generator) -> Sequence[Any]:
        """One light item for each batch of an epoch, in order."""

    def loss(self, item: Any, rng: np.random.Generator, position: Position) -> tuple[Tensor, int]:
        """The loss on one planned batch, and its number of tokens."""

    def validate(self) -> dict[str, float]:
        """Scores to report. Early stopping reads the one named ``loss``."""

    def save(self, path: Path) -> None:
        """Write the network as a checkpoint."""


class Run:
    """Trains a task into a folder, going on from the state in that folder if there is one.

    Args:
        is_pretrained: the network as it stands is then early stopping's first candidate.
    """

    def __init__(self, task: Task, settings: Settings, folder: Path, is_pretrained: bool = False) -> None:
        if (folder / MODEL_FILE).exists() and not (folder / LOG_FILE).exists():
            raise DiacvizError(
                f"Training would overwrite {folder / MODEL_FILE}. Choose another --out folder."
            )
        self.task, self.settings, self.folder = task, settings, folder
        self.is_pretrained = is_pretrained
        self.device = next(task.network.parameters()).device
        self.optimizer = Optimizer(task.network, settings, self._uses_bfloat16())
        self.reporter = Reporter(folder / LOG_FILE)
        self.position = Position()
        folder.mkdir(parents=True, exist_ok=True)
        if (folder / STATE_FILE).exists():
            self.position = load_state(folder / STATE_FILE, task.identity, task.network, self.optimizer)

    def train(self, stop_after_minutes: float | None = None) -> bool:
        """Returns whether the run is finished; if it only stopped at the time limit, it can be resumed."""
        position = self.position
        last_save = time.monotonic()
        deadline = math.inf if stop_after_minutes is None else last_save + 60 * stop_after_minutes
        plan: Sequence[Any] = ()
        with self.reporter.bar:
            if self.is_pretrained and self.settings.patience and position == Position():
                self._validate()
            while not position.finished:
                if position.batch == 0 or not plan:
                    plan = self.task.plan_epoch(np.random.default_rng([self.settings.seed, position.epoch]))
                self.step(plan)
                every = self.settings.validate_every
                if position.spent >= 1 or (position.step % every if every else position.batch) == 0:
                    self._validate()
                now = time.monotonic()
                if now >= min(deadline, last_save + SECONDS_BETWEEN_SAVES):
                    self._save_state()
                    last_save = now
                    if now >= deadline:
                        break
        return position.finished

    def step(self, plan: Sequence[Any]) -> None:
        """One update, on the next batches of the epoch's plan."""
        position, settings, began = self.position, self.settings, time.monotonic()
        rng = np.random.default_rng([settings.seed, position.epoch, position.batch + 1])
        torch.manual_seed(int(rng.integers(1 << 62)))
        self.task.network.train()
        items = plan[position.batch : position.batch + settings.batches_per_step]
        total = torch.zeros((), device=self.device)
        for item in items:
            with torch.autocast(self.device.type, torch.bfloat16, enabled=self._uses_bfloat16()):
                loss, tokens = self.task.loss(item, rng, position)
            (loss / len(items)).backward()
            total += loss.detach() / len(items)
            position.tokens += tokens
        if not total.isfinite():
            raise DiacvizError(
                f"The loss is no longer finite at step {position.step}. Lower the recipe's rate."
            )
        self.optimizer.step(self._rate())

        position.step += 1
        position.batch += len(items)
        position.seconds += time.monotonic() - began
        through_epoch = position.batch / len(plan)
        position.spent = max(
            (position.epoch + through_epoch) / (settings.epochs or math.inf),
            position.tokens / (settings.tokens or math.inf),
            position.seconds / 60 / (settings.minutes or math.inf),
        )
        self.reporter.step(position, position.spent or through_epoch, total.item())
        if position.batch == len(plan):
            position.epoch, position.batch = position.epoch + 1, 0

    def _rate(self) -> float:
        settings, position = self.settings, self.position
        rate = settings.rate
        if settings.final_rate is not None:
            rate += (settings.final_rate - rate) * position.spent
        return rate * position.rate_factor * min(1, (position.step + 1) / (settings.warmup_steps + 1))

    def _uses_bfloat16(self) -> bool:
        if self.settings.precision != "auto":
            return self.settings.precision == "bfloat16"
        # Without these instructions bfloat16 is emulated, and slower. On a GPU, cuDNN already uses TF32.
        return self.device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()

    def _validate(self) -> None:
        position, settings = self.position, self.settings
        self.task.network.eval()
        with torch.no_grad(), torch.autocast(self.device.type, torch.bfloat16, enabled=self._uses_bfloat16()):
            scores = self.task.validate()
        is_judged = "loss" in scores and position.epoch >= settings.grace_epochs
        is_stale = is_judged and position.best_loss is not None and scores["loss"] >= position.best_loss
        if is_stale:
            position.stale_validations += 1
            position.rate_factor *= settings.plateau_factor
        elif is_judged:
            position.best_loss, position.stale_validations = scores["loss"], 0
        is_kept = not (is_stale and settings.patience)
        self.reporter.validation(position, scores, is_kept)
        if is_kept:
            partial = self.folder / f"{MODEL_FILE}.partial"
            self.task.save(partial)
            partial.replace(self.folder / MODEL_FILE)
        position.finished = position.spent >= 1 or position.stale_validations == settings.patience
        # Saved at once, so that the state never forgets which model is the best.
        self._save_state()

    def _save_state(self) -> None:
        save_state(
            self.folder / STATE_FILE, self.task.identity, self.position, self.task.network, self.optimizer
        )
