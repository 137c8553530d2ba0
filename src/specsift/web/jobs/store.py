"""The folder beside a catalogue in which its jobs are kept, with their files and results."""

import re
import shutil
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from specsift.catalog import CatalogError
from specsift.records import Html
from specsift.web.jobs.job import Job, Order, Problem

_SCHEMA = """
CREATE TABLE IF NOT EXISTS jobs (id INTEGER PRIMARY KEY AUTOINCREMENT, job BLOB);
CREATE TABLE IF NOT EXISTS results (
    job INTEGER NOT NULL,
    key NOT NULL,  -- a row's position, or a source's name
    record BLOB,  -- JSON, where it can be downloaded
    problem TEXT,
    is_doubt INTEGER NOT NULL,
    link TEXT,
    cells INTEGER NOT NULL,  -- of a filled row: how many have a value, and how many need a look
    doubts INTEGER NOT NULL,
    UNIQUE (job, key)
);
CREATE INDEX IF NOT EXISTS results_with_problem ON results (job, is_doubt) WHERE problem NOT NULL;
CREATE INDEX IF NOT EXISTS results_by_counts ON results (job, doubts, cells);
-- What the user said of a cell. The latest counts, and undoing deletes it.
CREATE TABLE IF NOT EXISTS decisions (
    id INTEGER PRIMARY KEY, job INTEGER NOT NULL, row TEXT NOT NULL, decision BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS decisions_by_row ON decisions (job, row);
-- The fetched pages and PDFs from which cells were filled.
CREATE TABLE IF NOT EXISTS pages (
    job INTEGER NOT NULL, name TEXT NOT NULL, content BLOB, url TEXT, charset TEXT,
    UNIQUE (job, name)
);
"""
_UNFIT_FOR_NAME = re.compile(r'[\x00-\x1f<>:"|?*#/\\]')
# File systems allow 255 bytes, and a number may be added.
_NAME_BYTES = 200


class Result(NamedTuple):
    """What came of one row or source."""

    key: int | str
    record: bytes | None = None
    problem: Problem | None = None
    cells: int = 0
    doubts: int = 0


class Tally(NamedTuple):
    """A job's results in numbers."""

    failed: int
    doubtful: int
    cells: int
    doubts: int


def base_name(path: str) -> str:
    """The last part of a path of any system."""
    return re.split(r"[/\\]", path)[-1]


def file_name(text: str) -> str:
    """A name that any file system takes, and that leads out of no folder."""
    name = _UNFIT_FOR_NAME.sub("_", text).encode(errors="replace")[-_NAME_BYTES:]
    return name.decode(errors="ignore").strip(". ") or "file"


def names_for(upload: str) -> Iterator[str]:
    """An upload's name as a file, and then the same with 2, 3 and so on."""
    yield (name := file_name(base_name(upload)))
    stem, dot, ending = name.partition(".")
    yield from (f"{stem} ({number}){dot}{ending}" for number in count(2))


