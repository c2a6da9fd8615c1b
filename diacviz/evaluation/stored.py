"""The header of the results that are kept as JSON."""

from typing import Any

from diacviz.errors import DiacvizError

_VERSION = 1


def header(kind: str) -> dict[str, Any]:
    return {"format": f"diacviz-{kind}", "version": _VERSION}


def check_header(content: dict[str, Any], kind: str) -> None:
    if any(content.get(key) != value for key, value in header(kind).items()):
        raise DiacvizError(f"These results are not in version {_VERSION} of the format diacviz-{kind}.")
