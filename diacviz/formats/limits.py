"""How large a file may be, where it cannot be streamed."""

from diacviz.errors import DiacvizError

MEGABYTE = 1_000_000

LARGEST_WHOLE = 20 * MEGABYTE
# Word spends about ten bytes of XML on each byte of text.
LARGEST_WORD_TEXT = 100 * MEGABYTE
# Pictures are only copied, so a whole document may be this many times the limit for its text.
UNPACKED_PER_TEXT = 10

SPLIT = "Split it into smaller files."


def require_size(size: int, limit: int, subject: str = "it", remedy: str = SPLIT) -> None:
    if size > limit:
        raise DiacvizError(f"{subject} is over the limit of {limit / MEGABYTE:g} MB. {remedy}")
