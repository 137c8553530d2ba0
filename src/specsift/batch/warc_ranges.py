"""Stretches of a WARC file, which workers read for themselves. Only offsets travel to them."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from specsift.batch.downloads import Loaded
from specsift.batch.failures import failure_of
from specsift.batch.parts import Part, parts_of
from specsift.errors import InputError
from specsift.knowledge.words import Words
from specsift.records import Failure
from specsift.sources.archives.members import UnpackBudget
from specsift.sources.content import GZIP
from specsift.sources.files import named_as_page, unreadable
from specsift.sources.remote import is_remote, open_location
from specsift.sources.streams import can_reopen, open_stream, opens_as_warc

R = TypeVar("R")
# Gives one result for each part, in order.
Reader = Callable[[Iterable[Part]], Iterable[R]]

# Enough that no worker idles for long at the end of a file.
_SPANS_PER_FILE = 128
# Less is not worth a message to a process. More keeps the output waiting, and its records in
# memory, which is the price of few requests where a file is remote.
LEAST_SPAN_BYTES, _MOST_BYTES, _REMOTE_BYTES = 2**16, 2**21, 2**25


class WarcRange(Struct, frozen=True):
    """The records of the file `name`, at `location`, that begin from `start` and before `end`.

    Unless it `is_exact`, the first record has to be sought, and `after` checks what was found.
    """

    name: str
    location: str
    is_gzip: bool
    start: int
    end: int
    is_exact: bool = True

    def cut(self, size: int) -> Iterator["WarcRange"]:
        """The same stretch in pieces of so many bytes."""
        for start in range(self.start, max(self.end, self.start + 1), size):
            is_exact = self.is_exact and start == self.start
            yield replace(self, start=start, end=min(start + size, self.end), is_exact=is_exact)

    def pieces(self, count: int = 1) -> Iterator["WarcRange"]:
        """The same stretch in pieces that suit a worker: about so many, if its size allows."""
        share = min(max((self.end - self.start) // count + 1, LEAST_SPAN_BYTES), _MOST_BYTES)
        return self.cut(_REMOTE_BYTES if is_remote(self.location) else share)

    def after(self, ended: int | None, began: int | None) -> "WarcRange | None":
        """What to read instead, if this span `began` elsewhere than the last one `ended`."""
        if self.is_exact or ended in (None, began):
            return None
        return replace(self, start=ended, is_exact=True)


Piece = Part | WarcRange


class BatchResult(Struct, Generic[R]):
    """What a batch gave. For a span, also where its first record lies, and the next span's."""

    results: list[R | Failure]
    began: int | None = None
    ended: int | None = None


def whole_range(name: str, location: str) -> WarcRange | None:
    """All of a file, if it is a WARC that can be read from any record. Else `parts_of` says why."""
    with suppress(InputError), open_stream(name, partial(open_location, location)) as stream:
        if stream.file and opens_as_warc(stream.head):
            from specsift.sources.archives.warc import Warc

            is_gzip = stream.head.startswith(GZIP)
            if Warc(name, stream.file, is_gzip, UnpackBudget(name, stream.size)).can_be_split():
                return WarcRange(name, location, is_gzip, 0, stream.size())
    return None


def pieces_of(
    inputs: Iterable[Loaded], encoding: str | None = None, *, words: Words
) -> Generator[Piece, None, None]:
    """As `parts_of`, but a WARC file comes as spans."""
    for item in inputs:
        span = None
        if isinstance(item, str) and not named_as_page(item) and can_reopen(item):
            span = whole_range(item, os.path.abspath(item))
        yield from (
            span.pieces(_SPANS_PER_FILE)
            if span
            else parts_of([item], encoding=encoding, words=words)
        )


def read_batch(read: Reader[R], batch: WarcRange | Sequence[Part]) -> BatchResult[R]:
    """What `read` makes of each part."""
    outcome: BatchResult[R] = BatchResult([])
    outcome.results += read(_pages(batch, outcome) if isinstance(batch, WarcRange) else batch)
    return outcome


def _pages(span: WarcRange, outcome: BatchResult[R]) -> Iterator[Part]:
    from specsift.sources.archives.warc import Warc

    try:
        with open_location(span.location) as file:
            # The last record may reach far beyond the span's end.
            allowance = UnpackBudget(span.name, lambda: max(file.tell() - span.start, 0))
            warc = Warc(span.name, file, span.is_gzip, allowance)
            outcome.began = span.start if span.is_exact else warc.find(span.start, span.end)
            if outcome.began is not None:
                for page in warc.pages(outcome.began, span.end):
                    yield failure_of(page, page) if isinstance(page, InputError) else page
            outcome.ended = warc.ended
    except OSError as error:
        yield failure_of(span.name, unreadable(span.name, error))
    except Exception as error:  # one input's fault, even if it is ours, must not end the batch
        yield failure_of(span.name, error)
