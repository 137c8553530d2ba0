"""What a new reading of a source makes of what was known from it."""

from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace
from rapidfuzz import fuzz

from specsift.catalog.identity import SourceIdentity, gtin_key
from specsift.catalog.similarity import compare_rows, differ, is_other_page
from specsift.catalog.source_rows import FIELDS, Observation, StoredSource
from specsift.knowledge.folding import fold_key
from specsift.normalize.money import amount_of
from specsift.normalize.terms import fold_name
from specsift.records import Product, Spec

# A reading with less than this share of the known pairs is a part of the sheet, not all of it.
_WHOLE_SHARE = 0.5
# Shops reword their titles. Below this likeness, of 100, the page is about something else.
_RENAMED = 60
OFFER = ("price", "currency", "availability")


class Event(Struct, frozen=True):
    """A row of the history."""

    kind: str
    key: str | None = None
    old: str | None = None
    new: str | None = None
    old_currency: str | None = None
    currency: str | None = None


def is_empty(reading: Observation) -> bool:
    """Whether there is no product to store. Any page has a heading, an error page too."""
    record = reading.record
    if record.specs or record.variants or record.price or record.gtin or record.mpn:
        return False
    return not (record.name if reading.kind != "page" else record.name and record.sku)


def first_entry(reading: Observation, at: str) -> StoredSource:
    """What is known after one reading."""
    record = reading.record
    told: dict[str, Any] = {name: getattr(record, name) or None for name in FIELDS}
    told["backorder"] = record.backorder
    plain = Product(
        source=record.source, url=record.url, variants=record.variants, specs=record.specs, **told
    )
    fields: dict[str, Any] = {**asdict(reading), "record": plain, "digest": _digest(reading)}
    return StoredSource(
        **fields, priced_at=at if record.price else None, first_read_at=at, read_at=at
    )


def sameness(old: StoredSource, new: StoredSource) -> int:
    """How surely two readings at one address are of one product; 0 if they are not."""
    was, now = old.record, new.record
    if old.kind == new.kind == "row":
        return compare_rows(old, now)
    # Only the name that it came under leads from such a page to the old one.
    is_by_name = not new.has_address and (new.place == new.origin or old.place != new.place)
    if is_by_name and (old.place != new.place or is_other_page(was, now)):
        return 0
    is_namesake = fold_name(was.name or "") == fold_name(now.name or "")
    if differ(old.model, new.model) and old.digest != new.digest:
        return 0  # two models' sections of one page
    if (gtin := gtin_key(was.gtin)) and (other := gtin_key(now.gtin)):
        return 4 if gtin == other and (is_namesake or not differ(was.sku, now.sku)) else 0
    if was.sku and was.sku == now.sku and (is_namesake or old.origin == new.origin):
        return 3 + is_namesake if is_namesake or _is_renamed(old, new) else 0
    if (old.kind == "listed") != (new.kind == "listed"):
        return 1 + is_namesake  # a listing cuts names short, and has numbers of its own
    if differ(was.sku, now.sku) or differ(was.mpn, now.mpn):
        return 0
    if is_namesake:
        return 2
    is_reread = old.origin == new.origin and old.kind == new.kind != "found"
    return int(is_reread and _is_renamed(old, new))


def revised(old: StoredSource, new: StoredSource) -> StoredSource:
    """The old entry brought up to date. What the new one leaves unsaid stays as it was."""
    is_stale = new.read_at < old.read_at
    is_lesser = is_stale or (new.kind == "listed" and old.kind != "listed")
    lead, rest = (old, new) if is_lesser else (new, old)
    fields = {name: getattr(lead.record, name) or getattr(rest.record, name) for name in FIELDS}
    is_priced = (new.record.price or "price" in new.blank) and not (is_stale and old.record.price)
    priced = new if is_priced else old
    fields["price"] = priced.record.price
    fields["currency"] = priced.record.currency or fields["currency"]
    is_stocked = new.record.availability or "availability" in new.blank
    is_stocked = is_stocked and not (is_stale and old.record.availability)
    stock = (new if is_stocked else old).record
    fields.update(availability=stock.availability, backorder=stock.backorder)
    specs = lead.record.specs
    if not is_stale or not specs:
        specs = _revised_specs(old, new, is_lesser)
    if is_priced and new.kind == "row":  # "on request" is kept as a pair, until there is a price
        specs = tuple(s for s in specs if s.attribute != "price" or s in new.record.specs)
    record = replace(
        lead.record,
        url=lead.record.url or rest.record.url,
        variants=lead.record.variants or rest.record.variants,
        specs=specs,
        **fields,
    )
    return replace(
        lead,
        record=record,
        id=old.id,
        product=old.product,
        edits=old.edits,
        is_maker=old.is_maker or new.is_maker,
        site=lead.site or rest.site,
        model=new.model or old.model,
        priced_at=priced.priced_at,
        first_read_at=min(old.first_read_at, new.read_at),
        read_at=max(old.read_at, new.read_at),
        vanished_at=old.vanished_at if is_stale else None,
    )


