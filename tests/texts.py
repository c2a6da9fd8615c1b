"""Text for property tests."""

import unicodedata

from hypothesis import strategies as st

from diacviz.script.letters import LETTERS
from diacviz.script.marks import MARKS

NEWS = (
    "أعلنت وزارة النقل اليوم أن العمل في خط القطار الجديد سيبدأ مطلع العام المقبل، "
    "وأن المشروع سيربط العاصمة بثلاث مدن ساحلية ويختصر زمن الرحلة إلى ساعتين. "
    "وقال المتحدث باسم الوزارة إن الدراسات الفنية اكتملت، وإن الشركات المحلية ستنفذ معظم الأعمال."
)
ODD = 'ـٰٱیکڭپﻻﻷﷺﺍﰲ\u0654\u0655\u0653\u06d6\u200c\u200f\ufeff\ufe76\ud800\0 \t\n\r\u2028.،؟()"x7٣😀é@'

_words = st.one_of(
    st.sampled_from([*NEWS.split(), "هو", "لا", "كتابا", "عمرو", "الله", "و", "قالوا", "www.مثال.com"]),
    st.text(LETTERS, min_size=1, max_size=7),
    st.text(LETTERS * 2 + MARKS * 3 + ODD, max_size=8),
)
arabic_text = st.lists(_words, max_size=14).map(" ".join)
any_text = st.one_of(arabic_text, st.text(max_size=40))


def only_adds_marks(source, marked):
    remaining = iter(marked)
    for char in source:
        for found in remaining:
            if found == char:
                break
            if found not in MARKS:
                return False
        else:
            return False
    return all(char in MARKS for char in remaining)


def nfc(text):
    """Puts a shadda and its vowel in one order."""
    return unicodedata.normalize("NFC", text)
