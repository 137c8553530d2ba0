"""Whose list a table is, where its name does not say: by its rows, or by the user's word."""

import os
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from msgspec.structs import replace

from specsift.catalog import ids, links, source_rows, storing
from specsift.catalog.addresses import UPLOAD
from specsift.catalog.identity import SourceIdentity, gtin_key
from specsift.catalog.similarity import Similarity, compare_rows, differ
from specsift.catalog.source_rows import Observation, StoredSource
from specsift.knowledge.domain import Domain
from specsift.normalize.terms import fold_name
from specsift.records import Product

# So many of a table's rows show whose it is, each compared with so many stored ones.
_SAMPLE, _MAX_BEARERS = 100, 20
# A table of bare item numbers needs so many, so long, and this share of them in one list.
_BARE_ROWS, _BARE_CHARS, _BARE_SHARE = 3, 4, 0.8
# Goods with no code at all are in their seller's own words. So many show a list, in that share.
_NAMED_ROWS = 10
_BEARERS = """
    SELECT id FROM labels l CROSS JOIN sources ON id = l.source
    WHERE label = ? AND kind = 'row' AND url IS NULL ORDER BY l.source DESC LIMIT ?"""


class SellerList(NamedTuple):
    """A stored list: the `name` that begins its rows' addresses, and their `site`."""

    name: str
    site: str


def continued(
    db: Connection, rows: Sequence[Observation], excluded: Container[str]
) -> SellerList | None:
    """The list whose own item numbers, or own names, the rows have for the same products."""
    sample = rows[:: -(-len(rows) // _SAMPLE)]
    agreeing, bare, named, contradicting = (Counter[SellerList]() for _ in range(4))
    latest: dict[SellerList, str] = {}
    for row in sample:
        signs: dict[SellerList, set[str]] = {}
        for old in _bearers(db, row.record):
            stored = _list_of(old)
            if stored.name not in excluded and not _is_other_host(stored, row):
                signs.setdefault(stored, set()).add(_sign(old, row.record))
                latest[stored] = max(latest.get(stored, ""), old.read_at)
        for stored, found in signs.items():
            agreeing[stored] += "same" in found
            bare[stored] += "bare" in found
            named[stored] += "named" in found
            contradicting[stored] += found == {"other"}
    most = _BARE_SHARE * len(sample)
    fitting = [
        stored
        for stored in latest
        if agreeing[stored] > contradicting[stored]
        or bare[stored] >= max(_BARE_ROWS, most)
        or named[stored] >= max(_NAMED_ROWS, most)
    ]
    best = [s for s in fitting if agreeing[s] == max(agreeing[other] for other in fitting)]
    if best[1:] and (not agreeing[best[0]] or not all(_is_file(s.name) for s in best)):
        return None  # only the user can say which supplier is meant
    return max(best, key=latest.__getitem__, default=None)


def known_as(db: Connection, supplier: str, address: str) -> str | None:
    """The site that a supplier's name stands for: itself in any case, or a list's file."""
    sql = "SELECT site FROM sources WHERE site = ?"
    found = db.execute(sql, (supplier,)).fetchone() or db.execute(sql, (address,)).fetchone()
    if found:
        return str(found[0])
    sites = db.execute("SELECT DISTINCT site FROM sources WHERE site IS NOT NULL")
    return next((site for (site,) in sites if site.casefold() == supplier.casefold()), None)


def rename(db: Connection, old: str, new: str, domain: Domain) -> None:
    """Give a stored list another name."""
    products = set()
    for (number,) in db.execute("SELECT id FROM sources WHERE site = ?", (old,)).fetchall():
        (entry,) = source_rows.load(db, "id", number, specs=False)
        place = new + entry.place.removeprefix(old)
        renamed = replace(entry, site=new, place=place, origin=place)
        source_rows.update(db, entry, renamed)
        db.execute("UPDATE OR REPLACE addresses SET address = ? WHERE source = ?", (place, number))
        links.label(db, SourceIdentity.of(renamed))
        products.add(entry.product)
    storing.reindex(db, products, domain)


def _bearers(db: Connection, record: Product) -> Iterator[StoredSource]:
    """The stored rows that have this one's item number or else its name, or its GTIN."""
    first = record.variants[0] if record.variants and not record.sku else record
    numbers = {
        number
        for label in filter(None, (fold_name(first.sku or record.name or ""), gtin_key(first.gtin)))
        for (number,) in db.execute(_BEARERS, (label, _MAX_BEARERS))
    }
    for number in {ids.family_of(number) for number in numbers}:
        yield from source_rows.load(db, "id", number)


def _sign(old: StoredSource, now: Product) -> str:
    """Whether a stored row shows the "same" seller or an "other", or is "bare" or only "named"."""
    was = old.record
    if not _skus(was) or not _skus(now):
        has_codes = any(_skus(record) or _makers_codes(record) for record in (was, now))
        is_alike = (was.name, was.currency, _supplier(was)) == (
            now.name,
            now.currency,
            _supplier(now),
        )
        return "named" if is_alike and not has_codes else ""
    if _skus(was).isdisjoint(_skus(now)) or differ(was.currency, now.currency):
        return "other"
    similarity = compare_rows(old, now)
    if similarity < Similarity.RENAMED or differ(_supplier(was), _supplier(now)):
        return "other"
    if not _skus(now) - _makers_codes(was) - _makers_codes(now):
        return ""  # any seller may number its goods as their maker does
    gtin = gtin_key(now.gtin)
    if (similarity == Similarity.SAME and now.name) or (gtin and gtin == gtin_key(was.gtin)):
        return "same"
    return "bare" if not (was.name and now.name) and len(now.sku or "") >= _BARE_CHARS else ""


def _skus(record: Product) -> set[str]:
    return {fold_name(sku) for sku in (record.sku, *(v.sku for v in record.variants)) if sku}


def _makers_codes(record: Product) -> set[str]:
    codes = [record.mpn, record.gtin, *(c for v in record.variants for c in (v.mpn, v.gtin))]
    return {fold_name(code) for code in codes if code}


def _supplier(record: Product) -> str | None:
    return next((spec.value for spec in record.specs if spec.attribute == "supplier"), None)


def _list_of(entry: StoredSource) -> SellerList:
    site = entry.site or ""
    is_download = not entry.place.startswith(f"{site}#")
    return SellerList(entry.place.partition("#")[0] if is_download else site, site)


def _is_other_host(stored: SellerList, row: Observation) -> bool:
    is_download = not row.place.startswith(f"{row.site}#")
    return is_download and stored.name != stored.site and stored.site != row.site


def _is_file(name: str) -> bool:
    return os.path.isabs(name) or name.startswith(UPLOAD)
