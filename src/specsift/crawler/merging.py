"""One record from a listing's and a product page's, and the marks by which it is known again."""

from hashlib import blake2b
from typing import Any

from msgspec.structs import asdict, replace

from specsift.crawler.url_rules import is_beneath, is_home, names_category
from specsift.document import Page
from specsift.records import Failure, Listed, Product
from specsift.sources.sites.urls import page_key, resolve

_FIELDS = (
    *("url", "language", "name", "brand", "sku", "mpn", "gtin"),
    *("availability", "category", "image", "description"),
)


def merged(first: Product, second: Product | None) -> Product:
    """The first record, with the second's values where it has none."""
    if second is None:
        return first
    fields: dict[str, Any] = {
        name: getattr(first, name) or getattr(second, name) for name in _FIELDS
    }
    priced, other = (first, second) if first.price else (second, first)
    # A currency belongs to its amount.
    currency = priced.currency or (other.currency if other.price == priced.price else None)
    keys = {spec.key for spec in first.specs}
    specs = (*first.specs, *(spec for spec in second.specs if spec.key not in keys))
    variants = first.variants or second.variants
    return replace(
        first, price=priced.price, currency=currency, specs=specs, variants=variants, **fields
    )


def as_product(record: Product) -> Product:
    """The record without a listing's own fields."""
    return Product(**{name: getattr(record, name) for name in Product.__struct_fields__})


def as_listed(record: Product) -> Listed:
    """The record as a listing's, which adds to what a catalogue knows and removes nothing."""
    return Listed(**asdict(record))


def partial_note(failure: Failure) -> str:
    """What a record says of a page of its product that failed."""
    return f"Only a part is known, as a page of this product could not be read: {failure.error}"


def fingerprints_of(page: Page, record: Product) -> tuple[str, ...]:
    """How a page's product is known again: by all it says, its number, or its canonical address."""
    offer = record.name, record.sku, record.gtin, record.price
    sheets = [record.specs, *(variant.specs for variant in record.variants)]
    pairs = [(spec.key, spec.value) for specs in sheets for spec in specs]
    picture = (record.image or "").partition("?")[0].rpartition("/")[2]
    # Some makers call all models of a series alike, and only the text tells them apart.
    text = None if pairs or record.price else page.outline.texts
    fingerprints = [
        fingerprint(offer, pairs, picture, text),
        fingerprint(offer, _own_address(page)),
    ]
    if any(map(str.isdecimal, record.sku or "")) and record.price:
        fingerprints.append(fingerprint(offer))
    return (*fingerprints, page_key(page.url or ""))


def fingerprint(*parts: object) -> str:
    """A short text that is equal for equal parts."""
    return blake2b(ascii(parts).encode(), digest_size=12).hexdigest()


def _own_address(page: Page) -> str:
    """The canonical address, unless it is plainly another page's, as faulty templates make it."""
    url, link = page.url or "", page.select_one("link[rel=canonical][href]")
    stated = resolve(url, link.attr("href") or "") if link is not None else None
    if (
        not stated
        or is_home(stated, page.words)
        or is_beneath(url, stated)
        or names_category(stated, page.words)
    ):
        return page_key(url)
    return page_key(stated)
