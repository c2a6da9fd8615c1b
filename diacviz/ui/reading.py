"""The reading tab: marked text, a word's other readings, and the result as a file."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from diacviz.errors import DiacvizError
from diacviz.formats import records
from diacviz.script.buckwalter import to_buckwalter
from diacviz.ui import models
from diacviz.ui.calls import Json, Request
from diacviz.ui.passage import Passage, drawn_words
from diacviz.ui.transfer import download


class ChosenWord(Request):
    passage: Passage
    word: int


class TextExport(Request):
    passage: Passage
    format: Literal["txt", "jsonl", "json"]


def read(request: Passage) -> Json:
    analysis = request.analyze()
    words = analysis.words
    arabic = [index for index, word in enumerate(words) if word.letters]
    return {
        "text": analysis.text,
        "words": drawn_words(analysis, range(len(words))),
        "after": analysis.source[words[-1].end :] if words else analysis.source,
        "least_sure": min(arabic, key=lambda index: words[index].confidence, default=None),
        "buckwalter": to_buckwalter(analysis.text),
        "dialect": models.unserved_dialect(request.text, request.options.model),
    }


def readings(request: ChosenWord) -> list[Json]:
    """A pinned word keeps the readings that it had without its pins, so that the choice can be changed."""
    passage = request.passage
    words = passage.analyze().words
    if not 0 <= request.word < len(words):
        raise DiacvizError(f"The text has no word {request.word}.")
    word = shown = words[request.word]
    others = {offset: label for offset, label in passage.pins.items() if not word.start <= offset < word.end}
    if others != passage.pins:
        word = passage.model_copy(update={"pins": others}).analyze().words[request.word]
    return [
        {
            "text": reading.text,
            "probability": reading.probability,
            "pins": reading.pins,
            "chosen": reading.text == shown.text,
        }
        for reading in word.alternatives
    ]


def export_text(request: TextExport) -> Json:
    analysis = request.passage.analyze()
    name = f"marked-{analysis.model.name}.{request.format}"
    if request.format == "txt":
        return download(name, analysis.text.encode())
    if request.format == "jsonl":
        return download(name, b"".join(_records(request.passage)))
    with TemporaryDirectory(prefix="diacviz-") as folder:
        analysis.save(Path(folder, name))
        return download(name, Path(folder, name).read_bytes())


def _records(passage: Passage) -> Iterator[bytes]:
    """A record for each line that has text, as for a file, but with the visitor's pins."""
    start = 0
    for number, line in enumerate(passage.text.split("\n"), 1):
        pins = {
            offset - start: pin for offset, pin in passage.pins.items() if 0 <= offset - start < len(line)
        }
        if line.strip():
            yield records.record(
                Passage(text=line, options=passage.options, pins=pins).analyze(), None, number
            )
        start += len(line) + 1
