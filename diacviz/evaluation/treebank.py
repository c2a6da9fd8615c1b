"""How often a word's last letter attends most to its governor, in a Universal Dependencies treebank.

The model reads written words, whereas a treebank splits clitics off. A written word is stood for by its host:
the part whose head lies outside it, the longest if there are several. Its governor is the written word that
holds the host's preposition if it has one, and else the host's head.

Two kinds of word are left out, for attention and baseline alike: roots with no preposition, which have no
governor, and words whose governor is one of their own clitics (بالقلم), as a letter's own word is masked.
"""

import bz2
import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from diacviz.encoding import naming, read_text
from diacviz.errors import DiacvizError
from diacviz.evaluation.scores import percent
from diacviz.script import Document, parse, strip_marks
from diacviz.script.symbols import PUNCTUATION

if TYPE_CHECKING:
    from diacviz import Diacritizer

SPLITS = {"train": range(7), "validation": range(7, 8), "test": range(8, 10), "all": range(10)}
"""A document's split follows from the last digit of its id's CRC-32, so it never changes."""

NOT_A_WORD, ROOT, OWN_WORD = -1, -2, -3
"""In place of a governor."""

_DOCUMENT_ID = re.compile(r"^# newdoc id = (.*)", re.MULTILINE)
_WORD_LINE = re.compile(
    r"(\d+)(?:-(\d+))?\t([^\t]+)\t[^\t]*\t([^\t]*)\t[^\t]*\t[^\t]*\t(\d+|_)\t([^\t]*)\t[^\t]*\t(.*)"
)


@dataclass(frozen=True, eq=False)
class Treebank:
    """
    Attributes:
        document: The sentences without marks, one a line.
        governors: ``[tokens]``, a token's index, or ``NOT_A_WORD``, ``ROOT`` or ``OWN_WORD``.
    """

    split: str
    document: Document
    governors: np.ndarray


@dataclass(frozen=True)
class GovernorScore:
    """
    Attributes:
        words: How many were measured. ``roots`` and ``own_word`` count those left out.
        attention: The percentage whose last letter attends most to their governor.
        previous_word: The percentage whose governor is the word before, skipping punctuation.
        punctuation: The percentage whose last letter attends most to punctuation, which is a miss.
    """

    split: str
    words: int
    roots: int
    own_word: int
    attention: float
    previous_word: float
    punctuation: float


@dataclass(frozen=True)
class _Node:
    """A syntactic word. ``head`` is an index into its sentence, -1 for the root."""

    offset: int
    length: int
    head: int
    is_preposition: bool


def read_treebank(path: str | os.PathLike[str], split: str = "test") -> Treebank:
    """One split of a CoNLL-U file, which may be compressed with bzip2."""
    if split not in SPLITS:
        raise DiacvizError(f"'{split}' is not a split. Choose from {', '.join(SPLITS)}.")
    content = _read(Path(path))
    with naming(path):
        sentences = [_sentence(block) for block in _blocks(content, split)]
        document = parse("\n".join(text for text, _ in sentences))
        governors, offset = np.full(len(document.token_start), NOT_A_WORD), 0
        for text, nodes in sentences:
            tokens = _tokens_at(document, np.array([offset + node.offset for node in nodes]))
            for token, governor in _governors(nodes, tokens):
                governors[token] = governor if document.token_sizes[token] else NOT_A_WORD
            offset += len(text) + 1
        if not (governors >= 0).any():
            raise DiacvizError(f"there are no Arabic words with a governor in the split '{split}'.")
    return Treebank(split, document, governors)


def governor_score(model: "Diacritizer", treebank: Treebank, style: str = "modern") -> GovernorScore:
    if not model.info.has_attention:
        raise DiacvizError(f"The model '{model.info.name}' has no attention to compare with a treebank.")
    document = treebank.document
    prediction = model.predict(
        document, np.zeros(len(document.letters), np.int64), style=style, attention=True
    )
    assert prediction.attention is not None and prediction.attention_start is not None
    return score_attention(treebank, prediction.attention_start + prediction.attention.argmax(axis=1))


