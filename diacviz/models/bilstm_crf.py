"""Two BiLSTM layers over a word's letters, under a CRF (Abdelali et al. 2018, section 4)."""

import copy

import torch
from torch import Tensor, nn
from torch.nn import functional

from diacviz.models.config import ANALOGY_SIZES, BilstmCrfConfig
from diacviz.models.export import trace, with_int8_lstms
from diacviz.models.recurrent import Recurrent
from diacviz.script.letters import LETTERS
from diacviz.script.marks import CLASS_COUNT, SHADDA

_ABSENT = -30.0
"""The score of a class that the training text lacks. It is finite, so that a typed mark can force it."""
_ANALOGY_DROPOUT = 0.1
"""The share of words that are trained without analogies, as some new words have none."""


class Crf(nn.Module):
    """The CRF as training needs it. ``models.crf`` decodes."""

    def __init__(self) -> None:
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(CLASS_COUNT, CLASS_COUNT))

    def forward(self, emissions: Tensor, labels: Tensor, temperature: float = 1.0) -> Tensor:
        """``[words]``, the negative log likelihood of each word's labels.

        Args:
            emissions: ``[steps, words, classes]``
            labels: ``[steps, words]``
        """
        emissions, transitions = emissions / temperature, self.transitions / temperature
        path = emissions.gather(2, labels[..., None]).sum((0, 2)) + transitions[labels[:-1], labels[1:]].sum(
            0
        )
        total = emissions[0]
        for step in emissions[1:]:
            total = (total[:, :, None] + transitions).logsumexp(1) + step
        return total.logsumexp(1) - path


class BilstmCrf(nn.Module):
    """Beyond the paper are the dialect's tag and the analogies, both added to the letter's embedding."""

    absent: Tensor

    def __init__(self, config: BilstmCrfConfig) -> None:
        super().__init__()
        self.config = config
        self.letter = nn.Embedding(len(LETTERS), config.letter_width)
        self.dialect = nn.Embedding(len(config.dialects), config.letter_width)
        nn.init.normal_(self.dialect.weight, std=0.3)
        self.encoder = Recurrent(
            config.letter_width, config.hidden, config.layers, vertical_dropout=config.dropout
        )
        self.classifier = nn.Linear(2 * config.hidden, CLASS_COUNT)
        self.crf = Crf()
        if config.analogies:
            self.analogy = nn.Linear(len(ANALOGY_SIZES) * CLASS_COUNT, config.letter_width)
            self.analogy_vote = nn.Linear(len(ANALOGY_SIZES) * CLASS_COUNT, CLASS_COUNT)
        # Where a typed vowel is itself absent, it should not gain a shadda that is just as absent.
        absent = _ABSENT * (1 + (torch.arange(CLASS_COUNT) > SHADDA))
        absent[list(config.classes)] = 0
        self.register_buffer("absent", absent, persistent=False)

    def forward(self, letters: Tensor, dialects: Tensor, analogies: Tensor) -> Tensor:
        """The CRF's emission scores, ``[steps, words, classes]``, for words of one length.

        Args:
            letters: ``[steps, words]``
            dialects: ``[words]``, indices into ``config.dialects``.
            analogies: ``[steps, words, sizes * classes]``, unread unless ``config.analogies``.
        """
        inputs = self.letter(letters) + self.dialect(dialects)
        if self.config.analogies:
            if self.training:
                analogies = analogies * (torch.rand_like(analogies[:1, :, :1]) > _ANALOGY_DROPOUT)
            inputs = inputs + 2 * self.analogy(analogies)  # Doubled, to start at the embeddings' size.
        scores = self.classifier(self._drop(self.encoder(self._drop(inputs)))).float()
        if self.config.analogies:
            scores = scores + self.analogy_vote(analogies)
        return torch.where(self.absent < 0, self.absent, scores)

    def _drop(self, values: Tensor) -> Tensor:
        return functional.dropout(values, self.config.dropout, self.training)


def export_graph(network: BilstmCrf, samples: list[tuple[Tensor, ...]]) -> bytes:
    """The network as an int8 ONNX graph, scaled to the range of some typical inputs."""
    network = copy.deepcopy(network).cpu().eval()
    pinned = with_int8_lstms(network, lambda: [network(*sample) for sample in samples])
    letters, dialects, analogies = samples[0]
    inputs = {
        "letters": (letters, "steps words"),
        "dialects": (dialects, "words"),
        "analogies": (analogies, "steps words _"),
    }
    return trace(pinned, inputs, ["emissions"])
