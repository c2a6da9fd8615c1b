"""From files to targets."""

import gzip
import lzma

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from diacviz.errors import DiacvizError
from diacviz.models.config import D2Config
from diacviz.models.subwords import Subwords
from diacviz.script import parse
from diacviz.script.marks import ALLOWED, DAMMA, FATHA, KASRA, NONE, STYLES, SUKUN, UNKNOWN
from diacviz.script.partial import DOUBLED, SINGLE
from diacviz.training.contrasts import NO_LETTER
from diacviz.training.corpus import cached_corpus, encode_lines, join_corpora
from diacviz.training.examples import Examples
from diacviz.training.files import Files
from diacviz.training.noise import careless, sample_hints
from diacviz.training.overlap import overlapping_lines
from diacviz.training.recipe import Noise, Source, Windows
from diacviz.training.sampler import Sampler
from diacviz.training.windows import sliding_windows

TEN_WORDS = "واحد اثنان ثلاثة أربعة خمسة ستة سبعة ثمانية تسعة عشرة"


def targets(line, style="modern", **flags):
    corpus = encode_lines([line])
    windows = sliding_windows(corpus, np.arange(1), 64, 64)
    for name, value in (flags | {"style": STYLES.index(style)}).items():
        windows[name] = value
    examples = Examples(corpus, Subwords([], D2Config()), whole_windows=True)
    return examples.make(corpus.tokens, windows, Noise(), np.random.default_rng(0)).targets.tolist()


def draw(lines, source, noise=None, length=64):
    """The words of each window of an epoch."""
    corpus = encode_lines(lines)
    sampler = Sampler(corpus, Windows(length=length), noise or Noise())
    batches = sampler.epoch(
        [(Source(files=["-"], **source), np.arange(len(lines)))], np.random.default_rng(0)
    )
    words = np.array(corpus.spellings)[corpus.form_spelling[sampler.tokens]]
    return [words[window["start"] :][: window["length"]].tolist() for window in np.concatenate(batches)]


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.txt", "\ufeffذَهَبَ\r\nجَاءَ".encode(), "utf-8"),
        ("a.txt", "ذَهَبَ\rجَاءَ\r".encode("utf-16"), "utf-16"),
        ("a.txt.gz", gzip.compress("ذَهَبَ\nجَاءَ\n".encode("cp1256"), mtime=0), "windows-1256"),
        ("a.XZ", lzma.compress("ذَهَبَ\nجَاءَ\n".encode()), "utf-8"),
    ],
    ids=["bom", "utf-16", "gzip", "xz"],
)
def test_files_as_people_save_them(tmp_path, name, content, encoding):
    (tmp_path / name).write_bytes(content)
    files = Files(tmp_path, tmp_path, tmp_path, encoding)
    assert list(filter(None, files.lines(files.find(["a.*"])))) == ["ذَهَبَ", "جَاءَ"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [("a.txt", "ذَهَبَ".encode("cp1256"), "--encoding"), ("a.xz", lzma.compress(b"text")[:-9], "damaged")],
    ids=["encoding", "truncated"],
)
def test_an_unreadable_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(DiacvizError, match=f"{name}.*{message}"):
        list(Files(tmp_path, tmp_path, tmp_path).lines([tmp_path / name]))


@given(st.lists(st.text("كتبَُا ،x1😀\t", max_size=12), max_size=5))
def test_a_corpus_has_the_tokens_that_inference_sees(lines):
    corpus, document = encode_lines(lines), parse("\n".join(lines))
    expected = [document.spellings[index] for index in document.token_spelling]
    assert [corpus.spellings[index] for index in corpus.form_spelling[corpus.tokens]] == expected
    assert corpus.line_size[corpus.line_size > 0].tolist() == np.diff(document.line_tokens).tolist()


def test_a_cached_corpus_is_not_read_again(tmp_path):
    first = cached_corpus(tmp_path, "key", lambda: ["ذَهَبَ الْوَلَدُ."])
    np.testing.assert_equal(vars(cached_corpus(tmp_path, "key", pytest.fail)), vars(first))


def test_conventions_become_one_except_in_the_benchmarks_style():
    assert targets("مِنْ الكِتابِ") == targets("مِنَ الْكِتَابِ")
    assert targets("مِنْ الْكِتَابِ")[1] == FATHA
    assert targets("مِنْ الْكِتَابِ", "tashkeela")[1] == SUKUN


def test_nothing_is_learned_from_an_omitted_mark():
    assert targets("كَتَب الدرس") == [FATHA, FATHA] + [UNKNOWN] * 6
    assert targets("عَرَبِيّ")[-1] == DOUBLED


