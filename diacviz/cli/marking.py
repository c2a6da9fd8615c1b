"""`diacviz diacritize`: one input after another, each to its file or to standard output."""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from diacviz.cli.jobs import Job
from diacviz.cli.progress import progress_bar
from diacviz.cli.report import report
from diacviz.encoding import naming
from diacviz.errors import DiacvizError
from diacviz.formats.files import open_source, save
from diacviz.formats.kinds import KINDS_WITH_COLUMNS, Kind, kind_of
from diacviz.formats.records import write_records
from diacviz.formats.source import Progress, Source, TextSource

if TYPE_CHECKING:
    from diacviz.inference.diacritizer import Diacritizer


@dataclass(frozen=True)
class Marking:
    model: "Diacritizer"
    options: dict[str, Any]
    text: str | None  # Read in place of standard input.
    kind: Kind | None
    columns: Sequence[str]
    fields: Sequence[str]
    encoding: str
    records: bool
    visual: bool

    def run(self, jobs: Sequence[Job]) -> bool:
        """Whether every job went well. A bad file is reported, and the others are still done."""
        typed = self.text is None and jobs[0].source is None and sys.stdin.isatty()
        if typed:
            report("type Arabic and press Enter. Ctrl-D ends (Ctrl-Z on Windows).")
        watched = sys.stderr.isatty() and not typed and not (jobs[0].target is None and sys.stdout.isatty())
        sizes = [job.size for job in jobs]
        failures = 0
        with progress_bar(None if None in sizes else sum(filter(None, sizes)), watched) as advance:
            for job in jobs:
                try:
                    self._do(job, advance, is_last=job is jobs[-1])
                except DiacvizError as error:
                    report(error)
                    failures += 1
        if failures and len(jobs) > 1:
            report(f"{failures} of {len(jobs)} files could not be marked.")
        return not failures

    def _do(self, job: Job, progress: Progress, is_last: bool) -> None:
        name = str(job.source) if job.source else None
        with naming(name or ("standard input" if self.text is None else "--text")), self._open(job) as file:
            kind, columns = self._kind_and_columns(job)
            encoding = self.encoding if self.text is None else "utf-8"
            source = open_source(file, kind, columns, encoding, progress=progress)
            if job.target:
                save(source, job.target, self.model, name, self.records, **self.options)
            elif self.records:
                write_records(source, sys.stdout.buffer, self.model, name, **self.options)
            else:
                self._print(source, is_last)

    @contextmanager
    def _open(self, job: Job) -> Iterator[Any]:
        if job.source:
            with job.source.open("rb") as file:
                yield file
        elif self.text is not None:
            yield io.BytesIO(f"{self.text}\n".encode(errors="surrogateescape"))
        else:
            yield sys.stdin.buffer

    def _kind_and_columns(self, job: Job) -> tuple[Kind, Sequence[str]]:
        path, names = job.source or Path(), [*self.columns, *self.fields]
        if job.folder:  # A folder may hold tables, JSON and prose side by side.
            kind = self.kind or kind_of(path)
            if kind not in KINDS_WITH_COLUMNS:
                return kind, ()
            return kind, (self.fields if kind in ("json", "jsonl") else self.columns) or names
        if self.fields and not self.kind and kind_of(path) == "text":
            return "jsonl", names
        return self.kind or kind_of(path, names), names

    def _print(self, source: Source, is_last: bool) -> None:
        if not isinstance(source, TextSource):
            raise DiacvizError("a Word document cannot be printed. Name a file for it with -o.")
        blocks = source.marked_text(self.model, **self.options)
        if self.visual:
            from diacviz.script.visual import visual

            blocks = map(visual, blocks)
        on_screen = self.visual or sys.stdout.isatty()
        codec = "utf-8" if on_screen else source.codec
        ending = ""
        for block in blocks:
            sys.stdout.buffer.write(block.encode(codec))
            sys.stdout.buffer.flush()
            ending = block[-1:] or ending
        # The next file, or the shell's prompt, needs a line of its own.
        if (on_screen or not is_last) and ending not in "\r\n":
            sys.stdout.buffer.write("\n".encode(codec))
