"""What the workbench keeps beside the products: copies of pages, and the user's settings."""

from datetime import datetime

from specsift.catalog.file import CatalogFile, stamp
from specsift.catalog.source_rows import StoredSource, number_of
from specsift.records import Html

#: At some 80 kB each, 400 MB. Older ones can be fetched again, which an upload cannot.
MAX_FETCHED = 5000


class PageCopies:
    """The latest page of each source, gzipped."""

    def __init__(self, file: CatalogFile) -> None:
        self._file = file

    def keep(self, product: str, page: Html, read_at: datetime | None = None) -> None:
        """Keep a gzipped page for the sources of a product that were read from it.

        `read_at` singles out one source, where several may have the page's name.
        """
        source = number_of(product), page.source, read_at and stamp(read_at)
        with self._file.writing() as db:
            kept = db.execute(
                "INSERT OR REPLACE INTO copies SELECT NULL, id, ?, ?, ? FROM sources"
                " WHERE product = ? AND source = ? AND kind IN ('page', 'found')"
                " AND read_at = coalesce(?, read_at)",
                (page.url, page.charset, page.content, *source),
            )
            oldest = (kept.lastrowid or 0) - MAX_FETCHED if kept.rowcount else 0
            db.execute("DELETE FROM copies WHERE url IS NOT NULL AND id <= ?", (oldest,))

    def of(self, entry: StoredSource) -> Html | None:
        """A source's page, if one is kept."""
        sql = "SELECT content, url, charset FROM copies WHERE source = ?"
        with self._file.reading() as db:
            row = db.execute(sql, (entry.id,)).fetchone()
        return Html(row[0], row[1], entry.record.source, row[2]) if row else None


class StoredSettings:
    """Texts by name."""

    def __init__(self, file: CatalogFile) -> None:
        self._file = file

    def get(self, name: str) -> str | None:
        """A setting, if it was ever made."""
        with self._file.reading() as db:
            row = db.execute("SELECT text FROM settings WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def set(self, name: str, text: str) -> None:
        """Make or replace a setting."""
        with self._file.writing() as db:
            db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, text))
