"""Training on two invented dialects, whose rules a model must find."""

from itertools import product

import numpy as np
import pytest

import diacviz
from diacviz.errors import DiacvizError
from diacviz.models.checkpoint import read_checkpoint
from diacviz.script import parse, strip_marks
from diacviz.script.marks import CLASS_MARKS, DAMMA, FATHA, KASRA, SHADDA, SUKUN
from diacviz.training.dialect.passages import split_passages
from diacviz.training.dialect.recipe import Split
from diacviz.training.dialect.tables import build_lexicon
from diacviz.training.launch import prepare_run

ROOTS = ["".join(letters) for letters in product("بدرسفمنح", repeat=3)]
NEW_ROOTS = ROOTS[::17]
PATTERNS = {"north": (SUKUN, FATHA, SUKUN), "south": (KASRA, SHADDA + SUKUN, DAMMA)}
PARTICLES = {"north": "غَا", "south": "تُو"}
IN_CONTEXT = ["هُوَ قَالْ عَلِمْ", "هُوَ شَافْ عَلَمْ"]
RECIPE = """
architecture = "bilstm_crf"
batch_letters = 150
{more}
[texts]
north = ["north.txt"]
south = ["south.txt"]
[split]
validation_one_in = 4
[network]
letter_width = 12
hidden = 12
[training]
rate = 0.02
epochs = 3
validate_every = 1000
precision = "float32"
"""


def marked(root, dialect):
    return "".join(letter + CLASS_MARKS[label] for letter, label in zip(root, PATTERNS[dialect], strict=True))


def prepare(folder, more="", out="run"):
    for dialect, particle in PARTICLES.items():
        lines = [f"{particle} {marked(root, dialect)}" for root in ROOTS if root not in NEW_ROOTS]
        (folder / f"{dialect}.txt").write_text("\n".join(lines + IN_CONTEXT * 5), "utf-8")
    (folder / "recipe.toml").write_text(RECIPE.format(more=more), "utf-8")
    return prepare_run(folder / "recipe.toml", folder, folder / out, device="cpu")


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dialects")
    prepare(folder).train()
    return folder / "run" / "model.safetensors"


@pytest.mark.parametrize("dialect", PATTERNS)
def test_new_words_are_marked_in_the_dialect_of_their_line(trained, dialect):
    gold = [f"{PARTICLES[dialect]} {marked(root, dialect)}" for root in NEW_ROOTS]
    assert diacviz.load(trained).diacritize([strip_marks(line) for line in gold]) == gold


def test_the_neighbours_choose_among_a_words_forms(trained):
    assert diacviz.load(trained).diacritize(["هو قال علم", "هو شاف علم"]) == IN_CONTEXT


def test_the_classes_come_from_the_data(trained):
    assert read_checkpoint(trained).config.classes == [0, FATHA, DAMMA, KASRA, SUKUN, SHADDA + SUKUN]


def test_a_model_writes_only_the_dialects_that_it_is_for(tmp_path):
    prepare(tmp_path, 'writes = ["south"]').train()
    assert (
        diacviz.load(tmp_path / "run")
        .diacritize(f"غا {NEW_ROOTS[1]}")
        .endswith(marked(NEW_ROOTS[1], "south"))
    )


def test_a_paused_run_ends_in_the_same_model(trained, tmp_path):
    assert not prepare(tmp_path).train(stop_after_minutes=0)
    assert prepare(tmp_path).train()
    assert diacviz.load(tmp_path / "run").info.sha256 == diacviz.load(trained).info.sha256


@pytest.mark.parametrize(("more", "message"), [('writes = ["east"]', "writes"), ("hiden = 3", "hiden")])
def test_a_faulty_recipe_is_named(tmp_path, more, message):
    with pytest.raises(DiacvizError, match=message):
        prepare(tmp_path, more)


@pytest.mark.parametrize("text", ["", "كلام بلا حركات\n" * 50, "دَارْ"])
def test_too_little_marked_text_is_refused(tmp_path, text):
    prepare(tmp_path)
    (tmp_path / "south.txt").write_text(text, "utf-8")
    with pytest.raises(DiacvizError, match="too little marked text for 'south'"):
        prepare_run(tmp_path / "recipe.toml", tmp_path, tmp_path / "run", device="cpu")


def test_each_verse_is_tested_once_and_in_the_same_fold_in_every_dialect():
    keys = [f"1:{chapter}:{verse}" for chapter in range(20) for verse in range(25)]
    tested = []
    for fold in range(5):
        north, south = (
            [[passage.key for passage in part] for part in split_passages(lines, Split(test_fold=fold))]
            for lines in ([f"{key}\t{text}" for key in keys] for text in PARTICLES.values())
        )
        assert north == south
        assert sorted(key for part in north for key in part) == sorted(keys)
        assert all(north) and 70 < len(north[2]) < 130
        tested += north[2]
    assert sorted(tested) == sorted(keys)


def test_the_lexicon_ranks_forms_and_leaves_out_slips():
    lexicon = build_lexicon(parse("دَارْ دَارُ دَارُ، دار دارْ حَبّ 12"))
    assert lexicon.words == ["دار"]
    assert lexicon.counts.tolist() == [2, 1]
    assert lexicon.labels_of(np.array([0])).tolist() == [FATHA, 0, DAMMA]
