"""The time and memory that reading one input may take, and what stops it beyond them.

In the caller's process a timer's signal raises an exception. A child process of ours exits
instead, which stops native code too, and its parent makes an error of the exit status.
"""

import mmap
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from specsift.errors import InputError, unexpected

R = TypeVar("R")

_MB = 2**20
# Processor time, so that a busy machine fails no input. A shop's page takes a hundredth of a
# second, and the first one of a run a second, in which the models are loaded.
SECONDS, _SECONDS_PER_MB, _MOST_SECONDS = 5.0, 3.0, 30.0
# What the process may grow by. A page of nothing but short texts takes 200 times its size.
MEMORY, _MEMORY_PER_BYTE, _MOST_MEMORY = 400 * _MB, 250, 1500 * _MB
# A child that waits uses no processor time, and is ended after so many times as long by the clock.
_CLOCK_FACTOR = 6
# A parser can take 100 MB between two checks.
_CHECK_SECONDS = 0.05
# Until a thread has worked so long on an input, any growth is more likely another thread's.
_BLAMELESS_SECONDS = 0.25
# A child's exit statuses.
_OUT_OF_TIME, _OUT_OF_MEMORY = 124, 125


class _Exceeded(BaseException):
    """Carries a status. It is no `Exception`, so that no reader takes it for a fault to skip."""


class _Budget:
    """What is left to the input that is being read."""

    def __init__(self, size: int) -> None:
        # A child's watching thread cannot read the main thread's clock.
        self._clock = time.process_time if _is_child else time.thread_time
        self._began = self._clock()
        self._resident: int | None = None
        self.seconds = min(SECONDS + _SECONDS_PER_MB * size / _MB, _MOST_SECONDS)
        self.memory = min(MEMORY + _MEMORY_PER_BYTE * size, _MOST_MEMORY)

    def seconds_left(self) -> float:
        return self._began + self.seconds - self._clock()

    def exceeded(self) -> int | None:
        """The status for the limit that has been passed, if any."""
        if (left := self.seconds_left()) < 0:
            return _OUT_OF_TIME
        resident = resident_bytes()
        self._resident = self._resident or resident  # most inputs end before the first check
        is_blamed = _is_child or self.seconds - left > _BLAMELESS_SECONDS
        return _OUT_OF_MEMORY if is_blamed and resident - self._resident > self.memory else None


_is_child = False
# Only the main thread sets it.
_budget: _Budget | None = None


def limited(source: str, size: int, function: Callable[..., R], *arguments: Any) -> R:
    """Call `function`, which reads the `size` bytes of `source`, in this thread.

    Raises `InputError` if it takes too long or too much memory. Within another such call, that
    one's limits hold. Unless `can_limit()`, there are none.
    """
    global _budget
    if _budget or not can_limit():
        return function(*arguments)
    try:
        try:
            _budget = _Budget(size)
            _start_timers(_budget)
            return function(*arguments)
        finally:
            _budget = None
            _stop_timers()
    except _Exceeded as exceeded:
        status = exceeded.args[0]
    except MemoryError:
        status = _OUT_OF_MEMORY
    raise error_of_status(source, status)  # out here, it keeps no frame and none of their memory


def allow_seconds(seconds: float) -> None:
    """Give the input that is being read more time, for a part of it that is done."""
    if _budget and can_limit():
        _budget.seconds += seconds
        if _is_child:
            _set_deadlines(max(_budget.seconds_left(), 0) + 1)


def allow_memory(size: int) -> None:
    """Let the input that is being read take so many bytes more."""
    if _budget and can_limit():
        _budget.memory += size
        if _is_child:
            _cap_memory(2 * _budget.memory)


def can_limit() -> bool:
    """Whether `limited` can stop this thread: Python handles signals in the main one only."""
    return threading.current_thread() is threading.main_thread() and (_is_child or _has_handler())


def is_child() -> bool:
    """Whether this is a process that specsift has started, and whose end it will report."""
    return _is_child


def is_limit_status(status: int) -> bool:
    """Whether a child that ended so had passed a limit, as it would again."""
    timers = () if sys.platform == "win32" else (-signal.SIGPROF, -signal.SIGALRM)
    return status in (_OUT_OF_TIME, _OUT_OF_MEMORY, *timers)


def error_of_status(source: str, status: int) -> InputError:
    """The error for the input on which a child ended with `status`."""
    if not is_limit_status(status):
        return unexpected(source, RuntimeError(f"its process ended with status {status}"))
    advice = "save only the part about the product, or print it to a new PDF"
    excess = "too much memory" if status == _OUT_OF_MEMORY else "too long"
    # Not "timeout", which searches and crawls take for a server's passing fault, and try again.
    return InputError(source, "too_large", f"reading it takes {excess}; {advice}")


def become_child() -> None:
    """From now on this process exits when an input passes a limit, or when its parent is gone."""
    global _is_child, _budget
    _is_child, _budget = True, None
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for timer in signal.SIGPROF, signal.SIGALRM:
            signal.signal(timer, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, (signal.SIGPROF, signal.SIGALRM))
    threading.Thread(target=_watch, args=(os.getppid(),), daemon=True).start()


def _watch(parent: int) -> None:
    while True:
        time.sleep(_CHECK_SECONDS)
        # Between inputs a child notices its parent's end by the pipe, and ends in good order.
        if (budget := _budget) and (status := budget.exceeded() or int(os.getppid() != parent)):
            os._exit(status)


def _has_handler() -> bool:
    """Install the timer's handler, unless the program has its own, as a profiler may."""
    if sys.platform == "win32":
        return False
    if (handler := signal.getsignal(signal.SIGVTALRM)) != signal.SIG_DFL:
        return handler is _check
    try:
        signal.signal(signal.SIGVTALRM, _check)
    except ValueError:  # this is not the main interpreter
        return False
    return True


def _check(*_: object) -> None:
    if _budget and (status := _budget.exceeded()):
        raise _Exceeded(status)


def _start_timers(budget: _Budget) -> None:
    if _is_child:
        _set_deadlines(budget.seconds + 1)
        _cap_memory(budget.memory * 3 // 2)
    elif sys.platform != "win32":
        signal.setitimer(signal.ITIMER_VIRTUAL, _CHECK_SECONDS, _CHECK_SECONDS)


def _stop_timers() -> None:
    if _is_child:
        _set_deadlines(0)
        _cap_memory(None)
    elif sys.platform != "win32":
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _set_deadlines(seconds: float) -> None:
    """Have the system end this process, in case native code keeps `_watch` from running."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.setitimer(signal.ITIMER_REAL, seconds * _CLOCK_FACTOR)


def _cap_memory(growth: int | None) -> None:
    """Have the system refuse more memory, for the same case. None lifts the cap."""
    if sys.platform == "linux":
        import resource

        soft, hard = _inherited_cap()
        if growth and (data := _statm(5)):
            soft = data + growth if soft == resource.RLIM_INFINITY else min(soft, data + growth)
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


@cache
def _inherited_cap() -> tuple[int, int]:
    import resource

    return resource.getrlimit(resource.RLIMIT_DATA)


def resident_bytes() -> int:
    """The memory in use. macOS tells only its peak, and Windows nothing."""
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return _statm(1)


def _statm(field: int) -> int:
    with suppress(OSError), open("/proc/self/statm", "rb", buffering=0) as file:
        return int(file.read(256).split()[field]) * mmap.PAGESIZE
    return 0
