"""A user's own readings, such as those of names, pinned wherever their words occur."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, product

import numpy as np

from diacviz.encoding import naming, read_text
from diacviz.errors import DiacvizError
from diacviz.script import Document, parse
from diacviz.script.conventions import SUN_LETTERS
from diacviz.script.marks import ALLOWED, BARE, DAMMA, FATHA, IRREGULAR, KASRA, NONE, PINNED, SHADDA, SUKUN
from diacviz.script.ragged import bounds, spans

VERSION = 1

Hints = tuple[int, ...]
"""One for each letter."""

_VERSION_LINE = re.compile(r"# *diacviz word list[ ,]*(?:version |v)?(\d{1,9})", re.IGNORECASE)
_NO_PREFIX = "="

_ARTICLE = "ال"
_CONJUNCTIONS: dict[str, Hints] = {"": (), "و": (PINNED + FATHA,), "ف": (PINNED + FATHA,)}
_PREPOSITIONS: dict[str, Hints] = {
    "": (),
    "ب": (PINNED + KASRA,),
    "ل": (PINNED + KASRA,),
    "ك": (PINNED + FATHA,),
}
_PREFIXES = {
    conjunction + preposition: _CONJUNCTIONS[conjunction] + _PREPOSITIONS[preposition]
    for conjunction, preposition in product(_CONJUNCTIONS, _PREPOSITIONS)
}
# After the preposition lam, the article is written without its alef, and before another lam not at all.
_CONTRACTED = re.compile("[وف]?ل(?=ل)")


@dataclass(frozen=True)
class Entry:
    words: tuple[str, ...]
    hints: Hints
    takes_prefixes: bool
    line: int


class WordList:
    """Marked words and phrases, one a line. A letter that an entry leaves open is left to the model."""

    def __init__(self, entries: Iterable[Entry]):
        self._entries: dict[tuple[str, ...], Entry] = {}
        for entry in entries:
            if not isinstance(entry, Entry):
                raise DiacvizError("Make a word list with WordList.load(path) or WordList.parse(text).")
            earlier = self._entries.setdefault(entry.words, entry)
            if earlier.hints != entry.hints:
                words = " ".join(entry.words)
                raise DiacvizError(
                    f"lines {earlier.line} and {entry.line} give two readings of {words}. Keep one."
                )
        self._second_words = {words[1] for words in self._entries if len(words) > 1}
        self._phrase_lengths = sorted({len(words) for words in self._entries} - {1}, reverse=True)

    @classmethod
    def load(cls, path: str | os.PathLike[str], encoding: str = "utf-8") -> "WordList":
        text = read_text(path, encoding, advice="Save the word list as UTF-8.")
        with naming(path):
            return cls.parse(text)

    @classmethod
    def parse(cls, text: str) -> "WordList":
        if (version := _VERSION_LINE.search(text)) and int(version[1]) != VERSION:
            raise DiacvizError(
                f"this word list is of version {version[1]}, and diacviz reads version {VERSION}."
            )
        return cls(_read_entries(text))

    def hints(self, document: Document) -> np.ndarray:
        """``[letters]``: 0 where the list says nothing, and where typed marks say otherwise."""
        matches = [self._match(spelling, ()) for spelling in document.spellings]
        sizes = np.array([len(match) for match in matches], np.int64)
        table = np.fromiter(chain.from_iterable(matches), np.uint8)
        starts, lengths = bounds(sizes)[document.token_spelling], sizes[document.token_spelling]
        hints = np.zeros(len(document.letters), np.uint8)
        hints[spans(document.token_letters[:-1], lengths)] = table[spans(starts, lengths)]
        for start, match in self._phrases(document):
            hints[start : start + len(match)] = match

        typed = np.flatnonzero(document.typed)
        clashes = np.zeros(len(hints), bool)
        clashes[typed] = ~(ALLOWED[hints[typed]] & ALLOWED[document.typed[typed]]).any(axis=1)
        # Another ending is the same word, but another mark inside it is another word.
        hints[clashes | document.anywhere_in_word(clashes & (document.from_end > 0))] = NONE
        return hints

    def _phrases(self, document: Document) -> Iterator[tuple[int, Hints]]:
        """The first letter and the hints of each phrase in the document."""
        is_second = np.array([spelling in self._second_words for spelling in document.spellings], bool)
        firsts = np.flatnonzero(is_second[document.token_spelling[1:]])
        line_ends = document.line_tokens[document.line_tokens.searchsorted(firsts, "right")]
        for first, line_end in zip(firsts.tolist(), line_ends.tolist(), strict=True):
            for length in self._phrase_lengths:
                if first + length > line_end:
                    continue
                word, *rest = (
                    document.spellings[at] for at in document.token_spelling[first : first + length]
                )
                if match := self._match(word, tuple(rest)):
                    yield int(document.token_letters[first]), match
                    break

    def _match(self, word: str, rest: tuple[str, ...]) -> Hints:
        """The hints for a word as it is written and the rest of its phrase, or none."""
        hints = self._match_uncontracted(word, rest)
        if not hints and (lam := _CONTRACTED.match(word)):
            at = lam.end()
            for unwritten in (_ARTICLE[0], _ARTICLE):
                if full := self._match_uncontracted(word[:at] + unwritten + word[at:], rest):
                    return full[:at] + full[at + len(unwritten) :]
        return hints

    def _match_uncontracted(self, word: str, rest: tuple[str, ...]) -> Hints:
        """The longest entry wins, so that one that starts like a prefix is not taken apart."""
        if entry := self._entries.get((word, *rest)):
            return entry.hints
        splits = [(_PREFIXES[word[:size]], word[size:]) for size in range(3) if word[:size] in _PREFIXES]
        for prefix, stem in splits[1:]:
            if hints := self._after_prefix(stem, rest):
                return prefix + hints
        for prefix, definite in splits:
            stem = definite.removeprefix(_ARTICLE)
            if stem != definite and (hints := self._after_prefix(stem, rest)):
                return prefix + _with_article(stem, hints)
        return ()

    def _after_prefix(self, stem: str, rest: tuple[str, ...]) -> Hints:
        entry = self._entries.get((stem, *rest))
        if entry is None or not entry.takes_prefixes:
            return ()
        # A connecting alef is sounded only at the start of a word.
        return (BARE, *entry.hints[1:]) if stem[0] == "ا" else entry.hints


def _with_article(stem: str, hints: Hints) -> Hints:
    if stem[0] not in SUN_LETTERS:
        return (BARE, PINNED + (KASRA if stem[0] == "ا" else SUKUN), *hints)
    vowel = hints[0] % SHADDA
    return (BARE, BARE, PINNED + SHADDA + vowel if vowel else SHADDA, *hints[1:])


def _read_entries(text: str) -> Iterator[Entry]:
    # A spreadsheet puts separators and quotes around its cells.
    written = (line.partition("#")[0].strip(' \t,;،"\ufeff\u200e\u200f\xa0') for line in text.splitlines())
    lines = {number: line for number, line in enumerate(written, 1) if line}
    document = parse("\n".join(lines.values()))
    line_starts = bounds(np.array([len(line) + 1 for line in lines.values()], np.int64))
    first_tokens = document.token_start.searchsorted(line_starts).tolist()
    spellings = [document.spellings[index] for index in document.token_spelling]
    typed, letters = document.typed.tolist(), document.token_letters.tolist()
    for (number, line), first, end in zip(lines.items(), first_tokens, first_tokens[1:], strict=False):
        words = tuple(spellings[first:end])
        classes = [typed[letters[token] : letters[token + 1]] for token in range(first, end)]
        if problem := _problem(line, words, classes):
            raise DiacvizError(f"line {number}: {problem}: {line[:80]}")
        hints = tuple(chain.from_iterable(map(_word_hints, words, classes)))
        yield Entry(words, hints, _NO_PREFIX not in line, number)


def _problem(line: str, words: tuple[str, ...], classes: list[list[int]]) -> str | None:
    if not words or not all(classes) or re.search("[\t=|]", line.strip(_NO_PREFIX)):
        return "write one marked Arabic word or phrase a line, and start a comment with #"
    if not all(map(any, classes)):
        return "each word needs its marks"
    if any(IRREGULAR in word for word in classes):
        return "a letter has marks that do not go together"
    return None


def _word_hints(word: str, classes: list[int]) -> Hints:
    def hint(index: int) -> int:
        if classes[index]:
            return SHADDA if classes[index] == SHADDA else PINNED + classes[index]
        before = classes[index - 1] % SHADDA if index else NONE
        is_long = (word[index], before) in (("و", DAMMA), ("ي", KASRA)) and word[index + 1 : index + 2] != "ا"
        return BARE if is_long or word[index] in "اآ" else NONE

    return tuple(map(hint, range(len(word))))
