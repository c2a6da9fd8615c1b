import json

import pytest

from diacviz.ui import limits

TEXT = "ذهب الولد إلى المدرسة"


@pytest.fixture
def visitor(visitor):
    visitor.click("#tab-files")
    return visitor


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("قصة.txt", "\ufeff{}\r\n\r\n"),
        ("page.html", '<p title="عنوان">{}</p><code>كتب</code>'),
        ("film.srt", "1\n00:00:01,000 --> 00:00:02,000\n{}\n"),
        ("table.csv", "id;text\nكتب;{}\n"),
    ],
)
def test_a_file_comes_back_with_only_marks_added(visitor, d2, name, template):
    visitor.fill("#columns", "text")
    visitor.upload("#file", name, template.format(TEXT))
    expected = template.format(d2.diacritize(TEXT)).encode()
    assert visitor.download("#convert") == (name.replace(".", ".marked."), expected)


def test_encoding_options_and_json_lines(visitor, d2):
    visitor.upload("#file", "old.txt", TEXT.encode("utf-16"))
    visitor.click("#convert")
    assert visitor.problem.startswith("That did not work.old.txt: this is not utf-8")
    visitor.select("#encoding", "utf-16")
    visitor.select("#endings", "none")
    expected = d2.diacritize(TEXT, endings="none")
    assert visitor.download("#convert")[1] == expected.encode("utf-16")
    visitor.select("#output", "jsonl")
    name, content = visitor.download("#convert")
    assert (name, json.loads(content)["text"]) == ("old.marked.jsonl", expected)


def test_a_table_without_a_column_lists_its_columns(visitor):
    visitor.upload("#file", "table.csv", f"id,sentence\n1,{TEXT}\n")
    visitor.click("#convert")
    assert "sentence" in visitor.problem and "--" not in visitor.problem


def test_a_table_that_never_quotes_is_read_once_the_visitor_says_so(visitor, d2):
    template = 'id\ttext\n"1\t{}\n'
    visitor.fill("#columns", "text")
    visitor.upload("#file", "table.tsv", template.format(TEXT))
    visitor.click("#convert")
    assert '"Read as": unquoted' in visitor.problem
    visitor.select("#kind", "unquoted")
    assert visitor.download("#convert")[1] == template.format(d2.diacritize(TEXT)).encode()


def test_a_large_file_is_refused_before_it_is_sent(visitor):
    visitor.upload("#file", "book.txt", b" " * (limits.UPLOAD_BYTES + 1))
    assert "book.txt is over the limit of 5 MB" in visitor.problem
