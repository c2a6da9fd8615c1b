"""Starting a copy of the checkout as a Hugging Face Space does. The `spaces` package is a mock."""

import os
import shutil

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


def test_a_copy_starts_as_a_zero_gpu_space(tmp_path, offline, d2, newcomer, connect):
    space, packages, log = tmp_path / "space", tmp_path / "packages", tmp_path / "errors.txt"
    for folder in ("diacviz", "assets", "checkpoints"):
        shutil.copytree(app_driver.CHECKOUT / folder, space / folder)
    shutil.copy(app_driver.CHECKOUT / "app.py", space)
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
