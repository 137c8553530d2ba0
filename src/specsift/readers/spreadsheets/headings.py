"""What a heading says of its cells: a product's field, a part of a pair, or a specification."""

import re
import unicodedata
from functools import cache, lru_cache

from msgspec import Struct

from specsift.knowledge.currencies import currencies_of
from specsift.knowledge.folding import fold, fold_key, name_parts, packed, words_of
from specsift.knowledge.units import shipped_units
from specsift.knowledge.words import Phrases, Words
from specsift.normalize.internal import is_internal_heading

#: The fields that tell one product from another.
IDENTITY = frozenset({"name", "sku", "mpn", "gtin"})
#: The columns of a sheet with one specification a row.
PARTS = frozenset({"key", "value", "unit", "group"})

# Longer texts are values or remarks.
_MAX_HEADING = 80
# Without its accent `ár` is `ar`, and `réf` only what is listed anyway.
_SHORT_WORD = 4
# Lists of offer.txt, and the field that each names.
_LABELS = {
    "sku": "sku",
    "mpn": "mpn",
    "gtin": "gtin",
    "brand": "brand",
    "maker": "brand",
    "reference": "sku",
}
_TOKEN = re.compile(r"\b[A-Z]{1,2}\$|[^\W_]+|[^\w\s.,:;()\[\]/*-]")
_LATIN = re.compile(r"[A-Za-z\xc0-\u024f]+")
_LAST_WORD = re.compile(r"(?:,|\s+in\b|\s)\s*\S+\Z")


class Heading(Struct, frozen=True):
    """A heading. Of several for one `field`, the lowest `rank` fills it and the rest are specs.

    A sale price has a rank below 0.
    `also` is a second field that its cells fill. If it `is_blank`, its key is its column's letter.
    """

    key: str
    group: str | None = None
    field: str | None = None
    rank: int = 0
    currency: str | None = None
    condition: str | None = None
    symbol: str | None = None
    also: str | None = None
    is_blank: bool = False


@lru_cache(maxsize=4096)
def heading_of(key: str, group: str | None = None, unit: str = "", *, words: Words) -> Heading:
    """The heading for a key, to which a unit from a row or column of its own is added."""
    key = " ".join(key.split()).removesuffix(":").rstrip()
    field, rank = _field_of(key, words)
    if field in ("price", "url") and is_internal_heading(
        key, group, words=words
    ):  # such as "Price (purchase)"
        field, rank = None, 0
    if unit := unit.strip("()[] "):
        key = key if key.endswith((f"({unit})", f"[{unit}]")) else f"{key} ({unit})"
    currency = headed_currency(key, group, words) if field == "price" else None
    return Heading(key, group, field, rank, currency)


def headed_currency(key: str, group: str | None, words: Words) -> str | None:
    """The currency that a price's heading names, or else the group above it."""
    return currency_in(key, words) or currency_in(group or "", words)


def with_suppliers(headings: list[Heading], words: Words) -> list[Heading]:
    """A table's headings. Beside costs `Vendor` is a supplier, unless a shop system wrote it."""
    vendors = [
        h for h in headings if h.field == "brand" and is_internal_heading(h.key, words=words)
    ]
    exported = words.phrases("internal", "exports", "vendor_is_brand")
    if not vendors or any(heading.key in exported for heading in headings):
        return headings
    if not any(is_internal_heading(h.key, words=words) for h in headings if not h.field):
        return headings
    return [Heading(h.key, h.group) if h in vendors else h for h in headings]


def field_of(text: str, words: Words) -> str | None:
    """The field or part that a text names, if it is such a heading."""
    return _field_of(text, words)[0]


def is_heading(text: str, words: Words) -> bool:
    """Whether a text names a field or a known property, with or without a unit after it."""
    if len(text) > _MAX_HEADING:
        return False
    key = fold_key(text.replace("_", " "))
    if key in words.known_keys or field_of(text, words):
        return True
    last = _LAST_WORD.search(key)
    return bool(
        last and key[: last.start()] in words.known_keys and is_unit(key.split()[-1], words)
    )


def mentions_price(text: str, words: Words) -> bool:
    """Whether a text may head prices, whatever other words it has."""
    return (
        len(text) <= _MAX_HEADING
        and (has_word_for(text, "price", words=words) or _other("price_signs", words).within(text))
        and not _other("not_prices", words).within(text)
        and text not in _other("price_units", words)
    )


