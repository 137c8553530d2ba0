"""What a thread of a Dask worker does: one shard to its part.

The pages are read in a child process of the thread. So a page that crashes the parser fails alone
and the worker lives, and a worker's threads use as many cores.
"""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain

from msgspec import Struct

from specsift.batch.cluster.folder import Folder, Receipt, ShardReport
from specsift.batch.cluster.shards import InputFile, Shard
from specsift.batch.parts import parts_of
from specsift.batch.screening import Screened, ScreeningReader, counting
from specsift.batch.warc_ranges import BatchResult, Piece, WarcRange, whole_range
from specsift.batch.workers import Workers
from specsift.errors import UsageError
from specsift.knowledge.words import Words
from specsift.publish.formats import write_records
from specsift.records import Failure, Product
from specsift.sources.files import named_as_warc
from specsift.sources.remote import as_os_error, open_location

# The part has them all; these are for the terminal.
_ERRORS_TOLD = 10
# A rerun may find the file, or its store, in better shape.
_PASSING_FAULTS = ("not_found", "unreadable")

# Each run's child processes, while they wait for the next shard.
_idle: defaultdict[str, list[Workers[Screened]]] = defaultdict(list)
_lock = threading.Lock()


class ClusterRun(Struct, frozen=True):
    """What all tasks of the run named `run` share."""

    run: str
    screening: ScreeningReader
    folder: Folder


class _Tally:
    """Counts what passes on its way to a part."""

    def __init__(self) -> None:
        self._began: int | None = None
        self._ended: int | None = None
        self._is_final = True
        self._passed: Counter[str] = Counter()
        self._products = self._failures = 0
        self._errors: list[str] = []

    def records(self, outcomes: Iterable[BatchResult[Screened]]) -> Iterator[Product | Failure]:
        for outcome in outcomes:
            self._began = outcome.began if self._began is None else self._began
            self._ended = outcome.ended
            for record in counting(outcome.results, self._passed):
                if isinstance(record, Product):
                    self._products += 1
                else:
                    self._failures += 1
                    self._is_final &= record.code not in _PASSING_FAULTS
                    if self._failures <= _ERRORS_TOLD:
                        self._errors.append(record.error.encode(errors="replace").decode())
                yield record

    def receipt(self, part: str, stamp: str, size: int) -> Receipt:
        report = ShardReport(
            part=part,
            products=self._products,
            failures=self._failures,
            passed_over=self._passed.total(),
            errors=tuple(self._errors),
        )
        return Receipt(report, stamp, size, self._began, self._ended, self._is_final)


def write_part(job: ClusterRun, shard: Shard, exact: WarcRange | None = None) -> Receipt:
    """Read a shard, or `exact` in place of its span."""
    span, tally, folder = exact or shard.span, _Tally(), job.folder
    pieces = (
        span.pieces()
        if span
        else (
            p
            for file in shard.files
            for p in _pieces(file, job.screening.encoding, job.screening.reader.domain.words)
        )
    )
    if not folder.is_begun():
        raise UsageError("a worker does not see the folder of -o; give one that all machines share")
    with _reader(job) as reader, as_os_error(), folder.writing(shard.key) as file:
        write_records(tally.records(reader.outcomes(pieces)), file, folder.form, None)
        size = file.tell()
    receipt = tally.receipt(folder.part(shard.key), shard.stamp, size)
    with as_os_error():
        folder.sign(shard.key, receipt)
    return receipt


def release() -> None:
    """End the child processes that wait in this worker."""
    with _lock:
        readers = list(chain.from_iterable(_idle.values()))
        _idle.clear()
    for reader in readers:
        reader.close()


def _pieces(file: InputFile, encoding: str | None, words: Words) -> Iterable[Piece]:
    if named_as_warc(file.name) and (span := whole_range(file.name, file.location)):
        return span.pieces()
    return parts_of([file.name], partial(open_location, file.location), encoding, words=words)


@contextmanager
def _reader(job: ClusterRun) -> Iterator[Workers[Screened]]:
    with _lock:
        pool = _idle[job.run].pop() if _idle[job.run] else None
    if not pool:
        job.screening.reader.checked()
        pool = Workers(job.screening.read_all, 1)
    try:
        yield pool
    except BaseException:
        pool.close()
        raise
    with _lock:
        _idle[job.run].append(pool)
