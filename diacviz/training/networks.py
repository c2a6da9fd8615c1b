"""The network that a run begins with: a checkpoint's, or a new one on fastText vectors."""

from dataclasses import asdict, fields
from typing import Any

import numpy as np
import torch
from pydantic import TypeAdapter

from diacviz.errors import DiacvizError
from diacviz.models.checkpoint import Checkpoint
from diacviz.models.config import CONFIGS
from diacviz.models.network import Network
from diacviz.models.store import NETWORKS
from diacviz.training.dataset import Dataset
from diacviz.training.files import Files
from diacviz.training.recipe import Recipe
from diacviz.training.vectors import read_vectors, train_vectors

_TABLE_SIZES = ("vocabulary_size", "buckets", "min_ngram", "max_ngram", "vector_width")


def make_config(recipe: Recipe, start: Checkpoint | None) -> Any:
    """The recipe's ``[model]`` table over the starting checkpoint's config."""
    if start is None and recipe.architecture == "d3":
        raise DiacvizError(
            "D3 is a decoder on a trained D2's encoder. Train D2 first, then pass its model.safetensors "
            "with --start (or --start d2, for the shipped one)."
        )
    if start and start.info.architecture not in {
        recipe.architecture,
        recipe.architecture.replace("d3", "d2"),
    }:
        raise DiacvizError(
            f"This recipe trains {recipe.architecture}, but {start.info.name} is a {start.info.architecture}."
        )
    kind = CONFIGS[recipe.architecture]
    known = [field.name for field in fields(kind)]
    if unknown := [key for key in recipe.model if key not in known]:
        raise DiacvizError(
            f"The recipe's [model] has no key '{unknown[0]}'. Its keys are {', '.join(known)}."
        )
    inherited = asdict(start.config) if start else {}
    # The table's sizes in a recipe are only upper limits for new vectors.
    table = {key: inherited[key] for key in _TABLE_SIZES if key in inherited}
    config: Any = TypeAdapter(kind).validate_python(inherited | recipe.model | table)
    if config.window <= 2 * config.margin:
        raise DiacvizError(
            f"The model's window must be more than twice its margin, which is {config.margin}."
        )
    if recipe.attention and not (config.attention_width and config.punctuation):
        raise DiacvizError("The recipe's [attention] needs a model that has attention and reads punctuation.")
    return config


def continued_network(recipe: Recipe, config: Any, start: Checkpoint) -> tuple[Network, list[str]]:
    network = NETWORKS[recipe.architecture](config)
    weights = {name: torch.tensor(values) for name, values in start.weights().items()}
    if start.info.architecture != recipe.architecture:
        weights |= network.decoder.state_dict(prefix="decoder.")
    try:
        network.load_state_dict(weights)
    except RuntimeError as error:
        raise DiacvizError(
            f"The recipe's [model] sizes are not those of {start.info.name}: {error}"
        ) from error
    if recipe.architecture == "d3":
        network.requires_grad_(False).decoder.requires_grad_(True)
    return network, start.lists()["vocabulary"]


def new_network(recipe: Recipe, config: Any, dataset: Dataset, files: Files) -> tuple[Network, list[str]]:
    if recipe.vectors.file:
        path = files.find([recipe.vectors.file])[0]
    else:
        sizes = (config.vector_width, config.buckets, config.min_ngram, config.max_ngram)
        path = files.cache / f"vectors-{files.digest([], dataset.digest, recipe.vectors, sizes)}.bin"
        lines = np.random.default_rng(recipe.training.seed).permutation(dataset.clean)
        train_vectors(dataset.corpus.bare_lines(lines), path, recipe.vectors, config)
    config, vocabulary, table = read_vectors(path, config)
    network = NETWORKS[recipe.architecture](config)
    network.table.weight.data.copy_(torch.from_numpy(table))
    return network, vocabulary
