"""Using the machine's cores where the input proves large enough to gain from them."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from specsift.batch.downloads import Loaded
from specsift.batch.warc_ranges import (
    LEAST_SPAN_BYTES,
    Piece,
    Reader,
    WarcRange,
    pieces_of,
    read_batch,
)
from specsift.knowledge.words import Words
from specsift.records import Failure
from specsift.sources.archives.members import Archived

if TYPE_CHECKING:
    from specsift.batch.workers import Workers

R = TypeVar("R")

# Each takes some 100 MB, and one process hands out the work and writes all the records.
_MOST_WORKERS = 16
# About twice what a worker takes to start. An input that has lasted so long is likely to go on.
_SECONDS_ALONE = 1.0
_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def read_on_cores(
    read: Reader[R],
    inputs: Iterable[Loaded],
    workers: int | None,
    stack: ExitStack,
    encoding: str | None = None,
    *,
    words: Words,
) -> Iterator[R | Failure]:
    """What `read` makes of each part, in order, with so many workers or as many as will gain."""
    pieces = stack.enter_context(closing(pieces_of(inputs, encoding, words=words)))
    if workers:
        return _workers(read, workers, stack).map(pieces)
    return read_gradually(read, pieces, stack)


def _usable_cores() -> int:
    """How many workers to start unasked. One within a process of the caller's own pool."""
    multiprocessing = sys.modules.get("multiprocessing")
    if getattr(sys, "frozen", False) or (multiprocessing and multiprocessing.parent_process()):
        return 1
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # a container sees every core, but may use only some
        quota, period = map(int, _QUOTA.read_text().split())
        cores = min(cores, max(quota // period, 1))
    return min(cores, _MOST_WORKERS)


def read_gradually(
    read: Reader[R], pieces: Iterable[Piece], stack: ExitStack
) -> Iterator[R | Failure]:
    """The results in order. This process reads until workers are worth starting, and are ready.

    Only files count: downloads wait for their servers, and rows are typed as fast as they are sent.
    A WARC that is cut into more than the least spans is known to be large from its start.
    """
    pieces, cores, spent, ended = iter(pieces), _usable_cores(), 0.0, None
    workers: Workers[R] | None = None
    for piece in pieces:
        is_large = isinstance(piece, WarcRange) and piece.end - piece.start > LEAST_SPAN_BYTES
        if isinstance(piece, WarcRange):
            piece = piece.after(ended, None) or piece
        if not workers and cores > 1 and (is_large or spent > _SECONDS_ALONE):
            workers = _workers(read, cores, stack)
            workers.warm()
        if workers and (workers.is_ready(wait=is_large)):
            yield from workers.map(chain([piece], pieces))
            return
        begun = time.thread_time()
        outcome = read_batch(read, piece if isinstance(piece, WarcRange) else [piece])
        spent += (time.thread_time() - begun) * isinstance(piece, str | WarcRange | Archived)
        ended = outcome.ended
        yield from outcome.results


def _workers(read: Reader[R], count: int, stack: ExitStack) -> "Workers[R]":
    from specsift.batch.workers import Workers

    return stack.enter_context(Workers(read, count))
