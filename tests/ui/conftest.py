"""One server and one browser for all tests. After each, both are checked for leaks and errors."""

from dataclasses import dataclass
from pathlib import Path

import pytest
from gradio_client import Client

from benchmarks import app_driver


@dataclass
class Server:
    url: str
    temporary: Path
    log: Path


class Visitor:
    """A page, with the steps that tests repeat. Each step waits until its answer is drawn."""

    def __init__(self, page):
        self.page = page

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def settle(self):
        app_driver.settle(self.page)

    def click(self, selector):
        self.page.click(selector)
        self.settle()

    def select(self, selector, value):
        self.page.select_option(selector, value)
        self.settle()

    def fill(self, selector, text):
        self.page.fill(selector, text)
        self.settle()

    def press(self, key):
        self.page.keyboard.press(key)
        self.settle()

    def enter(self, text):
        self.page.fill("#text", text)
        self.click("#run")

    def upload(self, selector, name, content):
        buffer = content.encode() if isinstance(content, str) else content
        self.page.set_input_files(selector, {"name": name, "mimeType": "text/plain", "buffer": buffer})
        self.settle()

    def download(self, selector):
        with self.page.expect_download() as started:
            self.page.click(selector)
        self.settle()
        return started.value.suggested_filename, started.value.path().read_bytes()

    def export(self, menu, format):
        self.page.click(f"{menu} summary")
        return self.download(f"{menu} [value={format}]")

    def link(self):
        self.click("#share")
        return self.page.evaluate("navigator.clipboard.readText()")

    def open(self, link):
        self.page.evaluate(
            """link => new Promise(done => {
              history.replaceState(null, "", "#");
              addEventListener("hashchange", done, { once: true });
              location.href = link;
            }).then(() => {})""",
            link,
        )
        self.settle()

    def text(self, selector):
        return self.page.text_content(selector)

    def texts(self, selector):
        return self[selector].all_text_contents()

    @property
    def problem(self):
        return self.text("#problem")


@pytest.fixture
def connect(monkeypatch):
    # The client's own `analytics_enabled=False` counts only with this variable as well.
    monkeypatch.setenv("GRADIO_ANALYTICS_ENABLED", "False")
    clients = []

    def to(url):
        clients.append(
            Client(url, verbose=False, analytics_enabled=False, token=False, httpx_kwargs={"timeout": 120})
        )
        return clients[-1]

    yield to
    for client in clients:
        client.close()


@pytest.fixture(scope="session")
def offline():
    return Path(__file__).parent / "offline"


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory, offline):
    temporary, log = tmp_path_factory.mktemp("server"), tmp_path_factory.mktemp("log") / "errors.txt"
    with (
        log.open("a") as errors,
        app_driver.serve(log=errors, TMPDIR=str(temporary), PYTHONPATH=str(offline)) as url,
    ):
        yield Server(url, temporary, log)


@pytest.fixture
def server(shared_server):
    shared_server.log.write_text("")
    yield shared_server
    assert shared_server.log.read_text() == ""
    assert [path for path in shared_server.temporary.rglob("*") if path.is_file()] == []


@pytest.fixture(scope="session")
def browser():
    if not app_driver.CHROMIUM:
        pytest.skip("needs Chromium on the PATH, for example from `apt-get install chromium`")
    with app_driver.chromium() as started:
        yield started


@pytest.fixture(scope="session")
def faults():
    return []


@pytest.fixture(scope="session")
def first_visit(browser, shared_server, faults):
    permissions = ["clipboard-read", "clipboard-write"]
    visitor = Visitor(app_driver.visit(browser, shared_server.url, faults, permissions=permissions))
    return visitor, visitor.link()


@pytest.fixture
def visitor(first_visit, server, faults):
    """The page as it opens. Following a link to that view is far quicker than loading it again."""
    visitor, opening_view = first_visit
    visitor.open(opening_view)
    yield visitor
    found, faults[:] = faults[:], []
    assert found == []


@pytest.fixture
def newcomer(browser, server):
    """Opens the page for another visitor, who has no earlier files, undo steps or settings."""
    faults, pages = [], []

    def arrive(url=server.url, **settings):
        pages.append(app_driver.visit(browser, url, faults, **settings))
        return Visitor(pages[-1])

    yield arrive
    for page in pages:
        page.context.close()
    assert faults == []
