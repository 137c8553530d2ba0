"""A child that is a copy of this process, and so need not import and load everything again."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO, NoReturn

from specsift.isolation.limits import resident_bytes

# A copy keeps alive the memory that its parent frees later, so a large program is not copied.
_MOST_RESIDENT = 300 * 2**20


def can_fork() -> bool:
    """Whether a copy is safe: on Linux, and with no other thread that could be holding a lock."""
    with suppress(OSError):
        is_alone = sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1
        return is_alone and resident_bytes() < _MOST_RESIDENT
    return False


class Fork:
    """Runs `serve(requests, answers)` in a copy of this process. It is used as a `Popen` is."""

    def __init__(self, serve: Callable[[BinaryIO, BinaryIO], None]) -> None:
        (requests, to_child), (from_child, answers) = os.pipe(), os.pipe()
        self.stdin, self.stdout = os.fdopen(to_child, "wb"), os.fdopen(from_child, "rb")
        self._status: int | None = None
        try:
            self._pid = os.fork()
            if not self._pid:
                _run(serve, requests, answers)
        finally:
            os.close(requests)
            os.close(answers)

    def kill(self) -> None:
        """End the process at once."""
        if self._status is None:
            with suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGKILL)

    def wait(self) -> int:
        """The exit status, once the process has ended."""
        if self._status is None:
            try:
                self._status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
            except ChildProcessError:  # the program collects its children itself
                self._status = 0
        return self._status


def _run(serve: Callable[[BinaryIO, BinaryIO], None], requests: int, answers: int) -> NoReturn:
    """Let go of the parent's files and handlers, and never return into its code."""
    try:
        gc.freeze()  # the parent's garbage is not ours to finalize
        os.setsid()  # Ctrl-C is for the parent
        signal.set_wakeup_fd(-1)
        for number in signal.valid_signals():
            if callable(signal.getsignal(number)):
                signal.signal(number, signal.SIG_DFL)
        # Its pipes and locks must close when it closes them. Their numbers stay taken.
        null = os.open(os.devnull, os.O_RDWR)
        for descriptor in {*map(int, os.listdir("/proc/self/fd"))} - {2, null, requests, answers}:
            os.dup2(null, descriptor)
        serve(os.fdopen(requests, "rb"), os.fdopen(answers, "wb"))
        os._exit(0)
    finally:
        os._exit(1)
