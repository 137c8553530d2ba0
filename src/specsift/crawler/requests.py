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
Scope = Literal["site", "map", "category"]

_RANGE = re.compile(r"\s*(\d{1,9})?\s*(?:([-–])\s*(\d{1,9})?\s*)?")


class Role(IntEnum):
    """Why a page is fetched. The lowest goes first."""

    START = 0
    SHEET = 1  # a product's specifications, on a page of their own
    LISTED = 2
    NEXT = 3
    PROMISING = 4  # a link whose address speaks of products
    LINK = 5
    SITEMAP = 6
    MAPPED = 7
    LONE_SHEET = 8  # specifications, which wait for their product's overview to claim them
    ASIDE = 9  # news, support and the like, whose words may also name a kind of product
    ABROAD = 10  # in another language or on another host of the site

    @property
    def is_guess(self) -> bool:
        """Whether nothing promised that the page is there and is of use."""
        return self > Role.NEXT


class Pages(Struct, frozen=True):
    """The pages of a listing that are wanted."""

    first: int = 1
    last: int | None = None


def pages_of(text: str | int) -> Pages:
    """The range that `1-3`, `2-`, `-3` or `4` stands for. Raises `UsageError` for any other."""
    if (found := _RANGE.fullmatch(str(text))) and (found[1] or found[3]):
        first, last = int(found[1] or 1), found[3] if found[2] else found[1]
        if 1 <= first <= int(last or first):
            return Pages(first, int(last) if last else None)
    raise UsageError(f"pages is {text!r}; give a range such as 1-3 or 2-, or one page's number")


class Errand(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A page to fetch, with all that the pages before it said of it."""

    url: str
    role: Role
    scope: Scope = "category"
    #: What the listing, and then the product's overview, said of its product.
    listed: Listed | None = None
    #: For a listing's later pages: which one it is, the key of the first, and where records lie.
    number: int = 1
    listing: str | None = None
    region: str | None = None
    #: The `shape_of` the page that linked here.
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


class Find(Struct, frozen=True):
    """A product. An earlier one that shares any of its `marks` is the same."""

    record: Product
    marks: tuple[str, ...] = ()
    #: Whether its specifications may be on a page beneath its own, to which it does not link.
    lacks_sheet: bool = False


class Visit(Struct, kw_only=True):
    """What one errand gave."""

    #: Where the page was found, after redirects. None if it could not be had.
    url: str | None = None
    finds: list[Find] = []
    failure: Failure | None = None
    errands: list[Errand] = []
    #: The listing's next page, unless the listing has shown the `contents` of this one before.
    turn: Errand | None = None
    contents: str | None = None
    #: Whether products may have been passed over here.
    is_partial: bool = False
