"""The sentences and marked passages that the page offers, each with its variety of Arabic."""

import json

from diacviz.resources import ASSETS
from diacviz.script import strip_marks
from diacviz.ui.calls import Json

_DIALECT_PASSAGES = {
    "moroccan": {"en": "A Moroccan passage", "ar": "فقرة بالدارجة المغربية"},
    "tunisian": {"en": "A Tunisian passage", "ar": "فقرة بالدارجة التونسية"},
}


def load_examples() -> Json:
    """``examples`` to read and explain, the first of which opens the page, and ``passages`` for hints."""
    standard = json.loads((ASSETS / "examples.json").read_bytes())
    examples = [example | {"variety": "standard"} for example in standard["examples"]]
    passages = [passage | {"variety": "standard"} for passage in standard["passages"]]
    for variety, content in json.loads((ASSETS / "dialect-examples.json").read_bytes())["dialects"].items():
        for sentence in content["sentences"]:
            text = strip_marks(sentence["text"])
            title = {"en": sentence["translation"], "ar": text}
            examples.append({"group": variety, "variety": variety, "title": title, "text": text})
        passage = {"title": _DIALECT_PASSAGES[variety], "style": "modern", "gold": content["passage"]}
        passages.append({"id": variety, "variety": variety, **passage})
    return {"examples": examples, "passages": passages}
