import httpx
import pytest
from gradio_client.exceptions import AppError

from diacviz import Analysis, WordList
from diacviz.resources import CHECKPOINTS
from diacviz.ui import limits
from diacviz.ui.page import build_page

TEXT = "ذهب منير إلى المدرسة.\r\n"


@pytest.fixture
def client(connect, server):
    return connect(server.url)


def test_diacritize(client, d2):
    assert client.predict(TEXT, api_name="/diacritize") == d2.diacritize(TEXT)
    answer = client.predict(TEXT, endings="pausal", word_list="مَنْيَر", api_name="/diacritize")
    assert answer == d2.diacritize(TEXT, endings="pausal", word_list=WordList.parse("مَنْيَر"))


def test_analyze(client, d2):
    analysis = Analysis.from_dict(client.predict(TEXT, api_name="/analyze"))
    assert analysis.attention == pytest.approx(d2.analyze(TEXT).attention, abs=1e-5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": TEXT, "model": str(CHECKPOINTS / "d2.safetensors")}, "no such model here"),
        ({"text": TEXT, "model": "someone/model"}, "no such model here"),
        ({"text": TEXT, "style": "old"}, "style: Input should be 'modern'"),
        ({"text": 5}, "text: Input should be a valid string"),
        ({"text": "ب" * (limits.API_CHARACTERS + 1)}, "the limit here is 200,000"),
    ],
)
def test_refusals(client, arguments, message):
    with pytest.raises(AppError, match=message):
        client.predict(**arguments, api_name="/diacritize")


def test_an_oversized_request_is_refused(server):
    content = b" " * (limits.REQUEST_BYTES + 1)
    assert httpx.post(f"{server.url}gradio_api/queue/join", content=content, timeout=120).status_code == 413


def test_gradios_upload_folder_is_closed(server):
    answer = httpx.post(f"{server.url}gradio_api/upload", files={"files": ("mine.txt", TEXT)}, timeout=120)
    assert answer.status_code == 413


def test_no_session_keeps_a_callers_text(connect):
    page = build_page()
    _, url, _ = page.launch(server_name="127.0.0.1", prevent_thread_lock=True, quiet=True)
    try:
        client = connect(url)
        assert "SECRET" in client.predict("نص SECRET", api_name="/diacritize")
        assert "SECRET" not in repr(
            [session.config_values for session in page.state_holder.session_data.values()]
        )
    finally:
        page.close(verbose=False)
