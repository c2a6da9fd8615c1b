"""Files that are written whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def atomic_output(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only if the block ends well. Missing folders are made."""
    if path.exists() and not path.is_file():  # A device or a named pipe must not be replaced.
        with _blaming(path), path.open("wb") as device:
            yield device
        return
    path = real_path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".diacviz-{os.urandom(6).hex()}.partial")
    try:
        with _blaming(path, partial):
            with partial.open("xb") as file:
                if path.exists():
                    shutil.copymode(path, partial)
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises RuntimeError for a link that loops.


@contextmanager
def _blaming(path: Path, partial: Path | None = None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.filename in (None, str(partial)):  # A full disk names no file.
            error.filename = str(path)
        raise
