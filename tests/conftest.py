from pathlib import Path

import pytest
from hypothesis import settings

import diacviz

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The corpora and reference weights, which cannot be distributed with the project."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the corpora and reference weights, in a folder 'shared' beside the checkout")
    return folder


@pytest.fixture(scope="session")
def d2():
    return diacviz.load("d2", device="cpu")


@pytest.fixture(scope="session")
def d3():
    return diacviz.load("d3", device="cpu")
