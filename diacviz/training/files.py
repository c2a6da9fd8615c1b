"""Finding and reading the files that a recipe names."""

import bz2
import glob
import gzip
import hashlib
import lzma
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from diacviz.encoding import BYTE_ORDER_MARK, decode, exact_codec, naming
from diacviz.errors import DiacvizError

_OPENERS: dict[str, Callable[..., Any]] = {".bz2": bz2.open, ".gz": gzip.open, ".xz": lzma.open}
_BLOCK_BYTES = 1 << 22


@dataclass(frozen=True)
class Files:
    """Where a run reads and what it may keep."""

    data: Path
    recipe_folder: Path
    cache: Path
    encoding: str = "utf-8"

    def find(self, patterns: Sequence[str]) -> list[Path]:
        """Patterns are relative to the data folder, or to the recipe's after ``./`` or ``../``."""
        found = []
        for pattern in patterns:
            folder = self.recipe_folder if pattern.startswith(("./", "../")) else self.data
            # Path.glob takes no absolute patterns.
            names = sorted(glob.glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207
            if not (paths := [folder / name for name in names if (folder / name).is_file()]):
                raise DiacvizError(f"The recipe names '{pattern}', but {folder} has no such file.")
            found += paths
        return list(dict.fromkeys(found))

    def lines(self, paths: Sequence[Path]) -> Iterator[str]:
        for path in paths:
            with naming(path):
                try:
                    yield from _read_lines(path, self.encoding)
                except (EOFError, lzma.LZMAError, zlib.error) as error:
                    raise DiacvizError(f"this archive is damaged ({error}).") from None

    def digest(self, paths: Sequence[Path], *details: object) -> str:
        """Names the files' contents, and whatever else a result that is made from them depends on."""
        digest = hashlib.sha256(repr((self.encoding, details)).encode())
        for path in paths:
            with naming(path), path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:24]


def _read_lines(path: Path, encoding: str) -> Iterator[str]:
    with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
        first, unfinished = file.read(_BLOCK_BYTES), ""
        blocks = chain([first], iter(partial(file.read, _BLOCK_BYTES), b""))
        for text in decode(blocks, exact_codec(encoding, first)):
            text = text.replace(BYTE_ORDER_MARK, "").replace("\r", "\n")
            *lines, unfinished = (unfinished + text).split("\n")
            yield from lines
        yield unfinished
