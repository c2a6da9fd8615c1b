"""Exports torch modules as ONNX graphs whose LSTMs run in int8, with results that do not depend on the batch.

onnxruntime's int8 LSTM takes its scales from the smallest and largest value in the whole batch, for the input
and for the state at every step, so one line's marks could change with its neighbours. Both ranges are pinned
here: the input is scaled into -1..1 and gains two constant columns at those bounds, and the state gains two
units that nothing reads and that saturate at least as fast as any other unit can.
"""

import copy
import io
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from diacviz.models.checkpoint import quantize_rows
from diacviz.models.recurrent import Recurrent

PINS = 2
"""The columns and units that are added to pin a range."""
_SATURATING_BIAS = 30.0
_LARGEST_WEIGHT = 63  # With 8 bits, sums overflow on x86 processors that lack VNNI.
_HEADROOM = 1.1
_ONNX_GATES = [0, 3, 1, 2]  # torch has input, forget, cell, output; ONNX has input, output, forget, cell.


class _Int8Lstm(torch.autograd.Function):
    """Stands for onnxruntime's operator while a module is traced, which needs only its shapes."""

    @staticmethod
    def forward(
        _: Any, inputs: Tensor, weight: Tensor, *rest: Tensor | None
    ) -> tuple[Tensor, Tensor, Tensor]:
        directions, hidden = weight.shape[0], weight.shape[2] // 4
        outputs = inputs.new_zeros(inputs.shape[0], directions, inputs.shape[1], hidden)
        return outputs, outputs[0].clone(), outputs[0].clone()

    @staticmethod
    def symbolic(graph: Any, inputs: Any, weight: Any, *rest: Any) -> Any:
        directions, _, gates = weight.type().sizes()
        absent = graph.op("prim::Constant")
        absent.setType(torch.OptionalType.ofTensor())
        outputs = graph.op(
            "com.microsoft::DynamicQuantizeLSTM",
            *(absent if value is None else value for value in (inputs, weight, *rest)),
            direction_s="bidirectional" if directions == 2 else "forward",
            hidden_size_i=gates // 4,
            outputs=3,
        )
        state = [directions, None, gates // 4]
        for output, sizes in zip(outputs, ([None, *state], state, state), strict=True):
            output.setType(inputs.type().with_dtype(torch.float32).with_sizes(sizes))
        return outputs


class _PinnedLayer(nn.Module):
    def __init__(self, directions: list[list[Tensor]], input_range: np.ndarray) -> None:
        """Takes one layer of ``Recurrent.layer_weights``, and the largest size of each input column."""
        super().__init__()
        on_input, on_state, input_bias, state_bias = (
            np.stack([weight.detach().numpy() for weight in kind]) for kind in zip(*directions, strict=True)
        )
        bias = _with_pinning_units(input_bias + state_bias)
        bias[:, :, -PINS:] = _SATURATING_BIAS
        bias[:, -1, -1] = -_SATURATING_BIAS
        bias = bias.reshape(len(bias), -1)
        self.bias = torch.from_numpy(np.concatenate([bias, np.zeros_like(bias)], 1))
        self.input_weight, self.input_scale = _quantized(on_input * input_range)
        self.state_weight, self.state_scale = _quantized(on_state)
        self.zero_point = torch.zeros(self.input_scale.shape, dtype=torch.int8)

    def forward(
        self, inputs: Tensor, lengths: Tensor | None, hidden: Tensor | None = None, cell: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """From ``[steps, sequences, width]`` within -1..1, as ``nn.LSTM`` does. The state keeps its pins."""
        pins = torch.tensor([1.0, -1.0]).expand(inputs.shape[0], inputs.shape[1], PINS)
        outputs, hidden, cell = _Int8Lstm.apply(
            torch.cat([inputs, pins], -1),
            *(self.input_weight, self.state_weight, self.bias, lengths, hidden, cell, None),
            *(self.input_scale, self.zero_point, self.state_scale, self.zero_point),
        )
        return outputs[..., :-PINS].transpose(1, 2).flatten(2), hidden, cell


def _with_pinning_units(values: np.ndarray) -> np.ndarray:
    """From torch's ``[directions, 4 * hidden, ...]`` to ONNX's ``[directions, 4, hidden + PINS, ...]``."""
    gates = values.reshape(len(values), 4, -1, *values.shape[2:])[:, _ONNX_GATES]
    return np.pad(gates, [(0, 0), (0, 0), (0, PINS)] + [(0, 0)] * (values.ndim - 2))


def _quantized(weight: np.ndarray) -> tuple[Tensor, Tensor]:
    rows = np.pad(_with_pinning_units(weight), [(0, 0)] * 3 + [(0, PINS)])
    integers, scales = quantize_rows(rows.reshape(len(rows), -1, rows.shape[-1]), _LARGEST_WEIGHT)
    return torch.from_numpy(integers.transpose(0, 2, 1).copy()), torch.from_numpy(scales)


class _PinnedRecurrent(nn.Module):
    """Takes the place of a ``Recurrent``."""

    def __init__(self, source: Recurrent, input_range: Tensor) -> None:
        super().__init__()
        self.input_factor = 1 / input_range
        self.layers = nn.ModuleList(
            _PinnedLayer(directions, np.ones(1, np.float32) if depth else input_range.numpy())
            for depth, directions in enumerate(source.layer_weights())
        )

    def forward(self, inputs: Tensor, lengths: Tensor | None = None) -> Tensor:
        inputs = (inputs * self.input_factor).clamp(-1, 1)
        for layer in self.layers:
            inputs = layer(inputs, None if lengths is None else lengths.int())[0]
        return inputs

    def step(self, inputs: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        outputs, hidden, cell = self.layers[0](
            (inputs[None] * self.input_factor).clamp(-1, 1), None, hidden, cell
        )
        return outputs[0], hidden, cell


class _Int8Product(torch.autograd.Function):
    """Stands for a product with an int8 matrix, of inputs within -1..1."""

    @staticmethod
    def forward(_: Any, inputs: Tensor, weight: Tensor, scales: Tensor) -> Tensor:
        return inputs @ weight.float() * scales

    @staticmethod
    def symbolic(graph: Any, inputs: Any, weight: Any, scales: Any) -> Any:
        step = graph.op("Constant", value_t=torch.tensor(1 / 127))
        zero = graph.op("Constant", value_t=torch.tensor(128, dtype=torch.uint8))
        integers = graph.op("QuantizeLinear", inputs, step, zero)
        product = graph.op("com.microsoft::MatMulIntegerToFloat", integers, weight, step, scales, zero)
        sizes = [None] * (inputs.type().dim() - 1) + weight.type().sizes()[1:]
        return product.setType(inputs.type().with_dtype(torch.float32).with_sizes(sizes))


class Int8Linear(nn.Module):
    """Takes the place of a linear layer without bias that reads an LSTM's output, whose range is known."""

    def __init__(self, source: nn.Linear) -> None:
        super().__init__()
        integers, scales = quantize_rows(source.weight.detach().numpy(), _LARGEST_WEIGHT)
        self.weight, self.scales = torch.from_numpy(integers.T.copy()), torch.from_numpy(scales)

    def forward(self, inputs: Tensor) -> Tensor:
        return _Int8Product.apply(inputs, self.weight, self.scales)


def with_int8_lstms(network: nn.Module, run_sample: Callable[[], object]) -> nn.Module:
    """A copy for ``trace``, in which each ``Recurrent`` is scaled to the inputs that ``run_sample`` gives it.

    Args:
        network: on the CPU, in evaluation mode.
        run_sample: runs the network on typical input.
    """
    ranges: dict[nn.Module, Tensor] = {}

    def record(lstm: nn.Module, inputs: tuple[Any, ...]) -> None:
        rows = inputs[0].data.flatten(0, -2)  # Tensors and packed sequences both have data.
        ranges[lstm] = rows.abs().amax(0).maximum(ranges.get(lstm, torch.tensor(1e-3)))

    recurrents = [module for module in network.modules() if isinstance(module, Recurrent)]
    hooks = [module.lstm.register_forward_pre_hook(record) for module in recurrents]
    with torch.no_grad():
        run_sample()
    for hook in hooks:
        hook.remove()
    # deepcopy takes the copy of an object from its memo where there is one.
    memo = {id(module): _PinnedRecurrent(module, _HEADROOM * ranges[module.lstm]) for module in recurrents}
    return copy.deepcopy(network, memo)


def trace(module: nn.Module, inputs: Mapping[str, tuple[Tensor, str]], outputs: list[str]) -> bytes:
    """The module as an ONNX graph.

    Args:
        inputs: by name, an example and its axes, such as ``"steps words _"``, where ``_`` has a fixed size.
    """
    free_axes = {
        name: {index: axis for index, axis in enumerate(axes.split()) if axis != "_"}
        for name, (_, axes) in inputs.items()
    }
    graph = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():  # The tracer warns of every constant.
        torch.onnx.export(
            module,
            tuple(example for example, _ in inputs.values()),
            graph,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=free_axes,
            opset_version=17,
            dynamo=False,
        )
    return graph.getvalue()
