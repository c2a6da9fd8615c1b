from diacviz.script import strip_marks
from diacviz.training.teacher import marked_lines


def test_a_teacher_marks_only_what_it_is_sure_of(d2):
    lines = ["ذهب الولد إلى المدرسة", "كتب"]
    every, sure = (list(marked_lines(lines, d2, "modern", least)) for least in (0, 0.99))
    assert every[0] == d2.diacritize(lines[0])
    assert list(map(strip_marks, sure)) == lines
    assert len(sure[1]) < len(every[1])
