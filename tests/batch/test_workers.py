import importlib
import os

from specsift.batch.workers import Workers

READER = """
import os

def read(page):
    if page == "fatal":
        os._exit(9)
    return page, os.getpid()

def read_all(pages):
    return map(read, pages)
"""


def test_a_page_that_kills_its_process_fails_alone(tmp_path, monkeypatch):
    (tmp_path / "fatal_reader.py").write_text(READER)
    monkeypatch.syspath_prepend(tmp_path)
    later = [str(n) for n in range(12)]
    with Workers(importlib.import_module("fatal_reader").read_all, 1) as workers:
        first, failure, *rest = workers.map(["first", "fatal", *later])
    assert (failure.source, failure.code) == ("fatal", "internal_error")
    assert [page for page, _ in (first, *rest)] == ["first", *later]
    assert os.getpid() not in [pid for _, pid in (first, *rest)]
