"""Whether a page is there to list its likeliest region, and what it is if not."""

from enum import Enum
from itertools import compress, islice

from specsift.document import Element, Page
from specsift.document.excerpt import Excerpt
from specsift.knowledge.words import Words
from specsift.normalize import format_amount
from specsift.readers.kinds import KIND_NOTES, listing_chance, pair_signs
from specsift.readers.listings.candidates import ListingRegion
from specsift.readers.listings.prices import price_tags
from specsift.readers.listings.tiles import Tile
from specsift.readers.listings.zones import Zones
from specsift.readers.offer import find_subject
from specsift.readers.product import read_product
from specsift.records import SURE_SHEET_PAIRS, Product
from specsift.scoring.choice import band

# So many priced records beside a pager or a sorting control are a listing, whatever else is there.
_PLAIN_LISTING = 8
# Few carousels or side boxes have so many, whereas grids are often hidden until scripts have run.
_LONG_GRID = 24
# A notice that nothing was found is short, and comes before the suggestions.
_MAX_NOTICE, _MAX_NOTICES = 160, 400
# A notice's box, such as the cart's, is named within this many elements of it.
_BOX_REACH = 4
# Whoever asks for a listing expects one, so it is refused only below this chance.
_LISTING = 0.2
# What is read as the page's own price or sheet may be one of its first records'.
_FIRST_TILES = 40
_NOTICES = "h1, h2, h3, p, [class*=empty i], [class*=result i], [class*=message i]"


class Reason(Enum):
    """Why a page gave no records. The value says so to people."""

    NONE = "No list of products was found on this page."
    PRODUCT = "This is one product's page, not a listing; read it with `specsift extract`."
    ARTICLE = "This page is an article or a list of articles, not a listing of products."
    EMPTY = "This page says that nothing was found."
    ASIDE = "This page shows products only in menus, carousels or side boxes."
    ERROR = KIND_NOTES["error"]
    BLOCKED = KIND_NOTES["blocked"]
    SCRIPTED = KIND_NOTES["scripted"]
    NO_MATCH = (
        "the template's first node matches no product here; compare the two, or learn a new one"
    )


def is_plain_listing(region: ListingRegion, tiles: list[Tile], has_next: bool) -> bool:
    """Whether the region is so clearly the page's purpose that nothing else need be read."""
    priced = sum(tile.price is not None for tile in tiles)
    paged = region.framed and has_next and region.pictured > 0.5
    return region.known or (paged and priced >= _PLAIN_LISTING)


def objection(
    page: Page, zones: Zones, region: ListingRegion | None, tiles: list[Tile]
) -> Reason | None:
    """Why the tiles are not what the page lists, or None if they are."""
    product = read_product(page)
    if product.page_kind in ("error", "blocked") and not (region and region.framed):
        return Reason.ERROR if product.page_kind == "error" else Reason.BLOCKED
    if _is_one_product(page, product, region, tiles):
        return Reason.PRODUCT
    if not _is_firm(region, tiles, _LONG_GRID) and _says_empty(page, zones):
        return Reason.EMPTY
    if product.page_kind == "article" and not tiles:
        return Reason.ARTICLE
    if tiles and not any(tile.price for tile in tiles) and _tells_stories(product.url, page.words):
        return Reason.ARTICLE
    if not tiles:
        return Reason.SCRIPTED if product.page_kind == "scripted" else Reason.NONE
    if region and region.zones and not region.framed and not _is_misnamed(region, tiles):
        return Reason.ASIDE
    return None


def _is_firm(region: ListingRegion | None, tiles: list[Tile], long: int) -> bool:
    """Whether a region stands in the open, and has a frame or is `long` with priced records."""
    if region is None or region.zones or len(tiles) == 1:
        return False
    return region.framed or sum(tile.price is not None for tile in tiles) >= long


def _tells_stories(url: str | None, words: Words) -> bool:
    """Whether a page lies in a site's news or blog."""
    folders = (url or "").partition("?")[0].split("/")[3:]
    names = (folder.partition(".")[0].lower() for folder in folders)
    return not words.terms("listings", "links", "stories").isdisjoint(names)


def _is_misnamed(region: ListingRegion, tiles: list[Tile]) -> bool:
    """Whether the region is too long for the one zone that its box is named for."""
    priced = sum(tile.price is not None for tile in tiles)
    return len(region.zones) == 1 and priced >= _LONG_GRID


def _is_one_product(
    page: Page, product: Product, region: ListingRegion | None, tiles: list[Tile]
) -> bool:
    """Whether the page has a product of its own, apart from those in the tiles."""
    subject = find_subject(page)
    if not tiles:
        return bool(
            subject.marked_up or product.price or 2 * len(product.specs) >= SURE_SHEET_PAIRS
        )
    if not (subject.marked_up or product.price or product.specs):
        return False
    return listing_chance(subject, region_signs(page, product, region, tiles)) < _LISTING


def region_signs(
    page: Page, product: Product, region: ListingRegion | None, tiles: list[Tile]
) -> list[str]:
    """The signs that tiles are what a page is for, and those of a `product` apart from them."""
    paths, first = Excerpt(()), tiles[:_FIRST_TILES]
    places = tuple(f"{paths.path_of(e)}/" for tile in first for e in tile.elements)
    pairs = sum(not f"{spec.where}/".startswith(places) for spec in product.specs)
    shown = (tag.amount for tile in first for tag in price_tags(Excerpt(tile.elements), page.words))
    amounts = {*map(format_amount, shown)}
    amounts |= {format_amount(tile.price.amount) for tile in tiles if tile.price}
    facts = {
        "region": True,
        "framed": region and region.framed,
        "in a zone": region and region.zones,
        "unshown": region is None,
        "read as a listing": product.page_kind == "listing",
        "a price apart": product.price and product.price not in amounts,
        "a record's price": product.price in amounts,
        # Records of one name are a product's sizes or offers.
        "one name": product.price and len({tile.name for tile in tiles}) == 1,
        # On a listing, the first record is at times taken for the page's product.
        "first record is the product": len(tiles) > 1 and tiles[0].name == product.name,
    }
    priced = sum(tile.price is not None for tile in tiles)
    counts = *band("records", len(tiles), (3, 8, 16)), *band("priced", priced, (1, 8, 16))
    chance = product.confidence.price if product.confidence and facts["a price apart"] else None
    own = *pair_signs(pairs), *band("own price apart", chance or 0, (0.95,))
    return [*compress(facts, facts.values()), *counts, *own]


def _says_empty(page: Page, zones: Zones) -> bool:
    notices = page.words.phrases("listings", "headings", "empty")
    for element in islice(page.select(_NOTICES), _MAX_NOTICES):
        text = next(iter(element.stripped_strings), "")
        if len(text) <= _MAX_NOTICE and notices.within(text) and not zones.of(element):
            # As in "No products in the cart".
            box = (e for e in (element, *element.ancestors) if type(e) is Element)
            names = [f"{e.attr('class')} {e.attr('id')}" for e in islice(box, _BOX_REACH)]
            if not page.words.phrases("listings", "headings", "own_lists").within(
                " ".join([text, *names])
            ):
                return True
    return False
