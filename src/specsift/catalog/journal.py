"""What a named run has stored, and taking that back.

Triggers on the run's own connection do the noting, so it holds for every way of writing, and
reaches the disk in the same transaction.
"""

from functools import partial
from sqlite3 import Connection
from typing import NamedTuple, cast

import msgspec

from specsift.catalog import ids, price_removal, source_rows, storing
from specsift.catalog.file import CatalogFile
from specsift.catalog.source_rows import StoredSource
from specsift.knowledge.domain import Domain

_NOTE = """
    INSERT INTO journal_sources SELECT NULL, run_name(), id, {earlier}, read_at,
        (SELECT coalesce(max(id), 0) FROM history),
        (SELECT count(*) FROM verdicts WHERE verdicts.source = s.id), edition, file
    FROM sources s LEFT JOIN list_rows ON list_rows.source = id WHERE id = {source} AND NOT EXISTS
        (SELECT 1 FROM journal_sources j WHERE run = run_name() AND j.source = {source})"""
_NOTE_TIME = """
    UPDATE journal_sources SET read_at = new.read_at WHERE run = run_name() AND source = new.id"""
_ENTRIES = """
    SELECT j.source, earlier, last_change, edition, file, s.read_at != j.read_at
        OR verdicts < (SELECT count(*) FROM verdicts v WHERE v.source = j.source)
        OR EXISTS (SELECT 1 FROM history h WHERE h.source = s.id AND h.id > last_change AND by_user)
        OR EXISTS (SELECT 1 FROM journal_sources l WHERE l.source = j.source AND l.id > j.id)
    FROM journal_sources j JOIN sources s ON s.id = j.source WHERE run = ? ORDER BY j.id DESC"""
_PRODUCTS = """
    SELECT count(DISTINCT iif(s.vanished_at IS NULL, product, NULL)),
        count(DISTINCT iif(s.vanished_at IS NULL, NULL, product))
    FROM journal_sources j JOIN sources s ON s.id = j.source JOIN products p ON p.id = product
    WHERE run = ? AND rank IS NOT NULL"""
_OF_RUN = "bulletin IN (SELECT bulletin FROM journal_bulletins WHERE run = ?1)"


class Undone(NamedTuple):
    """How many sources were removed or put back, and how many were kept as changed since."""

    sources: int
    kept: int
    prices: int


class _Entry(NamedTuple):
    """A source of a run's that is still there, and whether anything has touched it since."""

    source: int
    earlier: bytes | None
    last_change: int
    edition: int | None
    file: str | None
    is_touched: bool


class Journal:
    """The runs that can be undone."""

    def __init__(self, file: CatalogFile, domain: Domain) -> None:
        self._file, self._domain = file, domain

    def begin(self, run: str) -> None:
        """Note under this name all that is stored through this connection from now on."""
        with self._file.writing() as db:
            db.create_function("run_name", 0, lambda: run)
            db.create_function(
                "source_as_json", 1, lambda n: msgspec.json.encode(source_rows.load(db, "id", n)[0])
            )
            db.execute("PRAGMA recursive_triggers = ON")  # or a REPLACE would delete unseen
            for number, (event, action) in enumerate(_triggers(db).items()):
                db.execute(f"CREATE TEMP TRIGGER journal_{number} {event} BEGIN {action}; END")

    def products(self, run: str) -> tuple[int, int]:
        """How many products a run has added or read anew, and how many it found to be gone."""
        with self._file.reading() as db:
            return cast(tuple[int, int], db.execute(_PRODUCTS, (run,)).fetchone())

    def prices(self, run: str) -> int:
        """How many of the rows of prices are a run's. This reads them all."""
        with self._file.reading() as db:
            return int(
                db.execute(f"SELECT count(*) FROM prices WHERE {_OF_RUN}", (run,)).fetchone()[0]
            )

    def undo(self, run: str) -> Undone:
        """Remove what a run added and put back what it replaced.

        A source that has been read again or checked since stays as it is, and so does a price
        that a later load replaced.
        """
        with self._file.writing() as db:
            entries = list(map(_Entry._make, db.execute(_ENTRIES, (run,))))
            families = {ids.family_of(entry.source) for entry in entries}
            kept = {ids.family_of(entry.source) for entry in entries if entry.is_touched}
            self._take_back(db, [e for e in entries if ids.family_of(e.source) not in kept])
            prices = _take_back_prices(db, run)
            self.drop(run)
            return Undone(len(families - kept), len(kept), prices)

    def drop(self, run: str) -> None:
        """Forget what a run did, which then cannot be undone."""
        with self._file.writing() as db:
            for table in "journal_sources", "journal_bulletins", "journal_prices":
                db.execute(f"DELETE FROM {table} WHERE run = ?", (run,))

    def _take_back(self, db: Connection, entries: list[_Entry]) -> None:
        storing.remove(db, [e.source for e in entries if e.earlier is None], self._domain)
        for entry in entries:
            if entry.earlier:
                earlier = msgspec.json.decode(entry.earlier, type=StoredSource)
                storing.put_back(db, earlier, self._domain)
                sql = "DELETE FROM history WHERE source = ? AND id > ?"
                db.execute(sql, (entry.source, entry.last_change))
            if entry.earlier and entry.edition:
                sql = "REPLACE INTO list_rows VALUES (?, ?, ?)"
                db.execute(sql, (entry.source, entry.edition, entry.file))


def _triggers(db: Connection) -> dict[str, str]:
    """What to do at each event. Joining a product is no change to a source itself."""
    own = ", ".join(name for name in _columns(db, "sources") if name != "product")
    price = ", ".join(f"old.{name}" for name in _columns(db, "prices"))
    known = partial(_NOTE.format, earlier="source_as_json(id)")
    return {
        "AFTER INSERT ON sources": _NOTE.format(earlier="NULL", source="new.id"),
        f"BEFORE UPDATE OF {own} ON sources": f"{known(source='new.id')}; {_NOTE_TIME}",
        "BEFORE INSERT ON history": known(source="new.source"),
        # A reading that changes nothing still ends by entering the source's address.
        "BEFORE INSERT ON addresses": known(source="new.source"),
        "AFTER INSERT ON bulletins": "INSERT INTO journal_bulletins VALUES (run_name(), new.id)",
        "BEFORE DELETE ON prices": (
            f"INSERT INTO journal_prices VALUES (run_name(), old.bulletin, json_array({price}))"
        ),
    }


def _columns(db: Connection, table: str) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))]


def _take_back_prices(db: Connection, run: str) -> int:
    own = [n for (n,) in db.execute("SELECT bulletin FROM journal_bulletins WHERE run = ?", (run,))]
    # A row of its own that this or a later run replaced must never come back.
    db.execute(f"DELETE FROM journal_prices WHERE {_OF_RUN}", (run,))
    sql = "SELECT earlier FROM journal_prices WHERE run = ? ORDER BY rowid"
    earlier = [msgspec.json.decode(row) for (row,) in db.execute(sql, (run,))]
    return price_removal.replace_bulletins(db, own, earlier)
