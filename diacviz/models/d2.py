"""D2: words, then each word's letters, joined by cross-level attention (AlKhamissi et al. 2020).

Each stage is a module of its own, so that it can be exported as a graph; ``stages.encode`` joins them.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from diacviz.models.batch import Batch
from diacviz.models.config import HINT_KINDS, HINT_PLACES, STANDARD_CLASSES, D2Config
from diacviz.models.network import Network
from diacviz.models.recurrent import Recurrent
from diacviz.models.stages import Output, encode, in_reading_order
from diacviz.models.subwords import Bags
from diacviz.script.letters import LETTERS
from diacviz.script.marks import STYLES

REACH = 16
"""Distances between words beyond this share one attention bias."""
_MASKED = -1e4  # Its weight is exactly 0, and unlike infinity it is safe in float16 and in a row of its own.


def _small_table(rows: int, width: int) -> nn.Parameter:
    """For an embedding that is added to another, and should not drown it at the start."""
    return nn.Parameter(0.2 * torch.randn(rows, width))


def _encoder(config: D2Config, width: int, hidden: int, layers: int) -> Recurrent:
    return Recurrent(
        width,
        hidden,
        layers,
        vertical_dropout=config.vertical_dropout,
        recurrent_dropout=config.recurrent_dropout,
    )


class WordEncoder(nn.Module):
    """The paper's ``f``."""

    def __init__(self, config: D2Config) -> None:
        super().__init__()
        self.config = config
        width, encoded = config.vector_width, 2 * config.word_hidden
        self.norm = nn.LayerNorm(width) if config.normalize_vectors else nn.Identity()
        if config.styles:
            self.style = _small_table(len(STYLES), width)
        if config.encoder_hints:
            self.hint = _small_table(HINT_PLACES * HINT_KINDS, width)
        self.encoder = _encoder(config, width, config.word_hidden, config.word_layers)
        self.context = (
            nn.Linear(encoded, config.context_width, bias=False) if config.context_width else nn.Identity()
        )
        if config.attention_width:
            self.key = nn.Linear(encoded, config.attention_width, bias=False)
            self.value = nn.Linear(encoded, config.attention_width, bias=False)

    def forward(
        self, vectors: Tensor, visible: Tensor, hints: Tensor, styles: Tensor, lengths: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Encodes ``[width, windows, ...]`` as ``Batch`` lays it out.

        Returns:
            What each word's letters are told, ``[width * windows, context_width]``, and the attention's keys
            and values, ``[windows, width, attention_width]``.
        """
        if self.training and self.config.sentence_dropout:
            visible = visible * (torch.rand_like(visible) >= self.config.sentence_dropout)
        words = self.norm(vectors) * visible
        if self.config.styles:
            words = words + self.style[styles]
        if self.config.encoder_hints:
            words = words + hints @ self.hint
        words = self.encoder(words, lengths)
        keys = values = words[..., :0]
        if self.config.attention_width:
            keys, values = self.key(words), self.value(words)
        return self.context(words).flatten(0, 1), keys.transpose(0, 1), values.transpose(0, 1)


class LetterEncoder(nn.Module):
    """The paper's ``g`` (eq. 1). It never sees past the ends of one word."""

    def __init__(self, config: D2Config) -> None:
        super().__init__()
        self.config = config
        self.letter = nn.Parameter(torch.randn(len(LETTERS), config.letter_width))
        if config.encoder_hints:
            self.hint = _small_table(HINT_KINDS - 1, config.letter_width)
        width = config.letter_width + (config.context_width or 2 * config.word_hidden)
        self.dropout = nn.Dropout(config.feature_dropout)
        self.encoder = _encoder(config, width, config.char_hidden, config.char_layers)

    def forward(self, letters: Tensor, hints: Tensor, context: Tensor, lengths: Tensor) -> tuple[Tensor]:
        """Encodes a ``WordGroup``, given its ``[words, context_width]``, as ``[longest * words, states]``."""
        embedded = functional.embedding(letters, self.letter)
        if self.config.encoder_hints:
            embedded = embedded + functional.embedding(hints, functional.pad(self.hint, (0, 0, 1, 0)))
        inputs = torch.cat([embedded.to(context.dtype), context.expand(letters.shape[0], -1, -1)], -1)
        return (self.encoder(self.dropout(inputs), lengths).flatten(0, 1),)


class CrossLevelAttention(nn.Module):
    """Lets each letter read the other words of its window (eq. 3-4), and classifies it (eq. 2)."""

    def __init__(self, config: D2Config) -> None:
        super().__init__()
        self.config = config
        if config.attention_width:
            self.query = nn.Linear(2 * config.char_hidden, config.attention_width, bias=False)
            self.output = nn.Linear(config.attention_width, config.attention_width, bias=False)
            if config.distance_bias:  # Near words start out favoured.
                self.distance_bias = nn.Parameter(-0.15 * torch.arange(-REACH, REACH + 1.0).abs())
        self.classifier = nn.Linear(config.feature_width, STANDARD_CLASSES)

    def forward(
        self, states: Tensor, keys: Tensor, values: Tensor, own_word: Tensor, lengths: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The logits, the attention view and the attention weights, each ``[windows, letters, ...]``.

        Args:
            states: ``[windows, letters, 2 * char_hidden]``
            keys, values: ``[windows, words, attention_width]``
            own_word: ``[windows, letters]``, the index of the word that each letter belongs to.
        """
        if not self.config.attention_width:
            return self.classifier(states), states[..., :0], states[..., :0]
        place = torch.arange(keys.shape[1], device=keys.device)
        padding = (place >= lengths[:, None])[:, None] * _MASKED
        scores = (self.query(states) @ keys.transpose(1, 2)).float() * self.config.attention_width**-0.5
        weights = (scores + functional.embedding(own_word, self._bias(place)) + padding).softmax(-1)
        weights = weights * (lengths > 1)[:, None, None]  # A lone word has nothing to attend to.
        view = self.output(weights.to(values.dtype) @ values)
        # The classifier on [states; view], without the cost of copying them side by side.
        on_states, on_view = self.classifier.weight.split(
            [2 * self.config.char_hidden, self.config.attention_width], 1
        )
        return (
            functional.linear(states, on_states, self.classifier.bias) + functional.linear(view, on_view),
            view,
            weights,
        )

    def _bias(self, place: Tensor) -> Tensor:
        """``[own word, attended word]``, masking the letter's own word."""
        distance = place - place[:, None]
        mask = (distance == 0) * _MASKED
        if not self.config.distance_bias:
            return mask
        return mask + self.distance_bias[distance.clamp(-REACH, REACH) + REACH]


class D2(Network):
    def __init__(self, config: D2Config) -> None:
        super().__init__(config)
        self.words = WordEncoder(config)
        self.letters = LetterEncoder(config)
        self.attend = CrossLevelAttention(config)

    def forward(self, batch: Batch, bags: Bags) -> Output:
        """Classifies every letter. ``batch.spelling`` indexes ``bags``."""
        encoded = encode(self, batch, self.embed(bags))
        attention = in_reading_order(self, batch, encoded.attention) if self.config.attention_width else None
        return Output(in_reading_order(self, batch, encoded.logits), attention)
