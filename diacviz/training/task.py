"""Teaching D2, D3 or Flat to mark standard Arabic."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from diacviz.models.d3 import D3
from diacviz.models.lexicon import Lexicon
from diacviz.models.network import Network
from diacviz.models.store import save_network
from diacviz.models.subwords import Subwords
from diacviz.script.marks import STYLES, UNKNOWN
from diacviz.training.dataset import Dataset
from diacviz.training.examples import Example, Examples
from diacviz.training.governors import Governors, Sentences
from diacviz.training.lexicon import build_lexicon
from diacviz.training.recipe import Noise, Recipe
from diacviz.training.sampler import Sampler
from diacviz.training.state import Position
from diacviz.training.targets import total_loss, whole_classes
from diacviz.training.validation import validate
from diacviz.training.windows import into_batches, sliding_windows

_RAMP_STEPS = 10


class MarkingTask:
    def __init__(
        self,
        recipe: Recipe,
        dataset: Dataset,
        network: Network,
        vocabulary: Sequence[str],
        inherited: Lexicon | None,
    ) -> None:
        self.recipe, self.dataset, self.network, self.vocabulary = recipe, dataset, network, vocabulary
        self.identity = hashlib.sha256((recipe.model_dump_json() + dataset.digest).encode()).hexdigest()
        self.lexicon = build_lexicon(dataset, vocabulary, inherited) if recipe.lexicon else inherited
        corpus = dataset.corpus
        reference_counts = corpus.counts_in(dataset.reference) if dataset.reference else None
        self.corpus = corpus if network.config.punctuation else corpus.keeping(corpus.form_size > 0)
        self.sampler = Sampler(self.corpus, recipe.windows, recipe.noise, reference_counts)
        subwords = Subwords(vocabulary, network.config)
        # A GPU is bound by the number of calls, so it takes words of all lengths in one.
        padding = 1 << 30 if network.table.weight.is_cuda else 0
        self.examples = Examples(self.corpus, subwords, recipe.architecture != "d2", padding)
        self.governors = Governors(dataset.treebank, network, subwords) if dataset.treebank else None
        self.epoch_batches = 0

    def plan_epoch(self, rng: np.random.Generator) -> list[np.ndarray | Sentences]:
        plan: list[np.ndarray | Sentences] = [*self.sampler.epoch(self.dataset.training, rng)]
        if self.governors and self.recipe.attention:
            plan += self.governors.batches() * self.recipe.attention.passes
        self.epoch_batches = len(plan)
        return [plan[index] for index in rng.permutation(len(plan))]

    def loss(
        self, item: np.ndarray | Sentences, rng: np.random.Generator, position: Position
    ) -> tuple[Tensor, int]:
        if isinstance(item, Sentences):
            assert self.governors and self.recipe.attention
            loss, tokens = self.recipe.attention.weight * self.governors.total_loss(item, rng), 0
        else:
            loss, tokens = self._marking_loss(item, rng, position), int(item["length"].sum())
        # Over a full batch's size, so that a letter in a small batch counts no more than any other.
        return loss / self.recipe.windows.batch_tokens, tokens

    def validate(self) -> dict[str, float]:
        sets = {name: self._unchanged(*text) for name, text in self.dataset.validation.items()}
        scores = validate(self.network, sets)
        if self.governors:
            scores["attention on governor"] = self.governors.accuracy()
        if "temperature" in scores:
            self.network.config = replace(self.network.config, temperature=scores["temperature"])
        return scores

    def save(self, path: Path) -> None:
        save_network(path, self.network, self.vocabulary, self.recipe.description, lexicon=self.lexicon)

    def _marking_loss(self, windows: np.ndarray, rng: np.random.Generator, position: Position) -> Tensor:
        if not (example := self.examples.make(self.sampler.tokens, windows, self.recipe.noise, rng)):
            return torch.zeros((), requires_grad=True)
        if isinstance(self.network, D3):
            is_told = rng.random(len(example.targets)) < self._forcing(position)
            told = np.where(is_told, whole_classes(example.targets), UNKNOWN)
            output = self.network.teach(example.batch, example.bags, told)
        else:
            output = self.network(example.batch, example.bags)
        return total_loss(output.logits, example.targets)

    def _forcing(self, position: Position) -> float:
        """The share of letters whose true class D3's decoder is told."""
        if not self.recipe.ramp_epochs:
            return 1
        epochs = position.epoch + position.batch / self.epoch_batches
        return int(_RAMP_STEPS * epochs / self.recipe.ramp_epochs) / _RAMP_STEPS

    def _unchanged(self, style: str, lines: np.ndarray) -> Iterator[Example]:
        settings = self.recipe.windows
        windows = sliding_windows(self.corpus, lines, settings.length, settings.stride or settings.length)
        windows["style"] = STYLES.index(style)
        for batch in into_batches(windows, settings.batch_tokens):
            if example := self.examples.make(self.corpus.tokens, batch, Noise(), np.random.default_rng(0)):
                yield example
