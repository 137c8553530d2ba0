"""Storing a run's records in a catalogue as they pass."""

import os
import time
from array import array
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from datetime import UTC, datetime
from http import HTTPStatus
from itertools import islice
from typing import NamedTuple, TypeVar, cast

import msgspec
from msgspec.structs import replace

from specsift.catalog import Catalog, Observation
from specsift.catalog.addresses import (
    UPLOAD,
    address_of,
    observation_of,
    row_observations,
    row_source,
)
from specsift.catalog.editions import TableReading
from specsift.catalog.row_matching import RowMatcher
from specsift.knowledge.domain import Domain
from specsift.publish.json import to_json
from specsift.records import Failure, Listed, Missing, Product

R = TypeVar("R", bound=Product | Failure)

NOT_STORED = "Nothing was stored in the catalogue, as no product was read."

# Each commit waits for the disk. Records that come faster than this share one.
_COMMIT_SECONDS = 0.25
# Rows come by the thousand a second, and another writer waits while a batch is written.
_MAX_BATCH = 500
# So many rows are matched with the stored ones together, and held in memory meanwhile.
_MATCHED_ROWS = 5000
_GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)


class Lists(NamedTuple):
    """What the user says of a run's tables: whose they are, and that they hold only some rows.

    `others` names the uploads that came with them, which are not the same lists.
    """

    supplier: str | None = None
    partial: bool = False
    others: tuple[str, ...] = ()


def catalogued(
    records: Generator[R, None, None],
    db: str | os.PathLike[str],
    domain: Domain | None = None,
    lists: Lists | None = None,
) -> Generator[R, None, None]:
    """The same records, each given only once it is on disk. The file is opened at once."""

    def run() -> Generator[R | None, None, None]:
        with closing(records), Catalog(db, "create", domain) as catalog:
            yield None
            yield from CatalogWriter(catalog, lists=lists).passing(records)

    started = run()
    next(started)  # a wrong file is refused here and now, before the caller opens its output
    return cast(Generator[R, None, None], started)


class _Table:
    """One reading of a table. A position that comes a second time begins another."""

    def __init__(self, file: str, matcher: RowMatcher) -> None:
        self.file = file
        self.matcher = matcher
        self.positions: set[int] = set()
        self.sources = array("q")
        #: The fields of an offer that some row has.
        self.stated: set[str] = set()
        self.has_names = False
        self.is_broken = False


class _Group(NamedTuple):
    """Consecutive rows of a table, with the failures among them, or else any single record."""

    table: _Table | None
    records: list[Product | Failure]