def events(old: StoredSource, new: StoredSource) -> Iterator[Event]:
    """What changed. To learn the sheet of a product that was only listed is no change."""
    was, now = old.record, new.record
    if old.vanished_at and not new.vanished_at:
        yield Event("returned", new=now.price, currency=now.currency)
    if amount_of(was.price) != amount_of(now.price) or differ(was.currency, now.currency):
        yield Event("price", None, was.price, now.price, was.currency, now.currency)
    if was.availability and was.availability != now.availability:
        yield Event("availability", None, was.availability, now.availability)
    if old.kind != "listed" and (was.specs, was.variants) != (now.specs, now.variants):
        before, after = _values(was), _values(now)
        for folded in before | after:
            key, earlier = before.get(folded, (None, None))
            key, later = after.get(folded, (key, None))
            if (earlier or "").casefold().split() != (later or "").casefold().split():
                yield Event("spec", key, earlier, later)
        yield from _variant_prices(was, now)


def has_news(old: StoredSource, new: StoredSource) -> bool:
    """Whether anything that products are found by differs, prices and stock aside."""
    was, now = old.record, new.record
    return (
        any(getattr(was, name) != getattr(now, name) for name in FIELDS if name not in OFFER)
        or (was.specs, was.variants) != (now.specs, now.variants)
        or (old.kind, old.site, old.is_maker) != (new.kind, new.site, new.is_maker)
        or (old.model, old.vanished_at, old.inherited)
        != (new.model, new.vanished_at, new.inherited)
    )


def _is_renamed(old: StoredSource, new: StoredSource) -> bool:
    """Whether a new title is about the same product. A nameless reading is taken to be."""
    was, now = old.record, new.record
    if not was.name or not now.name:
        return True
    if was.sku and was.sku == now.sku and any(map(str.isdecimal, was.sku)):
        return True
    is_alike = fuzz.token_set_ratio(was.name, now.name, processor=str.casefold) >= _RENAMED
    return is_alike and not SourceIdentity(old).names_sibling(SourceIdentity(new))


def _revised_specs(old: StoredSource, new: StoredSource, is_lesser: bool) -> tuple[Spec, ...]:
    known, read = old.record.specs, new.record.specs
    if is_lesser:
        keys = {fold_key(spec.key) for spec in known}
        return (*known, *[spec for spec in read if fold_key(spec.key) not in keys])
    if len(read) > len(known) * _WHOLE_SHARE:
        return read
    fresh: dict[str, list[Spec]] = {}
    for spec in read:
        fresh.setdefault(fold_key(spec.key), []).append(spec)
    keys, specs = set(fresh), []
    for spec in known:
        specs += fresh.pop(key, []) if (key := fold_key(spec.key)) in keys else [spec]
    return (*specs, *[spec for added in fresh.values() for spec in added])


def _values(record: Product) -> dict[str, tuple[str, str]]:
    """Each folded key's spelling and values. A variant's keys follow its name."""
    pairs = [(spec.key, spec.value) for spec in record.specs]
    pairs += [(f"{v.name}: {s.key}", s.value) for v in record.variants for s in v.specs]
    found: dict[str, tuple[str, list[str]]] = {}
    for key, value in pairs:
        found.setdefault(fold_key(key), (key, []))[1].append(value)
    return {folded: (key, "\n".join(sorted(values))) for folded, (key, values) in found.items()}


def _variant_prices(was: Product, now: Product) -> Iterator[Event]:
    before = {(variant.name, variant.sku): variant for variant in was.variants}
    for (name, sku), new in {(v.name, v.sku): v for v in now.variants}.items():
        old = before.get((name, sku))
        if old and old.price and new.price and amount_of(old.price) != amount_of(new.price):
            yield Event("price", name, old.price, new.price, old.currency, new.currency)


def _digest(reading: Observation) -> bytes | None:
    """What a page shares with itself under another address, where its breadcrumbs may differ."""
    record = reading.record
    if reading.kind in ("listed", "row") or not record.name or not (record.sku or record.specs):
        return None
    told = [getattr(record, name) for name in FIELDS if name != "category"]
    pairs = [(spec.key, spec.value) for spec in record.specs]
    return blake2b(msgspec.json.encode((reading.site, told, pairs)), digest_size=12).digest()
