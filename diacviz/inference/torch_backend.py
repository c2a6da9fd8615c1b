"""The torch modules themselves, in float32: the reference on a CPU, and the path on a GPU."""

from dataclasses import replace

import numpy as np
import torch

from diacviz.errors import DiacvizError
from diacviz.inference.backend import BatchSizes
from diacviz.models.batch import Batch
from diacviz.models.network import Network
from diacviz.models.stages import Output, decode, encode, in_reading_order
from diacviz.models.subwords import Bags


def choose_device(name: str) -> torch.device:
    """``auto`` is CUDA where there is one."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
        torch.empty(0, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).partition("\n")[0]
        raise DiacvizError(f"The device {name!r} cannot be used ({reason}). Try 'cpu'.") from error
    return device


class TorchBackend:
    def __init__(self, network: Network) -> None:
        self._network = network
        # A GPU is bound by the number of calls; a CPU by padding, which turns off its fast kernels.
        on_gpu = network.table.weight.is_cuda
        self.sizes = BatchSizes(65_536, 16_384, 1 << 30) if on_gpu else BatchSizes(4096, 0, 0)

    def prepare(self, bags: Bags) -> Bags:
        return bags

    @torch.inference_mode()
    def classify(self, batch: Batch, words: Bags, allowed: np.ndarray | None, attention: bool) -> Output:
        network = self._network
        used, spelling = np.unique(batch.spelling, return_inverse=True)
        batch, bags = replace(batch, spelling=spelling), words.select(used)
        if allowed is None:
            logits, weights = network(batch, bags)
        else:
            encoded = encode(network, batch, network.embed(bags))
            logits = decode(network, batch, encoded, allowed, network.config.decoder_hidden)  # type: ignore[attr-defined]
            logits, weights = (
                in_reading_order(network, batch, values) for values in (logits, encoded.attention)
            )
        return Output(logits.float().cpu().numpy(), weights.float().cpu().numpy() if attention else None)
