import numpy as np

from diacviz.models.config import STANDARD_CLASSES
from diacviz.script import insert_marks, parse, strip_marks
from diacviz.training.corpus import encode_lines
from diacviz.training.dataset import Dataset
from diacviz.training.lexicon import build_lexicon
from diacviz.training.recipe import Source


def lexicon_of(text, vocabulary=(), inherited=None):
    training = [(Source(files=["text"]), np.array([0]))]
    dataset = Dataset(encode_lines([text]), training, {}, np.array([0]), None, None, "")
    return build_lexicon(dataset, vocabulary, inherited)


def corrected(lexicon, word):
    """What becomes of a network's fairly sure reading."""
    document = parse(word)
    logits = 3.5 * np.eye(STANDARD_CLASSES, dtype=np.float32)[document.typed]
    lexicon.favour(logits, np.zeros(len(logits), int), document.token_sizes, lexicon.find(document.spellings))
    return insert_marks(parse(strip_marks(word)), logits.argmax(1))


def test_an_attested_stem_replaces_an_invented_one_and_leaves_the_ending():
    lexicon = lexicon_of("مِنْجَلٌ مِنْجَلَهُ")
    assert corrected(lexicon, "مَنْجَلٍ") == "مِنْجَلٍ"
    assert corrected(lexicon, "مَنْجَلِهِ") == "مِنْجَلِهِ"
    assert corrected(lexicon, "مَنْزِلٍ") == "مَنْزِلٍ"


def test_the_network_chooses_among_attested_readings_old_and_new():
    old = lexicon_of("مُدَرِّبٌ مِنْجَلٌ")
    new = lexicon_of("مُدَرَّبٌ مِنْجَلٌ", inherited=old)
    assert corrected(old, "مُدَرَّبُ") == "مُدَرِّبُ"
    assert [corrected(new, word) for word in ("مُدَرِّبُ", "مُدَرَّبُ")] == ["مُدَرِّبُ", "مُدَرَّبُ"]
    assert len(new.keys) == 3


def test_common_long_and_partly_marked_words_are_not_listed():
    assert not len(lexicon_of("كَتَبَ مُدرب وَالْكَهْرُومَغْنَاطِيسِيَّةُ", vocabulary=["كتب"]).keys)
