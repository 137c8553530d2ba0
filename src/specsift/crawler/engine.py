"""The crawl's loop: fetch ahead, read in order, enter in the books, give."""

import os
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, suppress
from typing import Self

from msgspec import Struct

from specsift.batch.failures import error_of
from specsift.batch.reading import PartReader
from specsift.batch.session import Session
from specsift.batch.wrapper_files import load_template
from specsift.catalog import CatalogError
from specsift.catalog.crawls import scratch_store
from specsift.crawler.downloader import Downloader
from specsift.crawler.merging import fingerprint
from specsift.crawler.pagination import failure_at
from specsift.crawler.request import CrawlRequest, PageRange, PageResult, PageRole, parse_page_range
from specsift.crawler.state import CrawlRecord, CrawlState
from specsift.errors import InputError, UsageError
from specsift.knowledge.words import Words
from specsift.readers.templates import Template, template_text
from specsift.records import Failure
from specsift.sources.http.addresses import parse_url, shown_address, without_credentials
from specsift.sources.http.messages import Response
from specsift.sources.sites.urls import page_key, resolve

# Pages asked for ahead of their turn. More are chosen when half are read, whatever the clock
# says, so the order of the records depends on the site alone.
_AHEAD = 16
# After so many pages in a row that could not be had, the site itself may be down.
_FAILURES_BEFORE_CHECK = 8


