"""What becomes of a word's last mark at a pause, or when endings are not wanted."""

import re

import numpy as np

from diacviz.script import letters as letter
from diacviz.script.document import Document
from diacviz.script.marks import CLASS_COUNT, FATHA, FATHATAN, NONE, SHADDA, SUKUN

ENDINGS = ("full", "pausal", "none")

KEEP, _DROP, _DROP_TANWIN, _PAUSE, _PAUSE_ON_ALEF, _PAUSE_ON_HAMZA = range(6)
_PAUSES, _CLOSERS = frozenset(".،؛:؟!"), frozenset(')]}"')
_AMR = re.compile("[وف]?[بلك]?عمرو")
"""The one name whose ending lies before a silent waw."""


def _rules() -> np.ndarray:
    classes = np.arange(CLASS_COUNT)
    vowel = classes % SHADDA
    shadda = classes - vowel
    at_pause = np.where((shadda == NONE) & (vowel != NONE), SUKUN, shadda)
    rules = {
        KEEP: classes,
        _DROP: shadda,
        _DROP_TANWIN: np.where(vowel == FATHATAN, shadda, classes),
        _PAUSE: at_pause,
        # Accusative tanwin is read as a long a at a pause, except on teh marbuta.
        _PAUSE_ON_ALEF: np.where(vowel == FATHATAN, shadda + FATHA, classes),
        _PAUSE_ON_HAMZA: np.where(vowel == FATHATAN, shadda + FATHA, at_pause),
    }
    return np.stack([rules[rule] for rule in range(len(rules))])


RULES = _rules()
"""``[rule, class]``: the class that is written in its place."""


def ending_rules(document: Document, endings: str) -> np.ndarray:
    """``[letters]``, each letter's row of ``RULES``."""
    rules = np.full(len(document.letters), KEEP)
    if endings == "full":
        return rules
    has_ending = document.token_sizes > 1  # A word of one letter is a particle that leans on the next.
    if endings == "pausal":
        has_ending &= _precedes_pause(document)
    last = document.token_letters[1:][has_ending] - 1
    final_letter = document.letters[last]
    before_alef = last[np.isin(final_letter, (letter.ALEF, letter.ALEF_MAKSURA))] - 1
    if endings == "none":
        rules[last], rules[before_alef] = _DROP, _DROP_TANWIN
    else:
        is_hamza = np.isin(final_letter, (letter.HAMZA, letter.ALEF_HAMZA_ABOVE))
        rules[last], rules[before_alef] = np.where(is_hamza, _PAUSE_ON_HAMZA, _PAUSE), _PAUSE_ON_ALEF
    is_amr = np.array([bool(_AMR.fullmatch(spelling)) for spelling in document.spellings], bool)
    waw = last[is_amr[document.token_spelling[has_ending]]]
    rules[waw - 1], rules[waw] = rules[waw], _DROP
    rules[document.typed % SHADDA != NONE] = KEEP  # A typed vowel stays, also at a pause.
    return rules


def is_finished_ending(document: Document, rules: np.ndarray) -> np.ndarray:
    """``[letters]`` that need no vowel as they are typed, because this is how their rule writes an ending."""
    return (
        (rules == _DROP)
        | ((rules == _DROP_TANWIN) & document.anywhere_in_word(document.typed > NONE))
        | (np.isin(rules, (_PAUSE, _PAUSE_ON_HAMZA)) & (document.typed == SHADDA))
    )


def _precedes_pause(document: Document) -> np.ndarray:
    """``[tokens]``: followed, past any closing brackets and quotes, by a stop, a comma or the line's end."""
    is_pause, is_closer = (
        np.array([spelling in kind for spelling in document.spellings], bool)[document.token_spelling]
        for kind in (_PAUSES, _CLOSERS)
    )
    tokens = np.arange(len(is_pause))
    others = np.append(tokens[~is_closer], len(tokens))
    following = others[others.searchsorted(tokens, "right")]
    line_end = document.line_tokens[document.line_tokens.searchsorted(tokens, "right")]
    return (following >= line_end) | np.append(is_pause, True)[following]
