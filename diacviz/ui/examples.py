"""The sentences and marked passages that the page offers."""

import json

from diacviz.resources import ASSETS
from diacviz.ui import models
from diacviz.ui.calls import Json


def _read(name: str) -> Json:
    return json.loads((ASSETS / name).read_bytes())


def examples() -> list[Json]:
    """Bare text for the reading and attention tabs. The page opens on the first."""
    return _read("examples.json")["examples"]


def passages() -> list[Json]:
    """Marked text for the hints tab, each with the models that it suits."""
    standard = [model["name"] for model in models.describe_all() if not model["dialect"]]
    return [passage | {"models": standard} for passage in _read("examples.json")["passages"]]
