"""What a recipe for a dialect model may say."""

from typing import Literal, Self

from pydantic import Field, PositiveInt, model_validator

from diacviz.training.settings import Settings, Table


class Split(Table):
    folds: int = Field(default=5, ge=2)
    # The fold that is kept from the model. Unset, all text is used.
    test_fold: int | None = Field(default=None, ge=0)
    # One passage in this many, of those not for testing, is for early stopping and the temperature.
    validation_one_in: int = Field(default=20, ge=2)

    @model_validator(mode="after")
    def _names_a_fold(self) -> Self:
        if self.test_fold is not None and self.test_fold >= self.folds:
            raise ValueError("test_fold must be less than folds")
        return self


class Network(Table):
    """See ``BilstmCrfConfig``."""

    letter_width: PositiveInt = 100
    hidden: PositiveInt = 200
    layers: PositiveInt = 2
    dropout: float = Field(default=0.25, ge=0, lt=1)
    analogies: bool = True
    lookup: bool = True


class DialectRecipe(Table):
    architecture: Literal["bilstm_crf"]
    description: str = ""
    # The files of each dialect. A line is a passage, or a key, a tab and a passage.
    texts: dict[str, list[str]] = Field(min_length=1)
    # The dialects that the model is for; it only learns from the others. Unset, all.
    writes: list[str] | None = Field(default=None, min_length=1)
    split: Split = Split()
    network: Network = Network()
    batch_letters: PositiveInt = 600
    # An epoch has each distinct form once. Its loss is weighted by its count to this power.
    frequency_power: float = Field(default=0, ge=0, le=1)
    training: Settings

    @model_validator(mode="after")
    def _writes_what_it_reads(self) -> Self:
        if not set(self.writes or ()) <= set(self.texts):
            raise ValueError("writes must name dialects from texts")
        return self
