"""Markdown: paragraphs, headings and table cells, outside code, link targets and labels."""

import re
from collections.abc import Container, Iterator

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference

from diacviz.encoding import BYTE_ORDER_MARK
from diacviz.formats import html
from diacviz.formats.lines import EOL, LINE_END
from diacviz.formats.prose import BREAK, CODE, HIDDEN, SPACE, Mask, Piece, cut

# The parser gives blocks their lines but inline markup no offsets, so it is used for blocks alone.
_BLOCKS = MarkdownIt("js-default", {"html": True}).disable(["inline", "text_join"])

_FRONT_MATTER = re.compile(
    rf"(?:---[ \t]*{EOL}(?=(?:#[^\r\n]*+\s*+)*+[\w\"'-][^\r\n:]*:)|\+\+\+[ \t]*{EOL})"
    rf"(?:[^\r\n]*+{EOL})*?(?:---|\.\.\.|\+\+\+)[ \t]*(?:{EOL}|\Z)"
)
_FOOTNOTE_TEXT = re.compile(r"(?<=\[\^)([^\[\]\s]+\]):")
_BLOCK_MARKERS = re.compile(r"(?:[ \t>]++|(?:[-+*]|[0-9]{1,9}[.)]|#{1,6})[ \t])*+")

_LABEL = r"(?:[^\[\]\\]|\\.){0,999}+"
_IN_PARENTHESES = r"(?:[^\s()\\]|\\.|\((?:[^\s()\\]|\\.|\([^\s()\\]*+\))*+\))*+"
_TITLE = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\([^()]*+\))"""
# Paths with spaces are not CommonMark, but editors write them and many renderers follow them.
_TARGET = rf"\(\s*+(?:(?:<[^<>]*+>|{_IN_PARENTHESES})\s*+{_TITLE}?\s*+|(?=[^()]*[./#])[^()\r\n]*+)\)"
_INLINE = re.compile(
    r"(?=[\\`$<&{\[\]*~|\r\n]|[ ][ ])(?:"
    + "|".join(
        [
            rf"(?P<hard_break>(?:\\|(?<![ ])[ ]{{2,}}+){EOL}[ \t>]*)",
            rf"(?P<soft_break>{EOL}[ \t>]*)",
            r"(?P<escaped>\\[!-/:-@\[-`{-~])",
            r"(?P<backticks>`+)",
            r"(?P<code>\$\$[^$]++\$\$|\$(?![\s0-9])[^$\r\n]++(?<!\s)\$(?![0-9])"
            rf"|<[^\s<>:@]++[:@][^\s<>]++>|{html.TEMPLATE}|\{{[#.][^{{}}]*+\}}|\[\[[^\[\]]++\]\](?!\())",
            r"(?P<footnote>\[\^[^\[\]\s]++\]:?)",
            r"(?P<markup><(?=(?:/?[A-Za-z][\w:-]*+(?:/?|\s[^<>]*+)|[!?][^<>]*+)>|!--))",
            rf"(?P<reference>(?={html.REFERENCE})&[^;\s]{{1,32}};)",
            rf"(?P<opening>\[(?=(?P<shortcut>{_LABEL})\](?!{_TARGET}|\[(?!\]){_LABEL}\]))?)",
            rf"(?P<closing>\](?:(?P<target>{_TARGET})|\[(?P<label>{_LABEL})\])?)",
            r"(?P<emphasis>\*+|~~)",
            r"(?P<bar>\|)",
        ]
    )
    + ")",
    re.DOTALL,
)
_BACKTICKS = re.compile("`+")


def pieces(text: str) -> Iterator[Piece]:
    return cut(text, _masks(text), html.ESCAPE)


def _masks(text: str) -> Iterator[Mask]:
    body = int(text.startswith(BYTE_ORDER_MARK))
    if front_matter := _FRONT_MATTER.match(text, body):
        body = front_matter.end()
    line_starts = [body, *(line_end.end() for line_end in LINE_END.finditer(text, body)), len(text)]
    found: dict[str, dict[str, object]] = {"references": {}}
    # To CommonMark, a footnote of one word would be a link's definition.
    tokens = _BLOCKS.parse(_FOOTNOTE_TEXT.sub(r"\1 ", text[body:]), found)
    position = 0
    for token in tokens:
        if token.type not in ("inline", "html_block", "tr_open") or token.map is None:
            continue
        start, end = (line_starts[line] for line in token.map)
        if start < position:  # A cell of the row just read.
            continue
        markers = _BLOCK_MARKERS.match(text, start, end)
        assert markers is not None
        yield position, markers.end(), BREAK
        if token.type == "html_block":
            yield from html.masks(text, markers.end(), end)
        else:
            in_table = token.type == "tr_open"
            yield from sorted(_inline_masks(text, markers.end(), end, found["references"], in_table))
        position = end
    yield position, len(text), BREAK


def _inline_masks(
    text: str, position: int, end: int, labels: Container[str], in_table: bool
) -> Iterator[Mask]:
    """Masks in the order in which they become certain: a bracket or an asterisk may be plain text."""
    brackets: list[int] = []
    emphasis: list[Mask] = []
    last_backticks = {run.group(): run.start() for run in _BACKTICKS.finditer(text, position, end)}
    while found := _INLINE.search(text, position, end):
        start, position = found.span()
        match found.lastgroup:
            case "hard_break":
                yield start, position, BREAK
            case "bar" if in_table:
                yield start, position, BREAK
            case "soft_break" | "footnote":
                yield start, position, SPACE
            case "escaped":
                yield start, start + 1, HIDDEN
            case "backticks" if last_backticks.get(found.group(), 0) > start:
                runs = _BACKTICKS.finditer(text, position, end)
                position = next(run.end() for run in runs if run.group() == found.group())
                yield start, position, CODE
            case "code":
                yield start, position, CODE
            case "markup":
                mask = html.markup_mask(text, start, end)
                position = mask[1]
                yield mask
            case "reference":
                yield start, position, html.character(found.group())
            case "opening" if found["shortcut"] and normalizeReference(found["shortcut"]) in labels:
                # This text is also the name of its link's definition, which marks would no longer match.
                position = found.end("shortcut") + 1
                yield start, position, CODE
            case "opening":
                brackets.append(start)
            case "closing":
                opening = brackets.pop() if brackets else None
                if opening is None or not (
                    found["target"] or normalizeReference(found["label"] or "") in labels
                ):
                    position = start + 1
                    continue
                yield opening, opening + 1, HIDDEN
                yield start, position, HIDDEN
            case "emphasis":
                emphasis.append((start, position, HIDDEN))
    if len(emphasis) > 1:
        yield from emphasis
