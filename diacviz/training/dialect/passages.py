"""Cutting a dialect's text into training, validation and test passages."""

import zlib
from collections.abc import Iterable
from typing import NamedTuple

from diacviz.script import strip_marks
from diacviz.training.dialect.recipe import Split


class Passage(NamedTuple):
    """``draw`` is a hash of its key, so the same verse falls in the same part in every dialect."""

    key: str
    text: str

    @property
    def draw(self) -> int:
        return zlib.crc32(self.key.encode())


class Parts(NamedTuple):
    training: list[Passage]
    validation: list[Passage]
    test: list[Passage]


def split_passages(lines: Iterable[str], split: Split) -> Parts:
    """A line without a key is its own, so that repeated lines stay together."""
    parts = Parts([], [], [])
    for line in filter(str.strip, lines):
        key, tab, text = line.partition("\t")
        passage = Passage(key, text) if tab else Passage(strip_marks(line), line)
        if (passage.draw >> 16) % split.folds == split.test_fold:
            parts.test.append(passage)
        elif passage.draw % split.validation_one_in == 0:
            parts.validation.append(passage)
        else:
            parts.training.append(passage)
    return parts


def joined(passages: Iterable[Passage]) -> str:
    return "\n".join(passage.text for passage in passages)
