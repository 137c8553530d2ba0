"""Where a record comes from, in the form by which the catalogue knows a source again."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from msgspec.structs import replace

from specsift.catalog.source_rows import Observation
from specsift.normalize.terms import fold_name
from specsift.records import Found, Listed, Product
from specsift.sources.sites.urls import page_key, resolve, server_of

#: What an uploaded file's name follows in a record's `source`, so that it is never a path.
UPLOAD = "upload:"

# What the readers of spreadsheets, feeds and JSON Lines add to a file's name. JSON-LD holds pages.
_ROW = re.compile(r"#(?:sheet|row|col)=.*|(?<!json)(?<!jsonld)#item=\d+\Z|:\d+(?:#\d+)?\Z")


class RowSource(NamedTuple):
    """A row's `source` in two parts: its table's name, and its place there, such as `#row=2`."""

    file: str
    position: str


def observation_of(record: Product) -> Observation:
    """A page's or a listing's record with its addresses and its seller."""
    url = resolve("", record.url or "")
    site = site_of(url or record.source)
    if isinstance(record, Listed):
        item = record.url or record.name
        place = page_key(url) if url else f"{address_of(record.source)}#{item}"
        return Observation(record=record, kind="listed", place=place, origin=place, site=site)
    origin = address_of(record.source)
    if not (has_address := _is_address(record.source, origin)):
        origin = f"{record.source}#{fold_name(record.name or '')}"
    place = page_key(url) if url else origin
    seen = Observation(
        record=record, place=place, origin=origin, site=site, has_address=has_address
    )
    if not isinstance(record, Found):
        return seen
    branded = replace(record, brand=record.brand or record.query.producer.strip() or None)
    return replace(seen, record=branded, kind="found", is_maker=True, model=record.matched)


def row_observations(
    file: str, rows: Iterable[Product], by_link: bool = True
) -> Iterator[Observation]:
    """One table's rows. Each goes by its product, since sorting changes its position.

    With `by_link`, a row that has a link is known by that, and its host is its seller.
    """
    table = address_of(file)
    site, has_address = site_of(file) or table, _is_address(file, table)
    for record in rows:
        url = resolve("", record.url or "") if by_link else None
        numbers = (text for text in (record.sku, record.gtin, record.mpn) if text)
        item = next((text for text in numbers if any(map(str.isdecimal, text))), None)
        item = item or f"{record.brand or ''} {record.name or record.source.removeprefix(file)}"
        place = f"{page_key(url) if url else table}#{item}"
        yield Observation(
            record=record,
            kind="row",
            place=place,
            origin=place,
            site=site_of(url) if url else site,
            has_address=has_address,
        )


def row_source(source: str) -> RowSource | None:
    """The parts of a row's `source`; None for that of anything else."""
    row = _ROW.search(source)
    if not row or os.path.exists(source):
        return None
    is_port = resolve("", source) and not urlsplit(source).path
    return None if is_port else RowSource(source[: row.start()], row[0])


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


def _is_address(source: str, address: str) -> bool:
    """Uploads, standard input and pages in memory have a name, which others may have too."""
    return not source.startswith(UPLOAD) and bool(site_of(source) or os.path.isfile(address))
