"""What a run stores so that it can go on after a kill: weights, optimiser and position, in one file."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import nn

from diacviz.errors import DiacvizError
from diacviz.training.optimizer import Optimizer

VERSION = "1"


@dataclass
class Position:
    """How far a run has come. Every random draw is seeded from it, so no generator needs saving."""

    epoch: int = 0
    batch: int = 0  # within the epoch
    step: int = 0
    tokens: int = 0
    seconds: float = 0
    spent: float = 0  # the share of the budget
    rate_factor: float = 1
    best_loss: float | None = None
    stale_validations: int = 0
    finished: bool = False


def save_state(
    path: Path, identity: str, position: Position, network: nn.Module, optimizer: Optimizer
) -> None:
    tensors = {f"network.{name}": value for name, value in network.state_dict().items()}
    tensors |= {f"optimizer.{name}": value for name, value in optimizer.tensors().items()}
    metadata = {"version": VERSION, "identity": identity, "position": json.dumps(asdict(position))}
    partial = path.with_suffix(".partial")
    # Copies, because cuDNN keeps an LSTM's matrices in one buffer, which safetensors refuses.
    save_file(
        {name: value.to("cpu", copy=True).contiguous() for name, value in tensors.items()}, partial, metadata
    )
    partial.replace(path)


def load_state(path: Path, identity: str, network: nn.Module, optimizer: Optimizer) -> Position:
    """Restore the network and the optimiser, and return the position. ``identity`` must be the saved one."""
    try:
        with safe_open(path, "pt") as file:
            metadata, names = file.metadata() or {}, file.keys()
            tensors = {name: file.get_tensor(name).clone() for name in names}
    except SafetensorError as error:
        raise DiacvizError(f"{path} is damaged ({error}). Delete it to start the run again.") from error
    if metadata.get("version") != VERSION:
        raise DiacvizError(
            f"{path} is not a training state of version {VERSION}. Choose another --out folder."
        )
    if metadata["identity"] != identity:
        raise DiacvizError(
            f"{path.parent} holds a run with another recipe or other data. Choose another --out folder."
        )

    def under(prefix: str) -> dict:
        return {
            name.removeprefix(prefix): value for name, value in tensors.items() if name.startswith(prefix)
        }

    network.load_state_dict(under("network."))
    optimizer.restore(under("optimizer."))
    return Position(**json.loads(metadata["position"]))