class JobStore:
    """Any thread may use it. The folder is made for the first job. Raises `CatalogError`."""

    def __init__(self, catalogue: str) -> None:
        self._folder = Path(f"{catalogue}.jobs")
        self._lock = threading.RLock()
        self._db: sqlite3.Connection | None = None

    def close(self) -> None:
        """Release the file."""
        with self._lock:
            if self._db:
                self._db.close()
                self._db = None

    def jobs(self) -> list[Job]:
        """All, the oldest first."""
        if not self._folder.exists():
            return []
        rows = self._run("SELECT job FROM jobs WHERE job NOT NULL ORDER BY id")
        return [msgspec.json.decode(job, type=Job) for (job,) in rows]

    def new(self, title: str, order: Order) -> Job:
        """A draft with a number that no job has had. It is not yet saved."""
        ((number,),) = self._run("INSERT INTO jobs VALUES (NULL, NULL) RETURNING id")
        return Job(id=number, title=title, order=order)

    def save(self, job: Job) -> None:
        """Write a job down, without the passwords in its addresses."""
        packed = msgspec.json.encode(replace(job, order=job.order.without_logins()))
        self._run("UPDATE jobs SET job = ? WHERE id = ?", packed, job.id)

    def delete(self, job: Job) -> None:
        """Remove a job with all that is its own."""
        self._run("DELETE FROM jobs WHERE id = ?", job.id)
        for table in "results", "decisions", "pages":
            self._run(f"DELETE FROM {table} WHERE job = ?", job.id)
        shutil.rmtree(self.folder(job), ignore_errors=True)

    def folder(self, job: Job) -> Path:
        """Where a job's uploads are."""
        return self._folder / str(job.id)

    def add_file(self, job: Job, name: str, content: bytes) -> str:
        """Keep an upload, and give its name. Another file of the same name gets a number."""
        with self._explained():
            self.folder(job).mkdir(exist_ok=True)
            for path in map(self.folder(job).joinpath, names_for(name)):
                if not path.exists():
                    path.write_bytes(content)
                elif path.read_bytes() != content:
                    continue
                break
        return path.name

    def put(self, job: Job, result: Result) -> None:
        """Keep a result, in place of any with the same key."""
        key, record, problem, cells, doubts = result
        told = (_text(problem.text), problem.is_doubt, problem.link) if problem else (None, 0, None)
        key = _text(key) if isinstance(key, str) else key
        sql = "REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        self._run(sql, job.id, key, record, *told, cells, doubts)

    def recount(self, job: Job, position: int, cells: int, doubts: int) -> None:
        """Change a filled row's counts."""
        sql = "UPDATE results SET cells = ?, doubts = ? WHERE job = ? AND key = ?"
        self._run(sql, cells, doubts, job.id, position)

    def clear(self, job: Job) -> None:
        """Forget the results. The user's decisions stay."""
        self._run("DELETE FROM results WHERE job = ?", job.id)

    def clear_failures(self, job: Job, key: str | None = None) -> None:
        """Forget the sources that failed, or one of them, as they are tried again."""
        failed = "problem NOT NULL AND NOT is_doubt AND key = coalesce(?, key)"
        self._run(f"DELETE FROM results WHERE job = ? AND {failed}", job.id, key)

    def settled(self, job: Job) -> set[int | str]:
        """The keys of the results that did not fail."""
        sql = "SELECT key FROM results WHERE job = ? AND (problem IS NULL OR is_doubt)"
        return {key for (key,) in self._run(sql, job.id)}

    def records(self, job: Job, start: int = 0, end: int = 2**62) -> dict[int, bytes]:
        """The records of a range of rows, in order."""
        sql = "SELECT key, record FROM results WHERE job = ? AND key >= ? AND key < ? ORDER BY key"
        return dict(self._run(sql, job.id, start, end))

    def in_doubt(self, job: Job) -> list[int]:
        """The positions of the filled rows that need a look, in order."""
        sql = "SELECT key FROM results WHERE job = ? AND doubts > 0"
        return sorted(key for (key,) in self._run(sql, job.id))

    def problems(self, job: Job, limit: int) -> list[Problem]:
        """The first problems."""
        sql = "SELECT problem, is_doubt, link FROM results WHERE job = ? AND problem NOT NULL"
        rows = self._run(f"{sql} ORDER BY is_doubt, rowid LIMIT ?", job.id, limit)
        return [Problem(text, bool(is_doubt), link) for text, is_doubt, link in rows]

    def tally(self, job: Job) -> Tally:
        """How many results failed or are doubtful, and how many cells are filled or in doubt."""
        ((problems, doubtful, cells, doubts),) = self._run(
            "SELECT * FROM"
            " (SELECT count(*), total(is_doubt) FROM results WHERE job = ?1 AND problem NOT NULL),"
            " (SELECT total(cells), total(doubts) FROM results WHERE job = ?1)",
            job.id,
        )
        return Tally(problems - int(doubtful), int(doubtful), int(cells), int(doubts))

    def decide(self, job: Job, row: str, decision: bytes) -> None:
        """Add to what the user has said of a row. It is on disk when this returns."""
        with self._lock:
            self._run("INSERT INTO decisions VALUES (NULL, ?, ?, ?)", job.id, row, decision)
            self._run("PRAGMA wal_checkpoint")

    def decisions(self, job: Job, rows: Iterable[str]) -> list[tuple[str, bytes]]:
        """What the user has said of these rows, the oldest first."""
        sql = "SELECT row, decision FROM decisions WHERE job = ? AND row IN"
        named = msgspec.json.encode(list(rows)).decode()
        return self._run(f"{sql} (SELECT value FROM json_each(?)) ORDER BY id", job.id, named)

    def take_back(self, job: Job) -> bytes | None:
        """Delete the latest decision, and give it."""
        latest = "SELECT max(id) FROM decisions WHERE job = ?"
        rows = self._run(f"DELETE FROM decisions WHERE id = ({latest}) RETURNING decision", job.id)
        return rows[0][0] if rows else None

    def keep_page(self, job: Job, page: Html) -> None:
        """Keep a fetched page or PDF."""
        row = job.id, _text(page.name), page.content, page.url, page.charset
        self._run("REPLACE INTO pages VALUES (?, ?, ?, ?, ?)", *row)

    def page(self, job: Job, name: str) -> Html | None:
        """A fetched page or PDF, if it is kept."""
        sql = "SELECT content, url, name, charset FROM pages WHERE job = ? AND name = ?"
        rows = self._run(sql, job.id, _text(name))
        return Html(*rows[0]) if rows else None

    def _run(self, sql: str, *values: object) -> list[Any]:
        with self._explained():
            self._db = self._db or self._connect()
            return self._db.execute(sql, values).fetchall()

    def _connect(self) -> sqlite3.Connection:
        self._folder.mkdir(exist_ok=True)
        path = self._folder / "jobs.sqlite"
        db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        try:
            # A result outlasts a kill without waiting for the disk. A power cut may cost the last.
            db.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {_SCHEMA}")
        except sqlite3.Error:
            db.close()
            raise
        return db

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (OSError, sqlite3.DatabaseError) as error:
            cause = f"{self._folder.name} could not be used ({getattr(error, 'strerror', error)})"
            raise CatalogError(f"{cause}; check its permissions and the free space") from error


def _text(text: str) -> str:
    """SQLite takes no lone surrogate."""
    return text.encode(errors="replace").decode()
