"""The checkpoint format: one safetensors file that describes itself. Reading it needs no torch."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from diacviz.errors import DiacvizError
from diacviz.models.config import CONFIGS

FORMAT_VERSION = 1
SUFFIX = ".safetensors"
_HEADER_KEY = "diacviz"
_SMALLEST_QUANTIZED = 20_000
"""Smaller matrices stay in float32: they take little room, and embeddings and classifiers are among them."""


@dataclass(frozen=True)
class ModelInfo:
    """Which model this is. The hash covers the architecture, the config and every tensor."""

    name: str
    architecture: str
    sha256: str
    description: str
    has_attention: bool


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """Tensors lie under ``weights/`` (with ``scales/`` if int8), ``graphs/`` and ``lists/``."""

    info: ModelInfo
    config: Any
    tensors: Mapping[str, np.ndarray]

    def weights(self) -> dict[str, np.ndarray]:
        """The torch module's state, in float32."""
        scales = self._section("scales")
        return {
            name: values * scales[name][:, None] if name in scales else values
            for name, values in self._section("weights").items()
        }

    def graphs(self) -> dict[str, bytes]:
        """The ONNX graph of each stage."""
        return {stage: data.tobytes() for stage, data in self._section("graphs").items()}

    def lists(self) -> dict[str, list[str]]:
        """Lists of strings, such as the vocabulary."""
        return {name: data.tobytes().decode().splitlines() for name, data in self._section("lists").items()}

    def _section(self, section: str) -> dict[str, np.ndarray]:
        prefix = f"{section}/"
        return {
            name.removeprefix(prefix): data for name, data in self.tensors.items() if name.startswith(prefix)
        }


def pack_tensors(
    weights: Mapping[str, np.ndarray], graphs: Mapping[str, bytes], lists: Mapping[str, Sequence[str]]
) -> dict[str, np.ndarray]:
    """The tensors of a checkpoint. Large matrices become int8, with a scale for each row."""
    tensors = {f"graphs/{stage}": np.frombuffer(graph, np.uint8) for stage, graph in graphs.items()}
    tensors |= {
        f"lists/{name}": np.frombuffer("\n".join(items).encode(), np.uint8) for name, items in lists.items()
    }
    for name, values in weights.items():
        if values.ndim == 2 and values.size > _SMALLEST_QUANTIZED:
            values, tensors[f"scales/{name}"] = quantize_rows(values)
        tensors[f"weights/{name}"] = np.ascontiguousarray(values)
    return tensors


def quantize_rows(matrix: np.ndarray, largest: int = 127) -> tuple[np.ndarray, np.ndarray]:
    """Integers up to ``largest`` in size, and the scale of each row."""
    scales = (np.maximum(np.abs(matrix).max(-1), 1e-8) / np.float64(largest)).astype(np.float32)
    return np.round(matrix / scales[..., None]).astype(np.int8), scales


def write_checkpoint(
    path: Path, config: Any, tensors: Mapping[str, np.ndarray], description: str, base: Path | None = None
) -> None:
    """Writes atomically. Tensors that are the same in ``base``, a file in the same folder, are left to it."""
    architecture = next(name for name, kind in CONFIGS.items() if type(config) is kind)
    header: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "architecture": architecture,
        "config": asdict(config),
        "description": description,
    }
    header["sha256"] = _digest(header, tensors)
    if base:
        theirs = read_checkpoint(base).tensors
        shared = [name for name in tensors if name in theirs and np.array_equal(tensors[name], theirs[name])]
        header["base"] = {"file": base.name, "tensors": sorted(shared)}
        tensors = {name: values for name, values in tensors.items() if name not in shared}
    unfinished = path.with_name(path.name + ".partial")
    unfinished.write_bytes(save(dict(tensors), {_HEADER_KEY: json.dumps(header)}))
    unfinished.replace(path)


def read_info(path: Path) -> ModelInfo:
    """Reads only the header."""
    return _describe(path, _read_header(path))[0]


def read_checkpoint(path: Path) -> Checkpoint:
    """Reads a checkpoint and what it shares with its base, and checks them against the hash."""
    header = _read_header(path)
    info, config = _describe(path, header)
    tensors, cause = _read_tensors(path), "is damaged"
    if base := header.get("base"):
        try:
            base_path, shared = path.with_name(base["file"]), set(base["tensors"])
        except (KeyError, TypeError, ValueError) as error:
            raise DiacvizError(f"{path} is damaged: its header's base makes no sense ({error}).") from error
        if not base_path.is_file():
            raise DiacvizError(
                f"{path} shares its weights with {base['file']}, which is not in the same folder."
            )
        tensors |= {name: values for name, values in _read_tensors(base_path).items() if name in shared}
        cause = f"is damaged, or was not made from the {base['file']} beside it"
    if _digest(header, tensors) != info.sha256:
        raise DiacvizError(f"{path} {cause}: its contents do not match its hash.")
    return Checkpoint(info, config, tensors)


def _read_header(path: Path) -> dict[str, Any]:
    try:
        with safe_open(path, "numpy") as file:
            header = json.loads((file.metadata() or {})[_HEADER_KEY])
        version = header["format_version"]
    except KeyError:
        raise DiacvizError(f"{path} is a safetensors file, but not a diacviz checkpoint.") from None
    except (SafetensorError, OSError, ValueError, TypeError) as error:
        raise DiacvizError(f"{path} is damaged, or is not a diacviz checkpoint ({error}).") from error
    if version != FORMAT_VERSION:
        raise DiacvizError(f"{path} has checkpoint format {version}, not {FORMAT_VERSION}. Upgrade diacviz.")
    return header


def _describe(path: Path, header: dict[str, Any]) -> tuple[ModelInfo, Any]:
    try:
        config = CONFIGS[header["architecture"]](**header["config"])
        has_attention = bool(getattr(config, "attention_width", 0))
        info = ModelInfo(
            path.stem, header["architecture"], header["sha256"], header["description"], has_attention
        )
    except (KeyError, TypeError) as error:
        raise DiacvizError(
            f"{path} is damaged, or holds a network that this diacviz lacks ({error})."
        ) from error
    return info, config


def _read_tensors(path: Path) -> dict[str, np.ndarray]:
    try:
        with safe_open(path, "numpy") as file:
            return {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (it is no dict)
    except (SafetensorError, OSError, TypeError) as error:
        raise DiacvizError(f"{path} is damaged ({error}).") from error


def _digest(header: dict[str, Any], tensors: Mapping[str, np.ndarray]) -> str:
    digest = hashlib.sha256(json.dumps([header["architecture"], header["config"]], sort_keys=True).encode())
    for name, values in sorted(tensors.items()):
        digest.update(f"{name} {values.dtype} {values.shape}".encode())
        digest.update(np.ascontiguousarray(values).data)
    return digest.hexdigest()
