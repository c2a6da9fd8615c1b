"""A checkpoint as plain files, for other languages. docs/checkpoints.md says how they fit together."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np

from diacviz.errors import DiacvizError
from diacviz.models.checkpoint import Checkpoint
from diacviz.script.letters import LETTERS
from diacviz.script.marks import CLASS_MARKS, STYLES

FORMAT_VERSION = 1


def write_bundle(checkpoint: Checkpoint, folder: Path) -> list[Path]:
    """Writes the ONNX graphs, the tables that they do not hold, and ``model.json``. Returns the files."""
    if not checkpoint.graphs():
        raise DiacvizError(f"The model {checkpoint.info.name} has no ONNX graphs; it runs only in torch.")
    files = {f"{stage}.onnx": graph for stage, graph in checkpoint.graphs().items()}
    files |= {f"{name}.txt": "\n".join([*items, ""]).encode() for name, items in checkpoint.lists().items()}
    tables = {name: values for name, values in checkpoint.tensors.items() if _is_table(name)}
    layout = {}
    for name, values in tables.items():
        file = f"{name.replace('/', '.')}.bin"
        files[file] = np.ascontiguousarray(values, values.dtype.newbyteorder("<")).tobytes()
        layout[file] = {"type": values.dtype.name, "shape": values.shape}
    description = {
        "format": "diacviz-export",
        "version": FORMAT_VERSION,
        "model": asdict(checkpoint.info),
        "config": asdict(checkpoint.config),
        "letters": list(LETTERS),
        "classes": CLASS_MARKS,
        "styles": STYLES,
        "tables": layout,
    }
    files["model.json"] = json.dumps(description, ensure_ascii=False, indent=2).encode()
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return [folder / name for name in files]


def _is_table(name: str) -> bool:
    """What inference reads beside the graphs: the word vectors, a CRF's scores, and any lookup tables."""
    section, _, key = name.partition("/")
    if section in ("weights", "scales"):
        return key.startswith(("table.", "crf."))
    return section not in ("graphs", "lists")
