import bz2

import numpy as np
import pytest

from diacviz.errors import DiacvizError
from diacviz.evaluation.treebank import (
    NOT_A_WORD,
    OWN_WORD,
    ROOT,
    governor_score,
    read_treebank,
    score_attention,
)

# كتب الولد، رسالته بالقلم في البيت
WORDS = [
    ("كَتب", "VERB", 0, "root", "_"),
    ("الولد", "NOUN", 1, "nsubj", "SpaceAfter=No"),
    ("،", "PUNCT", 2, "punct", "_"),
    ("رسالت", "NOUN", 1, "obj", "SpaceAfter=No"),
    ("ه", "PRON", 4, "nmod", "_"),
    ("ب", "ADP", 7, "case", "SpaceAfter=No"),
    ("القلم", "NOUN", 1, "obl", "_"),
    ("و", "CCONJ", 1, "cc", "SpaceAfter=No"),
    ("في", "ADP", 10, "case", "_"),
    ("البيت", "NOUN", 1, "obl", "_"),
]
SENTENCE = "".join(
    f"{number}\t{form}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t{remark}\n"
    for number, (form, tag, head, relation, remark) in enumerate(WORDS, 1)
)
GOVERNORS = [ROOT, 0, NOT_A_WORD, 0, OWN_WORD, 6, 5]


@pytest.fixture
def read(tmp_path):
    def read(content, split="all"):
        path = tmp_path / "sample.conllu.bz2"
        path.write_bytes(bz2.compress(content.encode()))
        return read_treebank(path, split)

    return read


def test_clitics_join_their_word_and_a_preposition_governs_before_the_head(read):
    treebank = read(f"{SENTENCE}\n{SENTENCE}")
    assert treebank.document.text.split("\n")[0].strip() == "كتب الولد، رسالته بالقلم وفي البيت"
    assert treebank.governors.tolist() == GOVERNORS + [token + 7 * (token >= 0) for token in GOVERNORS]


def test_a_multiword_token_is_written_as_its_own_line_says(read):
    lines = SENTENCE.splitlines(keepends=True)
    lines.insert(5, "6-7\tللقلم\t_\t_\t_\t_\t_\t_\t_\t_\n")
    treebank = read("".join(lines))
    assert "رسالته للقلم وفي" in treebank.document.text
    assert treebank.governors.tolist() == GOVERNORS


def test_the_measure_and_its_baseline(read):
    treebank = read(SENTENCE)
    attended = np.array([1, 0, 0, 2, 0, 6, 5])[treebank.document.letter_token]
    attended[treebank.document.from_end > 0] = 3  # Only the last letter counts.
    score = score_attention(treebank, attended)
    assert (score.words, score.roots, score.own_word) == (4, 1, 1)
    assert (score.attention, score.previous_word, score.punctuation) == (75, 50, 25)


def test_a_model_is_measured_by_the_attention_that_its_analysis_shows(d2, read):
    treebank = read(f"{SENTENCE}\n{SENTENCE}")
    shown = d2.analyze(treebank.document.text).attention.argmax(axis=1)
    assert governor_score(d2, treebank) == score_attention(treebank, shown)


def test_splits_share_no_document_and_lose_none(read):
    content = "\n".join(
        f"# newdoc id = d{number}\n" * first + SENTENCE.replace("،", str(number))
        for number in range(40)
        for first in (True, False)
    )
    splits = [
        {int(token) for token in read(content, split).document.spellings if token.isdigit()}
        for split in ("train", "validation", "test")
    ]
    assert sorted(number for split in splits for number in split) == list(range(40))


def test_the_split_of_arabic_pud_is_fixed(shared):
    splits = [
        read_treebank(shared / "data/treebank/pud.conllu.bz2", split)
        for split in ("train", "validation", "test")
    ]
    assert [len(split.document.line_tokens) - 1 for split in splits] == [709, 102, 189]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("ذهب الولد", "not a line of a CoNLL-U"),
        ("", "no Arabic words"),
        (SENTENCE.replace("\t7\tcase", "\t70\tcase"), "outside"),
    ],
)
def test_other_files_are_refused(read, content, message):
    with pytest.raises(DiacvizError, match=message):
        read(content)
