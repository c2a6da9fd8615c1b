"""Other readings of a word, found by letting the model finish each of its likely beginnings.

The network gives each letter its own probabilities, and mixing them makes words that do not exist. Here the
letters are pinned one at a time, so that each probability is conditional on the marks before it.
"""

import numpy as np

from diacviz.inference.analysis import Analysis
from diacviz.inference.marking import Marking
from diacviz.inference.options import Options
from diacviz.inference.prediction import Predictor
from diacviz.inference.windows import tiled_windows
from diacviz.inference.words import LEAST_LIKELY, MOST_READINGS, Reading
from diacviz.models.config import D2Config
from diacviz.script import parse
from diacviz.script.endings import RULES, ending_rules
from diacviz.script.marks import PINNED

_WORTH_A_BRANCH = 0.004


def likely_readings(predictor: Predictor, analysis: Analysis, word: int) -> list[Reading]:
    """A beam search over the word's letters, within its window. The word's own pins are lifted."""
    columns, chosen = analysis.columns, analysis.words[word]
    if not chosen.letters:
        return []
    word %= len(analysis.words)
    windows = tiled_windows(columns.line_tokens, D2Config.window, D2Config.margin)
    window = windows.select(windows.keep_stop.searchsorted([word], "right"))
    start, end = columns.token_start[window.start[0]], columns.token_end[window.stop[0] - 1]
    text = analysis.source[start:end]
    # By offsets, since a window's edge can fall inside a ligature of several words.
    offset, end = columns.letter_start.searchsorted([start, end])
    first, stop = columns.token_letters[[word, word + 1]]
    hints, place = columns.hints[offset:end].copy(), slice(first - offset, stop - offset)
    hints[place] = columns.typed[first:stop]

    def choices_after(beginnings: list[tuple[int, ...]]) -> np.ndarray:
        """``[beginnings, the word's letters, classes]``"""
        pinned = np.tile(hints, (len(beginnings), 1))
        pinned[:, place.start : place.start + len(beginnings[0])] = PINNED + np.array(beginnings, np.int64)
        document = parse("\n".join([text] * len(beginnings)))
        marking = Marking(predictor, document, pinned.ravel(), Options(analysis.style))
        return marking.choices.reshape(*pinned.shape, -1)[:, place]

    beam: list[tuple[float, tuple[int, ...], np.ndarray]] = [(1.0, (), choices_after([()])[0])]
    for letter in range(stop - first):
        longer = [
            (so_far * float(choices[letter, label]), (*labels, label), choices)
            for so_far, labels, choices in beam
            for label in (choices[letter] >= _WORTH_A_BRANCH).nonzero()[0].tolist()
        ]
        has_branched = len(longer) > len(beam)
        beam = sorted(longer, key=lambda entry: -entry[0])[:MOST_READINGS]
        if has_branched and letter + 1 < stop - first:
            updated = choices_after([labels for _, labels, _ in beam])
            beam = [
                (chance, labels, choices) for (chance, labels, _), choices in zip(beam, updated, strict=True)
            ]

    # Readings that differ only in an ending that is not written are one reading.
    rules = ending_rules(parse(text), analysis.endings)[place]
    merged: dict[str, Reading] = {}
    for chance, labels, _ in beam:
        written = chosen.reading(RULES[rules, labels].tolist(), chance).text
        earlier = merged.get(written, chosen.reading(labels, 0.0))
        merged[written] = Reading(written, earlier.probability + chance, earlier.pins)
    ranked = sorted(merged.values(), key=lambda reading: -reading.probability)
    return ranked[:1] + [reading for reading in ranked[1:] if reading.probability >= LEAST_LIKELY]
