"""The crawl's loop: fetch ahead, read in order, enter in the books, give."""

import os
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, suppress
from typing import Self

from msgspec import Struct

from specsift.batch.reading import Reading
from specsift.batch.session import Session
from specsift.batch.wrapper_files import load_template
from specsift.catalog import CatalogError
from specsift.catalog.crawls import scratch_ledger
from specsift.crawler import Errand, Pages, Role, pages_of
from specsift.crawler.downloader import Trips
from specsift.crawler.merging import mark_of
from specsift.crawler.pagination import failure_at
from specsift.crawler.pending import Queue
from specsift.crawler.state import Books, Record
from specsift.errors import InputError, UsageError
from specsift.readers.templates import Template, template_text
from specsift.records import Failure
from specsift.sources.http.addresses import parse_url, shown_address, without_credentials
from specsift.sources.sites.urls import page_key, resolve

# Each commit waits for the disk. Pages that come faster than this share one.
_COMMIT_SECONDS = 0.25


class _Order(Struct, frozen=True, kw_only=True):
    """What the caller asked for, checked."""

    url: str
    template: Template | None
    pages: Pages | None
    limit: int | None
    restart: bool
    replay: bool
    reading: Reading
    session: Session


def crawl(
    session: Session,
    url: str | None = None,
    *,
    template: str | os.PathLike[str] | None = None,
    pages: str | int | None = None,
    limit: int | None = None,
    restart: bool = False,
    replay: bool = False,
) -> "Crawl":
    """Carry out `specsift.crawl`, which describes the arguments."""
    if limit is not None and limit < 1:
        raise UsageError(f"limit is {limit}; give a number of at least 1")
    wanted = None if pages is None else pages_of(pages)
    rules = None if template is None else load_template(template)
    if rules:
        url, wanted = url or rules.page_uri, wanted or Pages(rules.first_page, rules.last_page)
    order = _Order(
        url=_checked(url, rules),
        template=rules,
        pages=wanted,
        limit=limit,
        restart=restart,
        replay=replay,
        reading=Reading(packs=session.packs).checked(),
        session=session,
    )
    return Crawl(order)


def _checked(url: str | None, template: Template | None) -> str:
    if not url:
        lack = "the template has no PAGE_URI" if template else "there is nothing to crawl"
        raise UsageError(f"{lack}; give the URL of a category, a home page or a sitemap")
    url = url.strip()
    try:
        parse_url(url)
        if resolve("", without_credentials(url)):
            return url
    except InputError as error:
        if "://" in url:
            raise UsageError(str(error)) from None
    shown = shown_address(url)
    raise UsageError(f"{shown!r} is no full address; give one like https://shop.example/lamps")


class Crawl:
    """A crawl's records, as an iterator. Close it, or use `with`, to leave it before its end.

    `progress` counts the `pages`, `products` and `failures` of all its runs. `resumed` is how
    many products earlier runs had found. Once `is_finished`, `vanished` is the number of sources
    that are gone since the last crawl, or None where that cannot be told.
    """

    def __init__(self, order: _Order) -> None:
        self._order = order
        self._start = resolve("", without_credentials(order.url)) or ""
        self._given = 0
        self.is_finished = False
        self.vanished: int | None = None
        self._records = self._run()
        next(self._records)  # a wrong file is refused here, before the caller opens its output
        self.progress = self._books.progress
        self.resumed = self.progress.products

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Record:
        record = next(self._records)
        assert record is not None
        return record

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def is_cut_short(self) -> bool:
        """Whether it has not reached its end, or has missed pages that may well be there."""
        return not self.is_finished or self.progress.has_gaps

    def close(self) -> None:
        """Stop fetching. With a catalogue, the same crawl goes on from here the next time."""
        self._records.close()

    def _run(self) -> Generator[Record | None, None, None]:
        order = self._order
        with ExitStack() as stack:
            self._books = books = self._open_books(stack)
            yield None
            fetcher = stack.enter_context(order.session.fetcher(revalidate=True))
            reading = order.reading
            if order.session.db is not None:
                reading = reading.experienced(order.session.db, stack)
            trips = Trips(order.url, fetcher, reading, order.pages, order.template)
            if books.progress.home:
                trips.settle(books.progress.home)
            number = order.template.number_of(self._start) if order.template else 1
            number = number if order.pages and number <= order.pages.first else 1
            books.begin(Errand(url=self._start, role=Role.START, number=number))
            self._given = 0 if order.replay else books.progress.given
            yield from self._give(books.kept(self._given))
            if (yield from self._walk(trips)):
                yield from self._end()

    def _open_books(self, stack: ExitStack) -> Books:
        order = self._order
        if order.session.db is None:
            return Books(stack.enter_context(scratch_ledger()), None, "", order.limit)
        catalog = stack.enter_context(order.session.catalog("create"))
        name = ascii(page_key(self._start))[1:-1]
        if order.template:
            name += f" {mark_of(template_text(order.template))}"
        ledger = catalog.crawls.take_up(name, f"{order.pages} {order.limit}", order.restart)
        return Books(ledger, catalog, name, order.limit)

    def _walk(self, trips: Trips) -> Generator[Record, None, bool]:
        """Read until no page is left. False if the site stopped answering first."""
        books, due = self._books, 0.0
        queue = Queue(books, trips)
        while books.room != 0 and queue.fill():
            queue.read_next()
            if failure := queue.outage():
                yield from self._give(queue.enter())
                yield self._outage(failure)
                return False
            if queue.is_due(due):
                yield from self._give(queue.enter())
                due = time.monotonic() + _COMMIT_SECONDS
        return True

    def _give(self, records: Iterable[Record]) -> Iterator[Record]:
        try:
            for record in records:
                self._given += 1
                yield record
        finally:
            with suppress(CatalogError):  # the next write says what is wrong
                self._books.note_given(self._given)

    def _outage(self, failure: Failure) -> Record:
        again = (
            "run the same command later to go on" if self._order.session.db else "try again later"
        )
        cause = f"the site has stopped answering ({failure.error}); {again}"
        self.progress.failures += 1
        return failure_at(self._start, "connection_failed", cause)

    def _end(self) -> Iterator[Record]:
        self.vanished, self.is_finished = self._books.end(), True
        if not (self.progress.products or self.progress.failures):
            self.progress.failures += 1
            where = "in that range of pages" if self.progress.is_partial else "from here"
            cause = (
                f"no product was found {where}; check the address, or try --render or --template"
            )
            yield failure_at(self._start, "no_products", cause)
