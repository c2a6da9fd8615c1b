import io
import os
import zipfile

import pytest

from diacviz.errors import DiacvizError
from diacviz.formats import diacritize_file

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"


def run(text):
    return f'<w:r><w:rPr><w:rFonts w:cs="نسخ"/><w:b/></w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content):
    return f"<w:p>{''.join(content)}</w:p>"


def package(body, main="document", **parts):
    kinds = {main: "document.main"} | {name: name.rstrip("1") for name in parts}
    overrides = "".join(
        f'<Override PartName="/word/{n}.xml" ContentType="{TYPE}.{k}+xml"/>' for n, k in kinds.items()
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", f"<Types>{overrides}</Types>")
        for name, xml in (parts | {main: body}).items():
            archive.writestr(f"word/{name}.xml", f"<w:root {NAMESPACE}>{xml}</w:root>")
        archive.writestr("word/media/image1.png", bytes(range(256)))
    return file.getvalue()


def members(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return [(name, archive.read(name)) for name in archive.namelist()]


def test_marks_go_into_the_run_of_their_letter_and_all_else_stays(mark):
    def document(first, rest, word):
        body = paragraph(run(first), '<w:proofErr w:type="spellStart"/><w:r><w:t/></w:r>', run(rest))
        body += f"<w:tbl><w:tr><w:tc>{paragraph(run(word))}</w:tc></w:tr></w:tbl>"
        notes = dict.fromkeys(["header1", "footer1", "footnotes", "endnotes"], paragraph(run(word)))
        return package(body, main="document2", styles=paragraph(run("نمط")), **notes)

    assert members(mark("a.docx", document("ك", "تب &amp;", "من"))) == members(
        document("كَ", "تَبِ &amp;", "مَنِ")
    )


def test_the_model_sees_live_text_with_its_breaks(prose):
    body = paragraph(
        run("ذهب ال"),
        "<w:del><w:r><w:delText>محذوف</w:delText></w:r></w:del>",
        f'<w:moveFrom w:id="1">{run("منقول")}</w:moveFrom>',
        "<w:r><w:instrText>REF مرجع</w:instrText></w:r>",
        run("ولد"),
        "<w:r><w:tab/></w:r>",
        run("مسرعا"),
        "<w:r><w:br/></w:r>",
        run("ثم عاد"),
    )
    content = package(body + paragraph(run("ونام")), header1=paragraph(run("رأس")))
    assert prose("a.docx", content) == ["ذهب الولد مسرعا", "ثم عاد", "ونام", "رأس"]


@pytest.mark.parametrize("content", [b"", "نص".encode(), package(run("نص"))[:-30]], ids=range(3))
def test_a_damaged_document_is_refused(mark, content):
    with pytest.raises(DiacvizError, match=r"not a readable \.docx"):
        mark("a.docx", content)


def test_the_limit_is_on_the_unpacked_text(mark):
    content = package(paragraph(run("نص " * 10_000)))
    assert len(content) < 20_000
    with pytest.raises(DiacvizError, match=r"unpacked text is over the limit of 0\.02 MB"):
        mark("a.docx", content, max_bytes=20_000)


@pytest.mark.parametrize("name", ["a.docm", "a.dotx"])
def test_templates_and_documents_with_macros_are_word_documents(mark, name):
    assert members(mark(name, package(run("من")))) == members(package(run("مَنِ")))


def test_the_result_may_be_thrown_away_but_records_are_not_a_word_document(tmp_path):
    (tmp_path / "a.docx").write_bytes(package(run("من")))
    diacritize_file(tmp_path / "a.docx", os.devnull)
    with pytest.raises(DiacvizError, match=r"is jsonl, so it cannot be saved as \.docx"):
        diacritize_file(tmp_path / "a.docx", tmp_path / "b.docx", records=True)
