import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diacviz.errors import DiacvizError
from diacviz.formats import tables


@pytest.mark.parametrize(
    "table",
    [
        'الاسم,النص\nعلي,"⟦ذهب, ثم قال⟧ ""⟦نعم⟧""\n⟦وعاد⟧"\nعمر,⟦نام⟧',
        "\ufeffالنص;الاسم\r\n⟦ذهب, ثم عاد⟧;علي\r\n\r\n;\r\n⟦نام⟧\r\n",
        "sep=;\rالاسم;النص\rعلي;⟦ذهب⟧;;\r",
        "النص\n\nالاسم,النص\nعلي,⟦ذهب⟧\n",
        "النص,\nتقرير, شهري\nالاسم,النص\nعلي,⟦ذهب⟧\nالمجموع\n",
        'الاسم, "النص" , المدينة\nعلي, "⟦ذهب, ثم عاد⟧" , عمان\n',
        'النص\tالاسم\n"⟦نعم⟧" ⟦قال⟧\tعلي\n⟦طوله⟧ 5"\tعمر\n',
        "\u200fالنص \n⟦ذهب, ثم عاد; ونام⟧\n",
        "الاسم,النص\n",
        "",
    ],
)
def test_only_the_named_column_is_marked(check, table):
    check("table.csv", table, columns="النص")


def test_several_columns_in_any_case_and_a_table_saved_as_txt(check):
    check("table.txt", "Title\tid\tText\n⟦عنوان⟧\tأ\t⟦نص⟧\n", columns=["text", "title"])


def test_a_table_without_a_header_takes_a_number(check):
    check("metadata.csv", "أ|⟦ذهب, ثم عاد⟧|نص\nب|⟦نام, ثم قام⟧|نص\n", columns="2")
    check("ids.csv", "2,⟦ذهب⟧\n3,⟦نام⟧\n", columns="2")


def test_a_header_of_numbers_is_read_by_name(check):
    check("pandas.csv", "0,1\nعلي,⟦ذهب⟧\n", columns="1")


@pytest.mark.parametrize(
    ("table", "columns", "message"),
    [
        ("تقرير;\nid;text\n1;نص\n", (), "--column from: 'id', 'text'"),
        ("id,text\n1,نص\n", "body", "no header has the column 'body'"),
        ("id,text\n1,نص\n", "3", "no header has the column '3'"),
        ("text,id\nنص,1\r\nذهب, ثم عاد,2\n", "text", "line 3 is not a row of 2 cells"),
        ('id,text\n1,"نص\n2,آخر\n', "text", "line 2 .* Close its quotes"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(mark, table, columns, message):
    with pytest.raises(DiacvizError, match=message):
        mark("table.csv", table, columns=columns)


cells = st.text('بت ,;\t"\r\n1', max_size=6)


@given(
    rows=st.lists(st.tuples(cells, cells, cells), max_size=6),
    delimiter=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    block=st.sampled_from([1, 20, 10_000]),
)
def test_it_agrees_with_the_csv_module_wherever_blocks_end(mark, marked, rows, delimiter, quoting, block):
    def written(rows):
        file = io.StringIO()
        csv.writer(file, delimiter=delimiter, quoting=quoting).writerows([("a", "text", "b"), *rows])
        return file.getvalue()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tables, "BLOCK", block)
        result = mark("table.csv", written(rows), columns="text")
    assert result == written([(a, marked(text), b) for a, text, b in rows])


def test_a_corpus_that_never_quotes_may_have_a_quotation_that_spans_rows(check, mark):
    corpus = 'أ|"⟦قال نعم⟧|"قال\nب|⟦ثم سكت⟧"|سكت"\n'
    check("metadata.csv", corpus, columns="2", kind="unquoted")
    with pytest.raises(DiacvizError, match="--kind unquoted"):
        mark("metadata.csv", corpus, columns="2")


def test_columns_far_apart_in_a_wide_table(check):
    gap = ",ب" * 2000
    check("wide.csv", f"id{gap},a{gap},b,c\n1{gap},⟦نص⟧{gap},⟦نص⟧,نص\n2,ب\n", columns=["a", "b"])
