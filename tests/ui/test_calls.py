import json
import re
from base64 import b64encode
from threading import Event

import anyio
import pytest

from diacviz.ui import attention, files, reading
from diacviz.ui.calls import Lane, Request
from diacviz.ui.page import WEB

OPTIONS = {"model": "d2"}


def call(function, data):
    """As the page does. It needs another thread, since Playwright's loop may be running in this one."""
    with anyio.from_thread.start_blocking_portal() as portal:
        return json.loads(portal.call(Lane(1, 1).serve(function), data).body)


def test_a_full_queue_refuses_at_once_and_recovers():
    release = Event()

    def wait(request: Request):
        return release.wait()

    answer = Lane(workers=1, most_waiting=1).serve(wait)
    with anyio.from_thread.start_blocking_portal() as portal:
        admitted = [portal.start_task_soon(answer, {}) for _ in range(2)]
        refusal = portal.call(answer, {}).body
        release.set()
        assert b"busy" in refusal
        assert [future.result().body for future in admitted] == [b'{"result":true}'] * 2
        assert portal.call(answer, {}).body == b'{"result":true}'


@pytest.mark.parametrize(
    ("function", "data", "message"),
    [
        (reading.read, {"text": "كتب", "options": {"model": "../d2"}}, "no such model"),
        (reading.read, {"text": "كتب", "options": OPTIONS, "pins": {"9": 1}}, "Cannot pin"),
        (reading.read, {"text": "ب" * 20_001, "options": OPTIONS}, "limit here is 20,000"),
        (
            reading.read,
            {"text": "كتب", "options": OPTIONS | {"word_list": "كَتَبَ\nكُتِبَ"}},
            "Word list: lines 1 and 2",
        ),
        (reading.read, None, "request: "),
        (reading.readings, {"passage": {"text": "كتب", "options": OPTIONS}, "offset": 3}, "no Arabic letter"),
        (attention.attend, {"passage": {"text": "ب" * 1001, "options": OPTIONS}}, "too many to draw"),
        (
            attention.attend,
            {"passage": {"text": "كتب", "options": OPTIONS}, "compare": "a/b"},
            "no such model",
        ),
        (files.extract, {"file": {"name": "a.docx", "content": "AAAA"}}, "^a.docx: "),
    ],
)
def test_bad_requests_get_a_message(function, data, message):
    assert re.search(message, call(function, data)["error"])


@pytest.mark.parametrize("name", ["../../up.txt", "..", "", "طويل" * 100 + ".txt"])
def test_a_files_name_is_only_a_name(name):
    file = {"name": name, "content": b64encode("كتب".encode()).decode()}
    assert "/" not in call(files.convert, {"file": file, "options": OPTIONS})["result"]["name"]


def flattened(table, prefix=""):
    for key, value in table.items():
        yield from flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def test_both_languages_have_every_phrase_that_the_page_names():
    english, arabic = (
        dict(flattened(json.loads((WEB / "locales" / name).read_bytes()))) for name in ("en.json", "ar.json")
    )
    assert {key: set(re.findall(r"{\w+}", text)) for key, text in english.items()} == {
        key: set(re.findall(r"{\w+}", text)) for key, text in arabic.items()
    }
    sources = "".join(path.read_text("utf-8") for path in [*WEB.glob("html/*"), *WEB.glob("js/*")])
    named = set(re.findall(r'(?:\bt\(|data-t(?:-[\w-]+)?=)"([\w.-]+)"', sources))
    assert len(named) > 100 and named <= english.keys()
