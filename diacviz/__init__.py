"""Restores the vowel marks of Arabic text, and shows why it chose each one."""

import os
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Unpack, overload

from diacviz.errors import DiacvizError

if TYPE_CHECKING:
    from diacviz.evaluation import evaluate
    from diacviz.formats import diacritize_file
    from diacviz.inference.analysis import Analysis
    from diacviz.inference.diacritizer import Diacritizer
    from diacviz.inference.loading import load
    from diacviz.inference.options import OptionArguments
    from diacviz.inference.word_list import WordList

# onnxruntime reports to its maker unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__version__ = "0.1.0"
__all__ = [
    "Analysis",
    "Diacritizer",
    "DiacvizError",
    "WordList",
    "diacritize",
    "diacritize_file",
    "evaluate",
    "load",
]

# Imported on first use, so that each program pays only for what it calls.
_HOMES = {
    "Analysis": "inference.analysis",
    "Diacritizer": "inference.diacritizer",
    "WordList": "inference.word_list",
    "diacritize_file": "formats",
    "evaluate": "evaluation",
    "load": "inference.loading",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'diacviz' has no attribute {name!r}")
    return getattr(import_module(f"diacviz.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__


@overload
def diacritize(text: str, **options: Unpack["OptionArguments"]) -> str: ...
@overload
def diacritize(text: list[str], **options: Unpack["OptionArguments"]) -> list[str]: ...
def diacritize(text: str | list[str], **options: Unpack["OptionArguments"]) -> str | list[str]:
    """Marks the text with the default model. See ``Diacritizer.diacritize``."""
    return _default_model().diacritize(text, **options)


@cache
def _default_model() -> "Diacritizer":
    from diacviz.inference.loading import load

    return load()
