"""From a dialect checkpoint to its predictor."""

import numpy as np

from diacviz.inference.dialect.evidence import weigh_words
from diacviz.inference.dialect.predictor import DialectPredictor, Network
from diacviz.inference.dialect.routing import Router
from diacviz.inference.dialect.table import read_tables
from diacviz.inference.onnx_backend import Graph
from diacviz.inference.prediction import Predictor
from diacviz.models.checkpoint import Checkpoint


def dialect_predictor(checkpoint: Checkpoint, device: str, use_graphs: bool) -> Predictor:
    """A checkpoint with several dialects reads each line in the one whose words fit it best."""
    predictors = list(predictors_by_dialect(checkpoint, device, use_graphs).values())
    if len(predictors) == 1:
        return predictors[0]
    lexicons = [predictor.table.lexicon for predictor in predictors]
    counts = [dict(zip(lexicon.words, lexicon.word_counts.tolist(), strict=True)) for lexicon in lexicons]
    evidence = weigh_words(counts, counts)
    return Router(lambda document: evidence.of_lines(document).argmax(1), predictors.__getitem__)


def predictors_by_dialect(
    checkpoint: Checkpoint, device: str, use_graphs: bool
) -> dict[str, DialectPredictor]:
    network = _onnx_network(checkpoint) if use_graphs else _torch_network(checkpoint, device)
    transitions = checkpoint.tensors["weights/crf.transitions"]
    return {
        dialect: DialectPredictor(checkpoint.config, network, transitions, dialect, table)
        for dialect, table in read_tables(checkpoint).items()
    }


def _onnx_network(checkpoint: Checkpoint) -> Network:
    graph = Graph(checkpoint.graphs()["emissions"])

    def run(letters: np.ndarray, dialects: np.ndarray, analogies: np.ndarray) -> np.ndarray:
        return graph({"letters": letters, "dialects": dialects, "analogies": analogies})[0]

    return run


def _torch_network(checkpoint: Checkpoint, device: str) -> Network:
    import torch

    from diacviz.inference.torch_backend import choose_device
    from diacviz.models.store import load_network

    chosen = choose_device(device)
    network = load_network(checkpoint).to(chosen)

    @torch.inference_mode()
    def run(*inputs: np.ndarray) -> np.ndarray:
        return network(*(torch.from_numpy(values).to(chosen) for values in inputs)).cpu().numpy()

    return run
