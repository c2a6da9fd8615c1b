import bz2
from pathlib import Path

import fasttext
import pytest

from diacviz.script import strip_marks
from diacviz.training.launch import prepare_run

RECIPES = Path(__file__).parents[2] / "recipes"
TOY_SIZES = """
[model]
vocabulary_size = 200
buckets = 500
vector_width = 8
word_hidden = 8
char_hidden = 8
"""


@pytest.fixture(scope="session")
def marked_lines():
    return (RECIPES / "text" / "everyday.txt").read_text(encoding="utf-8").splitlines()[:900]


@pytest.fixture(scope="session")
def vectors(tmp_path_factory, marked_lines):
    """A user's fastText model, with the n-grams of the published ones."""
    text = tmp_path_factory.mktemp("vectors") / "bare.txt"
    text.write_text(strip_marks("\n".join(marked_lines)) + " English", encoding="utf-8")
    return fasttext.train_unsupervised(
        str(text), dim=8, minn=5, maxn=5, bucket=300, minCount=1, epoch=1, thread=1, verbose=0
    )


@pytest.fixture
def data(tmp_path, marked_lines, vectors):
    folder = tmp_path / "data"
    folder.mkdir()
    (folder / "train.txt").write_text("\n".join(marked_lines[100:]), encoding="utf-8")
    (folder / "val.txt").write_text("\n".join(marked_lines[:50]), encoding="utf-8")
    (folder / "test.txt").write_text("\n".join(marked_lines[50:100]), encoding="utf-8")
    (folder / "train.bz2").write_bytes(bz2.compress((folder / "train.txt").read_bytes()))
    vectors.save_model(str(folder / "cc.ar.300.bin"))
    return folder


@pytest.fixture
def toy_recipe(tmp_path):
    """Writes a recipe for a toy D2, with some lines before its tables and some after."""

    def write(top="", tables="", name="recipe"):
        (tmp_path / "toy.toml").write_text(
            f"""architecture = "d2"
            {TOY_SIZES}
            context_width = 8
            attention_width = 8
            [vectors]
            file = "cc.ar.300.bin"
            [training]
            epochs = 1
            table_rate = 1
            [windows]
            batch_tokens = 256
            [sources.train]
            files = ["train.bz2"]
            [validation.val]
            files = ["val.txt"]
            """
        )
        path = tmp_path / f"{name}.toml"
        path.write_text(f'extends = "toy.toml"\n{top}\n{tables}', encoding="utf-8")
        return path

    return write


@pytest.fixture
def toy_run(toy_recipe, data, tmp_path):
    def prepare(top="", tables="", out="out", **options):
        return prepare_run(toy_recipe(top, tables), data, tmp_path / out, device="cpu", **options)

    return prepare
