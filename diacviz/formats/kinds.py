"""The kinds of file, and how each is recognised."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, get_args

from diacviz.errors import DiacvizError

Kind = Literal["text", "markdown", "html", "srt", "vtt", "ass", "csv", "unquoted", "jsonl", "json", "docx"]
KINDS = get_args(Kind)
KINDS_WITH_COLUMNS = ("csv", "unquoted", "jsonl", "json")

SUFFIXES: dict[str, Kind] = {
    ".txt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".xml": "html",
    ".ssml": "html",
    ".srt": "srt",
    ".vtt": "vtt",
    ".ass": "ass",
    ".ssa": "ass",
    ".csv": "csv",
    ".tsv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".docx": "docx",
    ".docm": "docx",
    ".dotx": "docx",
}

_REMEDIES = {
    **dict.fromkeys([".doc", ".odt", ".pages", ".rtf"], "Save it as .docx"),
    **dict.fromkeys([".numbers", ".ods", ".parquet", ".xls", ".xlsx"], "Save it as CSV"),
    **dict.fromkeys([".pdf", ".pptx"], "Copy its text into a text file"),
    **dict.fromkeys([".bz2", ".epub", ".gz", ".xz", ".zip", ".zst"], "Unpack it first"),
}


def kind_of(path: Path, columns: Sequence[str] = ()) -> Kind:
    """By the suffix. An unknown one means text, and text with columns is a table, as spreadsheets save it."""
    suffix = path.suffix.lower()
    if suffix in _REMEDIES:
        raise DiacvizError(f"{suffix} files cannot be marked. {_REMEDIES[suffix]}.")
    kind = SUFFIXES.get(suffix, "text")
    return "csv" if kind == "text" and columns else kind


def require_matching_target(kind: Kind, target: Path) -> None:
    """A name such as report.docx promises a conversion, which never takes place."""
    suffix = target.suffix.lower()
    if suffix in _REMEDIES or (suffix in SUFFIXES and (SUFFIXES[suffix] == "docx") != (kind == "docx")):
        raise DiacvizError(f"the result is {kind}, so it cannot be saved as {suffix}.")
