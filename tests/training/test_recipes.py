"""Whole runs, at toy size."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch

import diacviz
from diacviz.cli import main
from diacviz.errors import DiacvizError
from diacviz.models.checkpoint import read_checkpoint
from diacviz.models.config import D2Config
from diacviz.models.store import NETWORKS
from diacviz.models.subwords import Subwords
from diacviz.script import strip_marks
from diacviz.training.launch import prepare_run
from diacviz.training.networks import make_config
from diacviz.training.recipe import Recipe, read_toml
from diacviz.training.vectors import read_vectors

LARGE_SIZES = ("word_hidden", "word_layers", "context_width", "char_hidden", "char_layers", "attention_width")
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


def test_the_tiny_recipe_learns(recipes, tmp_path, capsys):
    (tmp_path / "text").symlink_to(recipes / "text")
    recipe = extend(recipes / "tiny.toml", tmp_path, "[training]\ntokens = 40_000\n[vectors]\nepochs = 1")
    assert train(recipe, "--out", tmp_path / "out") == 0
    model = diacviz.load(capsys.readouterr().out.strip())
    gold = (recipes / "text" / "validation-news.txt").read_text("utf-8")
    # Giving each letter its commonest class gets about half wrong.
    assert diacviz.evaluate(gold, model.diacritize(strip_marks(gold))).der < 36


def test_fine_tuning_teaches_a_new_reading(recipes, tmp_path, d2, marked_lines):
    lines = [f"زَارَنَا كُوزِمْبُو. {line}" for line in marked_lines[200:230]]
    (tmp_path / "mine.txt").write_text("\n".join(lines), encoding="utf-8")
    recipe = extend(
        recipes / "fine-tune.toml", tmp_path, "[training]\nepochs = 1\n[sources.yours]\nweight = 2"
    )
    run = prepare_run(recipe, tmp_path, tmp_path / "out", device="cpu")
    before = run.task.validate()["loss"]
    run.train()
    assert scores(tmp_path / "out")[-1]["loss"] < before
    assert diacviz.load(tmp_path / "out").info.sha256 != d2.info.sha256


@pytest.mark.parametrize("name", ["no-attention", "no-sentence-dropout", "neither", "flat", "d2"])
def test_the_papers_recipes_run(recipes, data, tmp_path, name):
    def run(name, sizes, **options):
        toy = f"[model]\nword_hidden = 4\nchar_hidden = 4\n{sizes}\n[training]\ntokens = 500"
        prepare_run(
            extend(recipes / "paper" / f"{name}.toml", tmp_path, toy), data, tmp_path / name, **options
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
def test_the_papers_sizes_give_its_parameter_counts(recipes, name, millions):
    recipe = Recipe.model_validate(read_toml(recipes / "paper" / f"{name}.toml"))
    with torch.device("meta"):
        network = NETWORKS[recipe.architecture](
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


def test_d3_without_d2_names_the_missing_step(recipes, data, tmp_path, capsys):
    assert train(recipes / "paper" / "d3.toml", "--data", data, "--out", tmp_path / "out") == 1
    assert "Train D2 first" in capsys.readouterr().err


def test_lines_of_an_evaluation_file_are_left_out(toy_run):
    with pytest.raises(DiacvizError, match=r"0 lines .* [1-9]\d\d that overlap evaluation text"):
        toy_run('exclude = ["train.txt"]')


def test_unmarked_text_needs_a_teacher(toy_run, data):
    (data / "bare.txt").write_text("ذهب الولد إلى السوق الكبير\n" * 5, encoding="utf-8")
    source = '[sources.bare]\nfiles = ["bare.txt"]\n'
    with pytest.raises(DiacvizError, match="5 with too few marks"):
        toy_run(tables=source)
    run = toy_run(tables=source + 'teacher = { model = "d2", lexicon = true, every = 2 }')
    assert len(run.task.dataset.training[1][1]) == 3


def test_attention_learns_to_point_at_governors(toy_run, data, marked_lines):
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


@pytest.mark.parametrize("name", ["d2", "d3", "distil"])
def test_the_large_recipes_run_at_toy_size(recipes, data, tmp_path, marked_lines, name):
    table = read_toml(recipes / "large" / f"{name}.toml")
    unchanged = "" if name == "d2" else "".join(f"{key} = {getattr(D2Config, key)}\n" for key in LARGE_SIZES)
    toy = 'exclude = ["test.txt"]\nreference = ["train.txt"]\n'
    toy += "[model]\n" + (unchanged or "word_hidden = 8\nchar_hidden = 8\n")
    toy += '[vectors]\nfile = "cc.ar.300.bin"\nfiles = []\n[attention]\ntreebank = "t.conllu"\n'
    toy += "[training]\ntokens = 150\nbatches_per_step = 1\n[windows]\nbatch_tokens = 100\n"
    toy += "".join(f'[sources.{source}]\nfiles = ["train.short"]\n' for source in table["sources"])
    toy += "".join(f'[validation.{part}]\nfiles = ["val.short"]\n' for part in table["validation"])
    toy += '[sources.wikipedia.teacher]\nmodel = "d2"\n' * (name == "distil")
    (data / "train.short").write_text("\n".join(marked_lines[200:300]), encoding="utf-8")
    (data / "val.short").write_text(marked_lines[0], encoding="utf-8")
    write_treebank(data / "t.conllu", marked_lines, sentences=30)
    recipe = extend(recipes / "large" / f"{name}.toml", tmp_path, toy)

    def run():
        return prepare_run(recipe, data, tmp_path / "out", start=None if name == "d2" else "d2", device="cpu")

    assert not run().train(stop_after_minutes=0)
    resumed = run()
    assert resumed.position.step == 1
    assert resumed.train()
    assert strip_marks(diacviz.load(tmp_path / "out").diacritize(SENTENCE)) == SENTENCE


def test_every_shipped_stage_is_a_valid_recipe(recipes):
    stages = sorted((recipes / "shipped").glob("d*.toml"))
    parsed = [Recipe.model_validate(read_toml(stage)) for stage in stages]
    assert [recipe.start for recipe in parsed[1:]] == [f"runs/{stage.stem}" for stage in stages[:-1]]