def score_attention(treebank: Treebank, attended: np.ndarray) -> GovernorScore:
    """
    Args:
        attended: ``[letters]``, the token that each letter attends to most.
    """
    document, words = treebank.document, (treebank.governors >= 0).nonzero()[0]
    governors, chosen = treebank.governors[words], attended[document.token_letters[words + 1] - 1]
    is_punctuation = np.isin(document.spellings, list(PUNCTUATION))[document.token_spelling]
    latest_word = np.maximum.accumulate(np.where(is_punctuation, -1, np.arange(len(is_punctuation))))
    previous = np.append(-1, latest_word)[words]
    return GovernorScore(
        split=treebank.split,
        words=len(words),
        roots=int((treebank.governors == ROOT).sum()),
        own_word=int((treebank.governors == OWN_WORD).sum()),
        attention=percent((chosen == governors).sum(), len(words)),
        previous_word=percent((previous == governors).sum(), len(words)),
        punctuation=percent(is_punctuation[chosen].sum(), len(words)),
    )


def _read(path: Path) -> str:
    if path.suffix != ".bz2":
        return read_text(path)
    with naming(path):
        try:
            with bz2.open(path, "rt", encoding="utf-8-sig") as file:
                return file.read()
        except (EOFError, UnicodeError) as error:
            raise DiacvizError(f"this is not compressed UTF-8 text ({error}).") from None


def _blocks(content: str, split: str) -> Iterator[str]:
    """The split's sentences. Where no document is named, each sentence is one."""
    name = None
    for block in re.split(r"\n\s*\n", content.strip()):
        if named := _DOCUMENT_ID.search(block):
            name = named[1].strip()
        if zlib.crc32((name or block).encode()) % 10 in SPLITS[split]:
            yield block


def _sentence(block: str) -> tuple[str, list[_Node]]:
    """The text as it is written, and its syntactic words."""
    text, nodes, offset, joined_until = "", [], 0, 0
    for line in block.split("\n"):
        if re.match(r"#|\d+\.\d+\t|$", line):  # Comments, and the empty nodes of enhanced graphs.
            continue
        if not (fields := _WORD_LINE.fullmatch(line)) or (fields[5] == "_" and not fields[2]):
            raise DiacvizError(f"this is not a line of a CoNLL-U file with heads: {line[:60]!r}")
        number, last, form, tag, head, relation, remarks = fields.groups()
        form = strip_marks(form)
        if int(number) > joined_until:
            offset, joined_until = len(text), int(last or 0)
            text += form if "SpaceAfter=No" in remarks else form + " "
        if not last:
            nodes.append(_Node(offset, len(form), int(head) - 1, (tag, relation) == ("ADP", "case")))
    if any(node.head >= len(nodes) for node in nodes):
        raise DiacvizError(f"a word's head is outside its sentence: {text[:60]!r}")
    return text, nodes


def _tokens_at(document: Document, offsets: np.ndarray) -> list[int]:
    """The token at each offset, or ``NOT_A_WORD`` at a symbol that the model is not shown."""
    started, ended = (
        edges.searchsorted(offsets, "right") for edges in (document.token_start, document.token_end)
    )
    return np.where(started > ended, ended, NOT_A_WORD).tolist()


def _governors(nodes: list[_Node], tokens: list[int]) -> Iterator[tuple[int, int]]:
    # Of several prepositions (من بعد), the last governs.
    prepositions = {node.head: index for index, node in enumerate(nodes) if node.is_preposition}
    hosts: dict[int, int] = {}
    for index in sorted(range(len(nodes)), key=lambda index: nodes[index].length):
        head = nodes[index].head
        if tokens[index] != NOT_A_WORD and (head < 0 or tokens[head] != tokens[index]):
            hosts[tokens[index]] = index
    for token, host in hosts.items():
        governor = prepositions.get(host, nodes[host].head)
        yield token, ROOT if governor < 0 else OWN_WORD if tokens[governor] == token else tokens[governor]
