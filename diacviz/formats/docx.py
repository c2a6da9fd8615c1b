"""Word documents: the text of the body, tables, text boxes, headers, footers and notes."""

import copy
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any, BinaryIO
from xml.etree import ElementTree

from diacviz.errors import DiacvizError
from diacviz.formats import html
from diacviz.formats.limits import LARGEST_WORD_TEXT, MEGABYTE, UNPACKED_PER_TEXT, require_size
from diacviz.formats.prose import BREAK, HIDDEN, SPACE, Mask, Piece, cut
from diacviz.formats.source import Passage, Progress, Source

if TYPE_CHECKING:
    from diacviz.inference.diacritizer import Diacritizer

_CONTENT_TYPES = "[Content_Types].xml"
_PROSE_TYPE = re.compile(r"(?:wordprocessingml|ms-word)\.(?:.*\.main|header|footer|footnotes|endnotes)\+xml")
_PREFIX = re.compile(
    r"""xmlns(?::([\w.-]+))?\s*=\s*["']http://(?:schemas.openxmlformats.org/wordprocessingml/2006"""
    r"|purl.oclc.org/ooxml/wordprocessingml)/main"
)
_REFERENCE = re.compile(html.REFERENCE)
# zipfile raises RuntimeError for a password or an unknown compression, and KeyError for a missing part.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    RuntimeError,
    UnicodeError,
    ElementTree.ParseError,
)


class WordSource(Source):
    """A .docx file, whose parts with prose may unpack to ``max_bytes``."""

    kind = "docx"

    def __init__(self, file: BinaryIO, max_bytes: int | None, progress: Progress):
        if not file.seekable():
            raise DiacvizError("a Word document cannot be read from a pipe. Give its path.")
        limit = min(max_bytes or LARGEST_WORD_TEXT, LARGEST_WORD_TEXT)
        with _refusing_damage():
            self._archive = zipfile.ZipFile(file)
            members = self._archive.infolist()
            require_size(
                sum(member.file_size for member in members), UNPACKED_PER_TEXT * limit, "unpacked, it"
            )
            require_size(self._archive.getinfo(_CONTENT_TYPES).file_size, MEGABYTE, "its list of parts")
            types = ElementTree.fromstring(self._archive.read(_CONTENT_TYPES))
        # Some writers give the body its type by extension, and do not name it.
        names = {"/word/document.xml"} | {
            entry.get("PartName", "").lower()
            for entry in types
            if _PROSE_TYPE.search(entry.get("ContentType", ""))
        }
        parts = [member for member in members if f"/{member.filename.lower()}" in names]
        text_bytes = sum(part.file_size for part in parts)
        if not text_bytes:
            raise DiacvizError("this is not a Word document: it has no body.")
        require_size(text_bytes, limit, "its unpacked text")
        self._parts = sorted(parts, key=lambda part: "document" not in part.filename)
        self._progress = progress
        self._packed_share = file.seek(0, os.SEEK_END) / text_bytes

    def passages(self) -> Iterator[list[Passage]]:
        for part in self._parts:
            for piece in self._pieces(part):
                yield [Passage(None, text) for _, text in piece.passages()]

    def write_marked(self, output: BinaryIO, model: "Diacritizer", **options: Any) -> None:
        with TemporaryFile() as file:  # zipfile needs true offsets, which /dev/null does not give.
            self._write_archive(file, model, options)
            file.seek(0)
            shutil.copyfileobj(file, output)

    def _write_archive(self, file: BinaryIO, model: "Diacritizer", options: dict[str, Any]) -> None:
        with zipfile.ZipFile(file, "w") as archive, _refusing_damage():
            archive.comment = self._archive.comment
            for member in self._archive.infolist():
                with self._archive.open(member) as old, archive.open(copy.copy(member), "w") as new:
                    if member not in self._parts:
                        shutil.copyfileobj(old, new)
                        continue
                    for piece in self._pieces(member):
                        new.write(piece.with_marks(model.diacritize(piece.prose, **options)).encode())

    def _pieces(self, part: zipfile.ZipInfo) -> Iterator[Piece]:
        with _refusing_damage():
            xml = self._archive.read(part).decode()
        for piece in cut(xml, _masks(xml), html.ESCAPE):
            yield piece
            self._progress(len(piece.source.encode()) * self._packed_share)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise DiacvizError(
            "this is not a readable .docx file: it is damaged, locked with a password, or of another kind."
            " Open it in Word and save it as .docx."
        ) from None


def _masks(xml: str) -> Iterator[Mask]:
    declared = _PREFIX.search(xml)
    if declared is None:
        raise DiacvizError("this is not a Word document: its text is not WordprocessingML.")
    w = re.escape(f"{declared[1]}:") if declared[1] else ""
    landmarks = re.compile(
        rf"<{w}t(?:\s[^<>]*+)?(?<!/)>(?P<text>[^<]++)"
        rf"|</?{w}(?:(?P<break>p|br|cr)|(?P<moved>moveFrom)|tab|ptab|sym|noBreakHyphen|(?:foot|end)noteReference)"
        r"(?=[\s/>])[^<>]*+"
    )
    prose_end, gap, moved_away = 0, BREAK, False
    for found in landmarks.finditer(xml):
        if found["moved"]:  # A tracked move keeps the old text, struck out, among the live runs.
            moved_away = "/" not in (found.group()[1], found.group()[-1])
        elif not found["text"]:
            gap = BREAK if found["break"] or gap == BREAK else SPACE
        elif not moved_away:
            yield prose_end, found.start("text"), gap
            prose_end, gap = found.end(), HIDDEN
            for reference in _REFERENCE.finditer(xml, *found.span("text")) if "&" in found["text"] else ():
                yield *reference.span(), html.character(reference.group())
    yield prose_end, len(xml), BREAK
