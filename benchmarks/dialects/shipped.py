"""The shipped models and the identifier on text that they never saw, most of it not scripture."""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import diacviz
from benchmarks.dialects.report import rates, table
from diacviz.evaluation import evaluate_model
from diacviz.evaluation.comparison import Comparison
from diacviz.evaluation.scores import error_rates
from diacviz.inference.dialect_identifier import DIALECTS, VARIETIES, identify_lines
from diacviz.script import parse, strip_marks
from diacviz.script.letters import LAM
from diacviz.script.marks import SUKUN, UNKNOWN
from diacviz.training.dialect.identifier import GENRES, read_parts
from diacviz.training.dialect.passages import joined

EVERYDAY = Path(__file__).with_name("everyday.tsv")
"""Chat-like sentences, written by a model for this test alone."""
_SHORT_LINE = 4


def model_rows(verses: dict[str, str], dictionary: str) -> Iterator[list[str]]:
    for name in (*DIALECTS, "maghrebi", "auto", "d2"):
        model = diacviz.load(name, threads=1)
        *results, outside = (
            evaluate_model(model, gold, scoring="as-written") for gold in (*verses.values(), dictionary)
        )
        lenient = error_rates(_without_habits(outside.comparison))[0]
        bare = strip_marks("\n".join([verses[name]] if name in verses else verses.values()))
        began = time.process_time()
        model.diacritize(bare)
        speed = len(bare.split()) / (time.process_time() - began)
        yield [name, *map(rates, (*results, outside, lenient)), f"{speed:,.0f}"]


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


def _cut_short(text: str) -> str:
    lines = [line.split() for line in text.splitlines()]
    return "\n".join(
        " ".join(words[at : at + _SHORT_LINE]) for words in lines for at in range(0, len(words), _SHORT_LINE)
    )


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
    header = ["DER / WER %", *(f"{name} verses" for name in verses), "TunArTTS", "but the article", "words/s"]
    print(table(header, model_rows(verses, dictionary)), end="\n\n")

    everyday = [line.split("\t") for line in EVERYDAY.read_text("utf-8").splitlines()]
    texts = {f"{dialect} verses": text for dialect, text in verses.items()} | {"TunArTTS": dictionary}
    for dialect in DIALECTS:
        texts[f"everyday {dialect}"] = "\n".join(text for name, text in everyday if name == dialect)
    standard = {genre: joined(parts[genre].test) for genre in GENRES}
    for name in ("wikinews-2014", "fadel-test"):
        standard[name] = (arguments.data / "test" / f"{name}.txt").read_text("utf-8")
    texts |= standard | {
        f"{name}, {_SHORT_LINE} words a line": _cut_short(text) for name, text in standard.items()
    }
    print(table(["% of lines", "lines", *VARIETIES], identifier_rows(texts)))


if __name__ == "__main__":
    main()
