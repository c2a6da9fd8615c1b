"""Sends each line to the predictor for its variety of Arabic."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from diacviz.inference.dialect.deferred import DeferredPrediction
from diacviz.inference.prediction import Prediction, Predictor, Request
from diacviz.script import Document
from diacviz.script.ragged import bounds


@dataclass(frozen=True, eq=False)
class Router:
    """
    Attributes:
        choose: gives ``[lines]``, each line's route.
        predictor: gives a route's predictor, which need not be loaded until a line takes that route.
    """

    choose: Callable[[Document], np.ndarray]
    predictor: Callable[[int], Predictor]

    def predict(self, document: Document, hints: np.ndarray, request: Request) -> Prediction:
        line_routes = self.choose(document)
        routes = np.unique(line_routes).tolist() or [0]
        if len(routes) == 1:
            return self.predictor(routes[0]).predict(document, hints, request)

        token_routes = line_routes.repeat(np.diff(document.line_tokens))
        tokens = [token_routes == route for route in routes]
        letters = [chosen[document.letter_token] for chosen in tokens]
        parts = [
            self.predictor(route).predict(_select_lines(document, chosen), hints[rows], request)
            for route, chosen, rows in zip(routes, tokens, letters, strict=True)
        ]

        attention = attention_start = None
        if widths := [part.attention.shape[1] for part in parts if part.attention is not None]:
            attention = np.zeros((len(hints), max(widths)), np.float32)
            attention_start = document.letter_token.copy()
            for part, chosen, rows in zip(parts, tokens, letters, strict=True):
                if part.attention is not None:
                    attention[rows, : part.attention.shape[1]] = part.attention
                    attention_start[rows] = chosen.nonzero()[0][part.attention_start]
        return DeferredPrediction(
            _merge([part.labels for part in parts], letters),
            lambda: _merge([part.scores for part in parts], letters),
            lambda: _merge([part.own for part in parts], letters),
            parts[0].transitions if all(part.transitions is parts[0].transitions for part in parts) else None,
            attention,
            attention_start,
        )


def _merge(parts: Sequence[np.ndarray], letters: Sequence[np.ndarray]) -> np.ndarray:
    merged = np.empty((len(letters[0]), *parts[0].shape[1:]), parts[0].dtype)
    for part, rows in zip(parts, letters, strict=True):
        merged[rows] = part
    return merged


def _select_lines(document: Document, tokens: np.ndarray) -> Document:
    """The document with only the tokens that are flagged, which must make up whole lines."""
    letters = tokens[document.letter_token]
    spellings, token_spelling = np.unique(document.token_spelling[tokens], return_inverse=True)
    return replace(
        document,
        letters=document.letters[letters],
        typed=document.typed[letters],
        writable=document.writable[letters],
        letter_start=document.letter_start[letters],
        letter_end=document.letter_end[letters],
        token_start=document.token_start[tokens],
        token_end=document.token_end[tokens],
        token_spelling=token_spelling,
        token_letters=bounds(document.token_sizes[tokens]),
        line_tokens=np.unique(bounds(tokens)[document.line_tokens]),
        spellings=[document.spellings[index] for index in spellings.tolist()],
    )
