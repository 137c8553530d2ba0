import time

from specsift.normalize.codes import spellings


def test_a_generation_has_several_spellings():
    assert {"eos5dmk2", "eos5dii"} <= spellings(["eos", "5d", "mark", "ii"])


def test_a_long_code_takes_little_time():
    start = time.process_time()
    assert len(spellings(["cd1" * 10_000])) == 1
    assert time.process_time() - start < 1
