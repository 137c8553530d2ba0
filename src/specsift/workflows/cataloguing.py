"""Storing a run's records in a catalogue as they pass."""

import os
import re
import time
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from datetime import UTC, datetime
from typing import TypeVar, cast

import msgspec
from msgspec.structs import replace

from specsift.catalog import Catalog
from specsift.knowledge.domain import Domain
from specsift.publish.json import to_json
from specsift.records import Failure, Missing, Product
from specsift.workflows.addresses import Addresses, address_of

R = TypeVar("R", bound=Product | Failure)

NOT_STORED = "Nothing was stored in the catalogue, as no product was read."

# Each commit waits for the disk. Records that come faster than this share one.
_COMMIT_SECONDS = 0.25
# Rows come by the thousand a second, and another writer waits while a batch is written.
_MAX_BATCH = 500
_GONE = re.compile(r"the server answered HTTP (?:404|410)\b")


def catalogued(
    records: Generator[R, None, None], db: str | os.PathLike[str], domain: Domain | None = None
) -> Generator[R, None, None]:
    """The same records, each given only once it is on disk. The file is opened at once."""

    def run() -> Generator[R | None, None, None]:
        with closing(records), Catalog(db, "create", domain) as catalog:
            yield None
            yield from Clerk(catalog).passing(records)

    started = run()
    next(started)  # a wrong file is refused here and now, before the caller opens its output
    return cast(Generator[R, None, None], started)


class Clerk:
    """Enters one run's records in a catalogue. `crawl` names the run for `Catalog.mark_unseen`."""

    def __init__(self, catalog: Catalog, crawl: str | None = None) -> None:
        self._catalog = catalog
        self._crawl = crawl
        self._addresses = Addresses()

    def passing(self, records: Iterable[R]) -> Generator[R, None, None]:
        """The records as `store` gives them. No lock is held while the next one is awaited."""
        batch: list[R] = []
        due = 0.0
        for record in records:
            batch.append(record)
            if time.monotonic() >= due or len(batch) == _MAX_BATCH:
                yield from self.store(batch)
                batch, due = [], time.monotonic() + _COMMIT_SECONDS
        if batch:
            yield from self.store(batch)

    def store(self, records: Sequence[R]) -> list[R]:
        """Store records in one transaction. Gives each with its `id` and time, or with a note."""
        with self._catalog.transaction():
            return [cast(R, self._entered(record)) for record in records]

    def _entered(self, record: Product | Failure) -> Product | Failure:
        if isinstance(record, Missing):
            return record
        if isinstance(record, Failure):
            if record.code == "http_error" and _GONE.search(record.error):
                self._catalog.mark_gone(address_of(record.source))
            elif self._crawl:
                self._catalog.mark_seen(address_of(record.source), self._crawl)
            return record
        timed = replace(record, fetched_at=record.fetched_at or datetime.now(UTC))
        seen = self._addresses.observation(timed)
        if not _is_encodable(seen):
            mended = msgspec.json.decode(to_json(timed), type=type(timed))
            seen = self._addresses.observation(mended)
        if product := self._catalog.store(seen, self._crawl):
            return replace(self._catalog.reviews.applied(timed, product, seen.place), id=product)
        return replace(record, id=None, notes=(*record.notes, NOT_STORED))


def _is_encodable(value: object) -> bool:
    """SQLite takes no lone surrogate, as in a file name that is not UTF-8."""
    try:
        msgspec.json.encode(value)
    except UnicodeEncodeError:
        return False
    return True
