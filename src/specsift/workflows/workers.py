"""Reading pages in several processes. Threads gain nothing: the parser holds the GIL."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Generic, Self, TypeVar

from specsift.records import Failure
from specsift.workflows.failures import failure_of
from specsift.workflows.ordering import Pending, in_order
from specsift.workflows.parts import Part

R = TypeVar("R")

# Enough queued pages that the other workers stay busy while one reads a slow page.
_PAGES_PER_WORKER = 8


class Workers(Generic[R]):
    """Applies `read`, a module-level function, to pages. Use it in a `with` block."""

    def __init__(self, read: Callable[[Part], R], count: int) -> None:
        self._read = read
        self._count = count
        self._pool = _pool(count)

    def map(self, pages: Iterable[Part]) -> Iterator[R | Failure]:
        """The results in input order. A page that kills its process gives a `Failure`."""
        return in_order(map(self._start, pages), self._count * _PAGES_PER_WORKER)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _start(self, page: Part) -> Pending[R | Failure]:
        try:
            future = self._submit(self._pool, page)
        except BrokenProcessPool:
            self._pool.shutdown()
            self._pool = _pool(self._count)
            future = self._submit(self._pool, page)

        def result() -> R | Failure:
            try:
                return future.result()
            except BrokenProcessPool:
                return self._read_alone(page)

        return Pending(future.done, result)

    def _read_alone(self, page: Part) -> R | Failure:
        """A dying process fails every queued page. Only the guilty one fails again by itself."""
        with _pool(1) as pool:
            try:
                return self._submit(pool, page).result()
            except BrokenProcessPool as error:
                return failure_of(page, error)

    def _submit(self, pool: ProcessPoolExecutor, page: Part) -> Future[R]:
        """Submitting may start a process, which must not see a Ctrl-C before it can ignore one."""
        if sys.platform == "win32":
            return pool.submit(self._read, page)
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return pool.submit(self._read, page)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _pool(count: int) -> ProcessPoolExecutor:
    # Forking is unsafe once the fetcher's thread runs.
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _follow_parent)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
