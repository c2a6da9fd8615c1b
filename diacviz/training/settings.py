"""The ``[training]`` table of a recipe: how fast to learn, and when to stop."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, model_validator


class Table(BaseModel):
    """A table of a recipe. A misspelt key is an error, never a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Settings(Table):
    seed: int = Field(0, ge=0)
    optimizer: Literal["adam", "muon"] = "adam"
    rate: PositiveFloat = 0.002
    # The rate moves in a straight line to this value over the budget. Unset, it stays level.
    final_rate: float | None = Field(None, ge=0)
    warmup_steps: int = Field(0, ge=0)
    weight_decay: float = Field(0, ge=0)
    clip_norm: PositiveFloat | None = None
    # The word vectors' rate as a multiple of the others'; 0 leaves them as they are.
    table_rate: float = Field(0, ge=0)
    # The share of each word vector, from its start, that never changes.
    table_frozen: float = Field(0, ge=0, le=1)
    batches_per_step: PositiveInt = 1
    # "auto" computes in bfloat16 on a CPU that has it.
    precision: Literal["auto", "float32", "bfloat16"] = "auto"

    # The budget: the run ends with whichever is spent first.
    epochs: PositiveInt | None = None
    tokens: PositiveInt | None = None
    minutes: PositiveFloat | None = None

    # Validation is after each epoch, unless this many steps are to lie between two.
    validate_every: PositiveInt | None = None
    # Stop after this many validations without a lower loss, and keep the best model, not the last.
    patience: PositiveInt | None = None
    # Each validation without a lower loss multiplies the rate by this.
    plateau_factor: float = Field(1, gt=0, le=1)
    # Validation neither stops nor slows the run during its first epochs.
    grace_epochs: int = Field(0, ge=0)

    @model_validator(mode="after")
    def _ends(self) -> Self:
        has_budget = bool(self.epochs or self.tokens or self.minutes)
        if not has_budget and not self.patience:
            raise ValueError("set epochs, tokens, minutes or patience, or the run would never end")
        if not has_budget and self.final_rate is not None:
            raise ValueError("final_rate needs a budget: set epochs, tokens or minutes")
        return self