def is_compound_price(text: str, words: Words) -> bool:
    """Whether a text is like `Nettopris` or `SalesPriceNet`, not `Gesamtpreis` or `OldPrice`."""
    parts = name_parts(text) if text.isascii() else words_of(text)
    others = tuple(words.terms("spreadsheets", "other", "not_prices"))
    is_other = len(text) > _MAX_HEADING or any(part.startswith(others) for part in parts)
    return not is_other and ends_in_word_for(" ".join(parts), "price", words=words)


def has_word_for(text: str, *fields: str, words: Words) -> bool:
    """Whether a heading of these fields is among a text's words, with or without its accents."""
    if words.phrases("spreadsheets", "fields", *fields).within(text):
        return True
    return _without_accents(fields, words).within(fold(text))


def ends_in_word_for(text: str, *fields: str, words: Words) -> bool:
    """Whether a word of the text ends in a heading of these fields, as `Artikelnaam` does."""
    return any(word.endswith(_endings(fields, words)) for word in words_of(text))


def _other(name: str, words: Words) -> Phrases:
    return words.phrases("spreadsheets", "other", name)


def _long_headings(fields: tuple[str, ...], words: Words) -> list[str]:
    lists = words.table("spreadsheets", "fields")
    return [each.lower() for field in fields for each in lists[field] if len(each) >= _SHORT_WORD]


@cache
def _without_accents(fields: tuple[str, ...], words: Words) -> Phrases:
    return Phrases(map(fold, _long_headings(fields, words)))


@cache
def _endings(fields: tuple[str, ...], words: Words) -> tuple[str, ...]:
    return tuple(filter(str.isalpha, _long_headings(fields, words)))


def is_unit(text: str, words: Words) -> bool:
    """Whether a text is a unit or a currency, perhaps in brackets."""
    text = text.strip("()[] ").removeprefix("in ")
    return bool(text and (shipped_units().meaning(text) or currencies_of(text, words=words)))


def _field_of(text: str, words: Words) -> tuple[str | None, int]:
    if len(text) > _MAX_HEADING:
        return None, 0
    fields, text = _fields(words), unicodedata.normalize("NFKC", text)
    if text.lower() in words.terms("spreadsheets", "other", "makers"):
        return "brand", len(fields)
    if found := fields.get(packed(text)) or fields.get(key := packed(fold_key(text))):
        return found
    if text.isascii() and (found := _unaccented(words).get(key)):
        return found
    qualifiers = words.terms("spreadsheets", "other", "qualifiers")
    rest = (
        w
        for w in words_of(text)
        if w not in qualifiers and not currencies_of(w.upper(), words=words)
    )
    found = fields.get("".join(rest))
    return found if found and found[0] == "price" else _in_two_languages(text, words)


def _in_two_languages(text: str, words: Words) -> tuple[str | None, int]:
    """The field that both halves name in `Preis / Prix`, or in two scripts."""
    first, slash, second = text.partition("/")
    if not slash and not text.isascii():
        first, second = _LATIN.sub("", text), " ".join(_LATIN.findall(text))
    if packed(first) and packed(second) and "/" not in second:
        found = _field_of(first, words)
        if found[0] and found[0] == _field_of(second, words)[0]:
            return found
    return None, 0


def currency_in(key: str, words: Words) -> str | None:
    """The currency that a heading names, if its sign is only one's."""
    qualifiers = words.terms("spreadsheets", "other", "qualifiers")
    for token in _TOKEN.findall(key):
        if (
            token.lower() not in qualifiers
            and len(found := currencies_of(token.upper(), words=words)) == 1
        ):
            return found[0]
    return None


@cache
def _unaccented(words: Words) -> dict[str, tuple[str, int]]:
    """Lists in capitals leave accents off, as in `DESCRIPCION`. A short word may become another."""
    bare = ((fold(heading), field) for heading, field in _fields(words).items())
    return {heading: field for heading, field in bare if len(heading) > _SHORT_WORD}


@cache
def _fields(words: Words) -> dict[str, tuple[str, int]]:
    own, labels = words.table("spreadsheets", "fields"), words.table("offer", "labels")
    lists = [
        ("name", own["name"]),
        *((field, labels[name]) for name, field in _LABELS.items()),
        *own.items(),
        ("price", words.table("spreadsheets", "other")["sale_prices"]),
        *words.table("spreadsheets", "parts").items(),
    ]
    fields: dict[str, tuple[str, int]] = {}
    for field, headings in lists:
        for heading in headings:
            fields.setdefault(packed(heading), (field, len(fields)))
    return fields
