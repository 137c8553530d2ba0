"""Entering what a crawl has read: the agenda, the catalogue and the records, in one step."""

from collections.abc import Iterator, Sequence

import msgspec

from specsift.batch.failures import error_of
from specsift.catalog import Catalog
from specsift.catalog.crawls import Ledger
from specsift.catalog.writer import Clerk
from specsift.crawler import Errand, Role, Visit
from specsift.crawler.frontier import Agenda, Progress
from specsift.publish.json import to_json
from specsift.records import Failure, Listed, Product
from specsift.sources.sites.urls import page_key

Record = Product | Failure


class Books:
    """One run's accounts. `name` is the crawl's in the catalogue, if there is one."""

    def __init__(
        self, ledger: Ledger, catalog: Catalog | None, name: str, limit: int | None
    ) -> None:
        self.progress = msgspec.json.decode(ledger.progress or b"{}", type=Progress)
        self._ledger = ledger
        self._agenda = Agenda(ledger, self.progress)
        self._catalog = catalog
        self._clerk = catalog and Clerk(catalog, name)
        self._name = name
        self._limit = limit
        self._saved = msgspec.json.encode(self.progress)

    @property
    def room(self) -> int | None:
        """How many more products are wanted; None if all."""
        return None if self._limit is None else self._limit - self.progress.products

    def begin(self, start: Errand) -> None:
        """Queue the first page, unless an earlier run did."""
        with self._ledger.transaction():
            self._agenda.begin(start)

    def first(self, count: int, busy: set[str]) -> list[Errand]:
        """Up to `count` errands whose turn it is, besides those under the keys in `busy`."""
        with self._ledger.transaction():
            errands = self._agenda.first(count, busy)
            self._save()
        return errands

    def latest(self, errand: Errand) -> Errand | None:
        """An errand with what has been learnt since it was given out; None if it is done."""
        return self._agenda.latest(errand)

    def enter(self, visits: Sequence[tuple[Errand, Visit]]) -> list[Record]:
        """Close errands, and give their records once all that is on disk."""
        before = self._count
        with self._ledger.transaction():
            records = [r for errand, visit in visits for r in self._entered(errand, visit)]
            for number, record in enumerate(records if self._catalog else (), before):
                self._ledger.keep(number, to_json(record).encode())
            self._save()
        return records

    def kept(self, start: int) -> Iterator[Record]:
        """The records that earlier runs entered, from one on."""
        for number in range(start, self._count):
            fields = msgspec.json.decode(self._ledger.record(number))
            if "error" in fields:
                yield msgspec.convert(fields, Failure)
            else:
                yield msgspec.convert(fields, Listed if "where" in fields else Product)

    def note_given(self, count: int) -> None:
        """Keep how many records have reached the caller, and leave the rest as it was saved."""
        saved = msgspec.json.decode(self._saved, type=Progress)
        if self._catalog and count > saved.given:
            saved.given = self.progress.given = count
            with self._ledger.transaction():
                self._saved = msgspec.json.encode(saved)
                self._ledger.save(self._saved)

    def end(self) -> int | None:
        """Close the crawl. Gives how many sources have vanished, or None if that cannot be told."""
        progress, vanished = self.progress, None
        with self._ledger.transaction():
            if self._catalog and progress.products and not progress.is_partial and self.room != 0:
                vanished = self._catalog.mark_unseen(self._name, self._ledger.started)
            self._ledger.end()
        return vanished

    @property
    def _count(self) -> int:
        return self.progress.products + self.progress.failures

    def _save(self) -> None:
        if (progress := msgspec.json.encode(self.progress)) != self._saved:
            self._ledger.save(progress)
            self._saved = progress

    def _entered(self, errand: Errand, visit: Visit) -> list[Record]:
        if self.room == 0:
            return []
        progress = self.progress
        products = self._agenda.enter(errand, visit, self.room)
        failures = [visit.failure] if visit.failure else []
        progress.pages += visit.url is not None
        progress.products += len(products)
        progress.failures += len(failures)
        progress.is_partial |= visit.is_partial
        progress.has_gaps |= _leaves_gap(errand, visit)
        if not (self._catalog and self._clerk):
            return [*products, *failures]
        if len(products) < len(visit.finds):  # an earlier crawl may have kept this copy
            self._catalog.mark_seen(page_key(errand.url), self._name)
        # A product that is still listed has not vanished, whatever became of its page.
        if failures and visit.finds:
            return [*self._clerk.store(products), *failures]
        return self._clerk.store([*products, *failures]) if products or failures else []


def _leaves_gap(errand: Errand, visit: Visit) -> bool:
    """Whether part of a listing was missed, or a page that may well be there."""
    if not visit.failure:
        return False
    is_listing = errand.role in (Role.START, Role.NEXT, Role.SITEMAP) or visit.contents is not None
    return is_listing or error_of(visit.failure).is_transient or visit.failure.code == "bot_wall"
