"""`diacviz models`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

JSON_VERSION = 1


def models(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with each model's hash.")] = False,
) -> None:
    """List the models that come with diacviz."""
    from diacviz.inference.dialect.automatic import automatic_info
    from diacviz.inference.loading import DEFAULT_MODEL, shipped_models

    shipped = shipped_models()
    default = next(info for info in shipped if info.name == DEFAULT_MODEL)
    shipped.append(automatic_info(default, shipped))
    if as_json:
        listing = {"version": JSON_VERSION, "default": DEFAULT_MODEL, "models": list(map(asdict, shipped))}
        print(json.dumps(listing, indent=2))
        return
    names = [f"{info.name} (default)" if info.name == DEFAULT_MODEL else info.name for info in shipped]
    width = max(map(len, names))
    for name, info in zip(names, shipped, strict=True):
        print(f"{name:{width}}  {info.description}")
