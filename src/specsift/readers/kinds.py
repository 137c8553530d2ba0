"""Whether a page is a product's, and what it is if not.

Error pages, bot checks, empty pages and articles say what they are. Whether a page shows one
product or lists several is weighed by a trained judge, which the reader of listings asks too.
"""

from collections import Counter
from itertools import compress

from specsift.document import Page
from specsift.knowledge.folding import fold_key
from specsift.knowledge.words import Words
from specsift.normalize import find_money
from specsift.readers.offer import Offer, Subject
from specsift.readers.offer.judges import judges
from specsift.readers.offer.stock import find_stock
from specsift.readers.offer.tags import Tag, find_tags, is_named_price, tiles_of
from specsift.readers.offer.vicinity import Vicinity
from specsift.readers.specs import Sheet
from specsift.records import MIN_SHEET_PAIRS, PageKind, Spec
from specsift.scoring.choice import Candidate, band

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
# To call a product's page a listing loses all that it says, so the judge must be this sure.
_LISTING = 0.6
_PRODUCT_TYPES = "product", "product.item"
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
    if _titled(titles, "search", page.words):
        return "listing"
    if listing_chance(subject, tile_signs(page, subject, offer, len(specs))) >= _LISTING:
        return "listing"
    if subject.markup.declares("article") or "article:published_time" in subject.markup.meta:
        # Publishing systems call every page an article, so a sheet or a sale overrules them.
        sells = offer.price and find_stock(subject.vicinity).button is not None
        return "product" if sells or _known(specs, page.words) else "article"
    return "product"


def listing_chance(subject: Subject, signs: list[str]) -> float:
    """The chance that a page lists products, given the `signs` that a reader found of a list."""
    if not signs:
        return 0.0
    return judges()["listing"].chances([Candidate("listing", [*subject_signs(subject), *signs])])[0]


def subject_signs(subject: Subject) -> list[str]:
    """What a page's markup and heading say on whether it is about one product."""
    name, meta = subject.name or "", subject.markup.meta
    facts = {
        "marked up": subject.marked_up,
        "typed as product": meta.get("og:type") in _PRODUCT_TYPES,
        "declares a price": subject.claim.prices,
        "declares a listing": subject.markup.declares("listing"),
        "no heading": not subject.vicinity.anchored,
        "name has digits": any(map(str.isdecimal, name)),
    }
    return ["any", *compress(facts, facts.values()), *band("name words", len(name.split()), (3, 5))]


def tile_signs(page: Page, subject: Subject, offer: Offer, pairs: int) -> list[str]:
    """The signs that a page's prices are a list's; none if nothing on it looks like a list."""
    vicinity = subject.vicinity
    end = min(vicinity.anchor + _LISTING_REACH, len(vicinity.outline.texts))
    tags = find_tags(vicinity, vicinity.anchor, end)
    tiles = tiles_of(vicinity, tags) | _in_runs(vicinity, tags)
    if (count := max(tiles.values(), default=0)) >= _LISTED_TILES:
        signs = band("tiles", count, (_LISTED_TILES, 8, 16))
        # A product's page has its own price or buy button before any row of other products.
        first, button = min(tiles), find_stock(vicinity).button
        own = [tag.cell for tag in tags if tag.cell < min(first, vicinity.anchor + _OWN_PRICE)]
        signs += ["button before tiles"] * (button is not None and button < first)
        signs += ["price before tiles"] * any(is_named_price(vicinity, cell) for cell in own)
        # A filter's price bands stand there too, but there are several.
        signs += ["amount before tiles"] * (0 < len(own) < _LISTED_TILES)
    elif not offer.price and subject.markup.declares("listing"):
        signs = ["only declared"]
    elif not pairs and not offer.price and _has_priced_list(page):
        signs = ["priced list"]
    else:
        return []
    return signs + band("own price", offer.price_confidence or 0, (0.5, 0.9)) + pair_signs(pairs)


def pair_signs(count: int) -> list[str]:
    """So many specifications outside any tile, as signs."""
    return band("pairs", count, (1, 3, 6, 12))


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