class _Pipeline:
    """Fetches ahead, and reads in order."""

    def __init__(self, state: CrawlState, downloader: Downloader) -> None:
        self._state = state
        self._downloader = downloader
        self._ahead: deque[tuple[CrawlRequest, Future[Response]]] = deque()
        self._read: list[tuple[CrawlRequest, PageResult]] = []
        # Held back, so that after an outage they are tried again rather than given as failed.
        self._held_back: list[tuple[CrawlRequest, PageResult]] = []
        # Whether the books had no further page when last asked, and have learnt of none since.
        self._is_drained = False

    def fill(self) -> bool:
        """Ask for more pages if it is time. False if none is left."""
        count = min(_AHEAD, self._state.remaining or _AHEAD) - len(self._ahead)
        if self._wants_more and count > 0:
            busy = {request.key for request, _ in (*self._ahead, *self._held_back)}
            requests = self._state.first(count, busy)
            self._ahead += ((request, self._downloader.submit(request)) for request in requests)
            self._is_drained = len(requests) < count
        return bool(self._ahead)

    def read_next(self) -> None:
        """Wait for the page whose turn it is, and read it."""
        request, download = self._ahead.popleft()
        if current := self._state.latest(request):
            result, progress = (
                self._downloader.handle(current, download, self._ahead),
                self._state.progress,
            )
            progress.home = progress.home or result.url
            self._held_back.append((current, result))
            if current.role is PageRole.START or not (
                result.failure and error_of(result.failure).is_transient
            ):
                self._release()

    def outage(self) -> Failure | None:
        """The last of a run of failures, if the site as a whole has stopped answering."""
        if self._held_back and (not self._ahead or len(self._held_back) >= _FAILURES_BEFORE_CHECK):
            if self._downloader.is_site_down():
                return self._held_back[-1][1].failure
            self._release()
        return None

    def is_due(self, deadline: float) -> bool:
        """Whether to enter what is read: it bears on what comes next, or it would wait too long."""
        if self._wants_more or any(result.requests or result.next_page for _, result in self._read):
            return True
        if self._ahead[0][0].role is PageRole.LONE_SPEC_PAGE:  # an overview may have a claim on it
            return True
        left = deadline - time.monotonic()
        return left <= 0 or not wait([self._ahead[0][1]], left).done

    def commit(self) -> list[CrawlRecord]:
        """Enter what is read in the books, and give its records."""
        read, self._read = self._read, []
        if any(result.requests or result.next_page for _, result in read):
            self._is_drained = False
        return self._state.commit(read)

    @property
    def _wants_more(self) -> bool:
        return not self._ahead or (len(self._ahead) <= _AHEAD // 2 and not self._is_drained)

    def _release(self) -> None:
        self._read += self._held_back
        self._held_back = []


# Each commit waits for the disk. Pages that come faster than this share one.
_COMMIT_SECONDS = 0.25


class _CrawlSettings(Struct, frozen=True, kw_only=True):
    """What the caller asked for, checked."""

    url: str
    template: Template | None
    pages: PageRange | None
    limit: int | None
    restart: bool
    replay: bool
    reader: PartReader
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
    wanted = None if pages is None else parse_page_range(pages)
    rules = None if template is None else load_template(template)
    if rules:
        url, wanted = url or rules.page_uri, wanted or PageRange(rules.first_page, rules.last_page)
    settings = _CrawlSettings(
        url=_checked(url, rules),
        template=rules,
        pages=wanted,
        limit=limit,
        restart=restart,
        replay=replay,
        reader=PartReader(packs=session.packs).checked(),
        session=session,
    )
    return Crawl(settings, session.domain.words)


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

    def __init__(self, settings: _CrawlSettings, words: Words) -> None:
        self._words = words
        self._settings = settings
        self._start = resolve("", without_credentials(settings.url)) or ""
        self._delivered = 0
        self.is_finished = False
        self.vanished: int | None = None
        self._records = self._run()
        next(self._records)  # a wrong file is refused here, before the caller opens its output
        self.progress = self._state.progress
        self.resumed = self.progress.products

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> CrawlRecord:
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

    def _run(self) -> Generator[CrawlRecord | None, None, None]:
        settings = self._settings
        with ExitStack() as stack:
            self._state = state = self._open_state(stack)
            yield None
            fetcher = stack.enter_context(settings.session.fetcher(revalidate=True))
            reader = settings.reader
            if settings.session.db is not None:
                reader = reader.with_auto_wrappers(settings.session.db, stack)
            downloader = Downloader(
                settings.url, fetcher, reader, settings.pages, settings.template, self._words
            )
            if state.progress.home:
                downloader.set_home(state.progress.home)
            number = settings.template.number_of(self._start) if settings.template else 1
            number = number if settings.pages and number <= settings.pages.first else 1
            state.begin(CrawlRequest(url=self._start, role=PageRole.START, number=number))
            self._delivered = 0 if settings.replay else state.progress.delivered
            yield from self._deliver(state.stored_records(self._delivered))
            if (yield from self._crawl_pages(downloader)):
                yield from self._end()

    def _open_state(self, stack: ExitStack) -> CrawlState:
        settings = self._settings
        if settings.session.db is None:
            return CrawlState(
                stack.enter_context(scratch_store()), None, "", settings.limit, self._words
            )
        catalog = stack.enter_context(settings.session.catalog("create"))
        name = ascii(page_key(self._start))[1:-1]
        if settings.template:
            name += f" {fingerprint(template_text(settings.template))}"
        store = catalog.crawls.take_up(name, f"{settings.pages} {settings.limit}", settings.restart)
        return CrawlState(store, catalog, name, settings.limit, self._words)

    def _crawl_pages(self, downloader: Downloader) -> Generator[CrawlRecord, None, bool]:
        """Read until no page is left. False if the site stopped answering first."""
        state, due = self._state, 0.0
        pipeline = _Pipeline(state, downloader)
        while state.remaining != 0 and pipeline.fill():
            pipeline.read_next()
            if failure := pipeline.outage():
                yield from self._deliver(pipeline.commit())
                yield self._outage(failure)
                return False
            if pipeline.is_due(due):
                yield from self._deliver(pipeline.commit())
                due = time.monotonic() + _COMMIT_SECONDS
        return True

    def _deliver(self, records: Iterable[CrawlRecord]) -> Iterator[CrawlRecord]:
        try:
            for record in records:
                self._delivered += 1
                yield record
        finally:
            with suppress(CatalogError):  # the next write says what is wrong
                self._state.save_delivered(self._delivered)

    def _outage(self, failure: Failure) -> CrawlRecord:
        again = (
            "run the same command later to go on"
            if self._settings.session.db
            else "try again later"
        )
        cause = f"the site has stopped answering ({failure.error}); {again}"
        self.progress.failures += 1
        return failure_at(self._start, "connection_failed", cause)

    def _end(self) -> Iterator[CrawlRecord]:
        self.vanished, self.is_finished = self._state.end(), True
        if not (self.progress.products or self.progress.failures):
            self.progress.failures += 1
            where = "in that range of pages" if self.progress.is_partial else "from here"
            cause = (
                f"no product was found {where}; check the address, or try --render or --template"
            )
            yield failure_at(self._start, "no_products", cause)
