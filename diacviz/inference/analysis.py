"""The one result type: what was written, how sure the model was, and where it looked."""

import json
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from diacviz.encoding import naming
from diacviz.errors import DiacvizError
from diacviz.inference.marking import Marking
from diacviz.inference.words import Letter, Word
from diacviz.models.checkpoint import ModelInfo
from diacviz.script import insert_marks
from diacviz.script.document import added_classes
from diacviz.script.letters import LETTERS
from diacviz.script.marks import CLASS_COUNT, CLASS_MARKS, MARKS
from diacviz.script.ragged import bounds, owners

FORMAT, FORMAT_VERSION = "diacviz-analysis", 1
LONGEST_SENTENCE = 64
LARGEST_MATRIX = 50_000_000
"""The most cells of a dense attention matrix, whose size is quadratic in the text's."""
_SENTENCE_ENDS = frozenset(".?!؟۔")


@dataclass(frozen=True, eq=False)
class Columns:
    """An Analysis as arrays. Offsets are kept, so that a saved one does not depend on the parser."""

    token_start: np.ndarray
    token_end: np.ndarray
    token_letters: np.ndarray
    line_tokens: np.ndarray
    letters: np.ndarray
    letter_start: np.ndarray
    letter_end: np.ndarray
    typed: np.ndarray
    hints: np.ndarray
    predicted: np.ndarray
    labels: np.ndarray
    added: np.ndarray
    confidence: np.ndarray
    probabilities: np.ndarray
    choices: np.ndarray
    attention: np.ndarray | None
    attention_start: np.ndarray | None
    transitions: np.ndarray | None


_FLOAT_COLUMNS = {"confidence", "probabilities", "choices", "attention", "transitions"}


