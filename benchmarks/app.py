"""How quickly the app answers: python benchmarks/app.py

Times are taken in the browser, from an event to the frame that shows its result. Each text is new.
"""

import json
import random
import statistics
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import app_driver
import httpx
from playwright.sync_api import Page

from diacviz.resources import ASSETS
from diacviz.script import parse, strip_marks

WORDS = 30
REPEATS = 20
VISITORS = 20
ROUNDS = 5

# Gives the times to the first change in `result`, and to the last answer.
# A task queued from an animation frame runs once that frame is painted.
_TIME_EVENT = """async ([field, value, target, type, result]) => {
  const find = (selector) => document.querySelector(selector);
  const painted = (element, changes, isDone) => new Promise((done) =>
    new MutationObserver((_, observer) => {
      if (!isDone()) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    }).observe(element, changes),
  );
  const page = find("#workbench");
  const drawn = painted(find(result), { childList: true }, () => true);
  const answered = painted(page, { attributeFilter: ["aria-busy"] }, () => page.ariaBusy === "false");
  find(field).value = value;
  const start = performance.now();
  find(target).dispatchEvent(new Event(type, { bubbles: true }));
  await answered;
  if (find("#problem").textContent) throw new Error(find("#problem").textContent);
  return Promise.all([drawn, answered]);
}"""

_PASSAGES = json.loads((ASSETS / "examples.json").read_bytes())["passages"]
_VOCABULARY = [word for passage in _PASSAGES for word in parse(passage["gold"]).spellings if word.isalpha()]
_random = random.Random(0)


def sentence() -> str:
    return " ".join(_random.choices(_VOCABULARY, k=WORDS)) + "."


def time_events(page: Page, tab: str, events: list[list]) -> list[tuple[float, ...]]:
    """Each event's time to its first result, and each one's to its last."""
    page.click(f"#tab-{tab}")
    app_driver.settle(page)
    return list(zip(*(page.evaluate(_TIME_EVENT, event) for event in events), strict=True))


def clicks(result: str) -> list[list]:
    return [["#text", sentence(), "#run", "click", result] for _ in range(REPEATS)]


def slider_steps() -> list[list]:
    return [["#rate", 40 + step, "#rate", "input", "#hinted"] for step in range(REPEATS)]


def crowd(url: str) -> tuple[list[float], int]:
    """Visitors who make the page's own calls without a pause. Gives each call's time, and how many failed."""

    def visit(number: int, texts: list[str]) -> list[tuple[float, bool]]:
        with httpx.Client(base_url=url, timeout=app_driver.PATIENCE_SECONDS) as client:
            (component,) = (
                one["id"] for one in client.get("config").json()["components"] if one["type"] == "html"
            )

            def call(name: str, data: dict, own_text: str | None = None) -> tuple[float, bool]:
                body = {
                    "component_id": component,
                    "fn_name": name,
                    "data": data,
                    "session_hash": f"v{number}",
                }
                start = time.perf_counter()
                answer = client.post("gradio_api/component_server/", json=body)
                elapsed = 1000 * (time.perf_counter() - start)
                result = answer.is_success and answer.json().get("result")
                return elapsed, bool(result) and (not own_text or strip_marks(result["text"]) == own_text)

            calls = [call("report", {"model": "d2"})]
            for text in texts:
                passage = {"text": text, "options": {"model": "d2"}}
                hinting = {"model": "d2", "gold": _PASSAGES[0]["gold"], "style": "modern", "route": "encoder"}
                calls += [
                    call("read", passage, own_text=text),
                    call("readings", {"passage": passage, "offset": 0}),
                    call("attend", {"passage": passage}),
                    call("hide_words", {"passage": passage}),
                    call("hint", hinting | {"rate": number}),
                ]
            return calls

    texts = [[sentence() for _ in range(ROUNDS)] for _ in range(VISITORS)]
    with ThreadPoolExecutor(VISITORS) as pool:
        calls = [call for visitor in pool.map(visit, range(VISITORS), texts) for call in visitor]
    return [elapsed for elapsed, _ in calls], sum(not succeeded for _, succeeded in calls)


def report(name: str, times: Sequence[float], target: str) -> None:
    print(f"| {name} | {statistics.median(times):.0f} | {max(times):.0f} | {target} |")


def main() -> None:
    print("| | median ms | slowest ms | target |\n|---|---|---|---|")
    faults: list[str] = []
    with app_driver.serve() as url:
        with app_driver.chromium() as browser:
            # Tall enough for the heatmap, since a browser puts off drawing what is out of sight.
            page = app_driver.visit(browser, url, faults, viewport={"width": 1320, "height": 1700})
            marked, readings = time_events(page, "reading", clicks("#marked"))
            report(f"{WORDS} words, click to marked text", marked, "300 ms")
            report("the same click to the least sure word's readings, which follow", readings, "")
            drawn, hidden = time_events(page, "attention", clicks("#heatmap"))
            report(f"{WORDS} words, click to attention heatmap", drawn, "300 ms")
            report("the same click to the hidden-word test, which follows", hidden, "")
            _, stepped = time_events(page, "hints", slider_steps())
            report("a step of the hints slider", stepped, "200 ms")
        times, failed = crowd(url)
        report(f"{VISITORS} visitors at once: {len(times)} calls, {failed} failed", times, "none failed")
    if failed or faults:
        raise SystemExit(f"{failed} calls failed. Faults in the browser: {faults}")


if __name__ == "__main__":
    main()
