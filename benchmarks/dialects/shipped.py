"""The shipped models and the identifier on text that they never saw, most of it not scripture."""

import argparse
import re
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from timeit import repeat

import numpy as np

import diacviz
from benchmarks.dialects.report import rates, table
from benchmarks.dialects.systems import RECIPES, mark_with, predictors_of, with_and_without_table
from diacviz.evaluation import evaluate, evaluate_model
from diacviz.evaluation.comparison import Comparison
from diacviz.evaluation.scores import error_rates
from diacviz.inference.dialect_identifier import DIALECTS, VARIETIES, identify_lines
from diacviz.inference.loading import find_checkpoint
from diacviz.script import parse, strip_marks
from diacviz.script.letters import LAM
from diacviz.script.marks import SUKUN, UNKNOWN
from diacviz.training.dialect.identifier import GENRES, careless, read_parts
from diacviz.training.dialect.passages import Parts, joined

EVERYDAY = Path(__file__).with_name("everyday.tsv")
"""Chat-like sentences, written by a model. The identifier's design and word list were chosen with them."""
_SHORT_LINES = (4, 2, 1)


def model_rows(verses: dict[str, str], dictionary: str) -> Iterator[list[str]]:
    for name in (*DIALECTS, "maghrebi", "auto", "d2"):
        model = diacviz.load(name, threads=1)
        *results, outside = (
            evaluate_model(model, gold, scoring="as-written") for gold in (*verses.values(), dictionary)
        )
        lenient = error_rates(_without_habits(outside.comparison))[0]
        yield [name, *map(rates, (*results, outside, lenient))]


def table_rows(verses: dict[str, str]) -> Iterator[list[str]]:
    """What looking known words up buys, in errors and in time."""
    for dialect, gold in verses.items():
        predictor, bare = predictors_of(find_checkpoint(dialect))[dialect], strip_marks(gold)
        variants = with_and_without_table(predictor)
        results = [evaluate(gold, mark_with(variant, bare), scoring="as-written") for variant in variants]
        alone, shipped = (
            min(repeat(partial(mark_with, variant, bare), timer=time.process_time, number=1, repeat=3))
            for variant in (variants[0], variants[-1])
        )
        yield [dialect, *map(rates, results), f"{alone / shipped:.1f}x"]


def _without_habits(comparison: Comparison) -> Comparison:
    """The dictionary puts a sukun on the article's lam, and the Tunisian verses do not."""
    document = comparison.document
    is_article = np.array([word.startswith("ال") for word in document.spellings])[document.token_spelling]
    is_lam = is_article[document.letter_token] & (document.letters == LAM) & (document.from_start == 1)
    gold = np.where(is_lam & (comparison.gold == SUKUN), UNKNOWN, comparison.gold)
    return Comparison(document, gold, comparison.predicted)


def identifier_rows(texts: dict[str, str]) -> Iterator[list[str]]:
    for name, text in texts.items():
        routes = identify_lines(parse(text).words_only())
        shares = 100 * np.bincount(routes, minlength=len(VARIETIES)) / len(routes)
        yield [name, f"{len(routes):,}", *(f"{share:.2f}" for share in shares)]


def _standard_texts(data: Path, parts: dict[str, Parts]) -> dict[str, str]:
    """None was counted by the identifier."""
    tests = [(data / "test" / f"{name}.txt").read_text("utf-8") for name in ("wikinews-2014", "fadel-test")]
    own = [(RECIPES / "text" / f"{name}.txt").read_text("utf-8") for name in ("everyday", "names")]
    whole = {"held-out lines": "\n".join(joined(parts[genre].test) for genre in GENRES)}
    whole |= {"WikiNews and Fadel": "\n".join(tests), "everyday standard": "\n".join(own)}
    whole = {name: strip_marks(text) for name, text in whole.items()}
    mixed = whole["WikiNews and Fadel"] + "\n" + whole["everyday standard"]
    short = {f"the last two, in lines of {size}": _cut_short(mixed, size) for size in _SHORT_LINES}
    sloppy = re.sub(r"\w+", lambda word: careless(word[0]), _cut_short(mixed, _SHORT_LINES[0]))
    return whole | short | {f"in lines of {_SHORT_LINES[0]}, carelessly spelt": sloppy}


def _cut_short(text: str, size: int) -> str:
    lines = [line.split() for line in text.splitlines()]
    return "\n".join(" ".join(words[at : at + size]) for words in lines for at in range(0, len(words), size))


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.dialects.shipped", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds maghrebi/, train/ and test/")
    parser.add_argument("out", type=Path, help="for the held-out verses, which `diacviz precompute` reads")
    arguments = parser.parse_args()

    parts = read_parts(arguments.data)
    verses = {dialect: joined(parts[dialect].test) for dialect in DIALECTS}
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name, text in (verses | {"maghrebi": "\n".join(verses.values())}).items():
        (arguments.out / f"{name}.txt").write_text(text, "utf-8")
    dictionary = (arguments.data / "maghrebi" / "tunartts.txt").read_text("utf-8")
    header = ["DER / WER %", *(f"{name} verses" for name in verses), "TunArTTS", "but the article"]
    print(table(header, model_rows(verses, dictionary)), end="\n\n")
    header = ["DER / WER %", "network alone", "+ table", "+ context", "speed with both"]
    print(table(header, table_rows(verses)), end="\n\n")

    everyday = [line.split("\t") for line in EVERYDAY.read_text("utf-8").splitlines()]
    texts = {f"{dialect} verses": text for dialect, text in verses.items()} | {"TunArTTS": dictionary}
    for dialect in DIALECTS:
        texts[f"everyday {dialect}"] = "\n".join(text for name, text in everyday if name == dialect)
        texts[f"{dialect} verses, in lines of 4"] = _cut_short(verses[dialect], 4)
    texts |= _standard_texts(arguments.data, parts)
    print(table(["% of lines", "lines", *VARIETIES], identifier_rows(texts)))


if __name__ == "__main__":
    main()
