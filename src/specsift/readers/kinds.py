"""Whether a page is a product's, and what it is if not."""

from collections import Counter

from specsift.document import Page
from specsift.knowledge.folding import fold_key
from specsift.knowledge.words import Words
from specsift.normalize import find_money
from specsift.readers.offer import Offer, Subject
from specsift.readers.offer.stock import find_stock
from specsift.readers.offer.tags import Tag, find_tags, tiles_of
from specsift.readers.offer.vicinity import Vicinity
from specsift.readers.specs import Sheet
from specsift.records import MIN_SHEET_PAIRS, PageKind, Spec

# In a listing, each tile repeats the same few keys.
_LISTED_REPEATS = 3
# Fewer priced tiles than this may be a product's accessories.
_LISTED_TILES = 4
# Prices set alike this many times are a listing's even where its tiles have no links.
_LISTED_PRICES = 8
# Filters can put this many cells between a listing's heading and its first tiles.
_LISTING_REACH = 1200
# A page has no more lists than this before its products, nor a tile more text before a price.
_MAX_LISTS, _MAX_TILE_TEXT = 200, 1500
# Error pages and bot walls are short; a long page with such a title is about something else.
_SHORT_PAGE = 300
# A page that scripts have yet to fill shows little more than a "loading" line.
_EMPTY_PAGE, _EMPTY_WORDS = 8, 30
# A product's own price follows its name within this many cells.
_OWN_PRICE = 30
# Pairs that the judge finds in stories and advertisements seldom reach this confidence.
_SURE = 0.75


# What a record says to people about a page of each kind that gave no specifications.
KIND_NOTES: dict[PageKind, str] = {
    "product": "No specifications were found on this page.",
    "listing": (
        "This page lists several products: `specsift listing` reads their names and prices, "
        "and `specsift crawl` their specifications."
    ),
    "article": "This page is an article, not a product's page.",
    "error": "This is an error page; check the address.",
    "blocked": "The site served a bot check or refused access; save the page from a browser.",
    "scripted": "This page is built by scripts; save it from a browser once it has loaded.",
}


def unless_stray(sheet: Sheet, subject: Subject, offer: Offer) -> Sheet:
    """The sheet, less its pairs if all are doubtful and nothing else speaks of a product."""
    if offer.price or subject.marked_up or any(spec.confidence >= _SURE for spec in sheet.specs):
        return sheet
    return (
        sheet
        if len(_known(sheet.specs, subject.words)) >= MIN_SHEET_PAIRS
        else Sheet(variants=sheet.variants)
    )


def classify(page: Page, subject: Subject, offer: Offer, sheet: Sheet) -> PageKind:
    """The page's kind. Any firm sign of one product outweighs the signs of other kinds."""
    specs = sheet.specs or (sheet.variants[0].specs if sheet.variants else ())
    if _is_sheet(specs, page.words) or (subject.marked_up and (offer.price or specs)):
        return "product"
    cells = len(page.outline.texts)
    titles = [text for text in (subject.headline.title, subject.headline.name) if text]
    bare_errors = page.words.phrases("pages", "titles", "bare_error")
    failed = _titled(titles, "error", page.words) or any(title in bare_errors for title in titles)
    if failed and (cells < _SHORT_PAGE or not offer.price):
        return "error"
    if cells < _SHORT_PAGE and _titled(titles, "blocked", page.words):
        return "blocked"
    if subject.marked_up:
        return "product"
    if not specs and not offer.price and _awaits_scripts(page, subject):
        return "scripted"
    if _titled(titles, "search", page.words) or _is_listing(subject, offer):
        return "listing"
    if not specs and not offer.price and _has_priced_list(page):
        return "listing"
    if subject.markup.declares("article") or "article:published_time" in subject.markup.meta:
        # Publishing systems call every page an article, so a sheet or a sale overrules them.
        sells = offer.price and find_stock(subject.vicinity).button is not None
        return "product" if sells or _known(specs, page.words) else "article"
    return "product"


def _titled(titles: list[str], kind: str, words: Words) -> bool:
    return any(map(words.phrases("pages", "titles", kind).within, titles))


def _known(specs: tuple[Spec, ...], words: Words) -> list[str]:
    keys = words.known_keys
    return [key for spec in specs if (key := fold_key(spec.key)) in keys]


def _is_sheet(specs: tuple[Spec, ...], words: Words) -> bool:
    keys = {spec.key for spec in specs}
    if len(specs) >= _LISTED_REPEATS * len(keys) and len(keys) < 2 * MIN_SHEET_PAIRS:
        return False
    return len(keys) >= 2 * MIN_SHEET_PAIRS or len(set(_known(specs, words))) >= MIN_SHEET_PAIRS


def _awaits_scripts(page: Page, subject: Subject) -> bool:
    texts = page.outline.texts
    if subject.vicinity.anchored or len(texts) >= _EMPTY_PAGE:
        return False
    return len("".join(texts).split()) < _EMPTY_WORDS and page.select_one("script") is not None


def _has_priced_list(page: Page) -> bool:
    """Whether a list has pictures and prices. The outline drops such lists as boilerplate."""
    items = page.select(f"li:nth-child({_LISTED_TILES})")[:_MAX_LISTS]
    return any(
        item.select_one("a img") is not None
        and item.closest("nav, header, footer, aside") is None
        and any(find_money(" ".join(item.text.split())[:_MAX_TILE_TEXT], words=page.words))
        for item in items
    )


def _in_runs(vicinity: Vicinity, tags: list[Tag]) -> dict[int, int]:
    """For each tag's cell that is set like many others: how many."""
    outline = vicinity.outline
    owners = {tag.cell: outline.owners[tag.cell] for tag in tags}
    looks = {c: (outline.depths[e], outline.elements[e].attr("class")) for c, e in owners.items()}
    counts = Counter(look for look in looks.values() if look[1])
    return {cell: counts[look] for cell, look in looks.items() if counts[look] >= _LISTED_PRICES}


def _is_listing(subject: Subject, offer: Offer) -> bool:
    vicinity = subject.vicinity
    if subject.markup.meta.get("og:type", "").startswith("product") and subject.claim.prices:
        return False
    if not offer.price and subject.markup.declares("listing"):
        return True
    end = min(vicinity.anchor + _LISTING_REACH, len(vicinity.outline.texts))
    tags = find_tags(vicinity, vicinity.anchor, end)
    tiles = tiles_of(vicinity, tags) | _in_runs(vicinity, tags)
    if max(tiles.values(), default=0) < _LISTED_TILES:
        return False
    # A product's page has its own price or buy button before any row of other products.
    first, button = min(tiles), find_stock(vicinity).button
    if button is not None and button < first:
        return False
    own = [tag.cell for tag in tags if tag.cell < min(first, vicinity.anchor + _OWN_PRICE)]
    # A filter's price bands stand there too, but there are several and none is called a price.
    named = any("price" in vicinity.style(e) for cell in own for e in vicinity.wrappers(cell)[:2])
    return not (offer.price and vicinity.anchored and (named or 0 < len(own) < _LISTED_TILES))
