"""Parity with the reference implementation, on the weights that the shipped models descend from."""

import json

import numpy as np
import pytest
from safetensors.torch import load_file

import diacviz
from diacviz.models.config import D2Config, D3Config
from diacviz.models.d2 import D2
from diacviz.models.d3 import D3
from diacviz.models.store import save_network
from diacviz.models.subwords import Subwords
from diacviz.script import parse

ENCODER_NAMES = {
    "subwords.": "table.",
    "word_norm.": "words.norm.",
    "style.weight": "words.style",
    "word_hint.weight": "words.hint",
    "word_encoder.": "words.encoder.lstm.",
    "context.": "words.context.",
    "key.": "words.key.",
    "value.": "words.value.",
    "letter.weight": "letters.letter",
    "letter_hint.weight": "letters.hint",
    "char_encoder.": "letters.encoder.lstm.",
    "": "attend.",
}
DECODER_NAMES = {"lstm.": "decoder.encoder.lstm.", "": "decoder."}


def renamed_weights(path, names):
    stored, weights = load_file(path), {}
    for name, values in stored.items():
        if not name.endswith(".scale"):
            old = next(old for old in names if name.startswith(old))
            scale = stored.get(f"{name}.scale")
            weights[names[old] + name.removeprefix(old)] = (
                values if scale is None else values * scale[:, None]
            )
    return weights


def convert(reference, folder):
    vocabulary = (reference / "vocab.txt").read_text("utf-8").split("\n")
    weights = renamed_weights(reference / "d2.safetensors", ENCODER_NAMES)
    weights["letters.hint"] = weights["letters.hint"][1:]
    d2, d3 = D2(D2Config()), D3(D3Config())
    d2.load_state_dict(weights)
    d3.load_state_dict(weights | renamed_weights(reference / "d3-head.safetensors", DECODER_NAMES))
    save_network(folder / "d2.safetensors", d2, vocabulary, "Standard Arabic, with cross-level attention")
    save_network(
        folder / "d3.safetensors",
        d3,
        vocabulary,
        "D2 under a decoder that is told each previous mark",
        folder / "d2.safetensors",
    )


@pytest.fixture(scope="module")
def converted(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    convert(shared / "weights", folder)
    return folder


@pytest.fixture(scope="module")
def expected(shared):
    return [json.loads(line) for line in (shared / "weights/expected.jsonl").read_text("utf-8").splitlines()]


def test_tokens_and_table_rows(shared, expected):
    subwords = Subwords((shared / "weights/vocab.txt").read_text("utf-8").split("\n"), D2Config())
    for line in expected:
        document = parse(line["input"])
        bags = subwords.bags(document.spellings).select(document.token_spelling)
        assert [document.spellings[index] for index in document.token_spelling] == line["tokens"]
        assert [rows.tolist() for rows in np.split(bags.rows, bags.bounds[1:-1])] == line["rows"]


@pytest.mark.parametrize(("name", "key"), [("d2", "probabilities"), ("d3", "d3_probabilities")])
def test_probabilities_and_attention(converted, expected, name, key):
    model = diacviz.load(converted / f"{name}.safetensors", device="cpu", backend="torch")
    for line in expected:
        document = parse(line["input"])
        prediction = model.predict(document, document.typed, attention=True)
        np.testing.assert_allclose(prediction.probabilities[:, :15], line[key], atol=1e-3)
        np.testing.assert_allclose(prediction.attention, line["attention"], atol=1e-3)
