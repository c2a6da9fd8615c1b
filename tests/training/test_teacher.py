import numpy as np

from diacviz.script import parse, strip_marks
from diacviz.script.marks import ALLOWED, CLASS_COUNT
from diacviz.training.corpus import encode_lines
from diacviz.training.lexicon import Lexicon
from diacviz.training.teacher import marked_lines


def test_the_lexicon_finds_a_stem_under_its_affixes():
    lexicon, gold = Lexicon([encode_lines(["رَسَّامٌ"])]), parse("وَلِلرَّسَّامِينَ")
    hints = lexicon.hints(gold, np.full((len(gold.letters), CLASS_COUNT), 1 / CLASS_COUNT))
    assert ALLOWED[hints, gold.typed].all()
    assert (hints > 0).tolist() == [True] * 6 + [False] * 3


def test_the_teacher_chooses_among_the_lexicons_readings():
    lexicon = Lexicon([encode_lines(["مُدَرِّبٌ مُدَرَّبٌ"])])
    for reading in ("مُدَرِّبُ", "مُدَرَّبُ"):
        gold = parse(reading)
        hints = lexicon.hints(gold, np.eye(CLASS_COUNT)[gold.typed] * 0.5 + 0.5 / CLASS_COUNT)
        assert (hints % CLASS_COUNT)[:-1].tolist() == gold.typed[:-1].tolist()


def test_a_teacher_marks_only_what_it_is_sure_of(d2):
    lines = ["ذهب الولد إلى المدرسة", "كتب"]
    every, sure = (list(marked_lines(lines, d2, None, "modern", least)) for least in (0, 0.99))
    assert every[0] == d2.diacritize(lines[0])
    assert list(map(strip_marks, sure)) == lines
    assert len(sure[1]) < len(every[1])
