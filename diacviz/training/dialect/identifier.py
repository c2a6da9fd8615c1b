"""Builds the dialect identifier: ``python -m diacviz.training.dialect.identifier DATA WORDS OUT``."""

import argparse
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np

from diacviz.inference.dialect.evidence import Evidence, weigh_words
from diacviz.inference.dialect_identifier import DIALECTS, write_identifier
from diacviz.script import parse
from diacviz.training.dialect.passages import Parts, joined, split_passages
from diacviz.training.dialect.recipe import Split
from diacviz.training.files import Files
from diacviz.training.recipe import read_toml

GENRES = ("prose", "modern", "wikipedia", "books", "hadith")
"""Of standard Arabic. ``prose`` has two Bibles, so the names and subjects of scripture prove no dialect."""
SPLIT = Split(folds=25, test_fold=0)
"""As in the shipped models' recipes."""
_MOST_LINES = 100_000
_LEAST_SCORE = 0.3
_EVERYDAY_SIGHTINGS = 50
_WITHOUT_HAMZA = str.maketrans("أإآ", "ااا")
_CARELESS_ENDS = {"ة": "ه", "ى": "ي"}


def read_parts(data: Path) -> dict[str, Parts]:
    """By dialect or genre."""
    files = Files(data, data, data)
    patterns = {dialect: f"maghrebi/{dialect}.tsv" for dialect in DIALECTS}
    patterns |= {genre: f"train/{genre}.txt*" for genre in GENRES}
    return {
        name: split_passages(islice(files.lines(files.find([pattern])), _MOST_LINES), SPLIT)
        for name, pattern in patterns.items()
    }


def fit_identifier(parts: dict[str, Parts], everyday: dict[str, str]) -> Evidence:
    """``everyday`` has more words for each dialect, which count as if its text had them often."""
    dialects = [
        _count_words(f"{joined(parts[name].training)}\n{everyday[name] * _EVERYDAY_SIGHTINGS}")
        for name in DIALECTS
    ]
    return weigh_words(
        dialects, [_count_words(joined(parts[name].training)) for name in GENRES], _LEAST_SCORE
    )


def careless(word: str) -> str:
    """As it is often typed. Standard إلى then looks like the commonest Tunisian word."""
    return word[:-1].translate(_WITHOUT_HAMZA) + _CARELESS_ENDS.get(
        word[-1], word[-1].translate(_WITHOUT_HAMZA)
    )


def _count_words(text: str) -> Counter[str]:
    """Each word counts in its careless spelling too."""
    document = parse(text)
    seen = np.bincount(document.token_spelling[document.token_sizes > 0], minlength=len(document.spellings))
    counts: Counter[str] = Counter()
    for word, count in zip(document.spellings, seen.tolist(), strict=True):
        if count:
            counts.update(dict.fromkeys((word, careless(word)), count))
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds maghrebi/ and train/")
    parser.add_argument("words", type=Path, help="everyday words: recipes/maghrebi-everyday.toml")
    parser.add_argument("out", type=Path, help="the package reads assets/dialect-identifier.json.gz")
    arguments = parser.parse_args()
    write_identifier(arguments.out, fit_identifier(read_parts(arguments.data), read_toml(arguments.words)))
