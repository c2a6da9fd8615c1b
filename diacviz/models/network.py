"""What the torch networks on fastText vectors share."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from diacviz.models.config import D2Config
from diacviz.models.subwords import Bags


class Network(nn.Module):
    """Holds the table of vectors, and implements ``Stages`` on its own submodules."""

    def __init__(self, config: D2Config) -> None:
        super().__init__()
        self.config = config
        self.table = nn.Embedding(config.vocabulary_size + config.buckets, config.vector_width, sparse=True)

    def embed(self, bags: Bags) -> Tensor:
        """``[spellings, vector_width]``. Each row is looked up once, which keeps the gradient small."""
        rows, members = np.unique(bags.rows, return_inverse=True)
        return functional.embedding_bag(
            self.array(members), self.table(self.array(rows)), self.array(bags.bounds[:-1])
        )

    def run(self, stage: str, *inputs: Tensor) -> tuple[Tensor, ...]:
        return self.get_submodule(stage)(*inputs)

    def array(self, values: np.ndarray) -> Tensor:
        return torch.from_numpy(values).to(self.table.weight.device)

    def take(self, values: Tensor, rows: np.ndarray) -> Tensor:
        return values.index_select(0, self.array(rows.ravel())).view(*rows.shape, values.shape[1])

    def join(self, parts: list[Tensor]) -> Tensor:
        return torch.cat(parts)
