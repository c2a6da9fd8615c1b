"""The endpoints for programs, as ``gradio_client`` calls them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gradio as gr
from gradio.context import LocalContext
from pydantic import ValidationError

from diacviz.errors import DiacvizError
from diacviz.inference.loading import DEFAULT_MODEL
from diacviz.ui import limits, models
from diacviz.ui.calls import explain
from diacviz.ui.passage import Options, Passage


def diacritize(
    text: str,
    model: str = DEFAULT_MODEL,
    style: str = "modern",
    endings: str = "full",
    min_confidence: float = 0.0,
    only_ambiguous: bool = False,
    word_list: str = "",
) -> str:
    """The text with vowel marks added, and nothing else changed."""
    with _answering(text):
        limits.require_length(text, limits.API_CHARACTERS)
        options = Options(
            model=model,
            style=style,
            endings=endings,
            min_confidence=min_confidence,
            only_ambiguous=only_ambiguous,
            word_list=word_list,
        )
        return models.get(model).diacritize(text, **options.keywords())


def analyze(text: str, model: str = DEFAULT_MODEL, style: str = "modern", endings: str = "full") -> dict:
    """The marks with their probabilities and attention, as a saved Analysis holds them."""
    with _answering(text):
        limits.require_length(text, limits.ANALYSIS_CHARACTERS)
        return (
            Passage(text=text, options=Options(model=model, style=style, endings=endings)).analyze().to_dict()
        )


def add_endpoints() -> None:
    gr.api(diacritize, concurrency_id="api")
    gr.api(analyze, concurrency_id="api")
    if models.on_zero_gpu():
        _add_gpu_endpoint()


def _add_gpu_endpoint() -> None:
    """ZeroGPU starts only with a GPU function. Visitors get minutes of it a day, so it is for bulk text."""
    import spaces

    on_gpu = spaces.GPU(models.diacritize_on_gpu)

    def diacritize_on_gpu(
        text: str, model: str = DEFAULT_MODEL, style: str = "modern", endings: str = "full"
    ) -> str:
        """As diacritize, for longer texts. It spends the caller's ZeroGPU quota."""
        with _answering(text):
            limits.require_length(text, limits.GPU_CHARACTERS)
            options = Options(model=model, style=style, endings=endings)
            models.get(model)  # Refuses a wrong name before any quota is spent.
            return on_gpu(model, text, options.keywords())

    gr.api(diacritize_on_gpu, concurrency_limit=1)


@contextmanager
def _answering(text: Any) -> Iterator[None]:
    """Turn refusals into messages for the caller, and leave no trace of the call."""
    try:
        # Gradio passes on whatever JSON it was sent.
        if not isinstance(text, str):
            raise DiacvizError("text: Input should be a valid string")
        yield
    except ValidationError as error:
        raise gr.Error(explain(error), print_exception=False) from None
    except DiacvizError as error:
        raise gr.Error(str(error), print_exception=False) from None
    finally:
        # Gradio would keep the result in the caller's session until 10,000 newer sessions push it out.
        page, request = LocalContext.blocks.get(), LocalContext.request.get()
        if page and request and request.session_hash:
            page.state_holder.session_data.pop(request.session_hash, None)
