"""Turning a listing's pages, within the range that is wanted."""

from collections.abc import Sequence

from specsift.crawler.merging import fingerprint
from specsift.crawler.request import CrawlRequest, PageRange, PageResult, PageRole
from specsift.errors import ErrorCode, InputError
from specsift.records import Failure
from specsift.sources.sites.scope import SiteScope
from specsift.sources.sites.urls import resolve


class Paginator:
    """Settles, for each page of a listing, whether its products count and what follows it."""

    def __init__(self, pages: PageRange, site: SiteScope) -> None:
        self._pages = pages
        self._site = site

    def wants(self, request: CrawlRequest) -> bool:
        """Whether the products on this page are in the range."""
        return request.number >= self._pages.first

    def result_for(
        self,
        request: CrawlRequest,
        shown: Sequence[str],
        following: str | None,
        region: str | None = None,
    ) -> PageResult:
        """The visit to a page that has `shown` these products, without its requests for them."""
        listing = request.listing or request.key
        result = PageResult(
            listing_fingerprint=fingerprint(listing, sorted(shown)),
            is_partial=not self.wants(request),
        )
        if not (url := resolve("", following or "")):
            return result
        if request.number == self._pages.last:
            result.is_partial = True
            return result
        if not self._site.contains(url):
            cause = "the listing goes on here, off the site; add --allow-host to read the rest"
            result.failure, result.is_partial = failure_at(url, "address_refused", cause), True
            return result
        result.next_page = CrawlRequest(
            url=url,
            role=PageRole.NEXT_PAGE,
            scope=request.scope,
            number=request.number + 1,
            listing=listing,
            region=region,
        )
        return result


def failure_at(url: str, code: ErrorCode, cause: str) -> Failure:
    """The record for a page that was fetched and is of no use."""
    return Failure(source=url, error=str(InputError(url, code, cause)), code=code)
