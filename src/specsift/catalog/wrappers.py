"""The wrappers of each site, kept as the text of their files."""

from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Struct

from specsift.catalog.file import CatalogFile, stamp

State = Literal["taught", "active", "stale"]


class StoredWrapper(Struct, frozen=True):
    """A wrapper with its record. `misses` counts the pages it has not fitted since it last did.

    One that the user gave is `taught`. A learnt one is `active`, or `stale` once it stops fitting.
    """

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

    def __init__(self, file: CatalogFile) -> None:
        self._file = file

    def of(self, site: str | None = None) -> list[StoredWrapper]:
        """The wrappers of a site, or of all sites, in any state and each site's newest first."""
        names = StoredWrapper.__struct_fields__
        test, values = ("site = ?", [site]) if site else ("1", [])
        with self._file.reading() as db:
            sql = f"SELECT {', '.join(names)} FROM wrappers WHERE {test} ORDER BY site, id DESC"
            rows = db.execute(sql, values).fetchall()
        return msgspec.convert(
            [dict(zip(names, row, strict=True)) for row in rows], list[StoredWrapper]
        )

    def taught_sites(self) -> frozenset[str]:
        """The sites for which the user has taught a wrapper."""
        with self._file.reading() as db:
            sql = "SELECT DISTINCT site FROM wrappers WHERE state = 'taught'"
            return frozenset(site for (site,) in db.execute(sql))

    def add(self, site: str, text: str, state: State = "active") -> int:
        """Keep a wrapper as the site's newest, in place of any that is the same. Gives its id."""
        with self._file.writing() as db:
            sql = "DELETE FROM wrappers WHERE site = ? AND text = ? AND (? OR state != 'taught')"
            db.execute(sql, (site, text, state == "taught"))
            sql = "INSERT INTO wrappers (site, text, state, created_at) VALUES (?, ?, ?, ?)"
            return db.execute(sql, (site, text, state, stamp())).lastrowid or 0

    def rewrite(self, number: int, text: str) -> None:
        """Replace a wrapper's text and keep its counts."""
        with self._file.writing() as db:
            db.execute("UPDATE wrappers SET text = ? WHERE id = ?", (text, number))

    def count(self, number: int, state: State, more_uses: int, misses: int) -> None:
        """Note how a wrapper has fared."""
        with self._file.writing() as db:
            db.execute(
                "UPDATE wrappers SET state = ?, uses = uses + ?, misses = ?,"
                " used_at = coalesce(?, used_at) WHERE id = ?",
                (state, more_uses, misses, stamp() if more_uses else None, number),
            )

    def drop(self, number: int) -> None:
        """Delete a wrapper."""
        with self._file.writing() as db:
            db.execute("DELETE FROM wrappers WHERE id = ?", (number,))
