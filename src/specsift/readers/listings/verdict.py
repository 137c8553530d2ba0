"""Whether a page is there to list its likeliest region, and what it is if not."""

from enum import Enum
from itertools import islice

from specsift.document import Page
from specsift.document.excerpt import Excerpt
from specsift.knowledge.words import phrases, terms
from specsift.normalize import format_amount
from specsift.readers.kinds import Kind
from specsift.readers.listings.candidates import Candidate
from specsift.readers.listings.tiles import Tile
from specsift.readers.listings.zones import Zones
from specsift.readers.offer import find_subject
from specsift.readers.product import read_product
from specsift.records import Product

# So many priced records beside a pager or a sorting control are a listing, whatever else is there.
_PLAIN_LISTING = 8
# Few carousels or side boxes have so many, whereas grids are often hidden until scripts have run.
_LONG_GRID = 24
# So many pairs outside the records are a product's sheet. Beside a price, half as many are.
_SHEET = 4
# A notice that nothing was found is short, and comes before the suggestions.
_MAX_NOTICE, _MAX_NOTICES = 160, 400
_NOTICES = "h1, h2, h3, p, [class*=empty i], [class*=result i], [class*=message i]"


class Reason(Enum):
    """Why a page gave no records."""

    NONE = "No list of products was found on this page."
    PRODUCT = "This is one product's page, not a listing; read it with `specsift extract`."
    ARTICLE = "This page is an article or a list of articles, not a listing of products."
    EMPTY = "This page says that nothing was found."
    ASIDE = "This page shows products only in menus, carousels or side boxes."


def is_plain_listing(region: Candidate, tiles: list[Tile], has_next: bool) -> bool:
    """Whether the region is so clearly the page's purpose that nothing else need be read."""
    priced = sum(tile.price is not None for tile in tiles)
    paged = region.framed and has_next and region.pictured > 0.5
    return region.known or (paged and priced >= _PLAIN_LISTING)


def objection(page: Page, zones: Zones, region: Candidate | None, tiles: list[Tile]) -> str | None:
    """Why the tiles are not what the page lists, or None if they are."""
    product = read_product(page)
    for kind in (Kind.ERROR, Kind.BLOCKED):
        if kind.value in product.notes and not (region and region.framed):
            return str(kind.value)
    if _is_one_product(page, product, region, tiles):
        return Reason.PRODUCT.value
    framed = region is not None and region.framed
    if not (framed and region and not region.zones) and _says_empty(page, zones):
        return Reason.EMPTY.value
    if Kind.ARTICLE.value in product.notes and not tiles:
        return Reason.ARTICLE.value
    if tiles and not any(tile.price for tile in tiles) and _tells_stories(product.url):
        return Reason.ARTICLE.value
    if not tiles:
        return Kind.SCRIPTED.value if Kind.SCRIPTED.value in product.notes else Reason.NONE.value
    if region and region.zones and not framed and not _is_misnamed(region, tiles):
        return Reason.ASIDE.value
    return None


def _tells_stories(url: str | None) -> bool:
    """Whether a page lies in a site's news or blog."""
    folders = (url or "").partition("?")[0].split("/")[3:]
    names = (folder.partition(".")[0].lower() for folder in folders)
    return not terms("listings", "links", "stories").isdisjoint(names)


def _is_misnamed(region: Candidate, tiles: list[Tile]) -> bool:
    """Whether the region is too long for the one zone that its box is named for."""
    priced = sum(tile.price is not None for tile in tiles)
    return len(region.zones) == 1 and priced >= _LONG_GRID


def _is_one_product(
    page: Page, product: Product, region: Candidate | None, tiles: list[Tile]
) -> bool:
    """Whether the page has a product of its own, apart from those in the tiles."""
    paths = Excerpt(())
    places = tuple(f"{paths.path_of(e)}/" for tile in tiles[:200] for e in tile.elements)
    specs = sum(not f"{spec.where}/".startswith(places) for spec in product.specs)
    amounts = {format_amount(tile.price.amount) for tile in tiles if tile.price}
    subject = find_subject(page)
    marked_up = subject.marked_up or subject.markup.meta.get("og:type", "").startswith("product")
    # On a listing, the first record is at times taken for the page's product.
    if region and len(tiles) > 1 and tiles[0].name == product.name and product.price in amounts:
        return specs >= 2 * _SHEET
    priced = product.price is not None and (product.price not in amounts or marked_up)
    signs = marked_up + priced + min(2 * specs / _SHEET, 3)
    firm = region is not None and not region.zones and region.framed and len(tiles) > 1
    return signs >= (3 if firm else 1 if len(tiles) < _PLAIN_LISTING / 2 else 2)


def _says_empty(page: Page, zones: Zones) -> bool:
    notices = phrases("listings", "headings", "empty")
    for element in islice(page.select(_NOTICES), _MAX_NOTICES):
        text = next(iter(element.stripped_strings), "")
        if len(text) <= _MAX_NOTICE and notices.within(text) and not zones.of(element):
            return True
    return False
