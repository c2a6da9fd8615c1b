"""JSON Lines: a record for each passage, with its words' offsets, confidence and alternatives."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from diacviz.formats.source import Passage, Source
from diacviz.inference.analysis import Analysis
from diacviz.inference.words import Word
from diacviz.script.pieces import split_blocks

if TYPE_CHECKING:
    from diacviz.inference.diacritizer import Diacritizer

VERSION = 1
LEAST_LIKELY = 0.01
"""Less likely readings are not listed."""

_DECIMALS = 4
_ANALYSED_AT_ONCE = 50_000  # Characters. An analysis takes about a kilobyte for each.
# JSON allows these in a string, but many readers of JSON Lines would end the line there.
_LINE_BREAK = re.compile("[\x85\u2028\u2029]")

WordRecord = dict[str, Any]


def write_records(
    source: Source, output: BinaryIO, model: "Diacritizer", file: str | None, **options: Any
) -> None:
    for batch in source.passages():
        for passage, marked, words in _analyse(batch, model, options):
            output.write(_encode(model.info.name, file, passage, marked, words))
        output.flush()


def record(analysis: Analysis, file: str | None, line: int) -> bytes:
    """The line of JSON for one analysed passage."""
    return _encode(
        analysis.model.name, file, Passage(line, analysis.source), analysis.text, _words(analysis, 0)
    )


def _analyse(
    batch: list[Passage], model: "Diacritizer", options: dict[str, Any]
) -> Iterator[tuple[Passage, str, list[WordRecord]]]:
    """Many passages go to the model at once, and each is given back when its last block is done."""
    passages = iter(batch)
    words: list[WordRecord] = []
    unfinished, block_start, start = "", 0, 0
    for block in split_blocks("".join(f"{passage.text}\n" for passage in batch), _ANALYSED_AT_ONCE):
        analysis = model.analyze(block, **options)
        words += _words(analysis, block_start)
        *finished, unfinished = (unfinished + analysis.text).split("\n")
        for marked, passage in zip(finished, passages, strict=False):
            end = start + len(passage.text)
            count = bisect_left(words, end, key=lambda word: word["start"])
            for word in words[:count]:
                word["start"] -= start
                word["end"] -= start
            yield passage, marked, words[:count]
            del words[:count]
            start = end + 1
        block_start += len(block)


def _words(analysis: Analysis, offset: int) -> list[WordRecord]:
    columns = analysis.columns
    # Only a word whose written reading leaves enough probability over can have another.
    written = columns.choices[np.arange(len(columns.labels)), columns.labels]
    firsts = columns.token_letters[:-1][np.diff(columns.token_letters) > 0]
    may_differ = np.multiply.reduceat(written, firsts) <= 1 - LEAST_LIKELY
    return [
        {
            "start": offset + word.start,
            "end": offset + word.end,
            "text": word.text,
            "confidence": round(word.confidence, _DECIMALS),
            "alternatives": _alternatives(word) if is_open else [],
        }
        for word, is_open in zip(
            (word for word in analysis.words if word.letters), may_differ.tolist(), strict=True
        )
    ]


def _alternatives(word: Word) -> list[dict[str, Any]]:
    written = word.reading([letter.label for letter in word.letters], word.confidence)
    return [
        {"text": reading.text, "probability": round(reading.probability, _DECIMALS)}
        for reading in word.alternatives
        if reading.probability >= LEAST_LIKELY and reading.text != written.text
    ]


def _encode(model: str, file: str | None, passage: Passage, marked: str, words: list[WordRecord]) -> bytes:
    fields = {"version": VERSION, "model": model, "file": file, "line": passage.line}
    line = json.dumps(fields | {"source": passage.text, "text": marked, "words": words}, ensure_ascii=False)
    line = _LINE_BREAK.sub(lambda char: f"\\u{ord(char.group()):04x}", line)
    return f"{line}\n".encode(errors="backslashreplace")
