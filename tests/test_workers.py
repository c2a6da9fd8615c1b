import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pytest

import diacviz
from diacviz.inference.word_list import WordList

TEXTS = ["ذهب الولد إلى المدرسة", "زرت عمان", "قرأت قصة"]


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize("method", sorted({"spawn", "fork"} & set(multiprocessing.get_all_start_methods())))
def test_a_model_in_use_and_a_word_list_can_be_sent_to_worker_processes(method):
    mark = partial(diacviz.load().diacritize, word_list=WordList.parse("عُمَان"))
    expected = mark(TEXTS)
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as workers:
        assert list(workers.map(mark, TEXTS, timeout=120)) == expected
