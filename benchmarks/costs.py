"""Processor time and peak memory. Run as a script, it is the process in which a job is measured."""

import atexit
import json
import os
import pickle
import resource
import runpy
import shlex
import subprocess
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    done: int

    def __str__(self) -> str:
        time = f"{self.seconds:.2f} s" if self.seconds >= 0.1 else f"{1000 * self.seconds:.0f} ms"
        return f"{time}, {self.megabytes:.0f} MB"


def spent() -> float:
    """The processor time of this process and of its children that have ended."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = spent()
    work(*arguments)
    return spent() - start


def peak_megabytes() -> float:
    """This process's peak. Unlike `ru_maxrss`, it does not start from the parent's size."""
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def of_function(
    job: Callable[..., int],
    folders: list[Path],
    setting: Callable[[], AbstractContextManager] | None = None,
) -> list[Cost]:
    """A job's cost in each folder in turn, within one new process. It gives its count of results.

    A `setting` is entered and left outside the time, and the job gets what it gives.
    """
    line = [sys.executable, "-W", "ignore", __file__, "call"]
    task = pickle.dumps((job, folders, setting))
    done = subprocess.run(line, input=task, check=True, capture_output=True)
    return [Cost(*json.loads(cost)) for cost in done.stdout.splitlines()]


def of_command(line: str, folder: Path, sign: str = "\n", *, check: bool = True) -> Cost:
    """The cost of `python -m LINE` in a folder. Each `sign` in what it prints is a result."""
    program = [sys.executable, "-W", "ignore", __file__, "run", *shlex.split(line)]
    env = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
    start = spent()
    done = subprocess.run(program, cwd=folder, env=env, check=check, capture_output=True)
    taken = spent() - start
    return Cost(taken, float(done.stderr.split()[-1]), done.stdout.count(sign.encode()))


def call() -> None:
    job, folders, setting = pickle.load(sys.stdin.buffer)
    for folder in folders:
        os.chdir(folder)
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        with (setting or nullcontext)() as given:
            start = spent()
            done = job(given) if setting else job()
            print(json.dumps(Cost(spent() - start, peak_megabytes(), done)))


def run(module: str, *arguments: str) -> None:
    atexit.register(lambda: print("\n", peak_megabytes(), file=sys.stderr))
    sys.argv = [module, *arguments]
    runpy.run_module(module, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    {"call": call, "run": run}[sys.argv[1]](*sys.argv[2:])
