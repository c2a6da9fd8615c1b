"""The options of ``diacritize`` and ``analyze``."""

from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, TypedDict

from diacviz.errors import DiacvizError
from diacviz.script.endings import ENDINGS
from diacviz.script.marks import STYLES

if TYPE_CHECKING:
    from diacviz.inference.word_list import WordList


class OptionArguments(TypedDict, total=False):
    style: str
    endings: str
    min_confidence: float
    only_ambiguous: bool
    word_list: "WordList | None"
    voting: bool


@dataclass(frozen=True)
class Options:
    """What to write.

    Attributes:
        style: ``modern``, ``classical``, or ``tashkeela`` for the benchmark's own spelling habits.
        endings: ``full``, ``pausal`` or ``none``.
        min_confidence: a letter is marked only if the model is at least this sure of it.
        only_ambiguous: marks only the words whose reading depends on their context.
        word_list: readings that are pinned wherever they occur.
        voting: the paper's majority vote over sliding windows, which is several times slower.
    """

    style: str = "modern"
    endings: str = "full"
    min_confidence: float = 0.0
    only_ambiguous: bool = False
    word_list: "WordList | None" = None
    voting: bool = False

    def __post_init__(self) -> None:
        check_choice("style", self.style, STYLES)
        check_choice("endings", self.endings, ENDINGS)
        if not (isinstance(self.min_confidence, Real) and 0 <= self.min_confidence <= 1):
            raise DiacvizError(f"min_confidence must be from 0 to 1, not {self.min_confidence!r}.")
        if not (self.word_list is None or hasattr(self.word_list, "hints")):
            raise DiacvizError(f"word_list must be a diacviz.WordList, not {type(self.word_list).__name__}.")


def check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise DiacvizError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
