"""The files tab, and the files that the text box opens."""

from pathlib import Path
from typing import Literal

from diacviz import formats
from diacviz.formats.kinds import KINDS_WITH_COLUMNS, Kind, kind_of
from diacviz.ui import limits, models
from diacviz.ui.calls import Json, Request
from diacviz.ui.passage import Options
from diacviz.ui.transfer import Upload, download


class Opening(Request):
    file: Upload
    kind: Kind | None = None
    columns: tuple[str, ...] = ()

    def columns_for(self, path: Path) -> tuple[str, ...]:
        """The field keeps what was typed for an earlier table, which must not spoil the next document."""
        return self.columns if (self.kind or kind_of(path)) in KINDS_WITH_COLUMNS else ()


class Conversion(Opening):
    options: Options
    output: Literal["same", "jsonl"] = "same"


def extract(request: Opening) -> str:
    with request.file.on_disk(limits.UPLOAD_BYTES) as path:
        text = formats.extract_text(
            path,
            kind=request.kind,
            columns=request.columns_for(path),
            encoding=request.file.encoding,
            max_bytes=limits.UNPACKED_BYTES,
        )
    limits.require_length(text, limits.TEXT_CHARACTERS, request.file.name)
    return text


def read_word_list(request: Opening) -> str:
    text = request.file.text(limits.UPLOAD_BYTES)
    limits.require_length(text, limits.WORD_LIST_CHARACTERS, request.file.name)
    return text


def convert(request: Conversion) -> Json:
    model, records = models.get(request.options.model), request.output == "jsonl"
    with request.file.on_disk(limits.RECORDS_BYTES if records else limits.UPLOAD_BYTES) as source:
        target = source.with_name(f"{source.stem}.marked{'.jsonl' if records else source.suffix}")
        formats.diacritize_file(
            source,
            target,
            model,
            kind=request.kind,
            columns=request.columns_for(source),
            encoding=request.file.encoding,
            records=records,
            max_bytes=limits.UNPACKED_BYTES,
            **request.options.keywords(),
        )
        return download(target.name, target.read_bytes())
