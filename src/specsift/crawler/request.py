"""A page to fetch, and what came of reading it."""

import re
from collections.abc import Callable
from enum import IntEnum
from typing import Literal

from msgspec import Struct

from specsift.document import Page
from specsift.errors import UsageError
from specsift.readers.templates import TemplateLink, TemplateRecord
from specsift.records import Failure, Html, Listed, Product
from specsift.sources.sites.urls import page_key

# A document, with its page if that is open, or a record that needs only typing, to its record.
Read = Callable[[Html | Product, Page | None], Product | Failure]
# How far a crawl goes: along any link, by a sitemap, or down from a category.
CrawlScope = Literal["site", "map", "category"]

_RANGE = re.compile(r"\s*(\d{1,9})?\s*(?:([-–])\s*(\d{1,9})?\s*)?")


class PageRole(IntEnum):
    """Why a page is fetched. The lowest goes first."""

    START = 0
    SPEC_PAGE = 1  # a product's specifications, on a page of their own
    LISTED = 2
    NEXT_PAGE = 3
    PRODUCT_LINK = 4  # a link whose address speaks of products
    LINK = 5
    SITEMAP = 6
    IN_SITEMAP = 7
    LONE_SPEC_PAGE = 8  # specifications, which wait for their product's overview to claim them
    OFF_TOPIC = 9  # news, support and the like, whose words may also name a kind of product
    OTHER_LOCALE = 10  # in another language or on another host of the site

    @property
    def is_speculative(self) -> bool:
        """Whether nothing promised that the page is there and is of use."""
        return self > PageRole.NEXT_PAGE


class PageRange(Struct, frozen=True):
    """The pages of a listing that are wanted."""

    first: int = 1
    last: int | None = None


def parse_page_range(text: str | int) -> PageRange:
    """The range that `1-3`, `2-`, `-3` or `4` stands for. Raises `UsageError` for any other."""
    if (found := _RANGE.fullmatch(str(text))) and (found[1] or found[3]):
        first, last = int(found[1] or 1), found[3] if found[2] else found[1]
        if 1 <= first <= int(last or first):
            return PageRange(first, int(last) if last else None)
    raise UsageError(f"pages is {text!r}; give a range such as 1-3 or 2-, or one page's number")


class CrawlRequest(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A page to fetch, with all that the pages before it said of it."""

    url: str
    role: PageRole
    scope: CrawlScope = "category"
    #: What the listing, and then the product's overview, said of its product.
    listed: Listed | None = None
    #: For a listing's later pages: which one it is, the key of the first, and where records lie.
    number: int = 1
    listing: str | None = None
    region: str | None = None
    #: The `url_pattern` the page that linked here.
    via: str | None = None
    #: Under a template: the findings so far, this page's link with those after it, and notes.
    found: tuple[TemplateRecord, ...] = ()
    links: tuple[TemplateLink, ...] = ()
    notes: tuple[str, ...] = ()
    #: Stands for the address where one page is read for several products.
    name: str | None = None

    @property
    def key(self) -> str:
        """What a crawl does only once."""
        return self.name or page_key(self.url)


class ScrapedProduct(Struct, frozen=True):
    """A product found on a page. Two that share any fingerprint are the same."""

    record: Product
    fingerprints: tuple[str, ...] = ()
    #: Whether its specifications may be on a page beneath its own, to which it does not link.
    lacks_sheet: bool = False


class PageResult(Struct, kw_only=True):
    """What one request gave."""

    #: Where the page was found, after redirects. None if it could not be had.
    url: str | None = None
    items: list[ScrapedProduct] = []
    failure: Failure | None = None
    requests: list[CrawlRequest] = []
    #: The next page. It is not followed if the listing has shown this page's products before.
    next_page: CrawlRequest | None = None
    listing_fingerprint: str | None = None
    #: Whether products may have been passed over here.
    is_partial: bool = False
