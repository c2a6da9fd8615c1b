"""A trained model marks unmarked text, for self-training or for distillation into a smaller one."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from diacviz.inference.diacritizer import Diacritizer
from diacviz.script import insert_marks, parse
from diacviz.script.marks import NONE, SHADDA

_BLOCK_LINES = 2000


def marked_lines(
    lines: Iterable[str], teacher: Diacritizer, style: str, min_confidence: float
) -> Iterator[str]:
    """A letter that the teacher is unsure of is left without its vowel, so that nothing is learned there."""
    lines = iter(lines)
    while block := list(islice(lines, _BLOCK_LINES)):
        document = parse("\n".join(block))
        hints = document.typed.astype(np.int64)
        prediction = teacher.predict(document, hints, style=style)
        labels = prediction.labels
        is_sure = prediction.probabilities[np.arange(len(labels)), labels] >= min_confidence
        is_doubled = prediction.probabilities[:, SHADDA:].sum(1) >= max(min_confidence, 0.5)
        labels = np.select(
            [is_sure | (hints > SHADDA), is_doubled | (hints == SHADDA)], [labels, SHADDA], NONE
        )
        yield from insert_marks(document, labels).split("\n")
