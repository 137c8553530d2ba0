"""Turning a listing's pages, within the range that is wanted."""

from collections.abc import Sequence

from specsift.crawler.merging import mark_of
from specsift.crawler.requests import Errand, Pages, Role, Visit
from specsift.errors import ErrorCode, InputError
from specsift.records import Failure
from specsift.sources.sites.scope import Bounds
from specsift.sources.sites.urls import resolve


class Turner:
    """Settles, for each page of a listing, whether its products count and what follows it."""

    def __init__(self, pages: Pages, bounds: Bounds) -> None:
        self._pages = pages
        self._bounds = bounds

    def wants(self, errand: Errand) -> bool:
        """Whether the products on this page are in the range."""
        return errand.number >= self._pages.first

    def visit(
        self, errand: Errand, shown: Sequence[str], following: str | None, region: str | None = None
    ) -> Visit:
        """The visit to a page that has `shown` these products, without its errands for them."""
        listing = errand.listing or errand.key
        visit = Visit(contents=mark_of(listing, sorted(shown)), is_partial=not self.wants(errand))
        if not (url := resolve("", following or "")):
            return visit
        if errand.number == self._pages.last:
            visit.is_partial = True
            return visit
        if not self._bounds.holds(url):
            cause = "the listing goes on here, off the site; add --allow-host to read the rest"
            visit.failure, visit.is_partial = failure_at(url, "address_refused", cause), True
            return visit
        visit.turn = Errand(
            url=url,
            role=Role.NEXT,
            scope=errand.scope,
            number=errand.number + 1,
            listing=listing,
            region=region,
        )
        return visit


def failure_at(url: str, code: ErrorCode, cause: str) -> Failure:
    """The record for a page that was fetched and is of no use."""
    return Failure(source=url, error=str(InputError(url, code, cause)), code=code)
