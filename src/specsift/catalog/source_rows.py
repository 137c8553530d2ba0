"""What the catalogue keeps of one source, and its rows in the file."""

import os
from operator import attrgetter
from sqlite3 import Connection
from typing import Any, Literal

import msgspec
from msgspec import Struct

from specsift.catalog.ids import model_span
from specsift.catalog.ids import number_of as number_of
from specsift.catalog.ids import public_id as public_id
from specsift.records import Parsed, Product, Spec, Variant

Kind = Literal["page", "found", "listed", "row"]

#: The fields of a record that describe its product in one string each.
FIELDS = (
    *("language", "kind", "name", "brand", "sku", "mpn", "gtin"),
    *("price", "currency", "availability", "category", "product_type", "image", "description"),
)
_OWN = (
    *("product", "kind", "site", "is_maker", "place", "origin", "digest", "model", "variant"),
    *("priced_at", "first_read_at", "read_at", "vanished_at"),
)
_RECORDED = ("source", "url", *FIELDS)
_NAMES = (
    *_OWN,
    *("class" if name == "kind" else name for name in _RECORDED),
    "inherited",
    "edits",
    "variants",
)
_COLUMNS = ", ".join(_NAMES)
_MARKS = ", ".join("?" * len(_NAMES))
# The column `availability` holds this for a `PreOrder` that is marked `backorder`.
_BACK_ORDER = "BackOrder"

_provenance = attrgetter("origin", "where", "confidence", "sentence", "rule", "condition", "symbol")
_encode = msgspec.json.Encoder().encode
_decode_parsed = msgspec.json.Decoder(Parsed).decode
_decode_variants = msgspec.json.Decoder(tuple[Variant, ...]).decode


class Observation(Struct, frozen=True, kw_only=True):
    """A record to store, with where it comes from.

    `place` is the address that the page goes by and `origin` the one that it was read from, each
    in a form that all its spellings share. `site` names the seller. `has_address` is false for an
    upload or standard input, whose name other sources may have too. `blank` names the offer's
    fields that a row's table has and the row leaves empty. These two are not stored.
    """

    record: Product
    kind: Kind = "page"
    place: str
    origin: str
    site: str | None = None
    is_maker: bool = False
    model: str | None = None
    has_address: bool = True
    blank: tuple[str, ...] = ()


class Edit(Struct, frozen=True, omit_defaults=True):
    """What the user made of a field or an attribute. With no `value`, it was emptied.

    It holds for the whole product, unless it `is_own` to one source.
    """

    at: str
    value: str | None = None
    spec: Spec | None = None
    is_own: bool = False


_decode_edits = msgspec.json.Decoder(dict[str, Edit]).decode


class StoredSource(Observation, frozen=True, kw_only=True):
    """All that is known from one source. `id` is 0 until it is saved.

    `record` is without the `edits`, which go by attribute, or by field as in ":name". A model has
    the name of the `variant` that it stands for, and is also found by some `inherited` fields.
    """

    id: int = 0
    product: int = 0
    digest: bytes | None = None
    variant: str | None = None
    inherited: dict[str, str] = {}
    priced_at: str | None = None
    first_read_at: str
    read_at: str
    vanished_at: str | None = None
    edits: dict[str, Edit] = {}


def load(db: Connection, column: str, value: object, *, specs: bool = True) -> list[StoredSource]:
    """The entries with this `id`, `product` or `digest`, oldest first."""
    sql = f"SELECT id, {_COLUMNS} FROM sources WHERE {column} = ? ORDER BY id < 0, abs(id)"
    rows = db.execute(sql, (value,)).fetchall()
    return [_entry(row, _specs(db, row[0]) if specs else ()) for row in rows]


def models_of(db: Connection, family: int) -> list[int]:
    """A source's models, oldest first."""
    sql = "SELECT id FROM sources WHERE id BETWEEN ? AND ? ORDER BY id DESC"
    return [number for (number,) in db.execute(sql, model_span(family))]


def at_address(db: Connection, address: str, limit: int = -1) -> list[int]:
    """The sources that were met under an address, newest first."""
    sql = "SELECT source FROM addresses WHERE address = ? ORDER BY source DESC LIMIT ?"
    return [number for (number,) in db.execute(sql, (address, limit))]


def of_file(db: Connection, address: str) -> list[int]:
    """The sources of a page or of a table, or of the seller with this name."""
    sql = """
        SELECT source FROM addresses WHERE address = ?1 OR address BETWEEN ?1 || '#' AND ?1 || '$'
        UNION SELECT id FROM sources WHERE site = ?1 AND id > 0
        UNION SELECT source FROM list_rows WHERE file = ?1"""
    return [number for (number,) in db.execute(sql, (address,))]


