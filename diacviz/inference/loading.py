"""From a name, a path or a Hub repo id to a Diacritizer."""

import os
import re
import shutil
from functools import partial
from numbers import Integral
from pathlib import Path

from diacviz.errors import DiacvizError
from diacviz.inference.backend import Backend
from diacviz.inference.diacritizer import BLOCK_SIZE, Diacritizer
from diacviz.inference.dialect.automatic import AUTOMATIC, automatic_info, automatic_router
from diacviz.inference.dialect.loading import dialect_predictor
from diacviz.inference.onnx_backend import OnnxBackend
from diacviz.inference.options import check_choice
from diacviz.inference.window_predictor import WindowPredictor
from diacviz.models.checkpoint import SUFFIX, Checkpoint, ModelInfo, read_checkpoint, read_info
from diacviz.models.config import BilstmCrfConfig
from diacviz.models.lexicon import Lexicon
from diacviz.models.subwords import Subwords
from diacviz.resources import CHECKPOINTS

DEFAULT_MODEL = "d2"
BACKENDS = ("auto", "onnx", "torch")
MODEL_FILE = f"model{SUFFIX}"
"""The checkpoint in a training run's folder, or in a Hub repo."""
_REPO_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_GPU_BLOCK_SIZE = 20 * BLOCK_SIZE


def shipped_models() -> list[ModelInfo]:
    return [read_info(path) for path in sorted(CHECKPOINTS.glob(f"*{SUFFIX}"))]


def load(
    model: str | Path = DEFAULT_MODEL, device: str = "auto", backend: str = "auto", threads: int | None = None
) -> Diacritizer:
    """Loads a model.

    Args:
        model: a shipped model's name, a checkpoint or a training run's folder, or a Hugging Face repo id.
            ``auto`` gives each line to ``d2``, ``moroccan`` or ``tunisian``, as its words suggest.
        device: ``auto`` for CUDA where there is one, ``cpu``, ``cuda`` or any other torch device.
        backend: ``auto`` for int8 in onnxruntime on a CPU and torch elsewhere; ``torch`` is float32.
        threads: for long text on a CPU; by default one a core.
    """
    check_choice("backend", backend, BACKENDS)
    if not isinstance(model, str | os.PathLike):
        raise DiacvizError(f"model must be a name or a path, not {type(model).__name__}.")
    if not (threads is None or (isinstance(threads, Integral) and threads >= 0)):
        raise DiacvizError(f"threads must be a positive whole number, not {threads!r}.")
    if model == AUTOMATIC:
        named = partial(load, device=device, backend=backend, threads=threads)
        standard = named(DEFAULT_MODEL)
        router = automatic_router(standard.predictor, lambda name: named(name).predictor)
        return Diacritizer(
            automatic_info(standard.info, shipped_models()), router, partial(named, model), threads
        )
    path = find_checkpoint(model)
    checkpoint = read_checkpoint(path)
    # A shipped model or a repo goes by its name, since a worker on another machine has its own copy.
    again = partial(load, path.resolve() if Path(model).exists() else model, device, backend, threads)
    on_cpu = _is_cpu(device) or (backend, device) == ("onnx", "auto")
    if backend == "onnx" and not (on_cpu and checkpoint.graphs()):
        raise DiacvizError("The onnx backend runs on the CPU, and only a checkpoint that holds graphs.")
    if isinstance(checkpoint.config, BilstmCrfConfig):
        use_graphs = on_cpu and backend != "torch"
        dialect = dialect_predictor(checkpoint, device, use_graphs)
        return Diacritizer(checkpoint.info, dialect, again, threads if use_graphs else 1)
    runner = _backend(checkpoint, device, use_graphs=on_cpu and backend != "torch")
    subwords = Subwords(checkpoint.lists()["vocabulary"], checkpoint.config)
    predictor = WindowPredictor(checkpoint.config, subwords, runner, Lexicon.from_tensors(checkpoint.tensors))
    if isinstance(runner, OnnxBackend):
        return Diacritizer(checkpoint.info, predictor, again, threads)
    return Diacritizer(checkpoint.info, predictor, again, 1, BLOCK_SIZE if on_cpu else _GPU_BLOCK_SIZE)


def find_checkpoint(model: str | Path) -> Path:
    """The file for a shipped name, a path or a repo id, in that order."""
    shipped = {path.stem: path for path in CHECKPOINTS.glob(f"*{SUFFIX}")}
    if isinstance(model, str) and model in shipped:
        return shipped[model]
    try:
        path = Path(model).expanduser()
        if path.is_dir():
            path /= MODEL_FILE
        if path.is_file():
            return path
    except (OSError, RuntimeError) as error:  # The latter for a home folder that does not exist.
        raise DiacvizError(f"The model {str(model)!r} cannot be read: {error}") from error
    is_local = path.suffix == SUFFIX or path.parent.is_dir()
    if isinstance(model, str) and _REPO_ID.fullmatch(model) and not is_local:
        return _download(model)
    raise DiacvizError(
        f"There is no model {str(path)!r}. "
        f"Give a checkpoint, a Hub repo id, or one of {', '.join([*sorted(shipped), AUTOMATIC])}."
    )


def _download(repo_id: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(repo_id, MODEL_FILE))
    except Exception as error:  # The hub raises its own errors, its HTTP client's and the system's.
        reason = str(error).partition("\n")[0]
        raise DiacvizError(
            f"{repo_id!r} is not a file, and the Hub gave no {MODEL_FILE} for it: {reason}"
        ) from error


def _is_cpu(device: str) -> bool:
    if device == "auto" and not shutil.which("nvidia-smi"):  # No driver, so no need to import torch and ask.
        return True
    if device == "cpu":
        return True
    from diacviz.inference.torch_backend import choose_device

    return choose_device(device).type == "cpu"


def _backend(checkpoint: Checkpoint, device: str, use_graphs: bool) -> Backend:
    if use_graphs and checkpoint.graphs():
        return OnnxBackend(checkpoint)
    from diacviz.inference.torch_backend import TorchBackend, choose_device
    from diacviz.models.store import load_network

    return TorchBackend(load_network(checkpoint).to(choose_device(device)))
