"""Follows docs/checkpoints.md with the exported files alone."""

import json
import zlib

import numpy as np
import onnxruntime

from diacviz.models.bundle import write_bundle
from diacviz.models.checkpoint import read_checkpoint
from diacviz.resources import CHECKPOINTS


def fasttext_hash(text):
    value = 2166136261
    for byte in np.frombuffer(text.encode(), np.int8).tolist():
        value = ((value ^ byte) * 16777619) % 2**32
    return value


def with_lexicon(chances, readings):
    """The marginals of one word's ``[letters, classes]``, given its rows of the lexicon."""
    classes, total = np.arange(15), chances.copy()
    for reading in readings:
        labels = [reading >> 3 + 5 * place & 31 for place in range(len(chances))]
        fits = [
            {16: classes > 8, 17: classes < 8, 18: classes >= 0}.get(label, classes == label)
            for label in labels
        ]
        fitting = (chances * fits).sum(1, keepdims=True)
        total += 4 ** (reading & 7) * fitting.prod() * chances * fits / fitting
    return total / total.sum(1, keepdims=True)


def test_the_exported_files_give_the_librarys_result(d2, tmp_path):
    write_bundle(read_checkpoint(CHECKPOINTS / "d2.safetensors"), tmp_path)
    model = json.loads((tmp_path / "model.json").read_bytes())
    config, vocabulary = model["config"], (tmp_path / "vocabulary.txt").read_text("utf-8").splitlines()
    word_keys, readings, scales, table = (
        np.fromfile(tmp_path / name, layout["type"]).reshape(layout["shape"])
        for name, layout in sorted(model["tables"].items())
    )

    def run(stage, **inputs):
        return onnxruntime.InferenceSession(tmp_path / f"{stage}.onnx").run(None, inputs)

    def vector(token):
        padded, sizes = f"<{token}>", range(config["min_ngram"], config["max_ngram"] + 1)
        ngrams = [padded[start : start + size] for size in sizes for start in range(len(padded) - size + 1)]
        rows = [config["vocabulary_size"] + fasttext_hash(ngram) % config["buckets"] for ngram in ngrams]
        rows += [vocabulary.index(token)] if token in vocabulary else []
        return (table[rows] * scales[rows, None]).mean(0)

    words = ["سافرت", "الطبيبة", "إلى", "كوبنهاغن"]
    lengths = np.array([len(words)])
    context, keys, values = run(
        "words",
        vectors=np.array([[vector(word)] for word in words]),
        visible=np.ones((len(words), 1, 1), np.float32),
        hints=np.zeros((len(words), 1, 64), np.float32),
        styles=np.array([model["styles"].index("modern")]),
        lengths=lengths,
    )
    states = []
    for word, row in zip(words, context, strict=True):
        letters = np.array([[model["letters"].index(letter)] for letter in word])
        states += run(
            "letters", letters=letters, hints=0 * letters, context=row[None], lengths=np.array([len(word)])
        )
    own_word = np.array([[index for index, word in enumerate(words) for _ in word]])
    logits, _, attention = run(
        "attend",
        states=np.concatenate(states)[None],
        keys=keys,
        values=values,
        own_word=own_word,
        lengths=lengths,
    )

    analysis = d2.analyze(" ".join(words))
    weights = np.exp(logits[0] / config["temperature"])
    chances = weights / weights.sum(1, keepdims=True)
    listed = [readings[word_keys == zlib.crc32(word.encode())].tolist() for word in words]
    assert any(listed)
    marginals = [with_lexicon(chances[own_word[0] == index], rows) for index, rows in enumerate(listed)]
    np.testing.assert_allclose(np.concatenate(marginals), analysis.columns.probabilities[:, :15], atol=0.02)
    np.testing.assert_allclose(attention[0], analysis.attention, atol=0.02)