def near(db: Connection, entry: StoredSource, limit: int) -> list[int]:
    """The newest other pages of an entry's site or, if it has none, some of its folder."""
    pages = "kind IN ('page', 'found') AND vanished_at IS NULL AND id != :id AND id > 0"
    folder = os.path.dirname(entry.origin) if os.path.isabs(entry.origin) else None
    sql = (
        f"SELECT id FROM sources WHERE site = :site AND {pages} ORDER BY id DESC"
        if entry.site
        else "SELECT DISTINCT id FROM addresses a JOIN sources ON id = a.source WHERE site IS NULL"
        f" AND address BETWEEN :folder || :sep AND :folder || :sep || char(1114111) AND {pages}"
    )
    known = {"id": entry.id, "site": entry.site, "folder": folder, "sep": os.sep, "limit": limit}
    return [number for (number,) in db.execute(f"{sql} LIMIT :limit", known)]


def insert(db: Connection, entry: StoredSource) -> int:
    """Save a new entry as a product of its own, and give its id. A model comes with one."""
    sql = f"INSERT INTO sources (id, {_COLUMNS}) VALUES (?, {_MARKS})"
    number = db.execute(sql, [entry.id or None, *_row(entry)]).lastrowid
    assert number
    db.execute("UPDATE sources SET product = id WHERE id = ?", (number,))
    _insert_specs(db, number, entry.record.specs)
    return number


def update(db: Connection, old: StoredSource, new: StoredSource) -> None:
    """Write what differs."""
    changed = {
        n: now for n, was, now in zip(_NAMES, _row(old), _row(new), strict=True) if was != now
    }
    if changed:
        columns = ", ".join(f"{name} = ?" for name in changed)
        db.execute(f"UPDATE sources SET {columns} WHERE id = ?", (*changed.values(), old.id))
    if old.record.specs != new.record.specs:
        db.execute("DELETE FROM specs WHERE source = ?", (old.id,))
        _insert_specs(db, old.id, new.record.specs)


def _row(entry: StoredSource) -> list[object]:
    record = entry.record
    variants = _encode(record.variants).decode() if record.variants else None
    own = [getattr(entry, name) for name in _OWN]
    recorded = {name: getattr(record, name) for name in _RECORDED}
    if record.backorder and record.availability == "PreOrder":
        recorded["availability"] = _BACK_ORDER
    edits = _encode(entry.edits).decode() if entry.edits else None
    inherited = _encode(entry.inherited).decode() if entry.inherited else None
    return [*own, *recorded.values(), inherited, edits, variants]


def _entry(row: tuple[Any, ...], specs: tuple[Spec, ...]) -> StoredSource:
    own = dict(zip(_OWN, row[1:], strict=False))
    recorded = dict(zip(_RECORDED, row[1 + len(_OWN) :], strict=False))
    own["is_maker"] = bool(own["is_maker"])
    if recorded["availability"] == _BACK_ORDER:
        recorded.update(availability="PreOrder", backorder=True)
    if row[-3]:
        own["inherited"] = msgspec.json.decode(row[-3])
    if row[-2]:
        own["edits"] = _decode_edits(row[-2])
    variants = _decode_variants(row[-1]) if row[-1] else ()
    return StoredSource(
        id=row[0], record=Product(**recorded, variants=variants, specs=specs), **own
    )


def _insert_specs(db: Connection, source: int, specs: tuple[Spec, ...]) -> None:
    rows = [
        (source, n, s.key, s.value, s.group, s.attribute, parsed, *_provenance(s))
        for n, s in enumerate(specs)
        for parsed in [s.parsed and _encode(s.parsed).decode()]
    ]
    db.executemany(f"INSERT INTO specs VALUES ({', '.join('?' * 14)})", rows)


def _specs(db: Connection, source: int) -> tuple[Spec, ...]:
    rows = db.execute(
        "SELECT key, value, heading, attribute, parsed, origin, location, confidence, sentence,"
        " rule, condition, symbol FROM specs WHERE source = ? ORDER BY position",
        (source,),
    )
    return tuple(
        Spec(
            key=key,
            value=value,
            group=group,
            attribute=name,
            parsed=parsed and _decode_parsed(parsed),
            origin=origin,
            where=where,
            confidence=sure,
            sentence=said,
            rule=rule,
            condition=when,
            symbol=sign,
        )
        for key, value, group, name, parsed, origin, where, sure, said, rule, when, sign in rows
    )
