"""The letters that the models know, and the look-alikes that are read as them."""

import unicodedata

LETTERS = "".join(map(chr, [*range(0x0621, 0x063B), *range(0x0641, 0x064B)]))

ALEF = LETTERS.index("\N{ARABIC LETTER ALEF}")
ALEF_MADDA = LETTERS.index("\N{ARABIC LETTER ALEF WITH MADDA ABOVE}")
ALEF_HAMZA_ABOVE = LETTERS.index("\N{ARABIC LETTER ALEF WITH HAMZA ABOVE}")
ALEF_HAMZA_BELOW = LETTERS.index("\N{ARABIC LETTER ALEF WITH HAMZA BELOW}")
ALEF_MAKSURA = LETTERS.index("\N{ARABIC LETTER ALEF MAKSURA}")
HAMZA = LETTERS.index("\N{ARABIC LETTER HAMZA}")
TEH = LETTERS.index("\N{ARABIC LETTER TEH}")
TEH_MARBUTA = LETTERS.index("\N{ARABIC LETTER TEH MARBUTA}")
KAF = LETTERS.index("\N{ARABIC LETTER KAF}")
LAM = LETTERS.index("\N{ARABIC LETTER LAM}")
WAW = LETTERS.index("\N{ARABIC LETTER WAW}")
YEH = LETTERS.index("\N{ARABIC LETTER YEH}")

# Letters of other keyboards and of the dialects, by the Arabic letter that they stand for or sound like.
_LOOK_ALIKES = {
    "ا": "ٱ",
    "أ": "ٲٵ",
    "إ": "ٳ",
    "ة": "ۃ",
    "ت": "ٹٺٿ",
    "ج": "چڃڄڇ",
    "د": "ڈڌڍڎ",
    "ر": "ڑ",
    "ز": "ژ",
    "ف": "ڤڡڦ",
    "ق": "ٯ",
    "ك": "کڪڭگڱڳ",
    "ن": "ںڻ",
    "ه": "ھہۂەۀ",
    "و": "ۅۆۇۈۉۋ",
    "ي": "یېےۓ",
}
_READ_AS = {variant: letter for letter, variants in _LOOK_ALIKES.items() for variant in variants}
_BY_NAME = {unicodedata.name(char): _READ_AS.get(char, char) for char in [*LETTERS, *_READ_AS]}


def nearest_letter(char: str) -> str:
    """The known letter that a letter of the Arabic script is read as; beh stands in for peh and the like."""
    name = unicodedata.name(char)
    return _BY_NAME.get(name) or _BY_NAME.get(name.partition(" WITH ")[0], "ب")
