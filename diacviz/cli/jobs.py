"""Which files `diacviz diacritize` reads and where each goes, checked before anything is written."""

import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from diacviz.errors import DiacvizError
from diacviz.formats.kinds import SUFFIXES
from diacviz.formats.output import real_path

_STANDARD_INPUT, _STANDARD_OUTPUT = 0, 1


@dataclass(frozen=True)
class Job:
    source: Path | None  # None is standard input.
    target: Path | None = None  # None is standard output.
    folder: Path | None = None  # The folder that was named, if the file was not.

    @property
    def size(self) -> int | None:
        """In bytes; None for a pipe."""
        status = _status(self.source, _STANDARD_INPUT)
        return status.st_size if status and stat.S_ISREG(status.st_mode) else None


def plan(sources: Sequence[str], output: str | None, in_place: bool, added_suffix: str = "") -> list[Job]:
    """``added_suffix`` goes on the name of each file that is written into a folder."""
    if "" in (*sources, output):  # As from an unset shell variable. To Path, it is the current folder.
        raise DiacvizError("a file's name is empty.")
    target = None if output in (None, "-") else Path(str(output))
    jobs = list(dict.fromkeys(job for source in sources or ["-"] for job in _find(source, target)))
    from_folder = any(job.folder for job in jobs)
    if in_place:
        if any(job.size is None or job.source is None for job in jobs):
            raise DiacvizError("--in-place needs files.")
        return [replace(job, target=job.source) for job in jobs]
    if target is None:
        if from_folder:
            raise DiacvizError("a folder needs -o FOLDER, or --in-place to overwrite its files.")
    elif from_folder or len(jobs) > 1 or target.is_dir() or str(output).endswith(("/", os.sep)):
        if not target.is_dir() and (target.exists() or target.suffix.lower() in SUFFIXES):
            raise DiacvizError(f"{target}: several files need a folder after -o, not a file.")
        jobs = [replace(job, target=target / f"{_place_in_folder(job)}{added_suffix}") for job in jobs]
    else:
        jobs = [replace(jobs[0], target=target)]
    _refuse_shared_targets(jobs)
    return jobs


def protect(inputs: Iterable[Path | None], jobs: Iterable[Job]) -> None:
    """Refuse to write to a file that is read, under whatever name."""
    read = {_identity(_status(path, _STANDARD_INPUT)) for path in inputs} - {None}
    for job in jobs:
        if _identity(_status(job.target, _STANDARD_OUTPUT)) in read:
            raise DiacvizError(
                f"{job.target or 'standard output'} is also an input."
                " Write elsewhere, or use --in-place to overwrite the files that are marked."
            )


def _find(source: str, output: Path | None) -> Iterator[Job]:
    path = Path(source)
    if source == "-":
        yield Job(None)
    elif os.path.isdir(path):  # noqa: PTH112 (Path raises for a name that is too long, as a sentence may be)
        files = sorted(_walk(path, real_path(output) if output else None))
        if not files:
            raise DiacvizError(f"{path}: no file here ends in any of {' '.join(SUFFIXES)}.")
        yield from (Job(file, folder=path) for file in files)
    elif _status(path, _STANDARD_INPUT):
        yield Job(path)
    else:
        hint = (
            "" if path.suffix.lower() in SUFFIXES or source.isascii() else " To mark text itself, use --text."
        )
        raise DiacvizError(f"{source}: no such file.{hint}")


def _walk(folder: Path, output: Path | None) -> Iterator[Path]:
    """Leaves out hidden files, Word's lock files, links, and the results of an earlier run."""
    for path in folder.iterdir():
        if path.name.startswith((".", "~$")) or path.is_symlink():
            continue
        if path.is_dir() and real_path(path) != output:
            yield from _walk(path, output)
        elif path.is_file() and path.suffix.lower() in SUFFIXES:
            yield path


def _place_in_folder(job: Job) -> Path:
    if job.source is None:
        raise DiacvizError("text that is not from a file has no name, so -o must name a file.")
    return job.source.relative_to(job.folder or job.source.parent)


def _refuse_shared_targets(jobs: Sequence[Job]) -> None:
    writers: dict[str, Job] = {}
    for job in jobs:
        # Names that differ only in case are one file on Windows and macOS.
        if (
            job.target
            and (other := writers.setdefault(str(real_path(job.target)).casefold(), job)) is not job
        ):
            raise DiacvizError(f"{other.source} and {job.source} would both be written to {job.target}.")


def _status(path: Path | None, otherwise: int) -> os.stat_result | None:
    try:
        return path.stat() if path else os.fstat(otherwise)
    except OSError:
        return None


def _identity(status: os.stat_result | None) -> tuple[int, int] | None:
    return (status.st_dev, status.st_ino) if status and stat.S_ISREG(status.st_mode) else None
