"""What follows once a table is read to its end: the rows that its last edition had are gone."""

from collections import defaultdict
from collections.abc import Container, Iterable
from sqlite3 import Connection
from typing import NamedTuple

from specsift.catalog import source_rows, storing
from specsift.catalog.file import stamp
from specsift.knowledge.domain import Domain

# A table of less than this share of a list is a list of changes. One that shares less than this
# of the shorter's rows with it is another part of the seller's range.
_WHOLE_SHARE = 0.5
_ROWS = """
    SELECT id, price IS NOT NULL FROM list_rows JOIN sources ON id = list_rows.source
    WHERE edition = ? AND vanished_at IS NULL"""


class TableReading(NamedTuple):
    """One reading of a table. Unless it `may_be_whole`, it only adds and updates rows.

    `later` holds the sources that tables after it in the same run have.
    """

    address: str
    sources: Iterable[int]
    later: Container[int]
    may_be_whole: bool
    has_prices: bool


def close(db: Connection, table: TableReading, domain: Domain) -> int:
    """Mark as vanished what the editions that a table replaces had beside it. Gives how many."""
    earlier: defaultdict[int, set[int]] = defaultdict(set)
    for source in table.sources:
        row = db.execute("SELECT edition FROM list_rows WHERE source = ?", (source,)).fetchone()
        earlier[row[0] if row else 0].add(source)
    size = sum(map(len, earlier.values()))
    (new,) = db.execute("SELECT coalesce(max(edition), 0) + 1 FROM list_rows").fetchone()
    gone = 0
    for edition, recurring in earlier.items():
        live = dict(db.execute(_ROWS, (edition,)))
        is_replaced = (
            table.may_be_whole
            and (table.has_prices or not any(live.values()))  # or it only describes the goods
            and size >= _WHOLE_SHARE * len(live)
            and len(recurring) >= _WHOLE_SHARE * min(size, len(live))
        )
        rows = (
            (n, new if is_replaced or not edition else edition, table.address) for n in recurring
        )
        db.executemany("REPLACE INTO list_rows VALUES (?, ?, ?)", rows)
        for number in sorted(live.keys() - recurring) if is_replaced else ():
            if number not in table.later:
                (entry,) = source_rows.load(db, "id", number, specs=False)
                storing.vanish(db, entry, stamp(), domain)
                gone += 1
            else:
                db.execute("UPDATE list_rows SET edition = ? WHERE source = ?", (new, number))
    return gone
