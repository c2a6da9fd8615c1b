"""The sizes and switches of each network. The defaults are those of the shipped models."""

from collections.abc import Sequence
from dataclasses import dataclass

STANDARD_CLASSES = 15
"""Standard Arabic has every class but the last, shadda with sukun."""
HINT_KINDS = 16
"""To the encoder a hint is none, one of the 14 marked classes, or pinned bare."""
HINT_PLACES = 4
"""The word encoder tells apart hints on a word's last three letters, and on the rest."""
ANALOGY_SIZES = range(2, 8)
"""The dialects' network is told how runs of these many letters are marked in known words."""


@dataclass(frozen=True)
class D2Config:
    """The two-level encoder with cross-level attention.

    Attributes:
        vocabulary_size: tokens with a fastText row of their own.
        buckets, min_ngram, max_ngram: fastText's hashed character n-grams.
        context_width: what the character encoder sees of its word is projected to this; 0 for no projection.
        attention_width: 0 for no attention.
        normalize_vectors, styles, encoder_hints, distance_bias, punctuation: additions to the paper.
        vertical_dropout: between stacked LSTM layers.
        recurrent_dropout: on the state that an LSTM passes on, drawn anew at each step.
        feature_dropout: on the character encoder's input.
        sentence_dropout: the share of words whose vector is replaced by zeros.
        window: the most tokens read at once.
        margin: tokens at a window's inner edge that are left to the next window.
        temperature: divides the logits at inference, to calibrate confidence.
    """

    vocabulary_size: int = 32_000
    buckets: int = 96_000
    min_ngram: int = 2
    max_ngram: int = 5
    vector_width: int = 96
    word_hidden: int = 256
    word_layers: int = 2
    context_width: int = 96
    letter_width: int = 32
    char_hidden: int = 160
    char_layers: int = 1
    attention_width: int = 64
    normalize_vectors: bool = True
    styles: bool = True
    encoder_hints: bool = True
    distance_bias: bool = True
    punctuation: bool = True
    vertical_dropout: float = 0.0
    recurrent_dropout: float = 0.0
    feature_dropout: float = 0.0
    sentence_dropout: float = 0.04
    window: int = 64
    margin: int = 8
    temperature: float = 1.0

    @property
    def feature_width(self) -> int:
        """The width of ``z``, a letter's encoding beside its attention view."""
        return 2 * self.char_hidden + self.attention_width


@dataclass(frozen=True)
class D3Config(D2Config):
    """D2's encoder under a decoder. The temperature is the decoder's."""

    decoder_hidden: int = 192
    decoder_dropout: float = 0.1


@dataclass(frozen=True)
class FlatConfig(D2Config):
    """The word encoder's and the character encoder's layers in one stack, with none of D2's additions."""

    attention_width: int = 0
    encoder_hints: bool = False
    styles: bool = False


@dataclass(frozen=True)
class BilstmCrfConfig:
    """The character-level network for dialects (Abdelali et al. 2018).

    Attributes:
        dialects: those that the network was trained on, in the order of their tags.
        classes: the classes that its training text has.
        analogies: whether a letter is told how the same letters are marked in other known words.
        lookup: whether known words take their marks from the table of forms.
        temperature: divides the scores at inference, to calibrate confidence.
    """

    dialects: Sequence[str] = ()
    classes: Sequence[int] = ()
    letter_width: int = 100
    hidden: int = 200
    layers: int = 2
    dropout: float = 0.25
    analogies: bool = True
    lookup: bool = True
    temperature: float = 1.0


CONFIGS: dict[str, type] = {"d2": D2Config, "d3": D3Config, "flat": FlatConfig, "bilstm_crf": BilstmCrfConfig}
