"""An LSTM over padded sequences, with the recurrent dropout that torch's own lacks."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


class Recurrent(nn.Module):
    def __init__(
        self,
        width: int,
        hidden: int,
        layers: int = 1,
        *,
        bidirectional: bool = True,
        vertical_dropout: float = 0.0,
        recurrent_dropout: float = 0.0,
    ) -> None:
        super().__init__()
        dropout = vertical_dropout if layers > 1 else 0.0
        self.lstm = nn.LSTM(width, hidden, layers, bidirectional=bidirectional, dropout=dropout)
        self.recurrent_dropout = recurrent_dropout

    def forward(self, inputs: Tensor, lengths: Tensor | None = None) -> Tensor:
        """Encodes ``[steps, sequences, width]``. What lies past a sequence's length has no effect on it."""
        steps, sequences = inputs.shape[:2]
        if self.training and self.recurrent_dropout:
            return self._unrolled(inputs, torch.full((sequences,), steps) if lengths is None else lengths)
        if lengths is None or lengths.min() == steps:  # Packing would turn off the fast CPU kernels.
            return self.lstm(inputs)[0]
        packed = pack_padded_sequence(inputs, lengths.cpu(), enforce_sorted=False)
        return pad_packed_sequence(self.lstm(packed)[0], total_length=steps)[0]

    def step(self, inputs: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """One step of a forward LSTM on ``[sequences, width]``: the output, and the next state."""
        outputs, (hidden, cell) = self.lstm(inputs[None], (hidden, cell))
        return outputs[0], hidden, cell

    def layer_weights(self) -> list[list[list[Tensor]]]:
        """By layer and direction: the input and recurrent matrices, then their biases."""
        weights, directions = self.lstm.all_weights, 1 + self.lstm.bidirectional
        return [weights[first : first + directions] for first in range(0, len(weights), directions)]  # type: ignore[misc]

    def _unrolled(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        is_real = (torch.arange(len(inputs))[:, None] < lengths.cpu())[..., None].to(inputs.device)
        for depth, layer in enumerate(self.layer_weights()):
            inputs = functional.dropout(inputs, self.lstm.dropout if depth else 0.0)
            directions = [
                self._direction(inputs, is_real, weights, backward=bool(index))
                for index, weights in enumerate(layer)
            ]
            inputs = torch.cat(directions, -1)
        return inputs

    def _direction(self, inputs: Tensor, is_real: Tensor, weights: list[Tensor], backward: bool) -> Tensor:
        input_weight, state_weight, input_bias, state_bias = weights
        steps = list(
            zip(functional.linear(inputs, input_weight, input_bias + state_bias), is_real, strict=True)
        )
        hidden = cell = inputs.new_zeros(inputs.shape[1], self.lstm.hidden_size)
        outputs = []
        for from_input, real in reversed(steps) if backward else steps:
            from_state = functional.linear(functional.dropout(hidden, self.recurrent_dropout), state_weight)
            write, keep, candidate, show = (from_input + from_state).chunk(4, -1)
            cell = (keep.sigmoid() * cell + write.sigmoid() * candidate.tanh()) * real
            hidden = show.sigmoid() * cell.tanh()
            outputs.append(hidden)
        return torch.stack(outputs[::-1] if backward else outputs)
