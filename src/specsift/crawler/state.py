"""Storing a fetched page's products and queueing its links, in one transaction."""

from collections.abc import Iterator, Sequence

import msgspec

from specsift.batch.failures import error_of
from specsift.catalog import Catalog
from specsift.catalog.crawls import CrawlStore
from specsift.catalog.writer import CatalogWriter
from specsift.crawler.frontier import CrawlFrontier, CrawlProgress
from specsift.crawler.request import CrawlRequest, PageResult, PageRole
from specsift.knowledge.words import Words
from specsift.publish.json import to_json
from specsift.records import Failure, Listed, Product
from specsift.sources.sites.urls import page_key

CrawlRecord = Product | Failure


class CrawlState:
    """One run's accounts. `name` is the crawl's in the catalogue, if there is one."""

    def __init__(
        self,
        store: CrawlStore,
        catalog: Catalog | None,
        name: str,
        limit: int | None,
        words: Words,
    ) -> None:
        self.progress = msgspec.json.decode(store.progress or b"{}", type=CrawlProgress)
        self._store = store
        self._frontier = CrawlFrontier(store, self.progress, words)
        self._catalog = catalog
        self._writer = catalog and CatalogWriter(catalog, name)
        self._name = name
        self._limit = limit
        self._saved = msgspec.json.encode(self.progress)

    @property
    def remaining(self) -> int | None:
        """How many more products are wanted; None if all."""
        return None if self._limit is None else self._limit - self.progress.products

    def begin(self, start: CrawlRequest) -> None:
        """Queue the first page, unless an earlier run did."""
        with self._store.transaction():
            self._frontier.begin(start)

    def first(self, count: int, busy: set[str]) -> list[CrawlRequest]:
        """Up to `count` requests whose turn it is, besides those under the keys in `busy`."""
        with self._store.transaction():
            requests = self._frontier.first(count, busy)
            self._save()
        return requests

    def latest(self, request: CrawlRequest) -> CrawlRequest | None:
        """A request with what has been learnt since it was given out; None if it is done."""
        return self._frontier.latest(request)

    def commit(self, results: Sequence[tuple[CrawlRequest, PageResult]]) -> list[CrawlRecord]:
        """Close requests, and give their records once all that is on disk."""
        before = self._count
        with self._store.transaction():
            records = [
                r for request, result in results for r in self._record_result(request, result)
            ]
            for number, record in enumerate(records if self._catalog else (), before):
                self._store.keep(number, to_json(record).encode())
            self._save()
        return records

    def stored_records(self, start: int) -> Iterator[CrawlRecord]:
        """The records that earlier runs entered, from one on."""
        for number in range(start, self._count):
            fields = msgspec.json.decode(self._store.record(number))
            if "error" in fields:
                yield msgspec.convert(fields, Failure)
            else:
                yield msgspec.convert(fields, Listed if "where" in fields else Product)

    def save_delivered(self, count: int) -> None:
        """Keep how many records have reached the caller, and leave the rest as it was saved."""
        saved = msgspec.json.decode(self._saved, type=CrawlProgress)
        if self._catalog and count > saved.delivered:
            saved.delivered = self.progress.delivered = count
            with self._store.transaction():
                self._saved = msgspec.json.encode(saved)
                self._store.save(self._saved)

    def end(self) -> int | None:
        """Close the crawl. Gives how many sources have vanished, or None if that cannot be told."""
        progress, vanished = self.progress, None
        with self._store.transaction():
            if (
                self._catalog
                and progress.products
                and not progress.is_partial
                and self.remaining != 0
            ):
                vanished = self._catalog.mark_unseen(self._name, self._store.started)
            self._store.end()
        return vanished

    @property
    def _count(self) -> int:
        return self.progress.products + self.progress.failures

    def _save(self) -> None:
        if (progress := msgspec.json.encode(self.progress)) != self._saved:
            self._store.save(progress)
            self._saved = progress

    def _record_result(self, request: CrawlRequest, result: PageResult) -> list[CrawlRecord]:
        if self.remaining == 0:
            return []
        progress = self.progress
        products = self._frontier.commit(request, result, self.remaining)
        failures = [result.failure] if result.failure else []
        progress.pages += result.url is not None
        progress.products += len(products)
        progress.failures += len(failures)
        progress.is_partial |= result.is_partial
        progress.has_gaps |= _leaves_gap(request, result)
        if not (self._catalog and self._writer):
            return [*products, *failures]
        if len(products) < len(result.items):  # an earlier crawl may have kept this copy
            self._catalog.mark_seen(page_key(request.url), self._name)
        # A product that is still listed has not vanished, whatever became of its page.
        if failures and result.items:
            return [*self._writer.store(products), *failures]
        return self._writer.store([*products, *failures]) if products or failures else []


def _leaves_gap(request: CrawlRequest, result: PageResult) -> bool:
    """Whether part of a listing was missed, or a page that may well be there."""
    if not result.failure:
        return False
    is_listing = (
        request.role in (PageRole.START, PageRole.NEXT_PAGE, PageRole.SITEMAP)
        or result.listing_fingerprint is not None
    )
    return is_listing or error_of(result.failure).is_transient or result.failure.code == "bot_wall"
