"""Reading what happened to products."""

from collections.abc import Iterator
from datetime import datetime
from sqlite3 import Connection

from specsift.catalog.entries import public_id
from specsift.records import Change

# Whether an event concerns the product or one source is told now, so that it follows a join.
_CHANGES = """
SELECT h.at,
    CASE
        WHEN h.kind = 'new' AND s.id != s.product THEN 'new_source'
        WHEN h.kind = 'vanished' AND EXISTS (
            SELECT 1 FROM sources o WHERE o.product = s.product AND o.id != s.id
            AND (o.vanished_at IS NULL OR (o.vanished_at, o.id) > (h.at, s.id))
        ) THEN 'source_vanished'
        ELSE h.kind
    END,
    s.product, p.name, CASE s.kind WHEN 'listed' THEN coalesce(s.url, s.source) ELSE s.source END,
    s.site, h.key, h.old, h.new, h.old_currency, h.currency
FROM history h JOIN sources s ON s.id = h.source JOIN products p ON p.id = s.product
WHERE h.at >= ? {} ORDER BY h.at, h.id
"""


def changes(db: Connection, since: str, product: int | None = None) -> Iterator[Change]:
    """The events from a time on, oldest first, of one product or of all."""
    if product:
        rows = db.execute(_CHANGES.format("AND s.product = ?"), (since, product))
    else:
        rows = db.execute(_CHANGES.format(""), (since,))
    for at, kind, number, *rest in rows:
        told = dict(zip(Change.__struct_fields__[3:], rest, strict=True))
        yield Change(at=datetime.fromisoformat(at), kind=kind, id=public_id(number), **told)
