"""Child processes that any thread may borrow to read one input. They last until the exit."""

import atexit
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar, cast

from specsift.errors import InputError, UsageError, unexpected
from specsift.isolation.limits import error_of_status, is_child, is_limit_status, limited

if TYPE_CHECKING:
    from specsift.isolation.processes import Process

R = TypeVar("R")
Call = tuple[str, int, Callable[..., Any], tuple[Any, ...]]

# Each takes some 100 MB. Further threads wait their turn.
_MOST_CHILDREN = 4


def isolated(source: str, size: int, function: Callable[..., R], *arguments: Any) -> R:
    """As `limited`, but in a child process, so all must be fit to pickle.

    Raises `InputError` for any exception, and for a crash. Where no process will start, as in a
    frozen program, this is `limited`.
    """
    if not is_child():
        with suppress(UsageError):
            answer = _pool.call((source, size, function, arguments))
            if isinstance(answer, InputError):
                raise answer
            return cast(R, answer)
    return limited(source, size, function, *arguments)


class _Pool:
    def __init__(self) -> None:
        self._turns = threading.Semaphore(_MOST_CHILDREN)
        self._idle: list[Process[Call, object]] = []
        self._all: list[Process[Call, object]] = []
        self._owner = os.getpid()
        # A program that embeds Python names itself as the interpreter.
        is_python = os.path.basename(sys.executable or "").lower().startswith(("python", "pypy"))
        self._can_start = is_python and not getattr(sys, "frozen", False)
        atexit.register(self._close)

    def call(self, call: Call) -> object:
        """The result or an `InputError`. Raises `UsageError` if no process will start."""
        if not self._can_start:
            raise UsageError("no process will start")
        with self._turns:
            process = self._take()
            try:
                return _call_in(process, call)
            finally:
                self._idle.append(process)

    def _take(self) -> "Process[Call, object]":
        from specsift.isolation.processes import Process

        with suppress(IndexError):
            return self._idle.pop()
        self._all.append(process := Process(_answer))
        return process

    def _close(self) -> None:
        for process in self._all if os.getpid() == self._owner else ():
            process.kill()


def _call_in(process: "Process[Call, object]", call: Call) -> object:
    from specsift.isolation.processes import Died

    for _ in range(2):  # one death may have come from outside
        try:
            return process.call(call)
        except Died as death:
            if is_limit_status(status := death.args[0]):
                break
    return error_of_status(call[0], status)


def _answer(call: Call) -> object:
    source, size, function, arguments = call
    try:
        return limited(source, size, function, *arguments)
    except InputError as error:
        return error
    except Exception as error:
        return unexpected(source, error)


def _renew() -> None:
    """A forked process must not talk to its parent's children."""
    global _pool
    _pool = _Pool()


_pool = _Pool()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_renew)
