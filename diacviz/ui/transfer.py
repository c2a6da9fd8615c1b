"""Files from and to the browser. They travel inside a call, and are on disk only while it runs."""

import os
import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from pydantic import Base64Bytes

from diacviz import figures
from diacviz.encoding import naming, read_text
from diacviz.errors import DiacvizError
from diacviz.formats.limits import require_size
from diacviz.ui.calls import Json, Request

ENCODINGS = {
    "utf-8": "UTF-8",
    "windows-1256": "Windows-1256",
    "utf-16": "UTF-16",
    "utf-16-be": "UTF-16 BE",
    "iso-8859-6": "ISO 8859-6",
}

# The library's messages name the command's options.
_FIELDS = {
    "Leave out --encoding": 'Set "File encoding" to UTF-8',
    "--encoding": '"File encoding"',
    "--column": '"CSV columns or JSON fields"',
    "--field": '"CSV columns or JSON fields"',
    "--kind": '"Read as":',
}
_LONGEST_NAME = 60  # In characters, so that an Arabic name stays within a file system's 255 bytes.


class Upload(Request):
    name: str
    content: Base64Bytes
    encoding: Literal[tuple(ENCODINGS)] = "utf-8"  # type: ignore[valid-type]

    @contextmanager
    def on_disk(self, max_bytes: int) -> Iterator[Path]:
        """The file, alone in a private folder. Errors name neither that folder nor the command's options."""
        with naming(self.name):
            require_size(len(self.content), max_bytes)
        with TemporaryDirectory(prefix="diacviz-") as folder:
            path = Path(folder, re.sub(r"[^\w .()-]", "_", self.name)[-_LONGEST_NAME:].lstrip(". ") or "text")
            path.write_bytes(self.content)
            try:
                yield path
            except DiacvizError as error:
                raise DiacvizError(_for_the_page(str(error).replace(folder + os.sep, ""))) from None

    def text(self, max_bytes: int) -> str:
        with self.on_disk(max_bytes) as path:
            return read_text(path, self.encoding)


def _for_the_page(message: str) -> str:
    for option, field in _FIELDS.items():
        message = message.replace(option, field)
    return message


class Export(Request):
    format: Literal[figures.FORMATS]  # type: ignore[valid-type]
    language: Literal["en", "ar"] = "en"

    def of(self, chart: figures.Chart, name: str) -> Json:
        model = re.sub(r"\W+", "-", chart.model)
        return download(f"{name}-{model}.{self.format}", figures.render(chart, self.format))


def download(name: str, content: bytes) -> Json:
    return {"name": name, "content": b64encode(content).decode()}
