"""HTML and XML: the text between the tags, outside code."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape

from diacviz.formats.prose import BREAK, CODE, HIDDEN, SPACE, Mask, Piece, cut

ESCAPE = "&#{};"
REFERENCE = r"&(?:#[0-9]{1,8};?|#[xX][0-9a-fA-F]{1,8};?|[A-Za-z][A-Za-z0-9]{1,31};)"

# As in the HTML standard's tokenizer: a quote counts only after "=", and what is not closed runs to the end.
_ATTRIBUTES = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))*+>?"""
_MARKUP = re.compile(
    rf"<(?P<closing>/?)(?P<name>[A-Za-z][^\s/>]*+){_ATTRIBUTES}"
    r"|<!--(?:-?>|.*?(?:--!?>|\Z))|<!\[CDATA\[.*?(?:\]\]>|\Z)|<\?php\b.*?(?:\?>|\Z)|<[!?/][^>]*+>?",
    re.DOTALL,
)
# XML, unlike HTML, lets a tag's name start with an Arabic letter.
_ARABIC_TAG = rf"<[\u0621-\u064a][\w.:-]*+(?:\s*/?>|\s+[\w.:-]+\s*(?==){_ATTRIBUTES})"
TEMPLATE = r"\{\{[^{}]*+\}\}|\{%[^{}]*%\}"
_NOT_PROSE = re.compile(
    rf"(?=[<&{{\r\n])(?:(?P<markup><[A-Za-z/!?])|(?P<reference>{REFERENCE})|(?P<tag>{_ARABIC_TAG})"
    rf"|(?P<template>{TEMPLATE})|[\r\n]\s*)"
)

_RAW_TEXT = {"script", "style", "textarea"}
_CODE = {"code", "kbd", "math", "samp", "tt", "var"}
_INLINE = """a abbr acronym b bdi bdo big cite data dfn em emphasis font hi i ins mark nobr prosody small span
strike strong time tspan u wbr"""
# These stand inside a sentence too, but between its words. Most are SSML's, where s is a sentence.
_BETWEEN_WORDS = "break del img lang phoneme q s say-as sub sup token w"
_STAND_INS = (
    dict.fromkeys(_INLINE.split(), HIDDEN)
    | dict.fromkeys(_BETWEEN_WORDS.split(), SPACE)
    | dict.fromkeys(_CODE, CODE)
)


def pieces(text: str) -> Iterator[Piece]:
    return cut(text, masks(text, 0, len(text)), ESCAPE)


def masks(text: str, position: int, end: int) -> Iterator[Mask]:
    while found := _NOT_PROSE.search(text, position, end):
        match found.lastgroup:
            case "markup":
                mask = markup_mask(text, found.start(), end)
            case "reference":
                mask = (*found.span(), character(found.group()))
            case "tag":
                mask = (*found.span(), BREAK)
            case "template":
                mask = (*found.span(), CODE)
            case _:
                mask = (*found.span(), SPACE)
        yield mask
        position = mask[1]


@lru_cache(maxsize=1024)
def character(reference: str) -> str:
    """What a character reference stands for."""
    meaning = unescape(reference)
    return meaning if len(meaning) == 1 and meaning not in "\r\n" else SPACE


def markup_mask(text: str, start: int, end: int) -> Mask:
    """Mask the tag or comment at `start`, and its whole element if that holds code."""
    tag = _MARKUP.match(text, start, end)
    assert tag is not None
    if tag["name"] is None:
        return start, tag.end(), HIDDEN if text.startswith("<!--", start) else BREAK
    name = tag["name"].lower()
    stand_in = _STAND_INS.get(name, BREAK)
    if tag["closing"]:
        # Links that touch are the items of a menu, not the halves of a word.
        touching = name == "a" and text[tag.end() : tag.end() + 3].lower() in ("<a ", "<a>")
        return start, tag.end(), SPACE if touching else stand_in
    if (name in _RAW_TEXT or name in _CODE or name == "pre") and not tag.group().endswith("/>"):
        return start, _element_end(text, name, tag.end(), end), stand_in
    return start, tag.end(), stand_in


def _element_end(text: str, name: str, position: int, end: int) -> int:
    closing = "/" if name in _RAW_TEXT else "/?"
    depth = 1
    for tag in re.compile(rf"<({closing}){name}(?=[\s>])[^>]*>?", re.IGNORECASE).finditer(
        text, position, end
    ):
        depth += -1 if tag[1] else 1
        if depth == 0:
            return tag.end()
    return end
