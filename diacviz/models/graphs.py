"""The ONNX graphs of D2's and D3's stages."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from diacviz.models.batch import make_batch
from diacviz.models.config import STANDARD_CLASSES, D3Config
from diacviz.models.d2 import D2
from diacviz.models.export import PINS, Int8Linear, trace, with_int8_lstms
from diacviz.models.signatures import INPUTS, OUTPUTS
from diacviz.models.stages import decode, encode
from diacviz.models.subwords import Subwords
from diacviz.script import parse
from diacviz.script.letters import LETTERS
from diacviz.script.marks import STYLES

_SAMPLE_WINDOWS, _SAMPLE_WIDTH = 48, 24
_READ_LSTM_OUTPUT = {"words.context", "words.key", "words.value", "attend.query"}


def export_graphs(network: D2, vocabulary: Sequence[str]) -> dict[str, bytes]:
    """Traces each stage of a network that is on the CPU, in evaluation mode."""
    examples: dict[str, tuple[Tensor, ...]] = {}
    stages = {name: module for name, module in network.named_children() if name in INPUTS}
    hooks = [
        module.register_forward_pre_hook(lambda _, inputs, name=name: examples.update({name: inputs}))
        for name, module in stages.items()
    ]

    def run_sample() -> None:
        _run_sample(network, vocabulary)
        for hook in hooks:
            hook.remove()

    pinned = with_int8_lstms(network, run_sample)
    for name, module in network.named_modules():
        if name in _READ_LSTM_OUTPUT and isinstance(module, torch.nn.Linear):
            pinned.set_submodule(name, Int8Linear(module))
    if "decoder" in examples:
        *inputs, hidden, _ = examples["decoder"]
        state = torch.nn.functional.pad(hidden, (0, PINS))
        examples["decoder"] = (*inputs, state, state.clone())
    return {
        stage: trace(
            pinned.get_submodule(stage),
            {
                name: (example, axes)
                for (name, axes), example in zip(INPUTS[stage].items(), examples[stage], strict=True)
            },
            OUTPUTS[stage],
        )
        for stage in stages
    }


def _run_sample(network: D2, vocabulary: Sequence[str]) -> None:
    """Common tokens and made-up words, in every style and with few to many hints: the range of real input."""
    random, count = np.random.default_rng(0), _SAMPLE_WINDOWS * _SAMPLE_WIDTH
    made_up = ["".join(random.choice(list(LETTERS), random.integers(1, 9))) for _ in range(count // 8)]
    common = random.integers(0, len(vocabulary), count) >> random.integers(0, 10, count)
    document = parse(" ".join(random.permutation([*made_up, *(vocabulary[rank] for rank in common)])))
    sizes = document.token_sizes[:count]
    letters = document.letters[: sizes.sum()]
    lengths = np.bincount(np.arange(len(sizes)) // _SAMPLE_WIDTH)
    is_hinted = random.random(len(letters)) < np.linspace(-1, 1, len(letters))
    hints = random.integers(0, STANDARD_CLASSES, len(letters)) * is_hinted
    styles = np.arange(len(lengths)) % len(STYLES)
    batch = make_batch(lengths, styles, document.token_spelling[:count], sizes, letters, hints)
    encoded = encode(
        network, batch, network.embed(Subwords(vocabulary, network.config).bags(document.spellings))
    )
    if isinstance(network.config, D3Config):
        allowed = np.eye(STANDARD_CLASSES, dtype=bool)[hints]
        decode(network, batch, encoded, allowed, network.config.decoder_hidden)
