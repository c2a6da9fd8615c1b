"""One fold's text."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from diacviz.inference.dialect_identifier import DIALECTS
from diacviz.training.dialect.passages import Parts, joined, split_passages
from diacviz.training.dialect.recipe import Split

FOLDS = 5
TUNING_ONE_IN = 10
"""The design was chosen on these verses, so no fold scores them."""


@dataclass(frozen=True)
class Fold:
    data: Path
    number: int

    @property
    def split(self) -> Split:
        return Split(folds=FOLDS, test_fold=self.number)

    @cached_property
    def _parts(self) -> dict[str, Parts]:
        paths = {dialect: self.data / "maghrebi" / f"{dialect}.tsv" for dialect in DIALECTS}
        return {
            name: split_passages(path.read_text("utf-8").splitlines(), self.split)
            for name, path in paths.items()
        }

    def known(self, *dialects: str) -> str:
        """The four folds that are not tested, validation included."""
        parts = [self._parts[dialect] for dialect in dialects]
        return "\n".join(joined(part.training + part.validation) for part in parts)

    def gold(self, dialect: str) -> str:
        return joined(passage for passage in self._parts[dialect].test if passage.draw % TUNING_ONE_IN)
