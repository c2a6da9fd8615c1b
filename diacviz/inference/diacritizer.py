"""A loaded model."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from numbers import Integral
from typing import Any, Unpack, overload

import numpy as np

from diacviz.errors import DiacvizError
from diacviz.inference.analysis import LARGEST_MATRIX, Analysis
from diacviz.inference.marking import Marking, gather_hints
from diacviz.inference.options import OptionArguments, Options, check_choice
from diacviz.inference.prediction import Prediction, Predictor, Request
from diacviz.inference.readings import likely_readings
from diacviz.inference.window_predictor import WindowPredictor
from diacviz.inference.words import Reading
from diacviz.models.checkpoint import ModelInfo
from diacviz.script import Document, insert_marks, parse
from diacviz.script.marks import CLASS_COUNT, STYLES
from diacviz.script.pieces import settled_blocks, split_blocks

BLOCK_SIZE = 100_000
"""Characters that one thread takes at a time: enough to fill batches with windows of like length."""
_MOST_THREADS = 8  # Beyond this they wait for the interpreter.


class Diacritizer:
    """Marks Arabic text. Make one with ``diacviz.load``; threads can share it, and it can be pickled."""

    def __init__(
        self,
        info: ModelInfo,
        predictor: Predictor,
        load_again: Callable[[], "Diacritizer"],
        threads: int | None = None,
        block_size: int = BLOCK_SIZE,
    ) -> None:
        self.info, self.predictor = info, predictor
        self._load_again, self._block_size = load_again, block_size
        self._threads = threads or min(_usable_cores(), _MOST_THREADS)

    def __repr__(self) -> str:
        return f"<Diacritizer {self.info.name} {self.info.sha256[:12]}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._load_again, ()

    @overload
    def diacritize(self, text: str, **options: Unpack[OptionArguments]) -> str: ...
    @overload
    def diacritize(self, text: list[str], **options: Unpack[OptionArguments]) -> list[str]: ...
    def diacritize(self, text: str | list[str], **options: Unpack[OptionArguments]) -> str | list[str]:
        """The text, or each of the texts, with marks added and nothing else changed. See ``Options``."""
        chosen = Options(**options)
        if isinstance(text, str):
            return self._mark(text, chosen)
        # A dict would give its keys, and a set has no order to match the answers by.
        is_many = isinstance(text, Iterable) and not isinstance(text, bytes | Mapping | Set)
        texts = [_checked(item) for item in (text if is_many else [text])]
        lines = iter(self._mark("\n".join(texts), chosen).split("\n"))
        return ["\n".join(islice(lines, item.count("\n") + 1)) for item in texts]

    def stream(self, chunks: Iterable[str], **options: Unpack[OptionArguments]) -> Iterator[str]:
        """Marks text that arrives in chunks of any size. Each whole line comes out before more is read."""
        chosen = Options(**options)
        return (self._mark(block, chosen) for block in settled_blocks(map(_checked, chunks)))

    def analyze(
        self, text: str, pins: Mapping[int, int] | None = None, **options: Unpack[OptionArguments]
    ) -> Analysis:
        """What ``diacritize`` writes, with probabilities and attention.

        Args:
            pins: classes that letters must take, by the letters' offsets, as in ``Reading.pins``.
        """
        document, chosen = parse(_checked(text)), Options(**options)
        pins = pins or {}
        if not (isinstance(pins, Mapping) and all(isinstance(n, Integral) for n in (*pins, *pins.values()))):
            raise DiacvizError("pins must map letters' offsets to classes, both as whole numbers.")
        hints = gather_hints(document, chosen, pins)
        return Analysis.of(Marking(self.predictor, document, hints, chosen, attention=True), self.info)

    def predict(self, document: Document, hints: np.ndarray, **request: Any) -> Prediction:
        """The network's answer, before any option applies. The keywords are ``Request``'s fields."""
        asked = Request(**request)
        check_choice("style", asked.style, STYLES)
        return self.predictor.predict(document, hints, asked)

    def occlusion(self, analysis: Analysis, words: range) -> np.ndarray:
        """The probability of each letter's class when each word is hidden.

        The shape is ``[the letters of these words, words]``, with NaN for a letter's own word and
        for words outside its window.
        """
        if not isinstance(self.predictor, WindowPredictor):
            raise DiacvizError(f"The model {self.info.name} has no word vectors to hide.")
        columns, letters = analysis.columns, analysis.letters_of(words)
        if (letters.stop - letters.start) * len(words) * CLASS_COUNT > LARGEST_MATRIX:
            raise DiacvizError("The text is too long for one matrix. Call occlusion on each sentence.")
        hidden = self.predictor.hide_each(parse(analysis.source), columns.hints, analysis.style, words)
        return hidden[np.arange(len(hidden)), :, columns.predicted[letters]]

    def readings(self, analysis: Analysis, word: int) -> list[Reading]:
        """A word's likeliest readings. Unlike ``Word.alternatives``, each letter follows from the last."""
        count = len(analysis.words)
        if not (isinstance(word, Integral) and -count <= word < count):
            raise DiacvizError(f"word must be the index of one of the {count} words, not {word!r}.")
        return likely_readings(self.predictor, analysis, word)

    def _mark(self, text: str, options: Options) -> str:
        def mark_block(block: str) -> str:
            document = parse(block)
            hints = gather_hints(document, options, {})
            return insert_marks(document, Marking(self.predictor, document, hints, options).labels)

        rounds = 1 + len(text) // (self._threads * self._block_size)
        blocks = split_blocks(text, len(text) // (rounds * self._threads))
        if len(blocks) == 1 or self._threads == 1:
            return "".join(map(mark_block, blocks))
        with ThreadPoolExecutor(self._threads) as pool:
            return "".join(pool.map(mark_block, blocks))


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise DiacvizError(f"Text must be a str, or for diacritize a list of str, not {type(text).__name__}.")
    return text


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
