"""The attention tab: all that the page needs for one sentence, so that pointing needs no further call."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal

from diacviz import figures
from diacviz.errors import DiacvizError
from diacviz.figures.charts import plain_values
from diacviz.inference.analysis import Analysis
from diacviz.inference.dialect.automatic import AUTOMATIC
from diacviz.script import strip_marks
from diacviz.ui import limits, models
from diacviz.ui.calls import Json, Request
from diacviz.ui.passage import Passage, drawn_words
from diacviz.ui.transfer import Export

UNHINTED = "unhinted"
"""To compare with the same model, on the text without its typed marks and pins."""


class View(Request):
    """The sentence that holds the word at index ``anchor``. ``compare`` is a model, ``UNHINTED`` or empty."""

    passage: Passage
    anchor: int = 0
    compare: str = ""


class FigureExport(Export):
    view: View
    figure: Literal[
        "attention",
        "other",
        "difference",
        "occlusion",
        "marginals",
        "transitions",
        "probabilities",
        "influence",
    ]
    endings_only: bool
    letter: int


class _Sentence:
    def __init__(self, view: View) -> None:
        self.view, self.passage = view, view.passage
        self.analysis = self.passage.analyze()
        # Punctuation or Latin alone has nothing to show.
        words = self.analysis.words
        self.all = [span for span in self.analysis.sentences if any(words[index].letters for index in span)]
        self.place = next((place for place, span in enumerate(self.all) if span.stop > view.anchor), 0)
        self.words = self.all[self.place] if self.all else range(0)
        self.first_letter = sum(len(word.letters) for word in words[: self.words.start])
        if self.all and self.passage.options.model == AUTOMATIC:
            # What there is to explain depends on the model that marked this line.
            self.passage = self.passage.with_model(models.routed(self._line()))
            self.analysis = self.passage.analyze()
        self.model = models.get(self.passage.options.model)
        if sum(len(words[index].letters) for index in self.words) > limits.SENTENCE_LETTERS:
            raise DiacvizError(
                f"This sentence has over {limits.SENTENCE_LETTERS:,} letters, too many to draw."
            )

    def _line(self) -> str:
        lines, words = self.analysis.columns.line_tokens, self.analysis.words
        line = lines.searchsorted(self.words.start, "right")
        return self.analysis.source[words[lines[line - 1]].start : words[lines[line] - 1].end]

    @cached_property
    def other(self) -> Analysis | None:
        passage, compare = self.passage, self.view.compare
        if compare == UNHINTED:
            return Passage(text=strip_marks(passage.text), options=passage.options).analyze()
        if compare == AUTOMATIC:
            compare = models.routed(self._line())
        return passage.with_model(compare).analyze() if compare else None

    def maps(
        self, endings_only: bool = False, language: str = "en"
    ) -> dict[str, Callable[[], figures.Heatmap]]:
        """The heatmaps that this sentence has, by name, each built when it is called."""
        shown, other, rest = self.analysis, self.other, (self.words, endings_only, language)
        maps = {}
        if shown.model.has_attention:
            maps["attention"] = lambda: figures.attention(shown, *rest)
        else:
            maps["marginals"] = lambda: figures.marginals(shown, *rest)
        if other and other.model.has_attention:
            maps["other"] = lambda: figures.attention(other, *rest)
            if shown.model.has_attention:
                maps["difference"] = lambda: figures.difference(other, shown, *rest)
        if shown.transitions is not None:
            maps["transitions"] = lambda: figures.transitions(shown, language)
        else:  # A CRF reads letters, and has no word vectors to hide.
            maps["occlusion"] = lambda: figures.occlusion(self.model, shown, *rest)
        return maps

    def side(self, analysis: Analysis) -> Json:
        letters = [letter for index in self.words for letter in analysis.words[index].letters]
        words = drawn_words(analysis, self.words, self.first_letter)
        words[0]["before"] = words[0]["before"].rpartition("\n")[2].lstrip()
        return {
            "model": analysis.model.name,
            "words": words,
            "labels": [letter.label for letter in letters],
            "probabilities": [plain_values(letter.probabilities) for letter in letters],
        }

    def letters(self) -> list[Json]:
        words = [self.analysis.words[index] for index in self.words]
        found = [(place, word, letter) for place, word in enumerate(words) for letter in word.letters]
        return [
            {
                "index": index,
                "word": place,
                "offset": letter.start,
                "ending": letter is word.letters[-1],
                # Of a ligature's letters, only the first can take a mark.
                "open": not letter.typed
                and (index == 0 or self.analysis.letters[index - 1].start != letter.start),
            }
            for index, (place, word, letter) in enumerate(found, self.first_letter)
        ]


def attend(request: View) -> Json:
    """Occlusion predicts once for each word, so it is left for ``hide_words`` while the page draws."""
    sentence, passage = _Sentence(request), request.passage
    if not sentence.all:
        return {"letters": []}
    return {
        "anchors": [span.start for span in sentence.all],
        "sentence": sentence.place,
        "letters": sentence.letters(),
        "shown": sentence.side(sentence.analysis),
        "other": sentence.other and sentence.side(sentence.other) | {"unhinted": request.compare == UNHINTED},
        "hinted": bool(passage.pins) or strip_marks(passage.text) != passage.text,
        "maps": {
            name: None if name == "occlusion" else _drawn(build()) for name, build in sentence.maps().items()
        },
        "dialect": models.unserved_dialect(passage.text, passage.options.model),
    }


def hide_words(request: View) -> Json:
    sentence = _Sentence(request)
    return _drawn(figures.occlusion(sentence.model, sentence.analysis, sentence.words))


def _drawn(chart: figures.Heatmap) -> Json:
    scale = chart.scale
    return {"columns": chart.column_ids, "values": chart.values, "low": scale.low, "high": scale.high}


def export_attention(request: FigureExport) -> Json:
    sentence, language = _Sentence(request.view), request.language
    builders: dict[str, Callable[[], figures.Chart]] = {
        **sentence.maps(request.endings_only, language),
        "probabilities": lambda: figures.probabilities(sentence.analysis, request.letter, language),
        "influence": lambda: figures.letter_occlusion(
            sentence.model, sentence.analysis, request.letter, language
        ),
    }
    if request.figure not in builders:
        raise DiacvizError(f"This view has no figure of {request.figure}.")
    return request.of(
        builders[request.figure](), "attention" if request.figure == "other" else request.figure
    )
