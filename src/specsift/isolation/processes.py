"""A function that runs in a process of its own, which is started anew if it dies.

`multiprocessing` would not do: it imports the caller's script again, it cannot be used in Dask's
workers, and one death fails all that its pool has queued.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO, Generic, TypeVar, cast

from specsift.errors import UsageError
from specsift.isolation.forks import Fork, can_fork
from specsift.isolation.limits import become_child

T = TypeVar("T")
R = TypeVar("R")

_PROGRAM = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from specsift.isolation.processes import serve; serve()"
)
# The matrices are tiny, so the threads of BLAS would only fight the other workers.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}
# Dask sets this for its workers. With it, each page's memory is asked of the system anew.
_EAGER_TRIM = "MALLOC_TRIM_THRESHOLD_"


class Died(Exception):
    """The process ended before it had answered."""


class Process(Generic[T, R]):
    """Calls `function`, which must be fit to pickle. It starts with the first call."""

    def __init__(self, function: Callable[[T], R]) -> None:
        self._function = function
        self._child: subprocess.Popen[bytes] | Fork | None = None
        self._is_busy = self._is_stopped = False

    def call(self, argument: T) -> R:
        """The function's result. Raises `Died`, or `UsageError` if no process will start."""
        self._is_busy = True
        try:
            if self._is_stopped:
                raise UsageError("the workers have been stopped")
            if not self._child:
                self._start()
            return cast(R, self._exchange(argument))
        except BaseException:  # after Ctrl-C, the next call would get this one's answer
            if self._child:
                self._child.kill()
                self.close()
            raise
        finally:
            self._is_busy = False

    def stop(self) -> None:
        """From any thread: break off the call that is under way, and refuse further ones."""
        self._is_stopped = True
        if self._is_busy and (child := self._child):
            child.kill()

    def kill(self) -> None:
        """From any thread: end the process at once, and refuse further calls."""
        self._is_stopped = True
        if child := self._child:
            child.kill()
            if not self._is_busy:  # else the call holds the pipes, and will close them
                self.close()

    def close(self) -> int:
        """Let the process finish, and give its exit status."""
        child, self._child = self._child, None
        if not child:
            return 0
        for pipe in filter(None, (child.stdin, child.stdout)):
            with suppress(OSError):
                pipe.close()
        return child.wait()

    def _start(self) -> None:
        try:
            if can_fork():
                self._child = Fork(_serve)
                self._exchange(self._function)
            else:
                self._child = _new_interpreter()
                self._exchange(sys.path, self._function)
        except (OSError, Died) as error:
            if isinstance(error, Died) and error.args[0] < 0:  # it was killed
                raise
            raise UsageError("no worker process will start; give --workers 1") from error

    def _exchange(self, *messages: object) -> Any:
        child = self._child
        assert child and child.stdin and child.stdout
        try:
            for message in messages:
                pickle.dump(message, child.stdin, pickle.HIGHEST_PROTOCOL)
            child.stdin.flush()
            return pickle.load(child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise Died(self.close()) from None


def _new_interpreter() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _PROGRAM],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={k: v for k, v in os.environ.items() if k != _EAGER_TRIM} | _ONE_THREAD,
        start_new_session=True,  # Ctrl-C is for the parent, whose end closes the pipes
    )


def serve() -> None:
    """The program of a new interpreter, which its parent talks to by standard input and output."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not pass for an answer
    _serve(sys.stdin.buffer, answers)


def _serve(requests: BinaryIO, answers: BinaryIO) -> None:
    """Take a function, then answer each argument that follows it."""
    become_child()
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), answers:
        gc.disable()  # modules live as long as the process: never scan them
        function, answer = pickle.load(requests), None
        gc.freeze()
        gc.enable()
        while True:
            pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
            answers.flush()
            answer = function(pickle.load(requests))
