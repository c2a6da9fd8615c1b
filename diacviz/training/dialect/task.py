"""Training the BiLSTM-CRF on distinct word forms, which are a sixth of the running text."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from diacviz.errors import DiacvizError
from diacviz.inference.dialect.analogies import Analogies
from diacviz.inference.dialect.lexicon import UNKNOWN_WORD, Lexicon
from diacviz.inference.dialect.table import pack_table
from diacviz.models.bilstm_crf import BilstmCrf, export_graph
from diacviz.models.checkpoint import pack_tensors, write_checkpoint
from diacviz.models.config import BilstmCrfConfig
from diacviz.models.crf import viterbi
from diacviz.models.store import weights_of
from diacviz.script import parse
from diacviz.training.dialect.passages import joined, split_passages
from diacviz.training.dialect.recipe import DialectRecipe
from diacviz.training.dialect.tables import build_lexicon, build_table
from diacviz.training.files import Files
from diacviz.training.state import Position

_TEMPERATURES = np.arange(1, 3.01, 0.1).round(1).tolist()
_SAMPLE_WORDS = 64
"""Of each length, to measure the range of the LSTM's input for int8."""


class Forms(NamedTuple):
    """Forms of one length. Every tensor has them on its second axis, so that one index picks a batch."""

    letters: Tensor
    dialects: Tensor
    analogies: Tensor
    labels: Tensor
    counts: Tensor

    def pick(self, chosen: np.ndarray | slice, device: torch.device | str) -> "Forms":
        return Forms(*(values[:, chosen].to(device) for values in self))

    @property
    def inputs(self) -> tuple[Tensor, ...]:
        return self.letters, self.dialects[0], self.analogies


class DialectTask:
    def __init__(self, recipe: DialectRecipe, files: Files, device: str) -> None:
        self.recipe, self.device = recipe, device
        paths = {dialect: files.find(patterns) for dialect, patterns in recipe.texts.items()}
        self.identity = files.digest([path for found in paths.values() for path in found], recipe)
        self.parts = {name: split_passages(files.lines(found), recipe.split) for name, found in paths.items()}
        self.writes = recipe.writes or list(paths)

        training, validation = [], []
        for tag, (dialect, parts) in enumerate(self.parts.items()):
            known, held = (build_lexicon(parse(joined(part))) for part in (parts.training, parts.validation))
            is_new = known.find(held.words) == UNKNOWN_WORD
            if not (known.words and is_new.any()):
                raise DiacvizError(
                    f"There is too little marked text for '{dialect}': "
                    "its validation passages must have words that its training passages lack."
                )
            analogies = Analogies(known)
            training += _forms(known, np.arange(len(known.counts)), known, analogies, tag)
            if dialect in self.writes:
                validation += _forms(held, is_new[held.form_word].nonzero()[0], known, analogies, tag)
        self.training, self.validation = _by_length(training), _by_length(validation)

        classes = torch.cat([forms.labels.flatten() for forms in self.training]).unique().tolist()
        counts = torch.cat([forms.counts[0] for forms in self.training])
        self._mean_weight = counts.pow(recipe.frequency_power).mean().item()
        self._temperature = 1.0
        torch.manual_seed(recipe.training.seed)
        self.network = BilstmCrf(BilstmCrfConfig(list(paths), classes, **dict(recipe.network))).to(device)

    def plan_epoch(self, rng: np.random.Generator) -> Sequence[Any]:
        plan = [
            (index, chosen)
            for index, forms in enumerate(self.training)
            for chosen in np.array_split(
                rng.permutation(forms.letters.shape[1]),
                min(math.ceil(forms.letters.numel() / self.recipe.batch_letters), forms.letters.shape[1]),
            )
        ]
        return [plan[place] for place in rng.permutation(len(plan))]

    def loss(self, item: Any, rng: np.random.Generator, position: Position) -> tuple[Tensor, int]:
        index, chosen = item
        forms = self.training[index].pick(chosen, self.device)
        losses = self.network.crf(self.network(*forms.inputs), forms.labels)
        weights = forms.counts[0].pow(self.recipe.frequency_power) / self._mean_weight
        # Not a mean, or the few words of a rare length would count as much as a full batch.
        return (losses * weights).sum() / self.recipe.batch_letters, len(chosen)

    def validate(self) -> dict[str, float]:
        """The network's word error rate on new words, which are the ones that it is for."""
        crf = self.network.crf
        wrong, surprise = 0.0, np.zeros(len(_TEMPERATURES))
        for forms in (forms.pick(slice(None), self.device) for forms in self.validation):
            emissions = self.network(*forms.inputs)
            path = viterbi(emissions.cpu().numpy(), crf.transitions.detach().cpu().numpy())
            wrong += float((path != forms.labels.cpu().numpy()).any(0) @ forms.counts[0].cpu().numpy())
            surprise += [crf(emissions, forms.labels, heat).sum().item() for heat in _TEMPERATURES]
        self._temperature = _TEMPERATURES[surprise.argmin()]
        words = sum(forms.counts.sum().item() for forms in self.validation)
        return {"loss": 100 * wrong / words, "temperature": self._temperature}

    def save(self, path: Path) -> None:
        samples = [forms.pick(slice(_SAMPLE_WORDS), "cpu").inputs for forms in self.training]
        graphs = {"emissions": export_graph(self.network, samples)}
        tensors = pack_tensors(weights_of(self.network), graphs, {}) | self._tables
        config = replace(self.network.config, temperature=self._temperature)
        write_checkpoint(path, config, tensors, self.recipe.description)

    @cached_property
    def _tables(self) -> dict[str, np.ndarray]:
        """Validation passages are in the tables, since only the network needs them held out."""
        tensors: dict[str, np.ndarray] = {}
        for dialect in self.writes:
            parts = self.parts[dialect]
            tensors |= pack_table(dialect, build_table(parse(joined(parts.training + parts.validation))))
        return tensors


def _forms(
    lexicon: Lexicon, chosen: np.ndarray, known: Lexicon, analogies: Analogies, tag: int
) -> list[Forms]:
    """The ``chosen`` forms of a lexicon, by length, with analogies from the ``known`` words."""
    in_known, groups = known.find(lexicon.words), []
    for size in np.unique(lexicon.form_sizes[chosen]):
        forms = chosen[lexicon.form_sizes[chosen] == size]
        words = lexicon.form_word[forms]
        letters = lexicon.letters[lexicon.word_letters[words] + np.arange(size)[:, None]].astype(np.int64)
        arrays = (
            letters,
            np.full((1, len(forms)), tag),
            analogies.describe(letters, in_known[words]),
            lexicon.labels_of(forms).reshape(-1, size).T.astype(np.int64),
            lexicon.counts[None, forms].astype(np.float32),
        )
        groups.append(Forms(*map(torch.from_numpy, arrays)))
    return groups


def _by_length(groups: list[Forms]) -> list[Forms]:
    """Joins the dialects' groups, so that a batch has both."""
    alike = (
        [forms for forms in groups if len(forms.letters) == size]
        for size in sorted({len(forms.letters) for forms in groups})
    )
    return [Forms(*(torch.cat(tensors, 1) for tensors in zip(*same, strict=True))) for same in alike]
