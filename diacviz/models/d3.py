"""D3: D2's encoder under a decoder that is told each previous mark (AlKhamissi et al. 2020, 3.2.3)."""

import numpy as np
import torch
from torch import Tensor, nn

from diacviz.models.batch import Batch
from diacviz.models.config import STANDARD_CLASSES, D3Config
from diacviz.models.d2 import D2
from diacviz.models.recurrent import Recurrent
from diacviz.models.stages import Output, encode, in_reading_order
from diacviz.models.subwords import Bags
from diacviz.script.marks import UNKNOWN


class Decoder(nn.Module):
    """A forward LSTM over a window's letters: ``z``, the previous class, and a flag at each word's start."""

    def __init__(self, config: D3Config) -> None:
        super().__init__()
        self.encoder = Recurrent(
            config.feature_width + STANDARD_CLASSES + 1,
            config.decoder_hidden,
            bidirectional=False,
            recurrent_dropout=config.recurrent_dropout,
        )
        self.dropout = nn.Dropout(config.decoder_dropout)
        self.classifier = nn.Linear(config.decoder_hidden, STANDARD_CLASSES)

    def forward(
        self,
        states: Tensor,
        view: Tensor,
        previous: Tensor,
        first_letter: Tensor,
        hidden: Tensor,
        cell: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """One letter of each window, from ``[windows, ...]``: its logits, and the next state."""
        output, hidden, cell = self.encoder.step(
            torch.cat([states, view, previous, first_letter], -1), hidden, cell
        )
        return self.classifier(output), hidden, cell

    def teach(self, states: Tensor, view: Tensor, previous: Tensor, first_letter: Tensor) -> Tensor:
        """Every letter at once, from ``[windows, letters, ...]``, when the previous classes are given."""
        inputs = torch.cat([part.to(states.dtype) for part in (states, view, previous, first_letter)], -1)
        return self.classifier(self.dropout(self.encoder(inputs.transpose(0, 1)))).transpose(0, 1)


class D3(D2):
    """The encoder's weights have D2's names, so a D2's state loads into it."""

    def __init__(self, config: D3Config) -> None:
        super().__init__(config)
        self.decoder = Decoder(config)

    def teach(self, batch: Batch, bags: Bags, told: np.ndarray) -> Output:
        """Teacher forcing, on a frozen encoder. ``stages.decode`` is the free-running counterpart.

        Args:
            told: ``[letters]``, the class that the next letter is told, or ``UNKNOWN`` for no signal.
        """
        with torch.no_grad():
            encoded = encode(self, batch, self.embed(bags))
        one_hot = np.eye(STANDARD_CLASSES, dtype=np.float32)[told] * (told != UNKNOWN)[:, None]
        previous = np.pad(batch.by_window(one_hot)[:, :-1], ((0, 0), (1, 0), (0, 0)))
        first_letter = self.array(batch.first_letter[..., None])
        logits = self.decoder.teach(encoded.states, encoded.view, self.array(previous), first_letter)
        return Output(in_reading_order(self, batch, logits), None)
