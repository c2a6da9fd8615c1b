"""The reading tab: marked text, a word's other readings, and the result as a file."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from diacviz.errors import DiacvizError
from diacviz.formats import records
from diacviz.script.buckwalter import to_buckwalter
from diacviz.ui import limits, models
from diacviz.ui.calls import Json, Request
from diacviz.ui.passage import Passage, drawn_words
from diacviz.ui.transfer import download


class ChosenWord(Request):
    """The word that has a letter at this offset."""

    passage: Passage
    offset: int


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
    """Only the word's line is read again, so a click stays quick in a long text."""
    text, offset = request.passage.text, request.offset
    start = text.rfind("\n", 0, offset) + 1
    analysis = request.passage.part(start, f"{text}\n".find("\n", offset)).analyze()
    letter = next((letter for letter in analysis.letters if start + letter.start == offset), None)
    if letter is None:
        raise DiacvizError(f"The text has no Arabic letter at offset {offset}.")
    word = analysis.words[letter.word]
    if len(word.letters) > limits.READINGS_LETTERS:
        return []
    return [
        {
            "text": reading.text,
            "probability": reading.probability,
            "pins": {start + place: label for place, label in reading.pins.items()},
            "chosen": reading.text == word.text,
        }
        for reading in models.get(request.passage.options.model).readings(analysis, letter.word)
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
        if line.strip():
            yield records.record(passage.part(start, start + len(line)).analyze(), None, number)
        start += len(line) + 1
