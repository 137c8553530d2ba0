"""The wrappers that were learnt for each site, kept as the text of their files."""

from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Struct

from specsift.catalog.file import File, stamp

State = Literal["active", "broken", "retired"]


class StoredWrapper(Struct, frozen=True):
    """A wrapper with its record. `misses` counts the pages it has not fitted since it last did."""

    id: int
    site: str
    text: str
    state: State
    uses: int
    misses: int
    created_at: datetime
    used_at: datetime | None


class Wrappers:
    """One catalogue's wrappers. A site has one for each of its templates."""

    def __init__(self, file: File) -> None:
        self._file = file

    def of(self, site: str | None = None) -> list[StoredWrapper]:
        """The wrappers of a site, or of all sites, in any state and the most used first."""
        names = StoredWrapper.__struct_fields__
        test, values = ("site = ?", [site]) if site else ("1", [])
        with self._file.reading() as db:
            sql = f"SELECT {', '.join(names)} FROM wrappers WHERE {test} ORDER BY uses DESC, id"
            rows = db.execute(sql, values).fetchall()
        return msgspec.convert(
            [dict(zip(names, row, strict=True)) for row in rows], list[StoredWrapper]
        )

    def add(self, site: str, text: str) -> int:
        """Keep a wrapper as active, and give its id. One that the site has keeps its own."""
        with self._file.writing() as db:
            sql = "SELECT id FROM wrappers WHERE site = ? AND text = ?"
            if known := db.execute(sql, (site, text)).fetchone():
                db.execute("UPDATE wrappers SET state = 'active', misses = 0 WHERE id = ?", known)
                return int(known[0])
            sql = "INSERT INTO wrappers (site, text, state, created_at) VALUES (?, ?, 'active', ?)"
            return db.execute(sql, (site, text, stamp())).lastrowid or 0

    def rewrite(self, number: int, text: str) -> None:
        """Replace a wrapper's text and keep its counts."""
        self._set(number, "text = ?", text)

    def set_state(self, number: int, state: State) -> None:
        """Mark a wrapper as in use, as no longer fitting, or as given up."""
        self._set(number, "state = ?", state)

    def count_use(self, number: int, pages: int = 1) -> None:
        """Note that a wrapper has read pages."""
        self._set(number, "uses = uses + ?, misses = 0, used_at = ?", pages, stamp())

    def count_miss(self, number: int) -> None:
        """Note that a wrapper did not fit a page."""
        self._set(number, "misses = misses + 1")

    def _set(self, number: int, columns: str, *values: object) -> None:
        with self._file.writing() as db:
            db.execute(f"UPDATE wrappers SET {columns} WHERE id = ?", (*values, number))
