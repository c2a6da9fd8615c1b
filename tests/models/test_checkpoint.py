import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.numpy import save_file

import diacviz
from diacviz import DiacvizError
from diacviz.models.checkpoint import read_checkpoint
from diacviz.models.config import D2Config, D3Config
from diacviz.models.recurrent import Recurrent
from diacviz.models.store import NETWORKS, save_network
from diacviz.resources import CHECKPOINTS
from diacviz.script import parse
from tests.texts import NEWS

SMALL = {"vocabulary_size": 3, "buckets": 50, "vector_width": 8, "word_hidden": 12, "char_hidden": 10}
AS_PUBLISHED = dict.fromkeys(
    ["normalize_vectors", "styles", "encoder_hints", "distance_bias", "punctuation"], False
)
PAPER = D2Config(
    **SMALL, **AS_PUBLISHED, context_width=0, char_layers=2, recurrent_dropout=0.25, window=20, margin=4
)


def saved(config, path):
    torch.manual_seed(0)
    network = NETWORKS["d3" if isinstance(config, D3Config) else "d2"](config)
    save_network(path, network, ["في", "إلى", "."])
    return path


@pytest.mark.parametrize(
    "config",
    [PAPER, replace(PAPER, attention_width=0), D3Config(**SMALL, decoder_hidden=9)],
    ids=["paper", "no attention", "d3"],
)
def test_any_config_saves_and_runs_on_both_backends(config, tmp_path):
    path, document = saved(config, tmp_path / "model.safetensors"), parse(f"{NEWS}\nكُتب")
    fast, exact = (
        diacviz.load(tmp_path, "cpu", backend).predict(document, document.typed, attention=True)
        for backend in ("onnx", "torch")
    )
    assert read_checkpoint(path).config == config
    np.testing.assert_allclose(fast.probabilities, exact.probabilities, atol=0.01)
    if config.attention_width:
        np.testing.assert_allclose(fast.attention, exact.attention, atol=0.01)
        attention = diacviz.load(path).analyze("قال، ثم سكت").attention
        assert attention[:, 1].any() == config.punctuation
    else:
        assert diacviz.load(path).analyze(NEWS).attention is None


def test_the_unrolled_lstm_is_torchs_but_for_its_dropout():
    torch.manual_seed(0)
    recurrent = Recurrent(5, 4, 2, recurrent_dropout=1e-12)
    inputs, lengths = torch.randn(6, 3, 5), torch.tensor([4, 6, 1])
    expected = recurrent.eval()(inputs, lengths)
    torch.testing.assert_close(recurrent.train()(inputs, lengths), expected)
    recurrent.recurrent_dropout = 0.5
    assert not torch.allclose(recurrent(inputs, lengths), expected)


def test_d3_stores_only_what_d2_lacks_and_needs_it_beside(tmp_path):
    assert (CHECKPOINTS / "d3.safetensors").stat().st_size < 2e6
    shutil.copy(CHECKPOINTS / "d3.safetensors", tmp_path)
    with pytest.raises(DiacvizError, match="shares its weights with d2"):
        diacviz.load(tmp_path / "d3.safetensors")
    saved(PAPER, tmp_path / "d2.safetensors")
    with pytest.raises(DiacvizError, match="not made from the d2"):
        diacviz.load(tmp_path / "d3.safetensors")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "do not match its hash"),
        (lambda data: data.replace(b'margin\\": 8', b'margin\\": 9'), "do not match its hash"),
        (lambda data: data.replace(b'format_version\\": 1', b'format_version\\": 7'), "format 7.*Upgrade"),
        (lambda data: b"", "not a diacviz checkpoint"),
        (lambda data: b"version https://git-lfs.github.com/spec/v1\n", "not a diacviz checkpoint"),
    ],
)
def test_a_damaged_checkpoint_is_named(tmp_path, damage, message):
    (tmp_path / "model.safetensors").write_bytes(damage((CHECKPOINTS / "d2.safetensors").read_bytes()))
    with pytest.raises(DiacvizError, match=message):
        diacviz.load(tmp_path)


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        (None, "not a diacviz checkpoint"),
        (
            {"diacviz": json.dumps({"format_version": 1, "architecture": "new"})},
            "network that this diacviz lacks",
        ),
    ],
)
def test_a_foreign_checkpoint_is_named(tmp_path, metadata, message):
    save_file({"weight": np.zeros(2)}, tmp_path / "model.safetensors", metadata)
    with pytest.raises(DiacvizError, match=message):
        diacviz.load(tmp_path)


def test_an_unknown_name_lists_the_shipped_ones():
    with pytest.raises(DiacvizError, match="d2, d3"):
        diacviz.load("d4")


def test_a_repo_id_goes_to_the_hub(monkeypatch):
    asked = []
    monkeypatch.setattr(
        "huggingface_hub.hf_hub_download", lambda *file: asked.append(file) or CHECKPOINTS / "d2.safetensors"
    )
    assert diacviz.load("owner/repo").info.architecture == "d2"
    assert asked == [("owner/repo", "model.safetensors")]


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_a_missing_gpu_is_named():
    with pytest.raises(DiacvizError, match="'cuda' cannot be used"):
        diacviz.load(device="cuda")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("name", ["d2", "d3"])
def test_a_gpu_agrees_with_the_cpu(name):
    document = parse(f"{NEWS}\nكُتب الدرس")
    on_gpu, on_cpu = (
        diacviz.load(name, device, "torch").predict(document, document.typed) for device in ("cuda", "cpu")
    )
    np.testing.assert_allclose(on_gpu.probabilities, on_cpu.probabilities, atol=5e-3)
