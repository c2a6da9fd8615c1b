"""JSON and JSON Lines: the strings in the chosen fields."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

from diacviz.encoding import BYTE_ORDER_MARK
from diacviz.errors import DiacvizError
from diacviz.formats.lines import LINE, whole_lines
from diacviz.formats.prose import BREAK, Mask, Piece, cut

_ESCAPE = "\\u{:04x}"
_TOKEN = re.compile(r'"((?:[^"\\]++|\\.)*+)"(\s*+:)?|[{}]')
# Runs of one width, so that their characters share them evenly. A surrogate pair is twice as wide.
_ESCAPES = re.compile(r"(?:\\u(?![dD][89abAB])[0-9a-fA-F]{4})++|\\u....(?:\\u[dD][c-fC-F]..)?|\\.")
# Only the syntax is checked, so numbers of any size pass.
_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str)
_FIELDS_TO_LIST = 20


def line_pieces(chunks: Iterable[str], fields: Sequence[str]) -> Iterator[Piece]:
    finder = _FieldFinder(fields)
    for first_line, block in whole_lines(chunks):
        for number, line in enumerate(LINE.findall(block), first_line):
            if number == 1 and line.lstrip(BYTE_ORDER_MARK).strip() in ("[", "{"):
                raise DiacvizError("this JSON does not have a record a line. Use --kind json.")
            _check(line, number)
        yield Piece(block, finder.masks(block), _ESCAPE)
    finder.require_all()


def document_pieces(text: str, fields: Sequence[str]) -> Iterator[Piece]:
    finder = _FieldFinder(fields)
    try:
        _check(text, 1)
    except DiacvizError:
        # Data sets are often JSON Lines under the name .json.
        if not re.match(r"\ufeff?\s*+\{[^\r\n]*\}[ \t]*+[\r\n]\s*+\{", text):
            raise
        yield from line_pieces([text], fields)
        return
    yield from cut(text, finder.masks(text), _ESCAPE)
    finder.require_all()


def _check(text: str, first_line: int) -> None:
    text = text.removeprefix(BYTE_ORDER_MARK)
    try:
        if text.strip():
            _DECODER.decode(text)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        raise DiacvizError(f"{place} is not JSON: {error.msg}.") from None
    except RecursionError:
        raise DiacvizError(f"line {first_line} is nested too deeply.") from None


class _FieldFinder:
    """Finds fields by their keys joined with dots. Arrays do not count: `turns.text` is every turn's text."""

    def __init__(self, fields: Sequence[str]):
        self._fields = frozenset(fields)
        self._found: set[str] = set()
        self._others: dict[str, None] = {}

    def masks(self, text: str) -> Iterator[Mask]:
        keys: list[str] = []
        prose_end = 0
        for token in _TOKEN.finditer(text):
            string, colon = token.groups()
            if string is None:
                keys = [*keys, ""] if token.group() == "{" else keys[:-1]
            elif colon:
                keys[-1] = _unescape(string) if "\\" in string else string
            elif (field := ".".join(keys)) in self._fields:
                self._found.add(field)
                yield prose_end, token.start(1), BREAK
                prose_end = token.end(1)
                for escapes in _ESCAPES.finditer(text, token.start(1), prose_end) if "\\" in string else ():
                    yield *escapes.span(), _unescape(escapes.group())
            elif len(self._others) < _FIELDS_TO_LIST:
                self._others[field] = None
        yield prose_end, len(text), BREAK
        if not self._fields:
            self.require_all()

    def require_all(self) -> None:
        """Refuse a file that has text, but none in a field that was asked for."""
        missing = " or ".join(map(repr, sorted(self._fields - self._found)))
        if (missing or not self._fields) and (present := [*self._found, *self._others]):
            problem = f"no record has text in the field {missing}" if missing else "this is JSON"
            raise DiacvizError(f"{problem}. Choose with --field from: {', '.join(map(repr, present))}.")


def _unescape(string: str) -> str:
    return str(_DECODER.raw_decode(f'"{string}"')[0])
