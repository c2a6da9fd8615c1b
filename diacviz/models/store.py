"""Torch networks to checkpoints, and back."""

import copy
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch

from diacviz.errors import DiacvizError
from diacviz.models.bilstm_crf import BilstmCrf
from diacviz.models.checkpoint import Checkpoint, pack_tensors, write_checkpoint
from diacviz.models.d2 import D2
from diacviz.models.d3 import D3
from diacviz.models.flat import Flat
from diacviz.models.graphs import export_graphs
from diacviz.models.lexicon import Lexicon
from diacviz.models.network import Network

NETWORKS: dict[str, Callable[[Any], Any]] = {"d2": D2, "d3": D3, "flat": Flat, "bilstm_crf": BilstmCrf}


def load_network(checkpoint: Checkpoint) -> Any:
    """The checkpoint's torch module, in float32 on the CPU, in evaluation mode."""
    with torch.random.fork_rng(devices=[]):  # Loading must not move the caller's random numbers.
        network = NETWORKS[checkpoint.info.architecture](checkpoint.config)
    try:
        network.load_state_dict({name: torch.tensor(values) for name, values in checkpoint.weights().items()})
    except RuntimeError as error:
        raise DiacvizError(f"The weights of {checkpoint.info.name} do not fit its config: {error}") from error
    return network.eval()


def weights_of(network: torch.nn.Module) -> dict[str, Any]:
    return {name: values.detach().cpu().numpy() for name, values in network.state_dict().items()}


def save_network(
    path: Path,
    network: Network,
    vocabulary: Sequence[str],
    description: str = "",
    base: Path | None = None,
    lexicon: Lexicon | None = None,
) -> None:
    """Writes a checkpoint, with graphs for the fast CPU path if the network is a D2 or a D3.

    Args:
        base: a checkpoint in the same folder, which then holds the tensors that the two share.
    """
    network = copy.deepcopy(network).cpu().float().eval()
    with torch.random.fork_rng(devices=[]), torch.autocast("cpu", enabled=False):
        graphs = export_graphs(network, vocabulary) if isinstance(network, D2) else {}
    tensors = pack_tensors(weights_of(network), graphs, {"vocabulary": vocabulary})
    write_checkpoint(
        path, network.config, tensors | (lexicon.tensors() if lexicon else {}), description, base
    )
