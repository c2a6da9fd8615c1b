import contextlib
import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st

import diacviz.formats.prose
from diacviz.errors import DiacvizError
from diacviz.formats import diacritize_file, source
from diacviz.script import strip_marks

SAMPLES = {
    "a.txt": "ذهب\r\n\r\n\tالولد  \rعاد",
    "a.md": "# ذهب\r\n\r\nالولد\n\n- عاد\n",
    "a.html": "<p>ذهب</p>\r\n<p>الولد</p><p>عاد",
    "a.srt": "1\r\n00:00:01,000 --> 00:00:02,000\r\nذهب\r\n\r\n2\r\n00:00:03,000 --> 00:00:04,000\r\nعاد\r\n",
    "a.csv": 'text;id\r\n"ذهب";1\r\nالولد;2\r\n',
    "a.jsonl": '{"text": "ذهب"}\r\n{"text": "الولد"}\r\n',
}


def columns_for(name):
    return "text" if name.endswith(("csv", "jsonl", "json")) else ()


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    ("saved_as", "start", "named"),
    [
        ("utf-8", "\ufeff", "utf-8"),
        ("utf-8", "", "utf-8-sig"),
        ("cp1256", "", "Windows-1256"),
        ("utf-16-le", "\ufeff", "utf-16"),
        ("utf-16-be", "\ufeff", "utf-16"),
        ("utf-16-le", "", "utf-16"),
        ("utf-16-be", "", "utf-16-be"),
    ],
)
def test_a_file_keeps_its_encoding_wherever_reads_end(
    mark, marked, monkeypatch, name, saved_as, start, named
):
    monkeypatch.setattr(source, "_CHUNK_BYTES", 5)
    monkeypatch.setattr(diacviz.formats.prose, "BLOCK", 3)
    text = start + SAMPLES[name]
    result = mark(name, text.encode(saved_as), encoding=named, columns=columns_for(name))
    assert result == marked(text).encode(saved_as)


FRAGMENTS = [
    *"بت \n\r\t\"'`*[]()<>{}|,;:\\&#$-=!\u064f\u0651\ufeff\0",
    *[
        "<b>",
        "</b>",
        "<code>",
        "<!--",
        "-->",
        "&#1576;",
        "&amp",
        "```",
        "    ",
        "](",
        "[ب]: ت\n",
        "\n|-|-|\n",
    ],
    *["00:00:01,000 --> 00:00:02,000\n", "Dialogue: ,,,,,,,,,", '{"text": "', '"}\n', "text\n", "text,a\n"],
]


@pytest.mark.parametrize("name", [*SAMPLES, "a.vtt", "a.ass", "a.json"])
@given(text=st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join))
def test_any_content_is_refused_or_only_gains_marks(mark, name, text):
    with contextlib.suppress(DiacvizError) if columns_for(name) else contextlib.nullcontext():
        result = mark(name, text, columns=columns_for(name))
        added = iter(result)
        assert all(char in added for char in text)
        assert strip_marks(result).replace("&#1614;", "").replace("&#1616;", "") == strip_marks(text)
        assert mark(name, result, columns=columns_for(name)) == result


class Failing:
    def stream(self, chunks):
        yield "half"
        raise KeyboardInterrupt


def test_an_interrupted_run_leaves_the_target_as_it_was(tmp_path):
    (tmp_path / "in.txt").write_text("text")
    (tmp_path / "out.txt").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        diacritize_file(tmp_path / "in.txt", tmp_path / "out.txt", Failing())
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "in.txt": "text",
        "out.txt": "old",
    }


def test_the_source_is_overwritten_only_when_asked_and_keeps_its_mode_and_links(tmp_path):
    path, link = tmp_path / "a.txt", tmp_path / "link.txt"
    path.write_text("ذهب الولد", "utf-8")
    path.chmod(0o600)
    link.symlink_to(path)
    with pytest.raises(DiacvizError, match="in_place=True"):
        diacritize_file(path, link)
    diacritize_file(path, link, in_place=True)
    assert path.read_text("utf-8") == diacviz.diacritize("ذهب الولد") != "ذهب الولد"
    assert link.is_symlink()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.pdf", {}, r"a\.pdf: \.pdf files cannot be marked"),
        ("a.html", {"columns": "text"}, "html has no columns"),
        ("a.txt", {"kind": "tex"}, "'tex' is not a kind"),
        ("a.txt", {"max_bytes": 10}, "over the limit"),
        ("a.md", {}, "this markdown file is over the limit"),
    ],
)
def test_refusals(mark, monkeypatch, name, options, message):
    monkeypatch.setattr(source, "LARGEST_WHOLE", 10)
    with pytest.raises(DiacvizError, match=message):
        mark(name, "ذهب الولد", **options)
