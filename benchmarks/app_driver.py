"""Starts the app and a browser, for the app's benchmark, screenshots and tests."""

import os
import re
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from playwright.sync_api import Browser, Page, Route, sync_playwright

CHECKOUT = Path(__file__).parents[1]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
PATIENCE_SECONDS = 180

# Without these, Chromium calls its maker's servers at every start.
_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@contextmanager
def serve(folder: Path = CHECKOUT, log: IO[str] | None = None, **environment: str) -> Iterator[str]:
    """Run ``python app.py`` on a free port, and give its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = {"GRADIO_SERVER_NAME": "127.0.0.1", "GRADIO_SERVER_PORT": str(port), "PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(
        [sys.executable, "app.py"],
        cwd=folder,
        env=os.environ | settings | environment,
        stdout=subprocess.PIPE,
        stderr=log,
        text=True,
    ) as server:
        try:
            if not any("Running on local URL" in line for line in server.stdout):
                raise RuntimeError("The app stopped before it was ready.")
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.terminate()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)


def visit(browser: Browser, url: str, faults: list[str], **settings: Any) -> Page:
    """Open the page as a new visitor. Script errors go to ``faults``, as do requests to any other host."""
    home = "/".join(url.split("/")[:3]) + "/"

    def refuse(route: Route) -> None:
        faults.append(f"request to {route.request.url}")
        route.abort()

    context = browser.new_context(
        **{"viewport": {"width": 1320, "height": 900}, "locale": "en-GB"} | settings
    )
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    context.route(re.compile(f"^(?!{re.escape(home)})"), refuse)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(error.stack or error.message))
    page.goto(url)
    settle(page)
    return page


def settle(page: Page) -> None:
    """Wait until every call is answered and drawn."""
    page.wait_for_function(
        "document.querySelector('#workbench')?.ariaBusy === 'false' && document.fonts.status === 'loaded'"
    )
