"""Records that a page holds only as markup, or as data for its scripts."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from specsift.document import Page
from specsift.knowledge.currencies import currencies_of
from specsift.knowledge.folding import name_parts, packed
from specsift.knowledge.words import Words
from specsift.normalize import Money, parse_money
from specsift.normalize.stock import Stock
from specsift.readers.listings.tiles import Tile
from specsift.readers.markup.claims import claim_of_item
from specsift.readers.markup.items import Item, read_items
from specsift.readers.markup.loose_json import MAX_DEPTH, plain_text
from specsift.readers.scripts.payloads import payloads

# Fewer objects with a name and a price are a basket or an offer of the day.
_MIN_RECORDS = 2
# A price lies no deeper in a product's object than `priceRange.minimum.final.value`.
_FIELD_DEPTH = 4


def marked_up_tiles(page: Page) -> list[Tile]:
    """The entries of the page's longest `ItemList`, or else its products if it has several."""
    items = read_items(page)
    lists = [
        item.items("itemlistelement")
        for item in items
        if not page.words.terms("listings", "data", "lists").isdisjoint(item.types)
    ]
    loose = [item for item in items if "product" in item.types and not item.role]
    for entries in (max(lists, key=len, default=[]), loose):
        tiles = _distinct(_marked_up(entry, page.words) for entry in entries)
        if len(tiles) >= _MIN_RECORDS:
            return tiles
    return []


def scripted_tiles(page: Page) -> list[Tile]:
    """The longest list in embedded JSON whose objects have a name, a link and a price."""
    best: list[Tile] = []
    for script in page.select("script:not([src], [type*='ld+json'])"):
        if "rice" in (text := script.text):
            for nodes in (
                nodes for value in payloads(text) for nodes in _lists(value, 0, page.words)
            ):
                if len(nodes) > len(best) and any(
                    _scripted(each, words=page.words) for each in nodes[:3]
                ):
                    where = script.xpath_path()
                    tiles = _distinct(_scripted(node, where, words=page.words) for node in nodes)
                    best = max(best, tiles, key=len)
    return best if len(best) >= _MIN_RECORDS else []


def _distinct(tiles: Iterator[Tile | None]) -> list[Tile]:
    return list({tile.url: tile for tile in tiles if tile}.values())


def _marked_up(entry: Item, words: Words) -> Tile | None:
    product = next(iter(entry.items("item", "itemoffered")), entry)
    claim = claim_of_item(product, words=words)
    holders = [product, entry, *product.items("offers")[:1]]
    url = next(filter(None, (holder.text("url") for holder in holders)), None)
    url = url or (entry.text("item") if product is entry else product.text("id"))
    if not (name := claim.name or entry.text("name")) or not url:
        return None
    currencies = (claim.currency,) if claim.currency else ()
    return Tile(
        name=name,
        url=url,
        image=claim.image or entry.text("image"),
        price=Money(claim.prices[0], currencies) if claim.prices else None,
        stock=Stock(claim.availability, claim.backorder),
        where=entry.element.xpath_path(),
    )


def _lists(node: Any, depth: int, words: Words) -> Iterator[list[Any]]:
    """Every list of objects under a JSON value, outside the branches for other products."""
    if depth > MAX_DEPTH:
        return
    if type(node) is dict:
        skipped = words.terms("pages", "data", "skipped")
        values = [
            value
            for field, value in node.items()
            if type(value) in (dict, list) and skipped.isdisjoint(name_parts(field))
        ]
    else:
        values = node if type(node) is list else []
    # A store of entities is an object whose values are the records.
    if len(objects := [value for value in values if type(value) is dict]) >= _MIN_RECORDS:
        yield objects
    for value in values:
        if type(value) in (dict, list):
            yield from _lists(value, depth + 1, words)


def _scripted(node: dict[str, Any], where: str | None = None, *, words: Words) -> Tile | None:
    inner = node.get("node") or node.get("product")
    node = inner if type(inner) is dict else node
    name, url = (
        plain_text(_field(node, "name", 1, words=words)),
        _field(node, "url", 1, words=words),
    )
    if not name or type(url) is not str or "/" not in url or not (price := _price(node, words)):
        return None
    image = _field(node, "image", _FIELD_DEPTH, skipping=url, words=words)
    return Tile(
        name=name.replace("\n", " "),
        url=url,
        image=image if type(image) is str else None,
        price=price,
        where=where,
    )


def _price(node: dict[str, Any], words: Words) -> Money | None:
    stated = _field(node, "price", _FIELD_DEPTH, words=words)
    if type(stated) is str and stated.replace(".", "", 1).isdecimal():
        money: Money | None = Money(Decimal(stated))
    elif type(stated) in (int, float, Decimal):
        money = Money(Decimal(str(stated)))
    else:
        money = parse_money(stated, words) if type(stated) is str else None
    if money is None or not money.amount.is_finite() or money.amount <= 0:
        return None
    code = _field(node, "currency", _FIELD_DEPTH, words=words)
    return Money(
        money.amount,
        currencies_of(code, "price", words=words) if type(code) is str else money.currencies,
    )


def _field(node: Any, kind: str, depth: int, skipping: Any = None, *, words: Words) -> Any:
    """The first plain value under the fields that the vocabulary has for `kind`."""
    if type(node) is list:
        node = node[0] if node else None
    if type(node) is not dict:
        return None if node == skipping or type(node) is list else node
    if not depth:
        return None
    fields = {packed(field): value for field, value in node.items()}
    held = (fields[name] for name in words.table("listings", "data")[kind] if name in fields)
    return next(
        filter(None, (_field(value, kind, depth - 1, skipping, words=words) for value in held)),
        None,
    )
