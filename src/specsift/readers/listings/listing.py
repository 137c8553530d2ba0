"""One listing page to its records."""

from msgspec import Struct

from specsift.document import Page, within_limits
from specsift.document.excerpt import Excerpt
from specsift.document.regions import ALIKE, LinkTree
from specsift.knowledge.currencies import local_currency
from specsift.normalize import format_amount
from specsift.readers.addresses import base_of, resolved
from specsift.readers.listings.candidates import ListingRegion, RegionSearch
from specsift.readers.listings.choice import rank_regions
from specsift.readers.listings.controls import Controls
from specsift.readers.listings.embedded import marked_up_tiles, scripted_tiles
from specsift.readers.listings.outliers import are_of_one_template, without_outliers
from specsift.readers.listings.pager import choose_next, pager_links
from specsift.readers.listings.spans import spans_of
from specsift.readers.listings.tiles import Tile, read_tiles
from specsift.readers.listings.verdict import Reason, is_plain_listing, objection
from specsift.readers.listings.zones import Zones
from specsift.readers.markup import Markup
from specsift.readers.offer.presentation import host_of, read_locale, read_url
from specsift.records import Listed

# If neither of the likeliest regions holds together, the rest are boilerplate.
_TRIES = 2


class Listing(Struct, frozen=True, kw_only=True):
    """What a page lists. `tiles[n]` has the elements of `records[n]`; `reason` says why none."""

    records: tuple[Listed, ...] = ()
    next_page: str | None = None
    tiles: tuple[Tile, ...] = ()
    #: Where the records lie: the tags from the body down to one, and its classes.
    region: str | None = None
    reason: Reason | None = None


class FoundTiles(Struct, frozen=True):
    """A page's likeliest records. If it `is_plain` that it lists them, no judge need be asked."""

    zones: Zones
    region: ListingRegion | None
    tiles: list[Tile]
    next_page: str | None
    is_plain: bool


@within_limits
def read_listing(page: Page, after: Listing | None = None, *, alike: float = ALIKE) -> Listing:
    """The page's records and next page. Links are absolute if the page has a `url` or a `base`.

    `after` is the listing of the page before this one. Records in the same place are then taken
    without further proof, which a last page with a single product may lack.
    """
    found = find_tiles(page, after, alike)
    region, tiles, next_page = found.region, found.tiles, found.next_page
    if not found.is_plain and (reason := objection(page, found.zones, region, tiles)):
        # One page of a listing may be unreadable, and the pages behind it still be there.
        onward = resolved(next_page, base_of(page)) if after else None
        return Listing(reason=reason, next_page=onward)
    records = _records(page, tiles, next_page)
    place = region.place if region else None
    return Listing(records=records, next_page=records[0].next_page, tiles=(*tiles,), region=place)


def find_tiles(page: Page, after: Listing | None = None, alike: float = ALIKE) -> FoundTiles:
    """The likeliest region's tiles, or else those of markup or scripts, whatever the page is."""
    tree = LinkTree(page)
    zones = Zones(tree)
    next_links = pager_links(tree, zones, page.url)
    search = RegionSearch(
        tree, zones, Controls(tree, list(next_links)), after.region if after else None
    )
    region, tiles = _first_coherent(tree, rank_regions(search, alike))
    next_page = choose_next(page, next_links, {e for tile in tiles for e in tile.elements})
    is_plain = bool(region and is_plain_listing(region, tiles, next_page is not None))
    doubtful = not region or len(tiles) == 1 or (region.zones and not region.framed)
    if not is_plain and doubtful and (unshown := marked_up_tiles(page) or scripted_tiles(page)):
        region, tiles = None, unshown
    return FoundTiles(zones, region, tiles, next_page, is_plain)


def _first_coherent(
    tree: LinkTree, ranked: list[ListingRegion]
) -> tuple[ListingRegion | None, list[Tile]]:
    for region in ranked[:_TRIES]:
        tiles = without_outliers(read_tiles(spans_of(tree, region.members), tree.words), tree.words)
        enough = len(tiles) > 1 or (tiles and (region.framed or region.known))
        if enough and (region.known or are_of_one_template(tiles, region.framed)):
            return region, tiles
    return None, []


def _records(page: Page, tiles: list[Tile], next_page: str | None) -> tuple[Listed, ...]:
    markup = Markup(page)
    base, locale = base_of(page), read_locale(page, markup)
    host = host_of(read_url(page, markup)) or host_of(tiles[0].url)
    next_page = resolved(next_page, base)
    places = Excerpt(())
    return tuple(
        Listed(
            source=page.source,
            url=resolved(tile.url, base),
            language=locale.partition("-")[0] or None,
            name=tile.name,
            price=format_amount(tile.price.amount) if tile.price else None,
            currency=local_currency(tile.price.currencies, host, locale, page.words)
            if tile.price
            else None,
            availability=tile.stock.availability,
            backorder=tile.stock.backorder,
            image=resolved(tile.image, base),
            where=tile.where or places.path_of(tile.elements[0]),
            next_page=next_page,
        )
        for tile in tiles
    )
