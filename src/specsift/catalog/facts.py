"""The tables that products are found by, derived from their sources."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from specsift.catalog import ids, merging
from specsift.catalog.agreement import Value, values_of
from specsift.catalog.identity import brand_key, gtin_key
from specsift.catalog.implied import implied_specs
from specsift.catalog.models import is_only_family
from specsift.catalog.source_rows import StoredSource
from specsift.knowledge.domain import Domain
from specsift.knowledge.units import Units
from specsift.normalize.attributes import type_of
from specsift.normalize.money import amount_of
from specsift.normalize.terms import fold_name
from specsift.records import Boolean, Dimensions, Quantity, Range, Spec

COUNT, BOOLEAN, SIDES, TEXT = ":count", ":boolean", ":sides", ":text"
NO_CURRENCY = ":money"
#: Only a family that is sold as a whole has this fact, beside the models that it describes.
HAS_MODELS = ":has_models"


class _Fact(NamedTuple):
    """A row of the table `facts`."""

    attribute: str
    unit: str
    value: float | str
    up_to: float | None = None
    words: str | None = None
    bound: str | None = None


# Nobody asks for a longer text to be equal, and indexes stay small.
_KEY_CHARS = 80
# Descriptions say what a product is at their start, and end in terms of delivery.
_DESCRIPTION_CHARS = 500
_NAMING = ("brand", "name", "mpn", "sku", "gtin")
_OFFER = (":price", ":availability", ":in_stock")
# In scripts without spaces each character is a word, and "X100" is two, as "X-100" is.
_UNSPACED = "\u0e00-\u0e7f\u2e80-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"\d+|[^\W\d_{_UNSPACED}]+|[^\W_]")
_ASCII_WORD = re.compile(r"[a-z]+|[0-9]+")
_ACCENT = re.compile("[\u0300-\u036f]")


def spaced(text: str) -> str:
    """The words of a text, folded and set off by single spaces."""
    if text.isascii():
        return " ".join(_ASCII_WORD.findall(text.lower()))
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text.replace("™", " ")).casefold())
    return " ".join(_WORD.findall(unicodedata.normalize("NFC", bare)))


def text_key(attribute: str, text: str) -> str:
    """What equal texts of an attribute share."""
    if attribute == ":gtin":
        return gtin_key(text) or text
    return (brand_key(text) if attribute == ":brand" else "") or fold_name(text[:_KEY_CHARS])


def measured(value: float, unit: str | None, units: Units) -> tuple[str, float]:
    """The reference unit, and the value in it."""
    if not unit or not units.dimension(unit):
        return unit or COUNT, float(value)
    base = units.base(unit)
    return base, units.convert(value, unit, base)


def sides_key(sides: Dimensions, units: Units) -> str:
    """What equal dimensions share, in any order and unit."""
    return "x".join(f"{measured(side, sides.unit, units)[1]:.5g}" for side in sorted(sides.values))


def index(db: Connection, product: int, members: Sequence[StoredSource], domain: Domain) -> None:
    """Enter a product that is not in the tables."""
    members = merging.ranked(members)
    name, brand = merging.name_of(members), merging.voted(members, "brand")
    rank = None if is_only_family(members) else ids.rank(product)
    row = product, name, brand, merging.first(members, "gtin"), merging.vanished_at(members), rank
    db.execute("INSERT INTO products VALUES (?, ?, ?, ?, ?, ?)", row)
    if not rank:
        return
    specs = [spec for _, spec in merging.chosen_specs(members, domain.units)[0]]
    words = [spaced(spec.value) for spec in specs]
    codes = [(f":{field}", text) for entry in members for field, text in entry.inherited.items()]
    inherited = (_Fact(f, TEXT, text_key(f, text), words=spaced(text)) for f, text in codes)
    own = [*inherited, *_stated(specs, words, domain)]
    _insert(db, product, [*_fields(members, domain), *_offers(members), *own])
    names = _names(members, [text for _, text in codes])
    texts = product, names, " ".join([_about(members), *words])
    db.execute("INSERT INTO search (rowid, names, body) VALUES (?, ?, ?)", texts)


def remove(db: Connection, product: int) -> None:
    """Take a product out of the tables."""
    if db.execute("DELETE FROM products WHERE id = ?", (product,)).rowcount:
        db.execute("DELETE FROM facts WHERE product = ?", (product,))
        db.execute("DELETE FROM search WHERE rowid = ?", (product,))


def reprice(db: Connection, product: int, members: Sequence[StoredSource]) -> None:
    """Renew a product's prices and stock alone, which is all that most readings change."""
    if is_only_family(members):
        return
    db.execute("DELETE FROM facts WHERE product = ? AND attribute IN (?, ?, ?)", (product, *_OFFER))
    _insert(db, product, list(_offers(merging.ranked(members))))


