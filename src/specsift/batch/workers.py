"""Reading pages in several processes. Threads gain nothing: the parser holds the GIL."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from functools import partial
from itertools import chain, groupby, islice
from queue import LifoQueue, SimpleQueue
from threading import Thread
from typing import Generic, Self, TypeVar

from specsift.batch.failures import failure_of, name_of
from specsift.batch.ordering import Pending, in_order
from specsift.batch.parts import Part
from specsift.batch.warc_ranges import BatchResult, Piece, Reader, WarcRange, read_batch
from specsift.isolation.limits import error_of_status, is_limit_status
from specsift.isolation.processes import Died, Process
from specsift.records import Failure, Product
from specsift.sources.archives.members import Archived

R = TypeVar("R")
Batch = WarcRange | list[Part]

# Enough queued that the other workers stay busy while one reads a slow page.
_BATCHES_PER_WORKER = 8
# Sending one task to a process costs more than typing a spreadsheet's row, and a twentieth of
# reading a page. Any other document may be slow to come, and goes alone.
_BATCH_SIZES: dict[type, int] = {Product: 100, str: 16, Archived: 8}
# Batches grow by one part with so many parts sent, so that a short input is shared out evenly.
_PARTS_PER_GROWTH = 32
# A thread ends at once, unless Ctrl-C has left the lock of its result held.
_ENDING_SECONDS = 5


class Workers(Generic[R]):
    """Applies `read`, which must be fit to pickle, to parts. Use it in a `with` block."""

    def __init__(self, read: Reader[R], count: int) -> None:
        self._processes = [Process(partial(read_batch, read)) for _ in range(count)]
        self._idle: LifoQueue[Process[Batch, BatchResult[R]]] = LifoQueue()
        for process in self._processes:
            self._idle.put(process)
        # Ctrl-C inside `ThreadPoolExecutor.submit` can leave a lock held that its threads need.
        self._tasks: SimpleQueue[tuple[Future[BatchResult[R]], Callable[[], BatchResult[R]]] | None]
        self._tasks = SimpleQueue()
        self._threads = [
            Thread(target=self._serve, name="specsift-worker", daemon=True) for _ in range(count)
        ]
        for thread in self._threads:
            thread.start()
        self._warming: list[Future[BatchResult[R]]] = []

    def map(self, pieces: Iterable[Piece]) -> Iterator[R | Failure]:
        """The results in input order. A page that kills its process gives a `Failure`."""
        return chain.from_iterable(outcome.results for outcome in self.outcomes(pieces))

    def outcomes(self, pieces: Iterable[Piece]) -> Iterator[BatchResult[R]]:
        """The same results, batch by batch."""
        window, ended = len(self._processes) * _BATCHES_PER_WORKER, None
        for batch, outcome in in_order(map(self._start, _batches(pieces)), window):
            if isinstance(batch, WarcRange) and (exact := batch.after(ended, outcome.began)):
                outcome = self._read(exact)
            ended = outcome.ended
            yield outcome

    def warm(self) -> None:
        """Start the processes ahead of any work."""
        self._warming = [self._submit(partial(self._call, [])) for _ in self._processes]

    def is_ready(self, wait: bool) -> bool:
        """Whether one of them has started. With `wait`, the first has until it starts or fails."""
        if wait:
            self._warming[0].exception()
        return any(call.done() and not call.exception() for call in self._warming)

    def close(self) -> None:
        """End the processes, and with them any work whose results were not taken."""
        for process in self._processes:
            process.stop()
            self._tasks.put(None)
        for thread in self._threads:
            thread.join(_ENDING_SECONDS)
        for process in self._processes:
            process.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _submit(self, task: Callable[[], BatchResult[R]]) -> Future[BatchResult[R]]:
        future: Future[BatchResult[R]] = Future()
        self._tasks.put((future, task))
        return future

    def _serve(self) -> None:
        for future, task in iter(self._tasks.get, None):
            try:
                future.set_result(task())
            except BaseException as error:
                future.set_exception(error)

    def _start(self, batch: Batch) -> Pending[tuple[Batch, BatchResult[R]]]:
        future = self._submit(partial(self._read, batch))
        return Pending(future.done, lambda: (batch, future.result()))

    def _read(self, batch: Batch) -> BatchResult[R]:
        try:
            return self._call(batch)
        except Died as death:
            if isinstance(batch, list) and len(batch) == 1 and is_limit_status(death.args[0]):
                return BatchResult([_failure(batch[0], death.args[0])])
            return read_batch(partial(map, self._read_alone), batch)

    def _read_alone(self, part: Part) -> R | Failure:
        """A death may come from outside. The part is the cause of two, or of one at a limit."""
        for _ in range(2):
            try:
                return self._call([part]).results[0]
            except Died as death:
                if is_limit_status(status := death.args[0]):
                    break
        return _failure(part, status)

    def _call(self, batch: Batch) -> BatchResult[R]:
        process = self._idle.get()
        try:
            return process.call(batch)
        finally:
            self._idle.put(process)


def _failure(part: Part, status: int) -> Failure:
    return failure_of(part, error_of_status(name_of(part), status))


def _batches(pieces: Iterable[Piece]) -> Iterator[Batch]:
    sent = 0
    for kind, run in groupby(pieces, lambda p: Product if isinstance(p, Product) else type(p)):
        most = _BATCH_SIZES.get(kind, 1)
        while batch := list(islice(run, min(most, 1 + sent // _PARTS_PER_GROWTH))):
            sent += len(batch)
            yield batch[0] if isinstance(batch[0], WarcRange) else batch  # type: ignore[misc]
