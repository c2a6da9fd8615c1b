"""The words in figures, in English and Arabic."""

from diacviz.errors import DiacvizError
from diacviz.script.marks import CLASS_MARKS, CLASS_NAMES

LANGUAGES = ("en", "ar")

_LABELS = {
    "attention": ("Attention", "الانتباه"),
    "ending attention": ("Attention of case endings", "انتباه أواخر الكلمات"),
    "difference": ("Change in attention", "التغير في الانتباه"),
    "occlusion": ("Effect of hiding each word", "أثر إخفاء كل كلمة"),
    "letter occlusion": ("Attention beside the effect of hiding a word", "الانتباه وأثر إخفاء الكلمة"),
    "change": ("Change in probability", "التغير في الاحتمال"),
    "probability": ("Probability", "الاحتمال"),
    "probabilities": ("Class probabilities", "احتمالات الحركات"),
    "marginals": ("Marginal probabilities", "الاحتمالات الهامشية"),
    "transitions": ("CRF transitions", "انتقالات الحقل العشوائي الشرطي"),
    "score": ("Score", "الدرجة"),
    "from": ("From", "من"),
    "to": ("To", "إلى"),
    "elsewhere": ("(elsewhere)", "(خارج الجملة)"),
    "masked": ("masked", "محجوبة"),
    "own word": (
        "Grey: the letter's own word, which is masked.",
        "الرمادي: كلمة الحرف نفسه، وهي محجوبة.",
    ),
    "out of reach": (
        "Grey: the letter's own word, or a word out of its reach.",
        "الرمادي: كلمة الحرف نفسه، أو كلمة خارج مداه.",
    ),
    "same attention": (
        "The attention is the same, as when two models share an encoder.",
        "الانتباه واحد، كما في نموذجين يشتركان في المرمِّز.",
    ),
    "lone word": ("A lone word has nothing to attend to.", "الكلمة المفردة ليس لها ما تنتبه إليه."),
    "no letters": ("There are no Arabic letters to explain.", "لا توجد حروف عربية لشرحها."),
    "no attention": (
        "This model has no attention. These are its probabilities for each letter.",
        "ليس في هذا النموذج انتباه، وهذه احتمالاته لكل حرف.",
    ),
    "endings": ("Confusion in case endings", "الالتباس في أواخر الكلمات"),
    "core": ("Confusion in core letters", "الالتباس في حروف البنية"),
    "gold": ("Gold", "المرجع"),
    "predicted": ("Predicted", "المتوقع"),
    "letters": ("Letters", "الحروف"),
    "share of row": ("% of the gold class", "النسبة المئوية من حركة المرجع"),
    "errors only": ("Grey: right answers, left out.", "الرمادي: الإجابات الصحيحة، وقد أُسقطت."),
    "no errors": ("There are no errors.", "لا توجد أخطاء."),
    "published": ("Published scorer.", "بالمقياس المنشور."),
    "one-convention": ("Scored in one convention.", "بعد توحيد طريقة التشكيل."),
    "as-written": ("Scored as written.", "بالتشكيل كما كُتب."),
    "hints": ("Error rate with hints", "معدل الخطأ مع التلميحات"),
    "hint rate": ("Letters hinted (%)", "الحروف الملمَّح بها (٪)"),
    "der": ("DER (%)", "معدل خطأ الحركات (٪)"),
    "own": ("The model's own output", "ناتج النموذج نفسه"),
    "covered": ("Hints covering the output", "التلميحات تغطي الناتج"),
    "unhinted": ("Letters with no hint", "الحروف التي بلا تلميح"),
    "encoder": ("Hints to the encoder", "التلميح للمرمِّز"),
    "decoder": ("Hints to the decoder only", "التلميح لفاك الترميز وحده"),
    "hints given": ("DER", "معدل الخطأ"),
    "which letter": ("Letter {} of {}", "الحرف {} من {}"),
    "with endings": ("{}, with endings", "{}، مع الأواخر"),
    "without endings": ("{}, without endings", "{}، دون الأواخر"),
    "seeds": (
        "Mean and standard deviation over {} seeds, on {:,} words.",
        "المتوسط والانحراف المعياري لعدد {} من البذور، على {} كلمة.",
    ),
}
_ARABIC_MARKS = ("فتحة", "ضمة", "كسرة", "فتحتان", "ضمتان", "كسرتان", "سكون")
_ARABIC_CLASSES = ("بلا حركة", *_ARABIC_MARKS, "شدة", *(f"شدة و{mark}" for mark in _ARABIC_MARKS))
# Without the invisible letter mark, marks after a Latin name are shaped as Latin, and collide.
_CARRIER = "\N{ARABIC LETTER MARK}\N{ARABIC TATWEEL}{}\N{ARABIC TATWEEL}"


def label(key: str, language: str) -> str:
    if language not in LANGUAGES:
        raise DiacvizError(f"Figures are in {' or '.join(LANGUAGES)}, not in '{language}'.")
    return _LABELS[key][LANGUAGES.index(language)]


def class_label(class_id: int, language: str) -> str:
    """A class's name, with its marks on a stroke."""
    names = _ARABIC_CLASSES if language == "ar" else CLASS_NAMES
    return f"{names[class_id]} {_CARRIER.format(CLASS_MARKS[class_id])}" if class_id else names[class_id]