def _insert(db: Connection, product: int, facts: list[_Fact]) -> None:
    db.executemany(
        "INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
        " up_to = max(coalesce(up_to, excluded.up_to), coalesce(excluded.up_to, up_to)),"
        " words = coalesce(words || '; ' || excluded.words, words, excluded.words)",
        [(product, *fact) for fact in facts],
    )


def _names(members: Sequence[StoredSource], others: list[str]) -> str:
    names = [getattr(entry.record, field) for entry in members for field in _NAMING] + others
    return spaced(" ".join(dict.fromkeys(filter(None, names))))


def _about(members: Sequence[StoredSource]) -> str:
    description = (merging.first(members, "description") or "")[:_DESCRIPTION_CHARS]
    return spaced(" ".join([*(entry.record.category or "" for entry in members), description]))


def _fields(members: Sequence[StoredSource], domain: Domain) -> Iterator[_Fact]:
    records = (entry.record for entry in members)
    kinds = (type_of(record, domain) for record in records)
    texts = {(":kind", next(filter(None, kinds), None)), *((":site", e.site) for e in members)}
    for field in "category", *_NAMING:
        texts |= {(f":{field}", getattr(entry.record, field)) for entry in members}
    for name, text in texts:
        if text:
            yield _Fact(name, TEXT, text_key(name, text), words=spaced(text))
    if any(entry.record.variants for entry in members):
        yield _Fact(HAS_MODELS, BOOLEAN, True)
    yield _Fact(":vanished", BOOLEAN, bool(merging.vanished_at(members)))


def _offers(members: Sequence[StoredSource]) -> Iterator[_Fact]:
    records = [entry.record for entry in members if not entry.vanished_at]
    for record in records:
        if (amount := amount_of(record.price)) is not None:
            yield _Fact(":price", record.currency or NO_CURRENCY, float(amount))
    if states := {record.availability for record in records if record.availability}:
        yield from (_Fact(":availability", TEXT, state.lower()) for state in states)
        yield _Fact(":in_stock", BOOLEAN, "InStock" in states)


def _stated(specs: list[Spec], words: list[str], domain: Domain) -> Iterator[_Fact]:
    """Each pair's facts, the first with its words, and then those that the pairs imply."""
    for spec, own in zip(specs, words, strict=True):
        name = merging.attribute(spec)
        points = (p for value in values_of(spec) for p in _points(name, value, domain.units))
        for number, point in enumerate(points):
            yield point if number else point._replace(words=own)
    for spec in implied_specs(specs, domain):
        if spec.attribute and isinstance(spec.parsed, Quantity):
            yield from _points(spec.attribute, spec.parsed, domain.units)


def _points(name: str, value: Value, units: Units) -> list[_Fact]:
    match value:
        case str():
            return [_Fact(name, TEXT, text_key(name, value))]
        case Quantity(bound=bound):
            unit, number = measured(value.value, value.unit, units)
            if bound in ("<", ">"):  # the number itself is ruled out
                number = math.nextafter(number, -math.inf if bound == "<" else math.inf)
            return [_Fact(name, unit, number, bound=bound and bound[0])]
        case Range():
            ends = sorted(measured(end, value.unit, units) for end in (value.min, value.max))
            return [_Fact(name, *ends[0], ends[1][1]), _Fact(name, *ends[1])]
        case Boolean():
            return [_Fact(name, BOOLEAN, value.value)]
        case Dimensions():
            return [_Fact(name, SIDES, sides_key(value, units))]
