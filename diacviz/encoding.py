"""Users' bytes as text. The encoding is never guessed: the wrong one is refused, by name."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from diacviz.errors import DiacvizError

BYTE_ORDER_MARK = "\ufeff"

_ARABIC = re.compile("[\u0621-\u0652]")
# The wrong codec reads these without an error: as punctuation, and as a run of tah and zah.
_ARABIC_IN_UTF_16 = re.compile(rb"\x06[\x21-\x52]\x06")
_ARABIC_IN_UTF_8 = re.compile(rb"[\xd8\xd9][\x80-\xbf][\xd8\xd9][\x80-\xbf][\xd8\xd9][\x80-\xbf]")
_SAMPLE = "<\u0628\u064e>"
_ADVICE = (
    "Name its encoding with --encoding: windows-1256 for older Arabic files, utf-16 for Windows' "
    '"Unicode" (utf-16-le or utf-16-be if it has no byte-order mark).'
)


@contextmanager
def naming(file: str | os.PathLike[str]) -> Iterator[None]:
    """Turn what goes wrong with a file into a message that starts with its name."""
    try:
        yield
    except DiacvizError as error:
        raise DiacvizError(f"{file}: {error}") from None
    except BrokenPipeError:
        raise  # A reader that has seen enough is no fault of the file.
    except OSError as error:
        raise DiacvizError(f"{error.filename or file}: {error.strerror or error}") from None


def exact_codec(encoding: str, first_bytes: bytes) -> str:
    """The codec that writes back the bytes that it read: the same byte order, with or without a mark."""
    try:
        written = _SAMPLE.encode(
            encoding
        )  # Unlike a look-up, this also refuses codecs that are not for text.
    except LookupError:
        raise DiacvizError(f"'{encoding}' is not a known encoding. {_ADVICE}") from None
    except UnicodeError:
        written = b""
    if b"<" not in written:  # Mac Arabic would write back other bytes for spaces and markup.
        raise DiacvizError(f"marked Arabic cannot be written in {encoding}. {_ADVICE} Or save it as UTF-8.")
    codec = codecs.lookup(encoding).name.removesuffix("-sig")
    if codec in ("utf-16", "utf-32"):
        big_endian = first_bytes.startswith(BYTE_ORDER_MARK.encode(f"{codec}-be"))
        return f"{codec}-be" if big_endian else f"{codec}-le"
    return codec


def decode(chunks: Iterable[bytes], codec: str, advice: str = _ADVICE) -> Iterator[str]:
    """Decode a stream as it arrives. Line ends and a byte-order mark stay in the text."""
    decoder, line = codecs.getincrementaldecoder(codec)(), 1
    try:
        for chunk in chunks:
            text = decoder.decode(chunk)
            if b"\x06" in chunk and _ARABIC_IN_UTF_16.search(chunk) and not _ARABIC.search(text):
                raise DiacvizError(f"this is not {codec} text. {advice}")
            if codec != "utf-8" and _ARABIC_IN_UTF_8.search(chunk):
                raise DiacvizError(f"this is utf-8 text, not {codec}. Leave out --encoding.")
            line += text.count("\n")
            yield text
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        line += error.object[: error.start].decode(codec, "replace").count("\n")
        raise DiacvizError(f"this is not {codec} text (see line {line}). {advice}") from None


def read_text(path: str | os.PathLike[str], encoding: str = "utf-8", advice: str = _ADVICE) -> str:
    """A whole text file, without its byte-order mark and with every line end as a line feed."""
    with naming(path):
        content = Path(path).read_bytes()
        text = "".join(decode([content], exact_codec(encoding, content), advice))
    return text.removeprefix(BYTE_ORDER_MARK).replace("\r\n", "\n").replace("\r", "\n")
