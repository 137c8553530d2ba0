import importlib
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from specsift.batch.workers import Workers
from specsift.errors import InputError
from specsift.isolation import can_limit, isolated, limited

FAULTS = """
import itertools, os, re, time
from specsift.isolation import allow_seconds, limited
from specsift.isolation.limits import SECONDS

def hurry():
    allow_seconds(0.2 - SECONDS)

def loop():
    hurry()
    while True:
        try:
            sum(range(1000))
        except Exception:
            pass

def backtrack():
    hurry()
    re.match("(a+)+b", "a" * 99)

def native_loop():
    hurry()
    sum(itertools.repeat(0))

def wait():
    allow_seconds(-SECONDS + 0.1)
    time.sleep(600)

def grow():
    held = []
    while len(held) < 2000:
        held.append(b"x" * 2**20)
        sum(range(50_000))

def crash():
    os.abort()

def fine():
    return "fine"

def read_all(names):
    return [limited(name, 0, globals()[name]) for name in names]
"""


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    """A module of readers that misbehave. Children that are started now can import it."""
    folder = tmp_path_factory.mktemp("faults")
    (folder / "faulty_readers.py").write_text(FAULTS)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module("faulty_readers")


def output_of(script, folder):
    """What a script without a `__main__` guard prints."""
    path = os.path.join(folder, "script.py")
    with open(path, "w") as file:
        file.write(script)
    done = subprocess.run(
        [sys.executable, "-W", "error", path], capture_output=True, text=True, timeout=90
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


@pytest.mark.parametrize(
    ("name", "cause"), [("loop", "too long"), ("backtrack", "too long"), ("grow", "much memory")]
)
def test_python_code_is_stopped_where_it_runs(faults, name, cause):
    with pytest.raises(InputError, match=f"^a.html: .*{cause}") as raised:
        limited("a.html", 0, getattr(faults, name))
    assert raised.value.code == "too_large"
    assert signal.getitimer(signal.ITIMER_VIRTUAL) == (0, 0)


@pytest.mark.parametrize("start", ["", "threading.Thread(target=never.wait, daemon=True).start()"])
def test_a_child_survives_what_cannot_be_interrupted(faults, start):
    """With one thread the child is a copy, and with more it is a new interpreter."""
    script = f"""
import threading
import faulty_readers
from specsift.errors import InputError
from specsift.isolation import isolated

never = threading.Event()
{start}
print("once")
for name in "native_loop", "grow", "crash", "fine":
    try:
        print(isolated(name, 0, getattr(faulty_readers, name)))
    except InputError as error:
        print(error.source, error.code)
"""
    assert output_of(script, os.path.dirname(faults.__file__)) == [
        "once",
        "native_loop too_large",
        "grow too_large",
        "crash internal_error",
        "fine",
    ]


def test_a_worker_that_hangs_costs_one_input(faults):
    with Workers(faults.read_all, 2) as workers:
        first, waited, looped, last = workers.map(["fine", "wait", "loop", "fine"])
    assert (first, last) == ("fine", "fine")
    assert [(r.source, r.code) for r in (waited, looped)] == [
        ("wait", "too_large"),
        ("loop", "too_large"),
    ]


def test_a_child_keeps_none_of_the_programs_files_open(tmp_path):
    script = """
import os
from specsift.isolation import isolated

reading, writing = os.pipe()
print(isolated("a", 0, os.getpid) != os.getpid())
os.close(writing)
print(os.read(reading, 1))
"""
    assert output_of(script, tmp_path) == ["True", "b''"]


def test_a_frozen_program_reads_in_its_own_process(tmp_path):
    script = """
import os, sys
sys.frozen = True
from specsift.isolation import isolated

print(isolated("a", 0, os.getpid) == os.getpid())
"""
    assert output_of(script, tmp_path) == ["True"]


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(6) as threads:
        answers = threads.map(lambda number: isolated("a", 0, str, number), range(60))
        assert list(answers) == [str(number) for number in range(60)]


def test_the_programs_own_signal_handler_is_left_alone():
    before = signal.signal(signal.SIGVTALRM, handler := lambda *_: None)
    try:
        assert not can_limit()
        assert limited("a", 0, signal.getsignal, signal.SIGVTALRM) is handler
    finally:
        signal.signal(signal.SIGVTALRM, before)
