"""The models that visitors may choose: the shipped ones, each loaded once, and no path or repo."""

import os
from functools import cache
from typing import Any

import diacviz
from diacviz.errors import DiacvizError
from diacviz.inference.diacritizer import Diacritizer
from diacviz.inference.dialect.automatic import AUTOMATIC
from diacviz.inference.dialect_identifier import DIALECTS, VARIETIES, identify
from diacviz.inference.loading import DEFAULT_MODEL, shipped_models
from diacviz.ui.calls import Json

_BOTH_DIALECTS = "maghrebi"


def on_zero_gpu() -> bool:
    return os.environ.get("SPACES_ZERO_GPU", "").lower() in ("1", "t", "true")


@cache
def load_all() -> dict[str, Diacritizer]:
    """By name, the default first."""
    # ZeroGPU claims a GPU at all times, but lends one only inside a decorated function.
    device = "cpu" if on_zero_gpu() else "auto"
    infos = sorted(shipped_models(), key=lambda info: (info.name != DEFAULT_MODEL, not info.has_attention))
    return {name: diacviz.load(name, device=device) for name in [*(info.name for info in infos), AUTOMATIC]}


def get(name: str) -> Diacritizer:
    if name not in load_all():
        raise DiacvizError(f"There is no such model here. Choose from {', '.join(load_all())}.")
    return load_all()[name]


def describe_all() -> list[Json]:
    return [
        {
            "name": name,
            "description": model.info.description,
            "varieties": _varieties(name),
            "decoder": model.info.architecture == "d3",
        }
        for name, model in load_all().items()
    ]


def unserved_dialect(text: str, model: str) -> str | None:
    """The dialect that the text looks like, if the model was not made for it."""
    dialect = identify(text)
    return None if dialect in _varieties(model) else dialect


def _varieties(name: str) -> tuple[str, ...]:
    if name in DIALECTS:
        return (name,)
    return {AUTOMATIC: VARIETIES, _BOTH_DIALECTS: DIALECTS}.get(name, ("standard",))


def routed(line: str) -> str:
    """The model to which ``auto`` gives this line."""
    return identify(line) or DEFAULT_MODEL


@cache
def _on_gpu(name: str) -> Diacritizer:
    return diacviz.load(name)


def diacritize_on_gpu(name: str, text: str, options: dict[str, Any]) -> str:
    """Runs in ZeroGPU's worker process, which has the GPU and keeps the model between calls."""
    return _on_gpu(name).diacritize(text, **options)
