"""The model named ``auto``, which gives each line to the shipped model for its variety of Arabic."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cache

from diacviz.inference.dialect.routing import Router
from diacviz.inference.dialect_identifier import DIALECTS, IDENTIFIER, identify_lines
from diacviz.inference.prediction import Predictor
from diacviz.models.checkpoint import ModelInfo

AUTOMATIC = "auto"


def automatic_router(standard: Predictor, load: Callable[[str], Predictor]) -> Router:
    """A dialect's model is loaded when a line first needs it."""
    return Router(identify_lines, cache(lambda route: load(DIALECTS[route - 1]) if route else standard))


def automatic_info(standard: ModelInfo, shipped: Sequence[ModelInfo]) -> ModelInfo:
    """Its hash covers the three models and the identifier."""
    hashes = [standard.sha256, *(info.sha256 for info in shipped if info.name in DIALECTS)]
    digest = hashlib.sha256("".join(hashes).encode() + IDENTIFIER.read_bytes()).hexdigest()
    description = f"Each line by {standard.name}, {' or '.join(DIALECTS)}, as its words suggest"
    return ModelInfo(AUTOMATIC, AUTOMATIC, digest, description, standard.has_attention)
