import json

import pytest

import diacviz
from diacviz.formats import diacritize_file, records

LINES = ["ذهب الولد إلى المدرسة", "", "PDF 😀 كُتب\u2028علم، حسب", " عقد"]


@pytest.fixture
def lines_of(tmp_path):
    def lines_of(text, **options):
        (tmp_path / "a.txt").write_bytes(text.encode())
        diacritize_file(tmp_path / "a.txt", tmp_path / "a.jsonl", records=True, **options)
        return (tmp_path / "a.jsonl").read_text("utf-8").splitlines()

    return lines_of


@pytest.mark.parametrize("options", [{}, {"min_confidence": 0.9}])
def test_each_line_has_a_record_that_agrees_with_its_own_analysis(lines_of, options):
    found = [json.loads(line) for line in lines_of("\ufeff" + "\r\n".join(LINES), **options)]
    assert [(r["version"], r["line"], r["source"]) for r in found] == [(1, *n) for n in enumerate(LINES, 1)]
    for record in found:
        analysis = diacviz.load().analyze(record["source"], **options)
        assert record["text"] == analysis.text
        for word, expected in zip(record["words"], (w for w in analysis.words if w.letters), strict=True):
            assert (word["start"], word["end"], word["text"]) == (expected.start, expected.end, expected.text)
            assert word["confidence"] == pytest.approx(expected.confidence, abs=1e-3)
            others = [
                r.text for r in expected.alternatives if r.probability >= 0.01 and r.text != expected.text
            ]
            assert [other["text"] for other in word["alternatives"]] == others
    assert found[-1]["words"][0]["alternatives"]


def test_offsets_hold_in_a_line_that_is_analysed_in_parts(lines_of, monkeypatch):
    monkeypatch.setattr(records, "_ANALYSED_AT_ONCE", 1)
    texts = [LINES[0], f"{LINES[0]}.{' ' * 3000}" * 15, LINES[3]]
    found = [json.loads(line) for line in lines_of("\n".join(texts))]
    assert [record["text"] for record in found] == diacviz.diacritize(texts)
    for record, text in zip(found, texts, strict=True):
        assert [text[word["start"] : word["end"]] for word in record["words"]] == text.replace(
            ".", ""
        ).split()
