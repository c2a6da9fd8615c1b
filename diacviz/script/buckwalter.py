"""Buckwalter's transliteration: one ASCII character for each Arabic letter and mark."""

import re
import unicodedata

from diacviz.script.letters import LETTERS
from diacviz.script.marks import MARKS

_OTHERS = {
    "\N{ARABIC TATWEEL}": "_",
    "\N{ARABIC LETTER SUPERSCRIPT ALEF}": "`",
    "\N{ARABIC LETTER ALEF WASLA}": "{",
    "\N{ARABIC LETTER PEH}": "P",
    "\N{ARABIC LETTER TCHEH}": "J",
    "\N{ARABIC LETTER VEH}": "V",
    "\N{ARABIC LETTER GAF}": "G",
    # Neither these nor the punctuation are in the scheme. They would turn a Latin line's direction.
    "\N{ARABIC LETTER NG}": "G",
    "\N{ARABIC LETTER QAF WITH THREE DOTS ABOVE}": "G",
    "\N{ARABIC LETTER KEHEH WITH THREE DOTS ABOVE}": "G",
    "\N{ARABIC LETTER FARSI YEH}": "y",
    "\N{ARABIC LETTER KEHEH}": "k",
    "\N{ARABIC COMMA}": ",",
    "\N{ARABIC SEMICOLON}": ";",
    "\N{ARABIC QUESTION MARK}": "?",
}
_TABLE = str.maketrans(
    dict(zip(LETTERS + MARKS, "'|>&<}AbptvjHxd*rzs$SDTZEgfqklmnhwYy" + "auiFNKo~", strict=True)) | _OTHERS
)
_ARABIC = re.compile("[\u0600-\u06ff\ufb50-\ufdff\ufe70-\ufefc]+")
_VOWEL_BEFORE_SHADDA = re.compile(f"([{MARKS[:-1]}])({MARKS[-1]})")


def to_buckwalter(text: str) -> str:
    """The text in Latin letters, with each shadda before its vowel. Other scripts stay as they are."""
    composed = _ARABIC.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    return _VOWEL_BEFORE_SHADDA.sub(r"\2\1", composed).translate(_TABLE)
