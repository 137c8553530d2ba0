"""The SQLite file: telling it from others, migrating it, and its transactions."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Literal

from specsift.errors import SpecsiftError, UsageError

Access = Literal["read", "write", "create"]

APPLICATION_ID = int.from_bytes(b"SpSf")
#: The script of format N is the Nth. One that has been released is never edited.
MIGRATIONS = tuple(Path(__file__).with_name("migrations") / f"{n}.sql" for n in (1, 2))

# It brought RETURNING, and ON CONFLICT DO UPDATE without a target.
_OLDEST_SQLITE = (3, 35)
# Builds may leave these out. Each statement fails without its extension.
_EXTENSIONS = {
    "FTS5": "CREATE VIRTUAL TABLE probe USING fts5 (text)",
    "JSON": "SELECT value FROM json_each('[]')",
}
# A writer holds the lock for a fraction of a second. One that has it this long is stuck.
_WAIT_SECONDS = 60.0
_RETRY_SECONDS = 0.01
# Pages of the log between checkpoints. Each checkpoint writes the busiest index pages anew.
_LOG_PAGES = 4000
_ADVICE = {
    sqlite3.SQLITE_FULL: "free some disk space and run again",
    sqlite3.SQLITE_IOERR: "check the disk and its free space, and run again",
    sqlite3.SQLITE_BUSY: "close the program that holds it and run again",
    sqlite3.SQLITE_CORRUPT: "restore it from a copy",
    sqlite3.SQLITE_READONLY: "check its permissions and its folder's",
    sqlite3.SQLITE_CANTOPEN: "check its permissions and its folder's",
}


class CatalogError(SpecsiftError):
    """The catalogue could not be read or written. What it held before is still there."""


class CatalogFile:
    """An open catalogue file, for one thread at a time.

    `upgrade` fills the derived tables of a migrated file, in the migration's transaction.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        access: Access,
        upgrade: Callable[[sqlite3.Connection], None],
    ) -> None:
        self._upgrade = upgrade
        self.name = os.fspath(path)
        check_sqlite(self.name)
        self._path = Path(os.path.realpath(path))
        self._check_place(access)
        with self._explained("opened"):
            self._check_format()
            is_frozen = access == "read" and self._is_on_read_only_medium()
            self.db = self._connect("immutable=1" if is_frozen else "mode=rwc")
            try:
                if is_frozen and self._version(self.db) < len(MIGRATIONS):
                    self._use_copy()
                self._prepare(access)
            except BaseException:
                self.db.close()
                raise

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A snapshot, which other processes' writes do not disturb."""
        with self._explained("read"):
            if self.db.in_transaction:
                yield self.db
                return
            # An unfinished statement holds a snapshot, and unlike BEGIN it nests in any order.
            pin = self.db.execute("SELECT 1 FROM sqlite_master")
            try:
                yield self.db
            finally:
                del pin  # `close` would fail where the catalogue was closed first

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction that is on disk when the block ends, or leaves no trace."""
        with self._explained("written"):
            if self.db.in_transaction:
                yield self.db
                return
            with self.db:
                self.db.execute("BEGIN IMMEDIATE")
                before = self.db.total_changes
                yield self.db
                if self.db.total_changes != before:
                    self.db.execute("UPDATE edition SET token = randomblob(12)")

    def close(self) -> None:
        """Fold the log into the file, if no other process has it open."""
        self.db.close()

    def _check_place(self, access: Access) -> None:
        if os.path.exists(self._path) and not self._path.is_file():
            raise UsageError(f"{self.name} is a folder or a device; give --db a file")
        if access != "create" and not self._has_content():
            raise UsageError(f"{self.name}: there is no catalogue; make one with extract --db")
        if not os.path.isdir(self._path.parent):
            raise UsageError(f"{self.name}: its folder does not exist; give --db another file")

    def _has_content(self) -> bool:
        return os.path.exists(self._path) and self._path.stat().st_size > 0

    def _has_log(self) -> bool:
        return os.path.exists(f"{self._path}-wal")

    def _is_on_read_only_medium(self) -> bool:
        """SQLite would fail to make its log there, or to remove it afterwards."""
        places = self._path, self._path.parent
        return not self._has_log() and not all(os.access(place, os.W_OK) for place in places)

    def _check_format(self) -> None:
        """Look without locks or recovery, either of which could alter a file that is not ours.

        SQLite does the looking, as closing a file of Python's would drop this process's locks.
        """
        if not self._has_content():
            return
        with closing(self._connect("immutable=1")) as db:
            db.execute("PRAGMA writable_schema = ON")  # bears with a checkpoint under way
            try:
                owner = db.execute("PRAGMA application_id").fetchone()[0]
            except sqlite3.DatabaseError:
                owner = None
            if owner != APPLICATION_ID:
                raise UsageError(f"{self.name} is not a specsift catalogue; give --db another file")
            self._version(db)
        if self._has_log():
            with closing(self._connect("mode=ro")) as db:
                self._version(db)

    def _connect(self, mode: str) -> sqlite3.Connection:
        uri = f"{self._path.as_uri()}?{mode}"
        return sqlite3.connect(
            uri, _WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )

    def _version(self, db: sqlite3.Connection) -> int:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            cause = f"has format {version}, and this specsift reads up to {len(MIGRATIONS)}"
            raise UsageError(f"{self.name} {cause}; upgrade specsift")
        return version

    def _use_copy(self) -> None:
        """Go on with a temporary copy, which unlike the file can be migrated."""
        with closing(self.db) as original:
            self.db = sqlite3.connect("", isolation_level=None, check_same_thread=False)
            original.backup(self.db)

    def _prepare(self, access: Access) -> None:
        self.db.execute("PRAGMA synchronous = FULL")
        if self._version(self.db) < len(MIGRATIONS):
            self._migrate()
        if access == "read":
            self.db.execute("PRAGMA query_only = ON")
        else:
            self._start_log()

    def _migrate(self) -> None:
        with self.writing() as db:
            version = self._version(db)  # another process may have been first
            for script in MIGRATIONS[version:]:
                for statement in _statements(script.read_text("utf-8")):
                    db.execute(statement)
            if 0 < version < len(MIGRATIONS):
                self._upgrade(db)
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _start_log(self) -> None:
        """SQLite does not always wait for a lock when the journal's mode changes."""
        deadline = time.monotonic() + _WAIT_SECONDS
        while True:
            try:
                self.db.execute("PRAGMA journal_mode = WAL").fetchall()
                break
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(_RETRY_SECONDS)
        self.db.execute(f"PRAGMA wal_autocheckpoint = {_LOG_PAGES}").fetchall()

    @contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if not (advice := _ADVICE.get(_code(error))):
                raise
            raise CatalogError(f"{self.name} could not be {verb} ({error}); {advice}") from error


def check_sqlite(name: str) -> None:
    """Raise `UsageError`, naming the file, if this Python's SQLite cannot run our statements."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        fault = f"has {sqlite3.sqlite_version}"
    elif missing := _missing_extension():
        fault = f"has one without {missing}"
    else:
        return
    version = ".".join(map(str, _OLDEST_SQLITE))
    need = f"needs SQLite {version} or later with {' and '.join(_EXTENSIONS)}"
    advice = "upgrade SQLite, or use a Python from python.org, uv or conda"
    raise UsageError(f"{name} {need}, and this Python {fault}; {advice}")


@cache
def _missing_extension() -> str | None:
    with closing(sqlite3.connect(":memory:")) as db:
        for extension, statement in _EXTENSIONS.items():
            try:
                db.execute(statement)
            except sqlite3.OperationalError:
                return extension
    return None


def stamp(moment: datetime | None = None) -> str:
    """A time, by default now, as the file holds it. One without a zone is local."""
    moment = moment.astimezone(UTC) if moment else datetime.now(UTC)
    return moment.isoformat(timespec="microseconds").replace("+00:00", "Z")


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _statements(script: str) -> Iterator[str]:
    """`executescript` would commit the transaction that makes a migration all or nothing."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
