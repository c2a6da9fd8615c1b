"""From a recipe file to a running task."""

from pathlib import Path
from typing import Any

import torch
from pydantic import ValidationError

from diacviz.errors import DiacvizError
from diacviz.inference.loading import find_checkpoint
from diacviz.inference.torch_backend import choose_device
from diacviz.models.checkpoint import read_checkpoint
from diacviz.models.lexicon import Lexicon
from diacviz.training.dataset import load_dataset
from diacviz.training.dialect.recipe import DialectRecipe
from diacviz.training.dialect.task import DialectTask
from diacviz.training.files import Files
from diacviz.training.loop import Run, Task
from diacviz.training.networks import continued_network, make_config, new_network
from diacviz.training.recipe import Recipe, read_toml
from diacviz.training.settings import Settings
from diacviz.training.task import MarkingTask


def prepare_run(
    recipe: Path,
    data: Path,
    out: Path,
    *,
    start: str | None = None,
    device: str = "auto",
    encoding: str = "utf-8",
) -> Run:
    """Reads the recipe and its text. ``start`` replaces the recipe's starting checkpoint."""
    table = read_toml(recipe) | ({"start": start} if start else {})
    if not data.is_dir():
        raise DiacvizError(f"{data} is not a folder. --data names the folder that holds the recipe's files.")
    device = str(choose_device(device))
    try:
        build = _dialect_task if table.get("architecture") == "bilstm_crf" else _marking_task
        task, settings = build(table, Files(data, recipe.parent, out / "cache", encoding), device)
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, fault['loc'])) or 'recipe'}: {fault['msg']}" for fault in error.errors()
        )
        raise DiacvizError(f"{recipe}: {'; '.join(faults)}") from None
    return Run(task, settings, out, is_pretrained=bool(table.get("start")))


def _dialect_task(table: dict[str, Any], files: Files, device: str) -> tuple[Task, Settings]:
    recipe = DialectRecipe.model_validate(table)
    return DialectTask(recipe, files, device), recipe.training


def _marking_task(table: dict[str, Any], files: Files, device: str) -> tuple[Task, Settings]:
    recipe = Recipe.model_validate(table)
    start = read_checkpoint(find_checkpoint(recipe.start)) if recipe.start else None
    if start and start.info.architecture == "bilstm_crf":
        raise DiacvizError(
            f"{start.info.name} is a dialect model, which learns from a table of all its words. "
            "Add your file to the texts of its recipe, and train it anew."
        )
    if start:
        recipe = Recipe.model_validate({"architecture": start.info.architecture} | table)
    config = make_config(recipe, start)
    dataset = load_dataset(recipe, files, device)
    torch.manual_seed(recipe.training.seed)
    if start:
        network, vocabulary = continued_network(recipe, config, start)
    else:
        network, vocabulary = new_network(recipe, config, dataset, files)
    lexicon = Lexicon.from_tensors(start.tensors) if start else None
    return MarkingTask(recipe, dataset, network.to(device), vocabulary, lexicon), recipe.training
