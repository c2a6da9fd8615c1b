"""The fast CPU path: a checkpoint's own graphs in onnxruntime, without torch."""

import numpy as np
import onnxruntime

from diacviz.inference.backend import BatchSizes
from diacviz.models.batch import Batch
from diacviz.models.checkpoint import Checkpoint
from diacviz.models.signatures import INPUTS
from diacviz.models.stages import Output, decode, encode, in_reading_order
from diacviz.models.subwords import Bags

onnxruntime.disable_telemetry_events()


class Graph:
    """One graph on one thread. Whole blocks of text run in parallel instead, which scales better."""

    def __init__(self, graph: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It would keep a plan for every shape of batch.
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self.input_shapes = {given.name: given.shape for given in self._session.get_inputs()}

    def __call__(self, inputs: dict[str, np.ndarray]) -> tuple[np.ndarray, ...]:
        """Inputs that the graph does not read, as when its network has no styles, are left out."""
        return tuple(self._session.run(None, {name: inputs[name] for name in self.input_shapes}))


class OnnxBackend:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._graphs = {stage: Graph(graph) for stage, graph in checkpoint.graphs().items()}
        self._table = checkpoint.tensors["weights/table.weight"]
        self._scales = checkpoint.tensors.get("scales/table.weight", np.ones(len(self._table), np.float32))
        self.sizes = BatchSizes(tokens=1024, token_padding=64, letter_padding=48)

    def prepare(self, bags: Bags) -> np.ndarray:
        rows = self._table.take(bags.rows, axis=0) * self._scales.take(bags.rows)[:, None]
        counts = bags.bounds[1:] - bags.bounds[:-1]
        sums = np.zeros((len(counts), rows.shape[1]), np.float32)
        sums[counts > 0] = np.add.reduceat(rows, bags.bounds[:-1][counts > 0])
        return sums / np.maximum(counts, 1).astype(np.float32)[:, None]

    def classify(
        self, batch: Batch, words: np.ndarray, allowed: np.ndarray | None, attention: bool
    ) -> Output:
        encoded = encode(self, batch, words)
        logits = encoded.logits
        if allowed is not None:
            logits = decode(self, batch, encoded, allowed, self._graphs["decoder"].input_shapes["cell"][-1])
        weights = in_reading_order(self, batch, encoded.attention) if attention else None
        return Output(in_reading_order(self, batch, logits), weights)

    def run(self, stage: str, *inputs: np.ndarray) -> tuple[np.ndarray, ...]:
        return self._graphs[stage](dict(zip(INPUTS[stage], inputs, strict=True)))

    def array(self, values: np.ndarray) -> np.ndarray:
        return values

    def take(self, values: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return values.take(rows, axis=0)

    def join(self, parts: list[np.ndarray]) -> np.ndarray:
        return np.concatenate(parts)
