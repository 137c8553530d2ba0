import json
import subprocess
import sys

import pytest

import specsift
from specsift import Html, UsageError
from specsift.batch import multicore as cores

UNGUARDED = """
import sys, specsift
print("started")
print(len(list(specsift.extract(sys.argv[1], workers=2))))
"""


@pytest.fixture
def started(monkeypatch):
    """The processes that get started, on a machine of two cores."""
    processes, start = [], subprocess.Popen
    monkeypatch.setattr(cores, "_usable_cores", lambda: 2)
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: processes.append(start(*a, **k)) or processes[-1]
    )
    return processes


@pytest.fixture
def pages(tmp_path, product_html):
    for number in range(40):
        (tmp_path / f"{number:02}.html").write_text(product_html(f"Kettle {number}"))
    return sorted(tmp_path.glob("*.html"))


def test_a_small_input_starts_no_process(pages, started):
    assert len(list(specsift.extract(pages[:5]))) == 5
    assert started == []


def test_a_long_run_moves_to_the_cores_in_order(pages, started, monkeypatch):
    monkeypatch.setattr(cores, "_SECONDS_ALONE", 0)
    assert [r.source for r in specsift.extract(pages * 30)] == list(map(str, pages * 30))
    assert len(started) == 2
    assert None not in [process.poll() for process in started]


def test_one_worker_an_iterator_or_pages_in_memory_stay_here(pages, started, monkeypatch):
    monkeypatch.setattr(cores, "_SECONDS_ALONE", 0)
    in_memory = [Html(page.read_text()) for page in pages]
    for sources, workers in (pages, 1), (iter(pages), None), (in_memory, None):
        assert len(list(specsift.extract(sources, workers=workers))) == 40
    assert started == []


def test_a_large_warc_goes_to_the_cores_at_once(crawl, tmp_path, started):
    path = crawl.products(range(50), padding=100_000).save(tmp_path / "c.warc", "plain")
    assert [record.url for record in specsift.extract(path)] == crawl.urls
    assert len(started) == 2


def test_where_no_process_will_start(pages, started, monkeypatch):
    monkeypatch.setattr(cores, "_SECONDS_ALONE", 0)
    monkeypatch.setattr(sys, "executable", "/absent/python")
    assert len(list(specsift.extract(pages))) == 40
    with pytest.raises(UsageError, match="--workers 1"):
        list(specsift.extract(pages, workers=2))


def test_a_script_needs_no_main_guard(pages, tmp_path):
    (script := tmp_path / "script.py").write_text(UNGUARDED)
    done = subprocess.run([sys.executable, script, tmp_path], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["started", "40"], "")


def test_standard_input_by_its_path_is_not_the_workers(pages, command):
    with pages[0].open() as page:
        line = [*command, "extract", "/dev/stdin", "--workers", "2"]
        assert json.loads(subprocess.check_output(line, stdin=page))["name"] == "Kettle 0"


@pytest.mark.parametrize(("way", "name"), [("records", "Unlucky"), ("whole", "Lucky")])
def test_a_killed_worker_and_a_crash_lose_and_double_nothing(
    crawl, tmp_path, command, frail_environment, way, name
):
    crawl.products([*range(20), name, *range(20, 40), "Fatal", *range(40, 60)], padding=5000)
    line = [*command, "extract", crawl.save(tmp_path / "c.warc.gz", way), "--workers", "2"]
    done = subprocess.run(line, capture_output=True, env=frail_environment)
    records = list(map(json.loads, done.stdout.splitlines()))
    assert [record["source"] for record in records] == crawl.urls
    assert [(n, r["code"]) for n, r in enumerate(records) if "code" in r] == [
        (41, "internal_error")
    ]
    assert done.returncode == 1
