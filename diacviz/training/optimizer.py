"""One update of a network: Adam, or Muon on its large matrices, and row-wise RMSprop on its word vectors."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from diacviz.training.settings import Settings

# Muon suits the hidden matrices; embeddings and output layers are all narrower than this.
NARROWEST_HIDDEN_MATRIX = 64
_MOMENTUM = 0.95


class Muon(torch.optim.Optimizer):
    """Steps along the orthogonalised momentum (Jordan et al. 2024), scaled to the size of Adam's steps.

    Torch's own always computes in bfloat16, which doubles a step's time on a CPU that has to emulate it.
    """

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float, dtype: torch.dtype) -> None:
        super().__init__(matrices, {"lr": 0.0})
        self.weight_decay, self.dtype = weight_decay, dtype

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        group = self.param_groups[0]
        for matrix in group["params"]:
            if matrix.grad is None:
                continue
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
            update = _orthogonalised(matrix.grad.lerp(momentum, _MOMENTUM).to(self.dtype))
            matrix.mul_(1 - group["lr"] * self.weight_decay)
            matrix.add_(update, alpha=-0.2 * group["lr"] * max(matrix.shape) ** 0.5)


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz iterations bring every singular value near 1."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    # Iterating on the small Gram matrix alone takes less work, but needs more precision than bfloat16 has.
    for iterations in (5,) if matrix.dtype == torch.float32 else (1,) * 5:
        gram = matrix @ matrix.T
        product = factor = _newton_schulz_factor(gram)
        for _ in range(iterations - 1):
            gram = factor @ gram @ factor
            factor = _newton_schulz_factor(gram)
            product = factor @ product
        matrix = product @ matrix
    return matrix


def _newton_schulz_factor(gram: Tensor) -> Tensor:
    """What one iteration multiplies a matrix by, given its product with its own transpose."""
    factor = gram.addmm(gram, gram, beta=-4.775, alpha=2.0315)
    factor.diagonal().add_(3.4445)
    return factor


class RowwiseRMSprop(torch.optim.Optimizer):
    """For sparse gradients: touches only the rows that a step used, and keeps two numbers for each row."""

    def __init__(self, tables: Iterable[Tensor], lr: float, frozen: float, smoothing: float = 0.98) -> None:
        super().__init__(tables, {"lr": lr})
        self.frozen = frozen
        self.smoothing = smoothing

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        group = self.param_groups[0]
        for table in group["params"]:
            if table.grad is None:
                continue
            state = self.state[table]
            if not state:
                state.update(squares=table.new_zeros(len(table)), visits=table.new_zeros(len(table)))
            sparse = table.grad.coalesce()
            rows, gradient = sparse.indices()[0], sparse.values()
            gradient[:, : int(self.frozen * table.shape[1])] = 0
            squares = state["squares"][rows] * self.smoothing + gradient.square().mean(1)
            visits = state["visits"][rows] * self.smoothing + 1
            state["squares"][rows], state["visits"][rows] = squares, visits
            gradient *= (squares / visits + 1e-16).rsqrt()[:, None]
            table.index_add_(0, rows, gradient, alpha=-group["lr"])


class Optimizer:
    """Updates every parameter of a network that requires a gradient."""

    def __init__(self, network: nn.Module, settings: Settings, uses_bfloat16: bool) -> None:
        self.clip_norm = settings.clip_norm
        embeddings = [
            layer for layer in network.modules() if isinstance(layer, nn.Embedding | nn.EmbeddingBag)
        ]
        tables = [layer.weight for layer in embeddings if layer.sparse and layer.weight.requires_grad]
        for table in tables:
            table.requires_grad_(settings.table_rate > 0)
        self.dense = [p for p in network.parameters() if p.requires_grad and p not in set(tables)]
        hidden = [
            parameter
            for parameter in self.dense
            if settings.optimizer == "muon"
            and parameter.ndim == 2
            and min(parameter.shape) >= NARROWEST_HIDDEN_MATRIX
            and parameter not in {layer.weight for layer in embeddings}
        ]
        rest = [parameter for parameter in self.dense if parameter not in set(hidden)]

        # Each part is paired with its multiple of the rate.
        self.parts: list[tuple[torch.optim.Optimizer, float]] = []
        if hidden:
            muon = Muon(hidden, settings.weight_decay, torch.bfloat16 if uses_bfloat16 else torch.float32)
            self.parts += [(muon, 1), (torch.optim.Adam(rest, betas=(0.9, 0.99), eps=1e-10, fused=True), 1)]
        else:
            self.parts.append((torch.optim.AdamW(rest, weight_decay=settings.weight_decay, fused=True), 1))
        if tables and settings.table_rate:
            self.parts.append((RowwiseRMSprop(tables, 0, settings.table_frozen), settings.table_rate))

    def step(self, rate: float) -> None:
        """Apply the gradients that have built up, and clear them."""
        if self.clip_norm:
            nn.utils.clip_grad_norm_(self.dense, self.clip_norm, foreach=True)
        for part, multiple in self.parts:
            part.param_groups[0]["lr"] = rate * multiple
            part.step()
            part.zero_grad()

    def tensors(self) -> dict[str, Tensor]:
        """The running averages, named ``part.parameter.key``."""
        return {
            f"{number}.{parameter}.{key}": value
            for number, (part, _) in enumerate(self.parts)
            for parameter, state in part.state_dict()["state"].items()
            for key, value in state.items()
        }

    def restore(self, tensors: dict[str, Tensor]) -> None:
        saved = [part.state_dict() for part, _ in self.parts]
        for name, value in tensors.items():
            number, parameter, key = name.split(".")
            saved[int(number)]["state"].setdefault(int(parameter), {})[key] = value
        for (part, _), state in zip(self.parts, saved, strict=True):
            part.load_state_dict(state)
