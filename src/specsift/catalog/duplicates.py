"""Products that may be one, though the evidence was too weak to link them."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from sqlite3 import Connection
from typing import get_args

from specsift.catalog import ids, source_rows
from specsift.catalog.identity import SourceIdentity
from specsift.records import Duplicate, Likeness

# A label on more products than this is a series or a standard. It bounds the pairs to weigh.
_MAX_BEARERS = 12
_SHARED = f"""
    SELECT group_concat(DISTINCT product) FROM labels l CROSS JOIN sources s ON s.id = l.source
    WHERE vanished_at IS NULL AND label IN (
        SELECT label FROM labels WHERE instr(label, '#') OR length(label) = 14
        GROUP BY label HAVING count(*) > 1
    ) GROUP BY label HAVING count(DISTINCT product) BETWEEN 2 AND {_MAX_BEARERS}"""
_PARTED = """
    SELECT 1 FROM sources a CROSS JOIN corrections c ON c.source = a.id AND NOT is_same
    CROSS JOIN sources b ON b.id = c.other WHERE a.product = ? AND +b.product = ?"""


def likely(db: Connection) -> Iterator[Duplicate]:
    """Each pair once, the strongest reason first. What the user has parted is left out."""

    @lru_cache(maxsize=1024)
    def group(product: int) -> list[SourceIdentity]:
        return list(map(SourceIdentity.of, source_rows.load(db, "product", product, specs=False)))

    pairs = {
        pair
        for (products,) in db.execute(_SHARED)
        for pair in combinations(sorted(map(int, products.split(",")), key=ids.rank), 2)
        if ids.family_of(pair[0]) != ids.family_of(pair[1])
    }
    found: dict[Likeness, list[tuple[int, int]]] = {reason: [] for reason in get_args(Likeness)}
    for one, other in sorted(pairs, key=lambda pair: tuple(map(ids.rank, pair))):
        reason = _reason(group(one), group(other))
        if reason and not db.execute(_PARTED, (one, other)).fetchone():
            found[reason].append((one, other))
    for reason, own in found.items():
        for one, other in own:
            yield Duplicate(
                id=ids.public_id(one),
                name=_name(db, one),
                other_id=ids.public_id(other),
                other_name=_name(db, other),
                reason=reason,
            )


def _reason(one: list[SourceIdentity], other: list[SourceIdentity]) -> Likeness | None:
    entries = [identity.entry for identity in (*one, *other)]
    if any(entry.id < 0 for entry in entries) and any(entry.record.variants for entry in entries):
        return None
    reasons = {a.likeness(b) for a in one for b in other}
    # What one source leaves open, another of its product may settle.
    if any(all(any(getattr(i, code) for i in g) for g in (one, other)) for code in ("gtin", "mpn")):
        reasons -= {"code", "name"}
    return next((reason for reason in get_args(Likeness) if reason in reasons), None)


def _name(db: Connection, product: int) -> str | None:
    (name,) = db.execute("SELECT name FROM products WHERE id = ?", (product,)).fetchone()
    return str(name) if name else None
