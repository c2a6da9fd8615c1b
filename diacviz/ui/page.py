"""The Gradio page: one HTML component, fed plain JSON and given the tabs' functions to call."""

import json
from collections.abc import Callable
from pathlib import Path

import gradio as gr

from diacviz import evaluation, figures, formats
from diacviz.formats.kinds import KINDS
from diacviz.script.marks import CLASS_MARKS, STYLES
from diacviz.ui import api, attention, errors, examples, files, hints, limits, models, reading
from diacviz.ui.calls import Json, Lane
from diacviz.ui.transfer import ENCODINGS

WEB = Path(__file__).parent / "web"
WEB_ROUTE = "workbench"

QUICK_CALLS: tuple[Callable, ...] = (
    reading.read,
    reading.readings,
    attention.attend,
    attention.hide_words,
    hints.hint,
    hints.benchmark_curves,
)
SLOW_CALLS: tuple[Callable, ...] = (
    reading.export_text,
    attention.export_attention,
    hints.measure_curves,
    hints.export_curves,
    errors.report,
    errors.export_confusion,
    files.extract,
    files.read_word_list,
    files.convert,
)

_PARTS = ("header", "composer", "reading", "attention", "hints", "errors", "files", "footer")
_START = f"""import(new URL("{WEB_ROUTE}/js/main.js", document.baseURI))
  .then((main) => main.start(JSON.parse(props.value), server));"""


def build_page() -> gr.Blocks:
    quick = Lane(limits.QUICK_WORKERS, limits.WAITING_CALLS)
    slow = Lane(limits.SLOW_WORKERS, limits.WAITING_SLOW_CALLS)
    markup = "".join((WEB / "html" / f"{part}.html").read_text(encoding="utf-8") for part in _PARTS)
    with gr.Blocks(title="diacviz", analytics_enabled=False, fill_width=True) as page:
        gr.HTML(
            json.dumps(_setup(), ensure_ascii=False),
            html_template=f'<div id="workbench" aria-busy="true" hidden>{markup}</div>',
            js_on_load=_START,
            apply_default_css=False,
            server_functions=[*map(quick.serve, QUICK_CALLS), *map(slow.serve, SLOW_CALLS)],
        )
        api.add_endpoints()
    # Told that it is a Space, Gradio's front end would fetch a banner from huggingface.co.
    page.space_id = None
    return page.queue(max_size=limits.WAITING_CALLS, default_concurrency_limit=limits.API_WORKERS)


def _setup() -> Json:
    return {
        "models": models.describe_all(),
        **examples.load_examples(),
        "marks": CLASS_MARKS,
        "styles": STYLES,
        "hintRates": evaluation.RATES,
        "figureFormats": figures.FORMATS,
        "suffixes": list(formats.SUFFIXES),
        "kinds": KINDS,
        "encodings": ENCODINGS,
        "limits": {"text": limits.TEXT_CHARACTERS, "upload": limits.UPLOAD_BYTES, "gold": limits.GOLD_BYTES},
        "translations": {
            path.stem: json.loads(path.read_bytes()) for path in (WEB / "locales").glob("*.json")
        },
    }
