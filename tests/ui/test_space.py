"""Starting a copy of the checkout as a Hugging Face Space does. The `spaces` package is a mock."""

import os
import shutil
import tomllib

from huggingface_hub.repocard import metadata_load
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from benchmarks import app_driver

MOCK_SPACES = {
    "spaces/__init__.py": """
import pathlib, pickle

def GPU(function):
    def in_worker(*arguments):
        pathlib.Path("gpu-was-asked-for").touch()
        return function(*pickle.loads(pickle.dumps(arguments)))
    return in_worker

def gradio_auto_wrap(function):
    return function
""",
    # Gradio starts this package's reloader on every Space.
    "spaces/reloading.py": "def start_reload_server(**_): pass",
    "spaces-0.51.3.dist-info/METADATA": "Name: spaces\nVersion: 0.51.3",
}


def front_matter():
    return metadata_load(app_driver.CHECKOUT / "README.md")


def test_the_front_matter_and_requirements_suit_a_zero_gpu_space():
    settings = front_matter()
    lines = (app_driver.CHECKOUT / "requirements.txt").read_text("utf-8").splitlines()
    # A Space installs these before it has the repository, so a path or `-e .` must not parse.
    requirements = [Requirement(line) for line in lines if line and not line.startswith("#")]
    versions = {requirement.name: requirement.specifier for requirement in requirements}
    project = tomllib.loads((app_driver.CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]

    assert (settings["sdk"], settings["app_file"]) == ("gradio", "app.py")
    assert settings["sdk_version"] in versions["gradio"]
    assert settings["python_version"] in SpecifierSet(project["requires-python"]).filter(["3.10", "3.12"])
    assert "2.8.0" in versions["torch"]
    assert len(settings["short_description"]) <= 60


def test_a_copy_starts_as_a_zero_gpu_space(tmp_path, offline, d2, newcomer, connect):
    space, packages, log = tmp_path / "space", tmp_path / "packages", tmp_path / "errors.txt"
    for folder in ("diacviz", "assets", "checkpoints"):
        shutil.copytree(app_driver.CHECKOUT / folder, space / folder)
    shutil.copy(app_driver.CHECKOUT / front_matter()["app_file"], space)
    for name, content in MOCK_SPACES.items():
        (packages / name).parent.mkdir(parents=True, exist_ok=True)
        (packages / name).write_text(content)
    environment = {
        "PYTHONPATH": f"{packages}{os.pathsep}{offline}",
        "SYSTEM": "spaces",
        "SPACE_ID": "example/diacviz",
        "SPACES_ZERO_GPU": "true",
        "GRADIO_SSR_MODE": "true",
    }
    text, asked = "ذهب الولد إلى المدرسة", space / "gpu-was-asked-for"

    with log.open("w") as errors, app_driver.serve(space, errors, **environment) as url:
        visitor = newcomer(url)
        visitor.enter(text)
        assert visitor.text("#marked") == d2.diacritize(text)
        assert not asked.exists()

        assert connect(url).predict(text, api_name="/diacritize_on_gpu") == d2.diacritize(text)
        assert asked.exists()
    assert log.read_text() == ""