class CatalogWriter:
    """Enters one run's records in a catalogue. `crawl` names the run for `Catalog.mark_unseen`."""

    def __init__(
        self, catalog: Catalog, crawl: str | None = None, lists: Lists | None = None
    ) -> None:
        self._lists = lists or Lists()
        self._unclosed: list[_Table] = []
        # The tables of which a row could not be read, be it the first.
        self._failed: set[str] = set()
        self._catalog = catalog
        self._crawl = crawl
        self._tables: dict[str, _Table] = {}
        # Two files that are uploaded together under one name are two lists.
        self._uploaded_lists = set(lists.others if lists else ())

    def passing(self, records: Iterable[R]) -> Generator[R, None, None]:
        """The records as `store` gives them. No lock is held while the next one is awaited."""
        batch: list[_Group] = []
        count, due = 0, 0.0
        for group in self._groups(records):
            batch.append(group)
            count += len(group.records)
            if time.monotonic() >= due or count >= _MAX_BATCH:
                yield from cast(Iterator[R], self._stored(batch))
                batch, count, due = [], 0, time.monotonic() + _COMMIT_SECONDS
        if batch:
            yield from cast(Iterator[R], self._stored(batch))
        self.finish()

    def finish(self) -> None:
        """Note that the tables stored so far are complete, so that rows which they lack vanish."""
        later = Counter(source for table in self._unclosed[1:] for source in table.sources)
        for index, table in enumerate(self._unclosed):
            for source in table.sources if index else ():
                later[source] -= 1
                if not later[source]:
                    del later[source]
            may_be_whole = table.has_names and not (table.is_broken or self._lists.partial)
            address, has_prices = address_of(table.file), "price" in table.stated
            self._catalog.close_table(
                TableReading(address, table.sources, later, may_be_whole, has_prices)
            )
        self._unclosed.clear()

    def store(self, records: Sequence[R]) -> list[R]:
        """Store records in one transaction. Gives each with its `id` and time, or with a note."""
        with self._catalog.transaction():
            return cast(list[R], list(self._stored(self._groups(records))))

    def _groups(self, records: Iterable[Product | Failure]) -> Iterator[_Group]:
        rows = _Group(None, [])
        for record in records:
            table = self._table_of(record)
            if rows.records and (table is not rows.table or len(rows.records) == _MATCHED_ROWS):
                yield rows
                rows = _Group(None, [])
            if not table:
                yield _Group(None, [record])
            elif rows.records:
                rows.records.append(record)
            else:
                rows = _Group(table, [record])
        if rows.records:
            yield rows

    def _table_of(self, record: Product | Failure) -> _Table | None:
        row = None if isinstance(record, Listed) else row_source(record.source)
        table = self._tables.get(row.file if row else record.source)
        if table and isinstance(record, Failure):
            table.is_broken = True
        if not row:
            return None
        if isinstance(record, Failure):
            self._failed.add(row.file)
            return table
        if not table or hash(row.position) in table.positions:
            file = _encodable(record).source.removesuffix(row.position)
            matcher = self._catalog.row_matcher(
                address_of(file), self._uploaded_lists, self._lists.supplier
            )
            table = self._tables[row.file] = _Table(file, matcher)
            table.is_broken = row.file in self._failed
            self._unclosed.append(table)
        table.positions.add(hash(row.position))
        return table

    def _stored(self, groups: Iterable[_Group]) -> Iterator[Product | Failure]:
        entered = (record for group in groups for record in self._entered(group))
        while True:
            with self._catalog.transaction():
                batch = list(islice(entered, _MAX_BATCH))
            yield from batch
            if len(batch) < _MAX_BATCH:
                return

    def _entered(self, group: _Group) -> Iterator[Product | Failure]:
        now = datetime.now(UTC)
        products = [
            replace(record, fetched_at=record.fetched_at or now)
            for record in group.records
            if isinstance(record, Product)
        ]
        observed = zip(products, self._observed(group.table, products), strict=True)
        for record in group.records:
            if isinstance(record, Failure):
                self._note_failure(record)
                yield record
                continue
            timed, seen = next(observed)
            if stored := self._catalog.store(seen, self._crawl):
                if group.table:
                    group.table.sources.append(stored.source)
                product = stored.product
                yield replace(self._catalog.reviews.applied(timed, product, seen.place), id=product)
            else:
                yield replace(record, id=None, notes=(*record.notes, NOT_STORED))

    def _observed(self, table: _Table | None, products: list[Product]) -> list[Observation]:
        products = list(map(_encodable, products))
        if not table:
            return list(map(observation_of, products))
        by_link = not self._lists.supplier
        rows = table.matcher.matched(list(row_observations(table.file, products, by_link)))
        if table.file.startswith(UPLOAD) and table.matcher.list:
            self._uploaded_lists.add(table.matcher.list.name)
        table.has_names |= bool(self._lists.supplier) or any(p.name for p in products)
        table.stated |= {field for product in products for field in _stated(product)}
        blanks = (table.stated.difference(_given(row.record)) for row in rows)
        return [replace(row, blank=tuple(blank)) for row, blank in zip(rows, blanks, strict=True)]

    def _note_failure(self, failure: Failure) -> None:
        if isinstance(failure, Missing):
            return
        if failure.code == "http_error" and failure.status in _GONE:
            self._catalog.mark_gone(address_of(failure.source))
        elif self._crawl:
            self._catalog.mark_seen(address_of(failure.source), self._crawl)


def _given(record: Product) -> Iterator[str]:
    return (field for field in ("price", "availability") if getattr(record, field))


def _stated(record: Product) -> Iterator[str]:
    """The offer's fields that a row has. A price such as "on request" is among its pairs."""
    yield from _given(record)
    if any(spec.attribute == "price" for spec in record.specs) or any(
        v.price for v in record.variants
    ):
        yield "price"


def _encodable(record: Product) -> Product:
    """SQLite takes no lone surrogate, as in a file name that is not UTF-8."""
    try:
        msgspec.json.encode(record)
    except UnicodeEncodeError:
        return msgspec.json.decode(to_json(record), type=type(record))
    return record
