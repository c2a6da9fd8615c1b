"""Tells Moroccan and Tunisian from standard Arabic, by their words."""

import gzip
import json
from functools import cache
from pathlib import Path

import numpy as np

from diacviz.errors import DiacvizError
from diacviz.inference.dialect.evidence import Evidence
from diacviz.resources import ASSETS
from diacviz.script import Document, parse

DIALECTS = ("moroccan", "tunisian")
VARIETIES = ("standard", *DIALECTS)
IDENTIFIER = ASSETS / "dialect-identifier.json.gz"
FORMAT_VERSION = 1
THRESHOLD = 4.0
"""A line is standard unless its evidence for a dialect passes this. Erring the other way costs far more."""
_SAMPLE_CHARACTERS = 50_000
_SCORE_STEP = 0.1


def identify(text: str) -> str | None:
    """``"moroccan"`` or ``"tunisian"`` if most words of the text's start are in such lines, else None."""
    document = parse(text[:_SAMPLE_CHARACTERS]).words_only()
    words = np.bincount(identify_lines(document), np.diff(document.line_tokens), len(VARIETIES))
    return DIALECTS[words[1:].argmax()] if words[1:].sum() > words[0] else None


def identify_lines(document: Document) -> np.ndarray:
    """``[lines]``, indices into ``VARIETIES``."""
    return choose_varieties(_shipped().of_lines(document))


def choose_varieties(scores: np.ndarray, threshold: float = THRESHOLD) -> np.ndarray:
    return np.where(scores.max(1) > threshold, 1 + scores.argmax(1), 0)


def write_identifier(path: Path, evidence: Evidence) -> None:
    scores = np.round(evidence.scores / _SCORE_STEP).astype(int).T.tolist()
    content = {
        "version": FORMAT_VERSION,
        "features": evidence.features,
        **dict(zip(DIALECTS, scores, strict=True)),
    }
    path.write_bytes(gzip.compress(json.dumps(content, ensure_ascii=False).encode(), mtime=0))


def read_identifier(path: Path) -> Evidence:
    content = json.loads(gzip.decompress(path.read_bytes()))
    if content["version"] != FORMAT_VERSION:
        raise DiacvizError(
            f"{path} has format {content['version']}, and this diacviz reads {FORMAT_VERSION}."
        )
    return Evidence(content["features"], _SCORE_STEP * np.array([content[dialect] for dialect in DIALECTS]).T)


@cache
def _shipped() -> Evidence:
    return read_identifier(IDENTIFIER)
