import unicodedata

import pytest

from diacviz.script.buckwalter import to_buckwalter
from diacviz.script.letters import LETTERS
from diacviz.script.marks import MARKS


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("arabic", "latin"),
    [
        ("عَلَّمَ", "Eal~ama"),
        ("إِذَا ضَاقَ الْوَقْتُ", "<i*aA DaAqa Alowaqotu"),
        ("كَقَائِلٍ: صَلَاةٌ، شُكْرًا؟", "kaqaA}ilK: SalaApN, $ukorFA?"),
        ("ءآأؤثجحخزطظغفهىي", "'|>&vjHxzTZgfhYy"),
        ("ٱلْكتاب هٰذا ﻻ", "{loktAb h`*A lA"),
    ],
)
def test_known_spellings(arabic, latin, form):
    assert to_buckwalter(unicodedata.normalize(form, arabic)) == latin


def test_every_letter_and_mark_has_a_character_of_its_own():
    latin = [to_buckwalter(char) for char in LETTERS + MARKS]
    assert len(set(latin)) == len(latin)
    assert all(len(char) == 1 and char.isascii() for char in latin)


def test_other_scripts_stay():
    assert to_buckwalter("Cafe\u0301 ² 😀\r\n") == "Cafe\u0301 ² 😀\r\n"