@dataclass(frozen=True, eq=False)
class Analysis:
    """A marked text with its evidence. ``text`` is ``source`` plus marks; offsets refer to ``source``."""

    source: str
    text: str
    model: ModelInfo
    style: str
    endings: str
    columns: Columns = field(repr=False)

    @classmethod
    def of(cls, marking: Marking, model: ModelInfo) -> "Analysis":
        document, prediction, options = marking.document, marking.prediction, marking.options
        columns = Columns(
            token_start=document.token_start,
            token_end=document.token_end,
            token_letters=document.token_letters,
            line_tokens=document.line_tokens,
            letters=document.letters,
            letter_start=document.letter_start,
            letter_end=document.letter_end,
            typed=document.typed,
            hints=marking.hints,
            predicted=prediction.labels,
            labels=marking.labels,
            added=added_classes(document, marking.labels),
            confidence=marking.confidence,
            probabilities=prediction.probabilities,
            choices=marking.choices,
            attention=prediction.attention,
            attention_start=prediction.attention_start,
            transitions=prediction.transitions,
        )
        text = insert_marks(document, marking.labels)
        return cls(document.text, text, model, options.style, options.endings, columns)

    @cached_property
    def letters(self) -> list[Letter]:
        """Every Arabic letter; ``letters[i]`` is row ``i`` of the attention."""
        columns = self.columns
        starts, ends = columns.letter_start.tolist(), columns.letter_end.tolist()
        typed = [
            CLASS_MARKS[label]
            if label < CLASS_COUNT
            else "".join(c for c in self.source[start:end] if c in MARKS)
            for label, start, end in zip(columns.typed.tolist(), starts, ends, strict=True)
        ]
        return list(
            map(
                Letter,
                [LETTERS[letter] for letter in columns.letters.tolist()],
                starts,
                ends,
                owners(np.diff(columns.token_letters)).tolist(),
                columns.labels.tolist(),
                typed,
                (columns.hints != columns.typed).tolist(),
                columns.confidence.tolist(),
                columns.probabilities,
                columns.choices,
            )
        )

    @cached_property
    def words(self) -> list[Word]:
        """Every token, punctuation too; ``words[i]`` is column ``i`` of the attention."""
        columns = self.columns
        shift = bounds(np.array([len(marks) for marks in CLASS_MARKS])[columns.added]).tolist()
        extents = zip(columns.token_start.tolist(), columns.token_end.tolist(), strict=True)
        return [
            Word(
                self.text[start + shift[first] : end + shift[stop]],
                self.source[start:end],
                start,
                end,
                self.letters[first:stop],
            )
            for (start, end), (first, stop) in zip(
                extents, pairwise(columns.token_letters.tolist()), strict=True
            )
        ]

    @cached_property
    def sentences(self) -> list[range]:
        """Ranges of word indices. A longer sentence than ``LONGEST_SENTENCE`` is given in equal parts."""
        columns, edges = self.columns, set(self.columns.line_tokens.tolist())
        after_stop = False
        for index, (start, end) in enumerate(
            zip(columns.token_start.tolist(), columns.token_end.tolist(), strict=True)
        ):
            token = self.source[start:end]
            if after_stop and (self.source[start - 1].isspace() or token[0].isalpha()):
                edges.add(index)
                after_stop = False
            after_stop = token in _SENTENCE_ENDS or (after_stop and not token[0].isalnum())
        return [
            range(first, stop)
            for start, end in pairwise(sorted(edges))
            for first, stop in pairwise(
                np.linspace(start, end, 1 - (start - end) // LONGEST_SENTENCE, dtype=int).tolist()
            )
        ]

    @property
    def transitions(self) -> np.ndarray | None:
        """``[classes, classes]``, a CRF's scores from one letter's class to the next's."""
        return self.columns.transitions

    @cached_property
    def attention(self) -> np.ndarray | None:
        """``[letters, words]``, or None if the model has no attention. A letter's own word is masked to 0."""
        return (
            None
            if self.columns.attention is None
            else self.attention_of(range(len(self.columns.token_start)))
        )

    def letters_of(self, words: range) -> slice:
        """Where the letters of these words lie in ``letters``."""
        count = len(self.columns.token_start)
        if not (isinstance(words, range) and words.step == 1 and 0 <= words.start <= words.stop <= count):
            raise DiacvizError(f"words must be a range within range({count}), not {words!r}.")
        return slice(*self.columns.token_letters[[words.start, words.stop]])

    def attention_of(self, words: range) -> np.ndarray:
        """``[the letters of these words, words]``. A row sums to less than 1 if it also attends elsewhere."""
        columns = self.columns
        if columns.attention is None or columns.attention_start is None:
            raise DiacvizError(f"The model {self.model.name} has no attention.")
        letters = self.letters_of(words)
        weights = columns.attention[letters]
        if len(weights) * len(words) > LARGEST_MATRIX:
            raise DiacvizError(
                "The text is too long for one matrix. Call attention_of on each of its sentences."
            )
        word = columns.attention_start[letters, None] + np.arange(weights.shape[1]) - words.start
        inside = (word >= 0) & (word < len(words))
        matrix = np.zeros((len(weights), len(words)), np.float32)
        matrix[inside.nonzero()[0], word[inside]] = weights[inside]
        return matrix

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data, with probabilities to six decimals."""
        columns = {column.name: getattr(self.columns, column.name) for column in fields(Columns)}
        return {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "source": self.source,
            "text": self.text,
            "model": asdict(self.model),
            "style": self.style,
            "endings": self.endings,
            "columns": {
                name: None
                if values is None
                else (values.astype(float).round(6) if name in _FLOAT_COLUMNS else values).tolist()
                for name, values in columns.items()
            },
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Analysis":
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise DiacvizError("This is not a saved diacviz analysis.")
        if (version := data.get("version")) != FORMAT_VERSION:
            raise DiacvizError(f"The analysis has format {version}, and this diacviz reads {FORMAT_VERSION}.")
        try:
            columns: dict[str, Any] = {
                name: None
                if values is None
                else np.array(values, np.float32 if name in _FLOAT_COLUMNS else np.int64)
                for name, values in data["columns"].items()
            }
            if columns["attention"] is not None:
                columns["attention"] = columns["attention"].reshape(
                    len(columns["letters"]), -1 if len(columns["letters"]) else 0
                )
            model = ModelInfo(**data["model"])
            return cls(
                data["source"], data["text"], model, data["style"], data["endings"], Columns(**columns)
            )
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
            raise DiacvizError(f"The saved analysis is damaged ({error}).") from error

    def save(self, path: str | Path) -> None:
        content = json.dumps(self.to_dict(), ensure_ascii=False)
        with naming(path):
            Path(path).write_text(content, "utf-8", "backslashreplace")

    @classmethod
    def load(cls, path: str | Path) -> "Analysis":
        try:
            data = json.loads(Path(path).read_bytes())
        except (OSError, ValueError) as error:
            raise DiacvizError(f"{path} cannot be read as a saved analysis ({error}).") from error
        return cls.from_dict(data)

    def _repr_html_(self) -> str:
        from diacviz.figures import notebook_html  # Only a notebook pays for the import.

        return notebook_html(self)
