"""The fast CPU path: a checkpoint's own graphs in onnxruntime, without torch."""

import numpy as np
import onnxruntime

from diacviz.inference.backend import BatchSizes
from diacviz.models.batch import Batch, group_by_length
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
        # The encoder is fastest on what fits the cache, but a decoder pays for a call at every step.
        self.sizes = BatchSizes(3072, 192, 48) if "decoder" in self._graphs else BatchSizes(768, 24, 48)

    def prepare(self, bags: Bags) -> np.ndarray:
        """The mean of each bag's rows, in groups that are small enough to stay in the processor's cache."""
        counts = bags.bounds[1:] - bags.bounds[:-1]
        vectors = np.zeros((len(counts), self._table.shape[1]), np.float32)
        for group in group_by_length(counts, padding=400, most_cells=2048):
            places, count = np.arange(counts[group[0]]), counts[group, None]
            rows = bags.rows.take(bags.bounds[group, None] + places, mode="clip")
            shares = (self._scales.take(rows) * (places < count) / count).astype(np.float32)
            vectors[group] = np.einsum(
                "br,brw->bw", shares, self._table.take(rows, axis=0).astype(np.float32)
            )
        return vectors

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
