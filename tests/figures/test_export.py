import csv
import io
import json
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from diacviz import figures
from diacviz.errors import DiacvizError
from diacviz.evaluation import evaluate, load_benchmark
from diacviz.figures.palette import MASKED
from diacviz.figures.typography import shortened, wrapped

MARKUP = ["<img src=x onerror=alert(1)>", "$\\x$ ${1+1}", "</script>'--> {{x}}", "=1+1"]


@pytest.fixture(scope="module")
def charts(d2):
    analysis = d2.analyze("قال من قال من")
    attention = figures.attention(analysis)
    return {
        "attention": attention,
        "markup": replace(
            attention, columns=MARKUP, sentence=" ".join(MARKUP) + " \0\x1b 😀 مرحبا", model=MARKUP[0]
        ),
        "empty": figures.attention(d2.analyze("")),
        "bars": figures.letter_occlusion(d2, analysis, 4),
        "confusion": figures.confusion(evaluate("قَلَمُ", "قَلَمَ"), "endings", language="ar"),
        "curves": figures.hint_curves(load_benchmark("d2").curves, "own", rate=40),
    }


def table(chart):
    return list(csv.DictReader(io.StringIO(figures.render(chart, "csv").decode("utf-8-sig"))))


@pytest.mark.parametrize("name", ["markup", "empty", "bars", "confusion", "curves"])
def test_every_kind_of_figure_names_its_model_and_has_no_markup_from_the_text(charts, name):
    chart = charts[name]
    svg = ElementTree.fromstring(figures.render(chart, "svg"))
    assert chart.model in svg.findtext("{*}title")
    assert not [element for element in svg.iter() if element.tag.endswith(("img", "script"))]
    assert json.loads(figures.render(chart, "json"))["figures"][0]["model"] == chart.model
    assert {row["model"] for row in table(chart)} == {chart.model}
    assert "<" not in figures.to_plotly(chart).layout.title.text


def test_a_file_name_with_control_characters_still_gives_valid_svg(charts):
    svg = ElementTree.fromstring(figures.render(replace(charts["empty"], model="a\x1b\udcffb"), "svg"))
    assert "ab" in svg.findtext("{*}title")


def test_the_first_word_is_at_the_right_in_print(charts):
    pixels = np.array(Image.open(io.BytesIO(figures.render(charts["attention"], "png"))).convert("RGB"))
    is_masked = (pixels == list(bytes.fromhex(MASKED[1:]))).all(axis=2)
    rows = (is_masked.sum(axis=1) > 50).nonzero()[0]
    first, last = (np.median(is_masked[row].nonzero()[0]) for row in rows[[5, -5]])
    assert first > last


def test_a_pdf_has_a_page_for_each_figure_and_embeds_its_font(charts):
    pdf = figures.render([charts["attention"], charts["empty"]], "pdf")
    assert b"/Count 2" in pdf
    assert b"Amiri" in pdf
    assert b"/FontFile2" in pdf


def test_arabic_stands_in_a_pdf_where_it_does_in_a_png(charts):
    if not shutil.which("pdftoppm"):
        pytest.skip("needs pdftoppm")
    chart = replace(charts["empty"], sentence="أَعْلَنَتْ عَنِ افْتِتَاحِ ثَلَاثَةِ مُسْتَشْفَيَاتٍ جَدِيدَةٍ", notes=())
    page = subprocess.check_output(["pdftoppm", "-r", "300", "-png", "-"], input=figures.render(chart, "pdf"))

    def word_widths(png):
        ink = np.array(Image.open(io.BytesIO(png)).convert("L")) < 128
        columns = ink[len(ink) // 2 :].any(axis=0).nonzero()[0]
        return np.diff(columns[1:][np.diff(columns) > 14])

    assert word_widths(page) == pytest.approx(word_widths(figures.render(chart, "png")), abs=4)


def test_tables_keep_masked_cells_apart_from_zeros_and_run_no_formulas(charts):
    rows = table(charts["markup"])
    values = [value for row in charts["markup"].values for value in row]
    assert [float(row["value"]) if row["value"] else None for row in rows] == values
    assert rows[3]["column"] == "'=1+1"
    assert json.loads(figures.render(charts["markup"], "json"))["figures"][0]["columns"] == MARKUP


def test_long_labels_are_never_cut_between_a_letter_and_its_marks():
    assert shortened("عَلَّمَ", 2) == "عَلَّ…"
    assert wrapped("عَلَّمَ عَلَّمَ عَلَّمَ", 7) == ["عَلَّمَ عَلَّمَ", "عَلَّمَ"]


def test_what_cannot_be_drawn_is_refused(d2, charts, tmp_path):
    with pytest.raises(DiacvizError, match=r"\.svg"):
        figures.save(charts["attention"], tmp_path / "figure.jpg")
    with pytest.raises(DiacvizError, match="2 figures"):
        figures.render([charts["attention"]] * 2, "png")
    with pytest.raises(DiacvizError, match="at most 640"):
        figures.render(figures.attention(d2.analyze("ب" * 900)), "png")
