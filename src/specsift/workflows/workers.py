"""Reading pages in several processes. Threads gain nothing: the parser holds the GIL."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from itertools import chain, groupby, islice
from typing import Generic, Self, TypeVar

from specsift.records import Failure, Product
from specsift.workflows.failures import failure_of
from specsift.workflows.ordering import Pending, in_order
from specsift.workflows.parts import Part

R = TypeVar("R")

# Enough queued pages that the other workers stay busy while one reads a slow page.
_BATCHES_PER_WORKER = 8
# Sending one task to a process costs more than typing a spreadsheet's row.
_PRODUCTS_PER_BATCH = 100


class Workers(Generic[R]):
    """Applies `read`, which must be fit to pickle, to parts. Use it in a `with` block."""

    def __init__(self, read: Callable[[Part], R], count: int) -> None:
        self._read = read
        self._count = count
        self._pool = _pool(count)

    def map(self, parts: Iterable[Part]) -> Iterator[R | Failure]:
        """The results in input order. A page that kills its process gives a `Failure`."""
        started = map(self._start, _batches(parts))
        return chain.from_iterable(in_order(started, self._count * _BATCHES_PER_WORKER))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _start(self, batch: list[Part]) -> Pending[Sequence[R | Failure]]:
        try:
            future = self._submit(self._pool, batch)
        except BrokenProcessPool:
            self._pool.shutdown()
            self._pool = _pool(self._count)
            future = self._submit(self._pool, batch)

        def result() -> Sequence[R | Failure]:
            try:
                return future.result()
            except BrokenProcessPool:
                return self._read_alone(batch)

        return Pending(future.done, result)

    def _read_alone(self, batch: list[Part]) -> Sequence[R | Failure]:
        """A dying process fails every queued batch. Only the guilty one fails again by itself."""
        with _pool(1) as pool:
            try:
                return self._submit(pool, batch).result()
            except BrokenProcessPool as error:
                return [failure_of(part, error) for part in batch]

    def _submit(self, pool: ProcessPoolExecutor, batch: list[Part]) -> Future[list[R]]:
        """Submitting may start a process, which must not see a Ctrl-C before it can ignore one."""
        if sys.platform == "win32":
            return pool.submit(_read_all, self._read, batch)
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return pool.submit(_read_all, self._read, batch)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _batches(parts: Iterable[Part]) -> Iterator[list[Part]]:
    """Each document alone, and products that are already read in runs."""
    for is_read, run in groupby(parts, lambda part: isinstance(part, Product)):
        while batch := list(islice(run, _PRODUCTS_PER_BATCH if is_read else 1)):
            yield batch


def _read_all(read: Callable[[Part], R], batch: list[Part]) -> list[R]:
    return list(map(read, batch))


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
