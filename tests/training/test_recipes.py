"""Whole runs, at toy size."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

import diacviz
from diacviz.cli import main
from diacviz.errors import DiacvizError
from diacviz.models import store
from diacviz.models.checkpoint import read_checkpoint
from diacviz.models.config import D2Config
from diacviz.models.subwords import Subwords
from diacviz.script import strip_marks
from diacviz.training.launch import prepare_run
from diacviz.training.networks import make_config
from diacviz.training.recipe import Recipe, read_toml
from diacviz.training.vectors import read_vectors

RECIPES = Path(__file__).parents[2] / "recipes"
SENTENCE = "ذهب الولد إلى المدرسة."


def train(*arguments):
    with pytest.raises(SystemExit) as exit:
        main(["train", *map(str, arguments), "--device", "cpu"])
    return exit.value.code


def extend(recipe, folder, changes):
    path = folder / f"toy-{recipe.name}"
    path.write_text(f"extends = {json.dumps(str(recipe))}\n{changes}", encoding="utf-8")
    return path


def write_treebank(path, lines, sentences):
    """Each word is governed by the second after it, which the attention's starting bias does not favour."""
    words = iter(word for word in strip_marks(" ".join(lines)).split() if word.isalpha())
    rows = list(enumerate([3, 4, 5, 6, 0, 0], 1))
    blocks = (
        f"# newdoc id = {name}\n"
        + "".join(f"{n}\t{next(words)}\t_\tX\t_\t_\t{head}\tdep\t_\t_\n" for n, head in rows)
        for name in range(sentences)
    )
    path.write_text("\n".join(blocks), encoding="utf-8")


def scores(folder):
    return [json.loads(line)["scores"] for line in (folder / "log.jsonl").read_text().splitlines()]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """The tiny recipe's model, on a fraction of its budget."""
    folder = tmp_path_factory.mktemp("tiny")
    (folder / "text").symlink_to(RECIPES / "text")
    brief = "lexicon = false\ntraining.tokens = 25_000\nwindows.batch_tokens = 256\nvectors.epochs = 1"
    recipe = extend(RECIPES / "tiny.toml", folder, brief)
    assert train(recipe, "--out", folder / "out") == 0
    return folder / "out"


@pytest.fixture
def no_graphs(monkeypatch):
    """Exporting takes longer than a toy run. A checkpoint without graphs runs in torch."""
    monkeypatch.setattr(store, "export_graphs", lambda network, vocabulary: {})


def test_the_tiny_recipe_learns(tiny):
    gold = (RECIPES / "text" / "validation-news.txt").read_text("utf-8")
    # Giving each letter its commonest class gets about half wrong.
    assert diacviz.evaluate(gold, diacviz.load(tiny).diacritize(strip_marks(gold))).der < 38


def test_fine_tuning_teaches_the_shipped_model_a_new_reading(tmp_path, d2, marked_lines):
    name = "كُزِمْبُرُ"
    lines = [f"{name} {line.split()[0]}" for line in marked_lines[::30]]
    (tmp_path / "mine.txt").write_text("\n".join(lines), encoding="utf-8")
    # Without the lexicon, so that the network itself must learn, and in five bold steps.
    brief = "lexicon = false\nsources.yours.weight = 5\nwindows.batch_tokens = 54\n"
    brief += "training = { epochs = 1, rate = 0.004, warmup_steps = 0 }"
    recipe = extend(RECIPES / "fine-tune.toml", tmp_path, brief)
    assert train(recipe, "--data", tmp_path, "--out", tmp_path / "out") == 0
    before, after = scores(tmp_path / "out")
    assert after["loss"] < before["loss"]
    text, stem = f"{strip_marks(name)} هنا", name[:-1]
    assert stem not in d2.diacritize(text)
    assert stem in diacviz.load(tmp_path / "out").diacritize(text)


def test_fine_tuning_takes_the_architecture_of_its_start(data, tmp_path):
    def prepare(start):
        return prepare_run(RECIPES / "fine-tune.toml", data, tmp_path / "out", start=start, device="cpu")

    assert prepare("d3").task.recipe.architecture == "d3"
    with pytest.raises(DiacvizError, match="moroccan is a dialect model"):
        prepare("moroccan")


@pytest.mark.parametrize("name", ["no-attention", "no-sentence-dropout", "neither", "flat", "d2"])
def test_the_papers_recipes_run(data, tmp_path, request, name):
    if name not in ("d2", "no-attention"):
        request.getfixturevalue("no_graphs")

    def run(name, sizes, **options):
        toy = f"[model]\nword_hidden = 4\nchar_hidden = 4\n{sizes}\n[training]\ntokens = 500"
        prepare_run(
            extend(RECIPES / "paper" / f"{name}.toml", tmp_path, toy), data, tmp_path / name, **options
        ).train()
        model = diacviz.load(tmp_path / name)
        assert strip_marks(model.diacritize(SENTENCE, style="tashkeela", voting=True)) == SENTENCE
        return model.info

    assert run(name, "").has_attention == (name in ("d2", "no-sentence-dropout"))
    if name == "d2":
        assert run("d3", "decoder_hidden = 4", start=str(tmp_path / "d2")).architecture == "d3"
        d2, d3 = (read_checkpoint(tmp_path / name / "model.safetensors").weights() for name in ("d2", "d3"))
        for tensor, values in d2.items():
            np.testing.assert_allclose(d3[tensor], values, atol=1e-6, err_msg="the encoder is frozen")


