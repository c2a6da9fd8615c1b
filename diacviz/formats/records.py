"""JSON Lines: a record for each passage, with its words' offsets, confidence and alternatives."""

import json
from typing import TYPE_CHECKING, Any, BinaryIO

from diacviz.formats.source import Source

if TYPE_CHECKING:
    from diacviz.inference.diacritizer import Diacritizer

VERSION = 1


def write_records(
    source: Source, output: BinaryIO, model: "Diacritizer", file: str | None, **options: Any
) -> None:
    for batch in source.passages():
        for line, text in batch:
            analysis = model.analyze(text, **options)
            words = [
                {
                    "start": word.start,
                    "end": word.end,
                    "text": word.text,
                    "confidence": word.confidence,
                    "alternatives": [
                        {"text": o.text, "probability": o.probability} for o in word.alternatives
                    ],
                }
                for word in analysis.words
                if word.letters
            ]
            record = {"version": VERSION, "model": model.info.name, "file": file, "line": line}
            record |= {"source": text, "text": analysis.text, "words": words}
            output.write(f"{json.dumps(record, ensure_ascii=False)}\n".encode())
        output.flush()
