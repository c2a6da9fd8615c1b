import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import diacviz
from diacviz.inference.windows import sliding_windows, tiled_windows
from diacviz.script import parse
from diacviz.script.endings import ENDINGS
from diacviz.script.marks import STYLES
from diacviz.script.ragged import bounds, spans
from tests.texts import NEWS, any_text, arabic_text, only_adds_marks

options = st.fixed_dictionaries({"style": st.sampled_from(STYLES), "endings": st.sampled_from(ENDINGS)})


@pytest.fixture(scope="module", params=["d2", "d3"])
def model(request):
    return request.getfixturevalue(request.param)


@settings(max_examples=200)
@given(any_text, options, st.booleans(), st.sampled_from([0, 0.9]))
def test_only_marks_are_added(model, text, chosen, only_ambiguous, min_confidence):
    marked = model.diacritize(text, only_ambiguous=only_ambiguous, min_confidence=min_confidence, **chosen)
    assert only_adds_marks(text, marked)


@settings(max_examples=300)
@given(arabic_text, options)
def test_a_second_pass_changes_nothing(model, text, chosen):
    marked = model.diacritize(text, **chosen)
    assert model.diacritize(marked, **chosen) == marked


@given(st.lists(any_text, max_size=6), options)
def test_batch_equals_single(model, texts, chosen):
    assert model.diacritize(texts, **chosen) == [model.diacritize(text, **chosen) for text in texts]


@given(any_text, options)
def test_analyze_writes_what_diacritize_writes(model, text, chosen):
    assert model.analyze(text, **chosen).text == model.diacritize(text, **chosen)


def test_neighbours_do_not_even_move_the_probabilities(model):
    """With ranges taken from the batch, int8 moves them by about 0.01."""
    random, words = np.random.default_rng(0), NEWS.split()
    lines = [" ".join(random.choice(words, size)) for size in random.integers(1, 90, 40)]

    def probabilities(text):
        document = parse(text)
        return model.predict(document, document.typed).probabilities

    alone = np.concatenate([probabilities(line) for line in lines])
    np.testing.assert_allclose(probabilities("\n".join(lines)), alone, atol=2e-5)


def test_the_fast_path_follows_float32(model):
    document = parse(NEWS)
    reference = diacviz.load(model.info.name, device="cpu", backend="torch")
    fast, exact = (each.predict(document, document.typed, attention=True) for each in (model, reference))
    assert (fast.labels == exact.labels).mean() > 0.98
    assert np.abs(fast.probabilities - exact.probabilities).max(1).mean() < 0.005
    assert np.abs(fast.attention - exact.attention).max(1).mean() < 0.05
    assert (fast.attention.argmax(1) == exact.attention.argmax(1)).mean() > 0.9


def test_threads_and_streams_give_the_same_text(d2):
    text = f"{NEWS}\r\n" * 40 + f"{NEWS} " * 60
    expected = diacviz.load(threads=1).diacritize(text)
    assert diacviz.load(threads=3).diacritize(text) == expected
    assert "".join(d2.stream(text[start : start + 3001] for start in range(0, len(text), 3001))) == expected


def test_a_pickled_model_is_small_and_the_same(d3):
    pickled = pickle.dumps(d3)
    assert len(pickled) < 1000
    assert pickle.loads(pickled).diacritize(NEWS) == d3.diacritize(NEWS)


line_lengths = st.lists(st.integers(1, 300), max_size=5).map(lambda lengths: bounds(np.array(lengths, int)))


@given(line_lengths)
def test_tiled_windows_keep_each_token_once_with_context(lines):
    start, stop, keep_start, keep_stop = tiled_windows(lines, 64, 8)
    assert spans(keep_start, keep_stop - keep_start).tolist() == list(range(lines[-1]))
    assert (stop - start <= 64).all()
    assert (np.isin(keep_start, lines) & (start == keep_start) | (keep_start - start == 8)).all()
    assert (np.isin(keep_stop, lines) & (stop == keep_stop) | (stop - keep_stop == 8)).all()


@given(line_lengths)
def test_sliding_windows_cover_their_line_and_no_other(lines):
    start, stop, _, _ = sliding_windows(lines)
    assert set(spans(start, stop - start)) == set(range(lines[-1]))
    assert (lines.searchsorted(start, "right") == lines.searchsorted(stop - 1, "right")).all()