@pytest.mark.parametrize(("name", "millions"), [("no-attention", 13.369), ("flat", 13.304)])
def test_the_papers_sizes_give_its_parameter_counts(name, millions):
    recipe = Recipe.model_validate(read_toml(RECIPES / "paper" / f"{name}.toml"))
    with torch.device("meta"):
        network = store.NETWORKS[recipe.architecture](
            replace(make_config(recipe, None), vocabulary_size=0, buckets=0)
        )
    assert sum(parameter.numel() for parameter in network.parameters()) / 1e6 == pytest.approx(
        millions, abs=0.001
    )


def test_a_users_vectors_keep_their_geometry(data, vectors):
    config, vocabulary, table = read_vectors(data / "cc.ar.300.bin", D2Config())
    assert "في" in vocabulary and "English" not in vocabulary
    words = ["في", "المدرسة", "كهرومغناطيسية"]
    bags = Subwords(vocabulary, config).bags(words)
    ours = np.array([table[rows].mean(0) for rows in np.split(bags.rows, bags.bounds[1:-1])])
    theirs = np.array([vectors[word] for word in words])
    ours, theirs = (rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in (ours, theirs))
    np.testing.assert_allclose(ours @ ours.T, theirs @ theirs.T, atol=1e-4)


def test_d3_without_d2_names_the_missing_step(data, tmp_path, capsys):
    assert train(RECIPES / "paper" / "d3.toml", "--data", data, "--out", tmp_path / "out") == 1
    assert "Train D2 first" in capsys.readouterr().err


def test_lines_of_an_evaluation_file_are_left_out(toy_run):
    with pytest.raises(DiacvizError, match=r"0 lines .* [1-9]\d\d that overlap evaluation text"):
        toy_run('exclude = ["train.txt"]')


def test_unmarked_text_needs_a_teacher(toy_run, data):
    (data / "bare.txt").write_text("ذهب الولد إلى السوق الكبير\n" * 5, encoding="utf-8")
    source = '[sources.bare]\nfiles = ["bare.txt"]\n'
    with pytest.raises(DiacvizError, match="5 with too few marks"):
        toy_run(tables=source)
    run = toy_run(tables=source + 'teacher = { model = "d2", every = 2 }')
    assert len(run.task.dataset.training[1][1]) == 3


def test_attention_learns_to_point_at_governors(toy_run, data, marked_lines, no_graphs):
    write_treebank(data / "t.conllu", marked_lines, sentences=100)
    run = toy_run(
        tables='[training]\nrate = 0.03\n[attention]\ntreebank = "t.conllu"\nweight = 1\npasses = 15'
    )
    assert run.task.governors.accuracy() < 30
    run.train()
    assert scores(run.folder)[-1]["attention on governor"] > 70


@pytest.mark.parametrize(
    ("top", "tables", "message"),
    [
        ("", "[training]\nrat = 1", "training.rat"),
        ("", "[model]\nwidth = 1", "no key 'width'"),
        ("", "[model]\nword_hidden = 0", "word_hidden"),
        ("", "[model]\nsentence_dropout = 2", "sentence_dropout"),
        ("", "[sources.train]\nweight = inf", "weight: Input should be a finite number"),
        ("", "[model]\nwindow = 10", "twice its margin"),
        ("", '[sources.train]\nfiles = ["absent*"]', "no such file"),
        ("", "[sources.train]\nweight = 0", "nothing to train on"),
        ("", '[vectors]\nfile = "val.txt"', "not an unquantised fastText"),
        ('start = "d2"', "", "sizes are not those of d2"),
        ('start = "d3"', "", "trains d2, but d3 is a d3"),
        ("architecture = ", "", "not valid TOML"),
    ],
)
def test_a_faulty_recipe_gets_a_message(toy_run, top, tables, message):
    with pytest.raises(DiacvizError, match=message):
        toy_run(top, tables).train()


@pytest.mark.parametrize(
    "name", [f"{path.parent.name}/{path.name}" for path in sorted(RECIPES.glob("[ls]*/d*.toml"))]
)
def test_the_large_and_shipped_recipes_pause_and_finish_at_toy_size(
    data, tmp_path, marked_lines, tiny, no_graphs, name
):
    table = read_toml(RECIPES / name)
    toy = 'exclude = ["test.txt"]\nreference = ["train.txt"]\n'
    toy += 'vectors = { file = "cc.ar.300.bin", files = [] }\nwindows.batch_tokens = 100\n'
    toy += "training = { tokens = 150, batches_per_step = 1 }\n"
    toy += "model = { word_hidden = 8, char_hidden = 8 }\n" * ("start" not in table)
    toy += 'attention.treebank = "t.conllu"\n' * ("attention" in table)
    toy += "".join(f'validation.{part}.files = ["val.short"]\n' for part in table["validation"])
    for key, source in table["sources"].items():
        toy += f'sources.{key}.files = ["{"bare" if "teacher" in source else "train"}.short"]\n'
        toy += f'sources.{key}.teacher.model = "d2"\n' * ("teacher" in source)
    (data / "train.short").write_text("\n".join(marked_lines[200:300]), encoding="utf-8")
    (data / "bare.short").write_text(strip_marks("\n".join(marked_lines[300:400])), encoding="utf-8")
    (data / "val.short").write_text(marked_lines[0], encoding="utf-8")
    write_treebank(data / "t.conllu", marked_lines, sentences=30)
    recipe, start = extend(RECIPES / name, tmp_path, toy), str(tiny) if "start" in table else None

    def run():
        return prepare_run(recipe, data, tmp_path / "out", start=start, device="cpu")

    assert not run().train(stop_after_minutes=0)
    resumed = run()
    assert resumed.position.step == 1
    assert resumed.train()
    model = diacviz.load(tmp_path / "out")
    assert model.info.architecture == table["architecture"]
    assert strip_marks(model.diacritize(SENTENCE)) == SENTENCE != model.diacritize(SENTENCE)
