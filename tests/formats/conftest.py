import re

import pytest

import diacviz.formats


class Marker:
    """Stands in for a model: a fatha on each bare letter, and a kasra on a word's last, to show its end."""

    def diacritize(self, text):
        text = re.sub("([ء-غف-ي])(?![ء-\u0652])", "\\1\u0650", text)
        return re.sub("([ء-غف-ي])(?![\u064b-\u0652])", "\\1\u064e", text)

    def stream(self, chunks):
        yield self.diacritize("".join(chunks))


@pytest.fixture(scope="session")
def mark(tmp_path_factory):
    """Marks a file's content, given as text or bytes, and returns it in the same form."""
    folder = tmp_path_factory.mktemp("formats")

    def mark(name, content, **options):
        source, target = folder / name, folder / f"marked-{name}"
        source.write_bytes(content.encode() if isinstance(content, str) else content)
        diacviz.formats.diacritize_file(source, target, Marker(), **options)
        return target.read_bytes().decode() if isinstance(content, str) else target.read_bytes()

    return mark


@pytest.fixture(scope="session")
def marked():
    """What the stand-in makes of plain text."""
    return lambda text: Marker().diacritize(text)


@pytest.fixture(scope="session")
def check(mark, marked):
    """Checks that exactly the text between ⟦ and ⟧ is marked."""

    def check(name, template, **options):
        expected = re.sub("⟦(.*?)⟧", lambda prose: marked(prose[1]), template, flags=re.DOTALL)
        assert mark(name, re.sub("[⟦⟧]", "", template), **options) == expected

    return check


@pytest.fixture(scope="session")
def prose(tmp_path_factory):
    """The passages that the model is shown."""
    folder = tmp_path_factory.mktemp("prose")

    def prose(name, content, **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return diacviz.formats.extract_text(folder / name, **options).splitlines()

    return prose
