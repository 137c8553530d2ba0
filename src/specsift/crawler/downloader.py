"""Fetching a request's page and having it read, whatever goes wrong."""

from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress

from msgspec.structs import replace

from specsift.batch.failures import error_of, failure_of
from specsift.batch.reading import PartReader
from specsift.crawler.page_handler import PageHandler
from specsift.crawler.request import CrawlRequest, PageRange, PageResult, PageRole
from specsift.crawler.template_handler import TemplateHandler
from specsift.document import Page
from specsift.errors import InputError
from specsift.knowledge.words import Words
from specsift.normalize.products import typed
from specsift.readers.product import read_products
from specsift.readers.templates import Template
from specsift.records import Failure, Html, Product
from specsift.sources.content import open_usual_page, unpacked
from specsift.sources.http.fetcher import Fetcher
from specsift.sources.http.messages import Response
from specsift.sources.limits import MAX_BYTES, MAX_SITEMAP_BYTES
from specsift.sources.sites.scope import SiteScope

Download = tuple[CrawlRequest, Future[Response]]

# A parsed page takes six times its size.
_BYTES_TOGETHER = 6_000_000


class ReadAhead:
    """Gives the same pages and records as reading each in its turn would."""

    def __init__(self, reader: PartReader, words: Words) -> None:
        self._words = words
        self._reader = reader
        self._pages: dict[Future[Response], Page] = {}
        self._products: dict[Page, Product] = {}

    def page(self, download: Download, following: Iterable[Download]) -> Page | None:
        """A trip's page, if it has been read along with those before or after it."""
        # What a catalogue learns from one page bears on the next, and packs add further steps.
        if not (download[1] in self._pages or self._reader.auto_wrappers or self._reader.packs):
            self._pages, self._products = {}, {}
            with suppress(Exception):  # reading them one by one shows whose fault it is
                self._read_together([download, *following])
        return self._pages.pop(download[1], None)

    def read(self, html: Html | Product, page: Page | None) -> Product | Failure:
        """As `Reading.read`."""
        if page and (product := self._products.pop(page, None)):
            return replace(product, fetched_at=html.fetched_at)
        return self._reader.read(html, page)

    def _read_together(self, downloader: list[Download]) -> None:
        held = 0
        for request, download in downloader:
            if request.role not in (PageRole.LISTED, PageRole.IN_SITEMAP) or not download.done():
                break
            response = download.result()
            html = unpacked(response.as_html(response.url))
            if not (page := open_usual_page(html, self._words)):
                break
            self._pages[download] = page
            if (held := held + len(html.content)) > _BYTES_TOGETHER:
                break
        pages = list(self._pages.values())
        for page, product in zip(pages, read_products(pages), strict=True):
            self._products[page] = typed(product, self._reader.domain)


_GONE = ("HTTP 404", "HTTP 410")
_OWN_FAULTS = ("internal_error", "too_deep", "too_large")


class Downloader:
    """The requests of one crawl from `start`, the only address that may be private."""

    def __init__(
        self,
        start: str,
        fetcher: Fetcher,
        reader: PartReader,
        pages: PageRange | None,
        template: Template | None,
        words: Words,
    ) -> None:
        self._start = start
        self._fetcher = fetcher
        self._site = SiteScope(start, fetcher.options)
        self._is_counted = bool(template and template.counter)
        self._read_ahead = ReadAhead(reader, words)
        self._handler = (
            TemplateHandler(template, pages or PageRange(), self._site, reader.read, words)
            if template
            else PageHandler(pages, self._site, self._read_ahead.read, self._sitemaps, words)
        )

    def set_home(self, home: str) -> None:
        """Learn where the first page was found."""
        self._site.add_domain(home)
        self._handler.set_home(home)

    def submit(self, request: CrawlRequest) -> Future[Response]:
        """Start fetching a request's page."""
        limit = (
            MAX_SITEMAP_BYTES if request.role in (PageRole.START, PageRole.SITEMAP) else MAX_BYTES
        )
        return self._fetcher.submit(request.url, named=self._start, max_bytes=limit)

    def handle(
        self, request: CrawlRequest, download: Future[Response], following: Iterable[Download]
    ) -> PageResult:
        """What came of a request. The pages of the `following` ones may be read with its own."""
        try:
            response = download.result()
            if request.role is PageRole.START:
                self.set_home(response.url)
            elif not self._site.contains(response.url):
                cause = f"it leads off the site, to {response.url}; add --allow-host to read that"
                raise InputError(request.url, "address_refused", cause)
            html = response.as_html(response.url)
            if isinstance(self._handler, PageHandler):
                page = self._read_ahead.page((request, download), following)
                result = self._handler.handle(request, html, page)
            else:
                result = self._handler.handle(request, html)
            result.url = response.url
        except Exception as error:  # one page's fault, even if it is ours, must not end the crawl
            result = self._handler.fail(request, failure_of(request.url, error))
        is_empty = not result.items and result.listing_fingerprint is None
        is_unremarkable = result.failure and is_empty and self._is_expected(request, result.failure)
        return PageResult(requests=result.requests) if is_unremarkable else result

    def is_site_down(self) -> bool:
        """Whether even the first page cannot be had just now."""
        try:
            self._fetcher.submit(
                self._start, named=self._start, max_bytes=MAX_SITEMAP_BYTES
            ).result()
        except InputError as error:
            return error.is_transient
        return False

    def _is_expected(self, request: CrawlRequest, failure: Failure) -> bool:
        """Dead and forbidden links are on every site, and a counter runs past the last page."""
        if request.role is PageRole.SITEMAP and request.scope == "map":
            return False  # the index that was asked for names it
        if request.scope == "category" and failure.code == "bot_wall":
            return False  # a subcategory may lie behind it
        if request.role.is_speculative:
            return not (error_of(failure).is_transient or failure.code in _OWN_FAULTS)
        is_gone = failure.code == "http_error" and any(map(failure.error.__contains__, _GONE))
        return request.role is PageRole.NEXT_PAGE and self._is_counted and is_gone

    def _sitemaps(self, url: str) -> list[str]:
        with suppress(InputError):
            return self._fetcher.sitemaps(url, named=self._start).result()
        return []
