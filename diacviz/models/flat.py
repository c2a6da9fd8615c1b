"""Flat: the baseline of AlKhamissi et al. 2020 (Table 4), which reads a window as one sequence of letters.

The paper gives it four Bi-LSTM layers and 13.304M parameters. D2's four layers in one stack, over each
letter's embedding beside its word's vector, come to that number.
"""

from typing import Any

import numpy as np
import torch
from torch import nn

from diacviz.models.batch import Batch
from diacviz.models.config import STANDARD_CLASSES, FlatConfig
from diacviz.models.network import Network
from diacviz.models.recurrent import Recurrent
from diacviz.models.stages import Output, in_reading_order
from diacviz.models.subwords import Bags
from diacviz.script.letters import LETTERS


class Flat(Network):
    def __init__(self, config: FlatConfig) -> None:
        super().__init__(config)
        dropouts: dict[str, Any] = {
            "vertical_dropout": config.vertical_dropout,
            "recurrent_dropout": config.recurrent_dropout,
        }
        self.letter = nn.Embedding(len(LETTERS), config.letter_width)
        width = config.letter_width + config.vector_width
        self.lower = Recurrent(width, config.word_hidden, config.word_layers, **dropouts)
        self.dropout = nn.Dropout(config.feature_dropout)
        self.upper = Recurrent(2 * config.word_hidden, config.char_hidden, config.char_layers, **dropouts)
        self.classifier = nn.Linear(2 * config.char_hidden, STANDARD_CLASSES)

    def forward(self, batch: Batch, bags: Bags) -> Output:
        """Classifies every letter. ``batch.spelling`` indexes ``bags``."""
        visible = self.array(batch.visible)
        if self.training:
            visible = visible * (torch.rand_like(visible) >= self.config.sentence_dropout)
        words = self.take(self.embed(bags), batch.spelling) * visible

        windows, most_letters = batch.own_word.shape
        own_word = self.take(words.flatten(0, 1), batch.own_word.T * windows + np.arange(windows))
        letters = self.letter(self.array(batch.by_window(batch.letters).T))
        # A window of punctuation alone still gets one step, which nothing reads.
        lengths = self.array(np.bincount(batch.reading_order // most_letters, minlength=windows).clip(min=1))
        states = self.lower(torch.cat([letters, own_word], -1), lengths)
        states = self.upper(self.dropout(states), lengths)
        return Output(in_reading_order(self, batch, self.classifier(states).transpose(0, 1)), None)
