"""One listing page to its records."""

from contextlib import suppress
from urllib.parse import urljoin

from msgspec import Struct

from specsift.document import Page
from specsift.document.excerpt import Excerpt
from specsift.document.regions import ALIKE, Tree
from specsift.normalize import format_amount
from specsift.normalize.money import local_currency
from specsift.readers.listings.choice import rank_regions
from specsift.readers.listings.pager import find_next
from specsift.readers.listings.spans import spans_of
from specsift.readers.listings.strays import with_odd_siblings, without_strays
from specsift.readers.listings.tiles import Tile, read_tiles
from specsift.readers.listings.zones import Zones
from specsift.readers.markup import Markup
from specsift.readers.offer.presentation import host_of, read_locale, read_url
from specsift.records import Listed


class Listing(Struct, frozen=True, kw_only=True):
    """What a page lists. `tiles[n]` has the elements of `records[n]`; `reason` says why none."""

    records: tuple[Listed, ...] = ()
    next_page: str | None = None
    tiles: tuple[Tile, ...] = ()
    reason: str | None = None


def read_listing(page: Page, *, alike: float = ALIKE) -> Listing:
    """The page's records and next page. Links are absolute if the page has a `url` or a `base`."""
    tree = Tree(page)
    zones = Zones(tree)
    ranked = rank_regions(tree, zones, list(tree.regions(alike)))
    if not ranked:
        return Listing(reason="none")
    members = with_odd_siblings(tree, ranked[0].members)
    tiles = without_strays(read_tiles(spans_of(tree, members)))
    next_page = find_next(page, tree, zones, [e for tile in tiles for e in tile.elements])
    return _listing(page, Markup(page), tiles, next_page)


def _listing(page: Page, markup: Markup, tiles: list[Tile], next_page: str | None) -> Listing:
    base, locale = _base_of(page), read_locale(page, markup)
    host = host_of(read_url(page, markup)) or host_of(tiles[0].url if tiles else None)
    next_page = _resolved(next_page, base)
    places = Excerpt(())
    records = tuple(
        Listed(
            source=page.source,
            url=_resolved(tile.url, base),
            language=locale.partition("-")[0] or None,
            name=tile.name,
            price=tile.price and format_amount(tile.price.amount),
            currency=tile.price and local_currency(tile.price.currencies, host, locale),
            availability=tile.availability,
            image=_resolved(tile.image, base),
            where=tile.where or places.path_of(tile.elements[0]),
            next_page=next_page,
        )
        for tile in tiles
    )
    return Listing(records=records, next_page=next_page, tiles=tuple(tiles))


def _base_of(page: Page) -> str | None:
    element = page.select_one("base[href]")
    base = _resolved(element and (element.attr("href") or "").strip(), page.url)
    return base if host_of(base) else page.url


def _resolved(address: str | None, base: str | None) -> str | None:
    if address and base:
        with suppress(ValueError):
            return urljoin(base, address)
    return address or None
