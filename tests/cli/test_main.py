import json
from typing import get_args

import pytest

import diacviz
from diacviz.cli import COMMANDS, main, options
from diacviz.inference.loading import shipped_models
from diacviz.script.endings import ENDINGS
from diacviz.script.marks import STYLES


def output_of(capsys, *arguments):
    with pytest.raises(SystemExit) as stopped:
        main(arguments)
    assert stopped.value.code == 0
    return capsys.readouterr().out


def test_version(capsys):
    assert output_of(capsys, "--version") == f"diacviz {diacviz.__version__}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(capsys, command):
    assert f"Usage: diacviz {command.__name__}" in output_of(capsys, command.__name__, "-h")


def test_the_choices_are_those_of_the_library():
    assert get_args(options.StyleName) == STYLES
    assert get_args(get_args(options.Endings)[0]) == ENDINGS


def test_models_lists_each_shipped_model(capsys):
    names = [info.name for info in shipped_models()] + ["auto"]
    listing = output_of(capsys, "models")
    assert "d2 (default)" in listing
    assert set(names) <= {line.split()[0] for line in listing.splitlines()}
    assert [model["name"] for model in json.loads(output_of(capsys, "models", "--json"))["models"]] == names


def test_export_lists_what_it_wrote_and_never_writes_over_it(capsys, tmp_path):
    listed = output_of(capsys, "export", str(tmp_path), "--model", "d3").splitlines()
    assert sorted(listed) == sorted(map(str, tmp_path.iterdir()))
    with pytest.raises(SystemExit, match="1"):
        main(["export", str(tmp_path)])
    assert "is not empty" in capsys.readouterr().err
    assert json.loads((tmp_path / "model.json").read_bytes())["model"]["name"] == "d3"


@pytest.mark.parametrize("command", ["diacritize", "evaluate"])
def test_the_help_for_model_mentions_auto(capsys, command):
    assert "auto chooses standard Arabic" in " ".join(output_of(capsys, command, "-h").split())
