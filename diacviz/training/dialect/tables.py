"""Building a dialect's table from marked text."""

from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
import torch

from diacviz.inference.dialect.lexicon import Lexicon
from diacviz.inference.dialect.table import BUCKET_BITS, WEIGHT_STEP, Candidates, Table
from diacviz.script import Document
from diacviz.script.letters import ALEF, ALEF_HAMZA_BELOW, ALEF_MADDA, LETTERS
from diacviz.script.marks import IRREGULAR, NONE, SHADDA
from diacviz.script.ragged import owners, spans

_PENALTY = 0.7
"""On the squares of the context weights."""


def count_forms(document: Document, chosen: np.ndarray) -> dict[str, Counter[bytes]]:
    """How often the ``chosen`` tokens of each word have each string of classes."""
    forms: dict[str, Counter[bytes]] = defaultdict(Counter)
    typed = document.typed.astype(np.uint8).tobytes()
    for spelling, (start, stop), is_chosen in zip(
        document.token_spelling.tolist(),
        pairwise(document.token_letters.tolist()),
        chosen.tolist(),
        strict=True,
    ):
        if is_chosen:
            forms[document.spellings[spelling]][typed[start:stop]] += 1
    return dict(forms)


def is_well_marked(document: Document) -> np.ndarray:
    """``[tokens]``: a word, and no slip of the source, such as a shadda alone or a bare first consonant."""
    is_consonant = ~np.isin(document.letters, (ALEF, ALEF_MADDA, ALEF_HAMZA_BELOW))
    is_slip = np.isin(document.typed, (SHADDA, IRREGULAR))
    is_slip |= (document.typed == NONE) & (document.from_start == 0) & is_consonant
    marks, slips = (
        np.bincount(document.letter_token[letters], minlength=len(document.token_sizes))
        for letters in (document.typed != NONE, is_slip)
    )
    return (marks > 0) & (slips == 0)


def build_lexicon(document: Document) -> Lexicon:
    words = count_forms(document, is_well_marked(document))
    forms = [form for seen in words.values() for form in seen.most_common()]
    return Lexicon(
        letters=_compact([LETTERS.index(letter) for word in words for letter in word]),
        sizes=_compact([len(word) for word in words]),
        variety=_compact([len(seen) for seen in words.values()]),
        labels=np.frombuffer(b"".join(labels for labels, _ in forms), np.uint8),
        counts=_compact([count for _, count in forms]),
    )


def build_table(document: Document) -> Table:
    """The lexicon, and context weights fitted by logistic regression on the words that have several forms."""
    table = Table(build_lexicon(document), np.zeros(1 << BUCKET_BITS, np.int8))
    tokens, forms = table.candidates(document)
    sizes = document.token_sizes[tokens]
    differs = table.lexicon.labels_of(forms) != document.typed[spans(document.token_letters[tokens], sizes)]
    is_right = np.bincount(owners(sizes)[differs], minlength=len(tokens)) == 0
    useful = (np.bincount(tokens)[tokens] > 1) & (np.bincount(tokens, is_right)[tokens] > 0)
    if not useful.any():
        return table
    buckets = table.buckets(document, Candidates(tokens[useful], forms[useful]))
    priors = np.log(table.lexicon.counts[forms[useful]], dtype=np.float64)
    group = np.unique(tokens[useful], return_inverse=True)[1]
    weights = _fit(*map(torch.from_numpy, (buckets, priors, group, is_right[useful])))
    return Table(table.lexicon, np.round(weights / WEIGHT_STEP).clip(-127, 127).astype(np.int8))


def _fit(
    buckets: torch.Tensor, priors: torch.Tensor, group: torch.Tensor, is_right: torch.Tensor
) -> np.ndarray:
    weights = torch.zeros(1 << BUCKET_BITS, dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=40, history_size=10, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        scores = priors + weights.index_select(0, buckets.flatten()).view(buckets.shape).sum(1)
        totals = scores.new_zeros(int(group[-1]) + 1).index_add(0, group, scores.exp())
        value = totals.log().sum() - scores[is_right].sum() + _PENALTY / 2 * weights.square().sum()
        value.backward()
        return value

    optimizer.step(loss)
    return weights.detach().numpy()


def _compact(values: list[int]) -> np.ndarray:
    return np.array(values, np.min_scalar_type(max(values, default=0)))
