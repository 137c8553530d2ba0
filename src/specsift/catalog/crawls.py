"""What an unfinished crawl knows, kept on disk so that it can go on and its memory stays flat."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from msgspec import Struct

from specsift.catalog.file import CatalogError, CatalogFile, check_sqlite, stamp

_TABLES = ("crawl_pages", "crawl_tallies", "crawl_records")
# Format 1 keeps a page's request in the column `errand`, which is null once the page is done.
_WAITING = "id, key, rank, parent, distance, errand"


class QueuedPage(Struct, frozen=True):
    """A page that has not been read. The table `crawl_pages` explains the fields."""

    id: int
    key: str
    rank: int
    parent: int | None
    distance: int
    request: bytes


class Crawls:
    """One catalogue's unfinished crawls."""

    def __init__(self, file: CatalogFile) -> None:
        self._file = file

    def take_up(self, name: str, settings: str, restart: bool = False) -> "CrawlStore":
        """The crawl as it was left, or a new one. A run that is still at it must then stop."""
        with self._file.writing() as db:
            if restart:
                _delete(db, "name = ? AND settings = ?", name, settings)
            db.execute(
                "INSERT INTO crawls (name, settings, started_at, runs) VALUES (?, ?, ?, 1)"
                " ON CONFLICT (name, settings) DO UPDATE SET runs = runs + 1",
                (name, settings, stamp()),
            )
            sql = (
                "SELECT id, runs, started_at, progress FROM crawls WHERE name = ? AND settings = ?"
            )
            return CrawlStore(self._file, *db.execute(sql, (name, settings)).fetchone())


@contextmanager
def scratch_store() -> Iterator["CrawlStore"]:
    """A store for a crawl without a catalogue. It leaves no trace, even after a kill."""
    file = _NamelessFile()
    try:
        yield Crawls(file).take_up("", "")
    finally:
        file.close()


class _NamelessFile(CatalogFile):
    def __init__(self) -> None:
        self.name = "the crawl's temporary file"
        check_sqlite(self.name)
        self.db = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        self._migrate()


class CrawlStore:
    """One crawl's pages, tallies and records. Write to it only within `transaction`."""

    def __init__(
        self, file: CatalogFile, crawl: int, run: int, started: str, progress: bytes | None
    ) -> None:
        self._file = file
        self._db = file.db
        self._crawl = crawl
        self._run = run
        self.started = datetime.fromisoformat(started)
        #: What an earlier run saved last.
        self.progress = progress

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """A block whose writes, the catalogue's too, reach the disk together or not at all."""
        with self._file.writing() as db:
            sql = "SELECT 1 FROM crawls WHERE id = ? AND runs = ?"
            if not db.execute(sql, (self._crawl, self._run)).fetchone():
                cause = "a later run has taken over this crawl; let that one finish"
                raise CatalogError(f"{self._file.name}: {cause}")
            yield

    def save(self, progress: bytes) -> None:
        """Keep what the next run must know."""
        self._db.execute("UPDATE crawls SET progress = ? WHERE id = ?", (progress, self._crawl))

    def add(self, key: str, rank: int, parent: int | None, distance: int, request: bytes) -> bool:
        """Queue a page. False if the crawl knows it already."""
        sql = "INSERT OR IGNORE INTO crawl_pages VALUES (NULL, ?, ?, ?, ?, ?, ?)"
        values = self._crawl, key, rank, parent, distance, request
        return self._db.execute(sql, values).rowcount > 0

    def revise(self, page: QueuedPage) -> None:
        """Replace what is known of a waiting page."""
        sql = "UPDATE crawl_pages SET rank = ?, distance = ?, errand = ? WHERE id = ?"
        self._db.execute(sql, (page.rank, page.distance, page.request, page.id))

    def close(self, key: str) -> None:
        """Never give this page again, whether or not it was known."""
        self._db.execute(
            "INSERT INTO crawl_pages VALUES (NULL, ?, ?, 0, NULL, 0, NULL)"
            " ON CONFLICT (crawl, key) DO UPDATE SET errand = NULL",
            (self._crawl, key),
        )

    def bring_near(self, parent: int) -> None:
        """Note that a page has led to a product, so that its other links may too."""
        sql = "UPDATE crawl_pages SET distance = 1 WHERE parent = ? AND errand IS NOT NULL"
        self._db.execute(f"{sql} AND distance > 1", (parent,))

    def page(self, key: str) -> QueuedPage | None:
        """The page under a key, if it is waiting."""
        return next(iter(self._waiting("key = ?", key)), None)

    def keys_in(self, folder: str, count: int) -> list[str]:
        """Up to `count` known keys that begin with `folder` and a slash."""
        sql = "SELECT key FROM crawl_pages WHERE crawl = ? AND key > ? AND key < ? LIMIT ?"
        rows = self._db.execute(sql, (self._crawl, f"{folder}/", f"{folder}0", count))
        return [key for (key,) in rows]

    def first(self, count: int, within: int) -> list[QueuedPage]:
        """The waiting pages whose turn it is, of those `within` a distance."""
        return self._waiting("distance <= ? ORDER BY rank, id LIMIT ?", within, count)

    def tally(self, mark: str) -> int:
        """The count under a mark, 0 at first."""
        sql = "SELECT count FROM crawl_tallies WHERE crawl = ? AND mark = ?"
        row = self._db.execute(sql, (self._crawl, mark)).fetchone()
        return row[0] if row else 0

    def set_tally(self, mark: str, count: int) -> None:
        """Set the count under a mark."""
        self._db.execute("REPLACE INTO crawl_tallies VALUES (?, ?, ?)", (self._crawl, mark, count))

    def keep(self, number: int, record: bytes) -> None:
        """Keep a record for a later run to give."""
        sql = "INSERT INTO crawl_records VALUES (?, ?, ?)"
        self._db.execute(sql, (self._crawl, number, record))

    def record(self, number: int) -> bytes:
        """A record that was kept."""
        with self.transaction():
            sql = "SELECT record FROM crawl_records WHERE crawl = ? AND number = ?"
            return bytes(self._db.execute(sql, (self._crawl, number)).fetchone()[0])

    def end(self) -> None:
        """Forget the crawl, so that the next one starts afresh."""
        _delete(self._db, "id = ?", self._crawl)

    def _waiting(self, condition: str, *values: object) -> list[QueuedPage]:
        sql = f"SELECT {_WAITING} FROM crawl_pages WHERE crawl = ? AND errand IS NOT NULL"
        rows = self._db.execute(f"{sql} AND {condition}", (self._crawl, *values))
        return [QueuedPage(*row) for row in rows]


def _delete(db: sqlite3.Connection, condition: str, *values: object) -> None:
    for table in _TABLES:
        sql = f"DELETE FROM {table} WHERE crawl IN (SELECT id FROM crawls WHERE {condition})"
        db.execute(sql, values)
    db.execute(f"DELETE FROM crawls WHERE {condition}", values)
