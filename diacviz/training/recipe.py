"""What a recipe file may say. docs/training.md explains each key."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, field_validator, model_validator

from diacviz.encoding import read_text
from diacviz.errors import DiacvizError
from diacviz.training.settings import Settings, Table

Share = Annotated[float, Field(ge=0, le=1)]
Style = Literal["modern", "classical", "tashkeela"]
Patterns = Annotated[list[str], Field(min_length=1)]
_NEVER_ZERO = ("_hidden", "_layers", "_ngram", "vector_width", "letter_width", "buckets", "temperature")


class Teacher(Table):
    """A model that marks an unmarked source, for self-training or distillation."""

    model: str
    # Letters that the teacher is less sure of are not learned from.
    min_confidence: Share = 0.0
    # Only one line in this many is marked and used.
    every: PositiveInt = 1


class Source(Table):
    files: Patterns
    # One style, or the share of windows that is taught in each.
    style: dict[Style, PositiveFloat] = Field(default={"modern": 1.0}, min_length=1)
    # How often a line is seen in an epoch.
    weight: float = Field(1, ge=0)
    # Lines are drawn in proportion to their share of rare words: those seen about this often, or less.
    rare_count: PositiveInt | None = None
    # How often in an epoch each distinct word is also taught out of context, without its case ending.
    word_list_passes: float = Field(0, ge=0)
    # Lines with a smaller share of letters whose mark is known are dropped.
    min_marked: Share = 0.5
    # The share of lines that is held out for validation.
    holdout: float = Field(0, ge=0, le=0.5)
    # The share of lines whose first few words are also taught alone, as a short sentence.
    openings: Share = 0.0
    # How often in an epoch a clause's ambiguous first word is taught with the mark that settles it.
    contrasts: float = Field(0, ge=0)
    # The share of words whose vector is hidden, beyond the model's own sentence dropout.
    hidden_words: Share = 0.0
    # How much each of its words counts in the model's lexicon.
    lexicon_weight: float = Field(1, ge=0)
    teacher: Teacher | None = None

    @property
    def main_style(self) -> str:
        return max(self.style, key=self.style.__getitem__)

    @field_validator("style", mode="before")
    @classmethod
    def _one_style(cls, style: Any) -> Any:
        return {style: 1.0} if isinstance(style, str) else style


class Validation(Table):
    files: Patterns
    style: Style = "modern"


class Windows(Table):
    batch_tokens: PositiveInt = 2048
    # With a stride, windows of this length slide over each line. Without, lines are cut at pauses.
    length: PositiveInt = 64
    stride: PositiveInt | None = None


class Noise(Table):
    """The share of windows that gets each of the habits of real input."""

    hints: Share = 0.0
    careless_spelling: Share = 0.0
    no_final_stop: Share = 0.0
    no_punctuation: Share = 0.0


class Vectors(Table):
    """Where a new model's word vectors come from: a fastText ``.bin``, or skip-gram training."""

    file: str | None = None
    # Text to train on, beside the sources.
    files: list[str] = Field(default_factory=list)
    epochs: PositiveInt = 2
    min_count: PositiveInt = 4
    # Only one thread gives the same vectors each time. Unset, all cores are used.
    threads: PositiveInt | None = None


class Attention(Table):
    """Teaches each word's last letter to attend to the word that governs it."""

    treebank: str
    weight: PositiveFloat
    # The treebank's training part is seen this many times in an epoch.
    passes: int = Field(1, ge=0)


class Recipe(Table):
    # Unset, that of the starting checkpoint, if there is one.
    architecture: Literal["d2", "d3", "flat"] = "d2"
    description: str = ""
    # A checkpoint to go on from; for D3, the D2 whose encoder it keeps.
    start: str | None = None
    # Fields of the network's config, over those of the starting checkpoint.
    model: dict[str, bool | int | float] = Field(default_factory=dict)
    vectors: Vectors = Vectors()
    training: Settings
    windows: Windows = Windows()
    noise: Noise = Noise()
    sources: dict[str, Source] = Field(min_length=1)
    validation: dict[str, Validation] = Field(default_factory=dict)
    # Evaluation files: lines that overlap them, or the validation files, are not trained on.
    exclude: list[str] = Field(default_factory=list)
    # Text, marked or not, like what the model will read. Word lists then dwell on the words that it uses.
    reference: list[str] = Field(default_factory=list)
    # Whether the sources' readings are added to the model's lexicon. A starting checkpoint's always stay.
    lexicon: bool = True
    attention: Attention | None = None
    # D3's teacher forcing rises from 0 to 100% in ten steps over this many epochs.
    ramp_epochs: float = Field(0, ge=0)

    @field_validator("model")
    @classmethod
    def _sizes_are_possible(cls, model: dict[str, Any]) -> dict[str, Any]:
        for key, value in model.items():
            is_too_low = value <= 0 if key.endswith(_NEVER_ZERO) else value < 0
            if is_too_low or (key.endswith("dropout") and value >= 1):
                raise ValueError(f"{key} cannot be {value}")
        return model

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        validates = self.validation or any(source.holdout for source in self.sources.values())
        if self.training.patience and not validates:
            raise ValueError("patience needs validation text: add a [validation.NAME] table or a holdout")
        if self.architecture == "d3" and self.attention and self.attention.passes:
            raise ValueError("D3's attention is frozen with its encoder: supervise it in D2's recipe")
        return self


def read_toml(path: Path, extended_by: tuple[Path, ...] = ()) -> dict[str, Any]:
    """A recipe's tables, over those of the recipe that it ``extends``."""
    if path.resolve() in extended_by:
        raise DiacvizError(f"{path} extends itself.")
    try:
        table = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise DiacvizError(f"{path} is not valid TOML: {error}") from None
    if "extends" not in table:
        return table
    return _merged(read_toml(path.parent / str(table.pop("extends")), (*extended_by, path.resolve())), table)


def _merged(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merged(base.get(key), value) for key, value in changes.items()}
