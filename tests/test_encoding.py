import pytest

from diacviz.encoding import decode, read_text
from diacviz.errors import DiacvizError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1256"])
def test_text_comes_without_a_mark_and_with_line_feeds(tmp_path, encoding):
    (tmp_path / "a").write_bytes("ذهب\r\nالولد\rوعاد\n".encode(encoding))
    assert read_text(tmp_path / "a", encoding) == "ذهب\nالولد\nوعاد\n"


@pytest.mark.parametrize(
    ("saved_as", "read_as"),
    [
        ("cp1256", "utf-8"),
        ("utf-16", "utf-8"),
        ("utf-16-le", "utf-8"),
        ("utf-16-be", "utf-8"),
        ("utf-16-be", "utf-16"),
        ("utf-16", "cp1256"),
        ("utf-8", "cp1256"),
        ("utf-8", "utf-16"),
        ("utf-8", "arabish"),
        ("utf-8", "base64"),
    ],
)
def test_the_wrong_encoding_is_refused_even_where_it_would_decode(tmp_path, saved_as, read_as):
    (tmp_path / "a.txt").write_bytes("مرحبا".encode(saved_as))
    with pytest.raises(DiacvizError, match=r"a\.txt: .*--encoding"):
        read_text(tmp_path / "a.txt", read_as)


def test_stray_control_characters_are_no_reason_to_refuse(tmp_path):
    (tmp_path / "a").write_bytes("ذهب\0\x06A\x06".encode())
    assert read_text(tmp_path / "a") == "ذهب\0\x06A\x06"


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(DiacvizError, match=r"gone\.txt: No such file"):
        read_text(tmp_path / "gone.txt")


@pytest.mark.parametrize("encoding", ["latin-1", "cp864", "mac-arabic", "undefined"])
def test_an_encoding_that_would_lose_the_marks_or_change_the_text_is_refused(tmp_path, encoding):
    (tmp_path / "a").write_bytes("ذهب".encode("cp1256"))
    with pytest.raises(DiacvizError, match=f"cannot be written in {encoding}"):
        read_text(tmp_path / "a", encoding)


@pytest.mark.parametrize("chunks", [[b"a\nb\r\n\xff\n"], [b"a\n", b"b\n\xff"], [b"a\nb\n\xd8"]])
def test_a_damaged_byte_is_named_by_its_line(chunks):
    with pytest.raises(DiacvizError, match="see line 3"):
        list(decode(chunks, "utf-8"))