def test_a_word_list_teaches_no_case_ending():
    assert targets("كِتَابُهُ حَقٌّ", is_list=True) == [KASRA, FATHA, NONE, SINGLE, SINGLE, FATHA, DOUBLED]


def test_words_beside_a_cut_are_only_context():
    assert targets("لَمْ لَنْ قَدْ", cut_start=True) == [UNKNOWN] * 4 + [FATHA, SUKUN]


@pytest.mark.parametrize(
    ("line", "leaks"),
    [
        ("قال اثْنَانِ، ثلاثة أربعة خمسة ستة سبعة ثمانية تسعة ثم سكت", True),
        ("قال ثلاثة أربعة خمسة ستة سبعة ثمانية تسعة ثم سكت", False),
        ("أربعة خمسة ستة سبعة", True),
        ("أربعة خمسة", False),
        ("نَعَمْ.", True),
        ("ثمانية تسعة عشرة نعم", False),
    ],
)
def test_overlap_with_evaluation_text(line, leaks):
    corpus, part = join_corpora([encode_lines([line]), encode_lines([TEN_WORDS, "نعم"])])
    assert overlapping_lines(corpus, part == 1)[0] == leaks


def test_the_papers_windows_slide_to_the_end_of_a_line():
    windows = sliding_windows(encode_lines([TEN_WORDS, "نعم"]), np.arange(2), 8, 1)
    assert windows[["start", "length"]].tolist() == [(0, 8), (1, 8), (2, 8), (10, 1)]


@given(st.integers(1, 200), st.integers(1, 64))
def test_windows_cover_a_line_and_stay_within_it(size, length):
    numbers = [str(number) for number in range(size)]
    windows = draw([" ".join(numbers), "x"], {}, length=length)
    assert {word for window in windows for word in window} == {*numbers, "x"}
    assert all(window == ["x"] or "x" not in window for window in windows)


def test_punctuation_can_be_left_out():
    lines = ["نَعَمْ، ذَهَبَ.", "لَا! لَمْ يَذْهَبْ؟"]
    assert draw(lines, {}, Noise(no_punctuation=1)) == [["نعم", "ذهب"], ["لا", "لم", "يذهب"]]
    assert draw(lines[:1], {}, Noise(no_final_stop=1)) == [["نعم", "،", "ذهب"]]


def test_an_opening_ends_where_a_sentence_could():
    assert ["فتح", "باب", "البيت"] in draw(["فَتَحَ بَابَ الْبَيْتِ ثُمَّ دَخَلَ وَجَلَسَ هُنَا"], {"openings": 1})


def test_a_contrast_types_the_first_mark_that_tells_two_readings_apart():
    pairs = ["وَكَتَبَ الدَّرْسَ", "نَعَمْ، وَكُتِبَ الدَّرْسُ"]
    corpus = encode_lines([*pairs, "بَابُ الْبَيْتِ", "بَابَ الْبَيْتِ", "جَاءَ الْوَلَدُ"] * 10)
    sampler, rng = Sampler(corpus, Windows(), Noise()), np.random.default_rng(0)
    (windows,) = sampler.epoch([(Source(files=["-"], weight=0, contrasts=1), np.arange(50))], rng)
    examples = Examples(corpus, Subwords([], D2Config()), whole_windows=True)
    groups = examples.make(sampler.tokens, windows, Noise(), rng).batch.groups
    hinted = [
        (len(group.hints), at, group.hints[at, word])
        for group in groups
        for at, word in np.argwhere(group.hints)
    ]
    assert set(hinted) == {(4, 1, FATHA), (4, 1, DAMMA)}


def test_lines_with_rare_words_are_drawn_more():
    windows = draw(["نَعَمْ"] * 99 + ["رُبَّمَا"], {"rare_count": 1})
    assert windows.count(["ربما"]) == 50


def test_hints_never_contradict_the_labels(marked_lines):
    document = parse(" ".join(marked_lines))
    labels, rng = document.typed.astype(int), np.random.default_rng(0)
    sizes, untyped = document.token_sizes[:, None], np.full(len(document.token_sizes), NO_LETTER)
    hints = sample_hints(labels, sizes, 0.5, untyped, rng)
    assert ALLOWED[hints, labels].all()
    assert 0.02 < (hints > 0).mean() < 0.3
    assert not sample_hints(np.full_like(labels, UNKNOWN), sizes, 1, np.zeros_like(untyped), rng).any()


def test_careless_spelling():
    assert [careless("إجابة", level) for level in range(3)] == ["إجابة", "اجابة", "اجابه"]
