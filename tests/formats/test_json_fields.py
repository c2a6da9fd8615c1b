import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diacviz.errors import DiacvizError


@pytest.mark.parametrize("name", ["data.jsonl", "data.json"])
def test_only_the_field_is_marked_and_the_layout_stays(check, name):
    lines = [
        '\ufeff{"id":"أ","text" : "⟦ذهب⟧\\n⟦عاد⟧" , "n": 1.50}',
        "",
        '{"meta": {"text": "داخل"}, "note": "\\"text\\": \\"نص\\"", "text": ["⟦أول⟧", "⟦ثان⟧"]}',
        '{"text": null}',
        '{"other": "نص"}',
    ]
    check(name, "\r\n".join(lines), columns="text")


def test_a_dotted_name_reaches_through_objects_and_arrays(check):
    check("a.json", '[{"turns": [\n{"who": "علي", "نص": "⟦مرحبا⟧"}], "نص": "لا"}]', columns="turns.نص")


texts = st.text('بت\u064f "\\/\n\u2028😀{}:a', max_size=8)


@given(records=st.lists(st.tuples(texts, texts), max_size=4), ascii_only=st.booleans())
def test_it_agrees_with_the_json_module_and_escaped_text_stays_escaped(mark, marked, records, ascii_only):
    def written(records):
        return "".join(
            json.dumps({"a": a, "نص": text}, ensure_ascii=ascii_only) + "\n" for a, text in records
        )

    assert mark("a.jsonl", written(records), columns="نص") == written([(a, marked(b)) for a, b in records])


@pytest.mark.parametrize(
    ("content", "columns", "message"),
    [
        ('{"id": 1, "body": "نص"}\n', "text", "no record has text in the field 'text'.* from: 'body'"),
        ('{"body": "نص"}\n', (), "--field from: 'body'"),
        ('{"text": "نص"}\r\n\r\n{"text": "نص}\r\n', "text", "line 3, column 10 is not JSON"),
        ("[" * 100_000, "text", "nested too deeply"),
        ('[\n  {"text": "نص"}\n]\n', "text", "--kind json"),
    ],
    ids=range(5),
)
def test_refusals_name_the_cause(mark, content, columns, message):
    with pytest.raises(DiacvizError, match=message):
        mark("data.jsonl", content, columns=columns)
