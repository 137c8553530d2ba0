"""Where a record comes from, in the form by which the catalogue knows a source again."""

import os
import re
from urllib.parse import urlsplit

from msgspec.structs import replace

from specsift.catalog import Observation
from specsift.navigate.urls import page_key, resolve, server_of
from specsift.normalize.terms import fold_name
from specsift.records import Found, Listed, Product

#: What an uploaded file's name follows in a record's `source`, so that it is never a path.
UPLOAD = "upload:"

# What the readers of spreadsheets and of JSON Lines add to a file's name.
_ROW = re.compile(r"#(?:sheet|row|col)=.*|:\d+(?:#\d+)?\Z")


class Addresses:
    """Tells where each record of one run comes from."""

    def __init__(self) -> None:
        self._table = ""
        # For the table being read, hashes of what names a row and of the first row so named.
        self._firsts: dict[int, int] = {}
        self._namesakes: dict[str, dict[str, int]] = {}

    def observation(self, record: Product) -> Observation:
        """A record with its addresses and its seller."""
        url = resolve("", record.url or "")
        site = site_of(url or record.source)
        if isinstance(record, Listed):
            item = record.url or record.name
            place = page_key(url) if url else f"{address_of(record.source)}#{item}"
            return Observation(record=record, kind="listed", place=place, origin=place, site=site)
        if row := _row_in(record.source):
            return self._row(record, url, record.source[: row.start()], row[0])
        # Standard input and pages in memory have no address, and only a name tells them apart.
        origin = address_of(record.source)
        if not (site_of(record.source) or os.path.isfile(origin)):
            origin = f"{record.source}#{fold_name(record.name or '')}"
        place = page_key(url) if url else origin
        seen = Observation(record=record, place=place, origin=origin, site=site)
        if not isinstance(record, Found):
            return seen
        branded = replace(record, brand=record.brand or record.query.producer.strip() or None)
        return replace(seen, record=branded, kind="found", is_maker=True, model=record.matched)

    def _row(self, record: Product, url: str | None, file: str, row: str) -> Observation:
        """A row goes by its product, not by its number, which changes when a table is sorted."""
        table = address_of(file)
        if table != self._table:
            self._table, self._firsts, self._namesakes = table, {}, {}
        numbers = (text for text in (record.sku, record.gtin, record.mpn) if text)
        item = next((text for text in numbers if any(map(str.isdecimal, text))), None)
        item = item or f"{record.brand or ''} {record.name or row}"
        place = f"{page_key(url) if url else table}#{item}"
        if self._firsts.setdefault(hash(place), hash(row)) != hash(row):
            others = self._namesakes.setdefault(place, {})
            place += f"#{others.setdefault(row, len(others) + 2)}"
        site = site_of(url or file) or table
        return Observation(record=record, kind="row", place=place, origin=place, site=site)


def address_of(source: str) -> str:
    """What all spellings of a URL or of a file's path share."""
    if url := resolve("", source):
        return page_key(url)
    if source.startswith(UPLOAD):
        return source
    return os.path.realpath(source.replace("\0", "")).encode(errors="replace").decode()


def site_of(source: str) -> str | None:
    """A URL's host without `www`, under which sellers and wrappers are kept; None for a file."""
    url = resolve("", source)
    return server_of(url).removeprefix("www.") if url else None


def _row_in(source: str) -> re.Match[str] | None:
    row = _ROW.search(source)
    if not row or os.path.exists(source):
        return None
    is_port = resolve("", source) and not urlsplit(source).path
    return None if is_port else row
