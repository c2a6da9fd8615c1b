"""An open file of any kind: its prose, and the file again with marks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from io import BufferedReader
from itertools import chain
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from diacviz.encoding import BYTE_ORDER_MARK, decode, exact_codec
from diacviz.formats.kinds import Kind
from diacviz.formats.limits import LARGEST_WHOLE, SPLIT, require_size
from diacviz.formats.lines import LINE, count_lines, whole_lines

if TYPE_CHECKING:
    from diacviz.formats.prose import Piece
    from diacviz.inference.diacritizer import Diacritizer

Progress = Callable[[float], None]
"""Is told how many more bytes of the file are done."""

_CHUNK_BYTES = 1 << 19


class Passage(NamedTuple):
    """A line of text, a paragraph, a cue or a cell, and the line of the file on which it starts."""

    line: int | None
    text: str


class Source(ABC):
    """A file that can be read once."""

    kind: Kind

    @abstractmethod
    def passages(self) -> Iterator[list[Passage]]:
        """The prose as the model sees it, a batch at a time."""

    @abstractmethod
    def write_marked(self, output: BinaryIO, model: "Diacritizer", **options: Any) -> None:
        """Write the file with marks added."""


class TextSource(Source):
    """Plain text. It is answered as it arrives, and its lines may be of any length."""

    kind: Kind = "text"

    def __init__(self, file: BufferedReader, encoding: str, progress: Progress):
        self._progress = progress
        # Unlike read, read1 does not wait for a pipe to fill the chunk.
        first = file.read1(_CHUNK_BYTES)
        self._bytes = chain([first], iter(lambda: file.read1(_CHUNK_BYTES), b"") if first else ())
        self.codec = exact_codec(encoding, first)

    def passages(self) -> Iterator[list[Passage]]:
        for first, block in whole_lines(self._counted_chunks()):
            lines = LINE.findall(block.removeprefix(BYTE_ORDER_MARK) if first == 1 else block)
            yield [Passage(*numbered) for numbered in enumerate(lines, first)]

    def marked_text(self, model: "Diacritizer", **options: Any) -> Iterator[str]:
        return model.stream(self._counted_chunks(), **options)

    def write_marked(self, output: BinaryIO, model: "Diacritizer", **options: Any) -> None:
        for text in self.marked_text(model, **options):
            output.write(text.encode(self.codec))
            output.flush()

    def _counted_chunks(self) -> Iterator[str]:
        for chunk in decode(self._bytes, self.codec):
            yield chunk
            self._count(chunk)

    def _count(self, done: str) -> None:
        self._progress(len(done.encode(self.codec)))


class MarkupSource(TextSource):
    """A text file of which only a part is prose."""

    def __init__(
        self, file: BufferedReader, encoding: str, progress: Progress, kind: Kind, columns: Sequence[str]
    ):
        super().__init__(file, encoding, progress)
        self.kind = kind
        self._columns = columns

    def passages(self) -> Iterator[list[Passage]]:
        line = 1
        for piece in self._counted_pieces():
            batch, counted = [], 0
            for offset, text in piece.passages():
                line += count_lines(piece.source, counted, offset)
                counted = offset
                batch.append(Passage(line, text))
            line += count_lines(piece.source, counted)
            yield batch

    def marked_text(self, model: "Diacritizer", **options: Any) -> Iterator[str]:
        for piece in self._counted_pieces():
            yield piece.with_marks(model.diacritize(piece.prose, **options))

    def _counted_pieces(self) -> Iterator["Piece"]:
        for piece in self._pieces():
            yield piece
            self._count(piece.source)

    def _pieces(self) -> Iterator["Piece"]:
        # Each format is imported when it is met, since its patterns take time to compile.
        match self.kind:
            case "csv" | "unquoted":
                from diacviz.formats import tables

                return tables.pieces(decode(self._bytes, self.codec), self._columns, self.kind == "csv")
            case "jsonl":
                from diacviz.formats import json_fields

                return json_fields.line_pieces(decode(self._bytes, self.codec), self._columns)
            case "json":
                from diacviz.formats import json_fields

                return json_fields.document_pieces(self._whole_text(), self._columns)
            case "html":
                from diacviz.formats import html

                return html.pieces(self._whole_text())
            case "markdown":
                from diacviz.formats import markdown

                return markdown.pieces(self._whole_text())
            case _:
                from diacviz.formats import subtitles

                return subtitles.pieces(self._whole_text(), self.kind)

    def _whole_text(self) -> str:
        content = bytearray()
        remedy = "If it has a record a line, use --kind jsonl." if self.kind == "json" else SPLIT
        for chunk in self._bytes:
            content += chunk
            require_size(len(content), LARGEST_WHOLE, f"this {self.kind} file", remedy)
        return "".join(decode([bytes(content)], self.codec))
