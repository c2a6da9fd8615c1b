"""Scores a network during training, and finds the temperature that calibrates its confidence."""

from collections.abc import Iterable, Mapping

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from diacviz.models.config import STANDARD_CLASSES
from diacviz.models.d3 import D3
from diacviz.models.network import Network
from diacviz.models.stages import decode, encode, in_reading_order
from diacviz.script.marks import UNKNOWN
from diacviz.training.examples import Example
from diacviz.training.targets import whole_classes

TEMPERATURES = np.geomspace(0.5, 2, 29)
_UNIT_TEMPERATURE = len(TEMPERATURES) // 2
_LETTERS_TO_CALIBRATE = 5000  # Fewer hold too few errors to tell how sure a model should be.


def validate(network: Network, sets: Mapping[str, Iterable[Example]]) -> dict[str, float]:
    """Each set's WER in percent, and the loss and the best temperature with all sets counting alike."""
    scores, losses, all_letters = {}, [], 0
    for name, examples in sets.items():
        loss, letters, wrong_words, words = np.zeros(len(TEMPERATURES)), 0, 0, 0
        for example in examples:
            known = whole_classes(example.targets) != UNKNOWN
            logits = _free_running_logits(network, example).float().cpu()[known]
            labels, word = torch.from_numpy(example.targets[known]), example.word[known]
            loss += [
                functional.cross_entropy(logits / t, labels, reduction="sum").item() for t in TEMPERATURES
            ]
            letters += len(labels)
            wrong_words += len(np.unique(word[(logits.argmax(1) != labels).numpy()]))
            words += len(np.unique(word))
        scores[f"{name} WER"] = 100 * wrong_words / words
        losses.append(loss / letters)
        all_letters += letters
    if losses:
        loss = np.mean(losses, axis=0)
        scores["loss"] = float(loss[_UNIT_TEMPERATURE])
        if all_letters >= _LETTERS_TO_CALIBRATE:
            scores["temperature"] = round(TEMPERATURES[loss.argmin()].item(), 3)
    return scores


def _free_running_logits(network: Network, example: Example) -> Tensor:
    if not isinstance(network, D3):
        return network(example.batch, example.bags).logits
    encoded = encode(network, example.batch, network.embed(example.bags))
    allowed = np.ones((len(example.targets), STANDARD_CLASSES), bool)
    logits = decode(network, example.batch, encoded, allowed, network.decoder.classifier.in_features)
    return in_reading_order(network, example.batch, logits)
