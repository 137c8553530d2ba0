"""Fetching an errand's page and having it read, whatever goes wrong."""

from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress

from specsift.batch.failures import error_of, failure_of
from specsift.batch.reading import Reading
from specsift.crawler import Errand, Pages, Role, Scout, TemplateScout, Visit
from specsift.crawler.read_ahead import Preview, Trip
from specsift.errors import InputError
from specsift.readers.templates import Template
from specsift.records import Failure
from specsift.sources.http.fetcher import Fetcher
from specsift.sources.http.messages import Response
from specsift.sources.limits import MAX_BYTES, MAX_SITEMAP_BYTES
from specsift.sources.sites.scope import Bounds

_GONE = ("HTTP 404", "HTTP 410")
_OURS = ("internal_error", "too_deep", "too_large")


class Trips:
    """The requests of one crawl from `start`, the only address that may be private."""

    def __init__(
        self,
        start: str,
        fetcher: Fetcher,
        reading: Reading,
        pages: Pages | None,
        template: Template | None,
    ) -> None:
        self._start = start
        self._fetcher = fetcher
        self._bounds = Bounds(start, fetcher.options)
        self._is_counted = bool(template and template.counter)
        self._preview = Preview(reading)
        self._scout = (
            TemplateScout(template, pages or Pages(), self._bounds, reading.read)
            if template
            else Scout(pages, self._bounds, self._preview.read, self._sitemaps)
        )

    def settle(self, home: str) -> None:
        """Learn where the first page was found."""
        self._bounds.admit(home)
        self._scout.settle(home)

    def set_out(self, errand: Errand) -> Future[Response]:
        """Start fetching an errand's page."""
        limit = MAX_SITEMAP_BYTES if errand.role in (Role.START, Role.SITEMAP) else MAX_BYTES
        return self._fetcher.submit(errand.url, named=self._start, max_bytes=limit)

    def visit(self, errand: Errand, trip: Future[Response], following: Iterable[Trip]) -> Visit:
        """What came of an errand. The pages of the `following` ones may be read with its own."""
        try:
            response = trip.result()
            if errand.role is Role.START:
                self.settle(response.url)
            elif not self._bounds.holds(response.url):
                cause = f"it leads off the site, to {response.url}; add --allow-host to read that"
                raise InputError(errand.url, "address_refused", cause)
            html = response.as_html(response.url)
            if isinstance(self._scout, Scout):
                page = self._preview.page((errand, trip), following)
                visit = self._scout.visit(errand, html, page)
            else:
                visit = self._scout.visit(errand, html)
            visit.url = response.url
        except Exception as error:  # one page's fault, even if it is ours, must not end the crawl
            visit = self._scout.fail(errand, failure_of(errand.url, error))
        is_empty = not visit.finds and visit.contents is None
        is_no_news = visit.failure and is_empty and self._is_expected(errand, visit.failure)
        return Visit(errands=visit.errands) if is_no_news else visit

    def is_site_down(self) -> bool:
        """Whether even the first page cannot be had just now."""
        try:
            self._fetcher.submit(
                self._start, named=self._start, max_bytes=MAX_SITEMAP_BYTES
            ).result()
        except InputError as error:
            return error.is_transient
        return False

    def _is_expected(self, errand: Errand, failure: Failure) -> bool:
        """Dead and forbidden links are on every site, and a counter runs past the last page."""
        if errand.role is Role.SITEMAP and errand.scope == "map":
            return False  # the index that was asked for names it
        if errand.scope == "category" and failure.code == "bot_wall":
            return False  # a subcategory may lie behind it
        if errand.role.is_guess:
            return not (error_of(failure).is_transient or failure.code in _OURS)
        is_gone = failure.code == "http_error" and any(map(failure.error.__contains__, _GONE))
        return errand.role is Role.NEXT and self._is_counted and is_gone

    def _sitemaps(self, url: str) -> list[str]:
        with suppress(InputError):
            return self._fetcher.sitemaps(url, named=self._start).result()
        return []
