"""A CSV file or workbook as the sheet to fill, with what is needed to write it again."""

import os
from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from specsift.document.table import SheetRow, Table
from specsift.errors import InputError, UsageError
from specsift.filling.sheet import UserSheet, heading_row, role_of, user_sheet
from specsift.knowledge.domain import Domain
from specsift.knowledge.words import Words
from specsift.readers.spreadsheets.headings import is_heading
from specsift.readers.spreadsheets.other_rows import slip_in
from specsift.records import Html
from specsift.sources.limits import MAX_WORKBOOK_BYTES
from specsift.sources.streams import open_stream
from specsift.sources.tables import tables_in

#: Twenty times the longest lists that people keep in a spreadsheet.
MAX_ROWS = 100_000
#: The first headings of the sheet that a run adds, which is not one to fill.
REVIEW = ("row", "product", "column", "finding")


class SheetFile(Struct, frozen=True):
    """A table with all its `rows`. `xlsx` is its file, if that can be filled in place."""

    sheet: UserSheet
    table: Table
    rows: list[SheetRow]
    xlsx: bytes | None = None


class Tab(NamedTuple):
    """A file's bytes, its table to fill with that one's rows, and the names of all its tabs."""

    content: bytes
    table: Table
    rows: list[SheetRow]
    tabs: list[str]


def read_sheet_file(
    file: str | Html,
    domain: Domain,
    pins: Mapping[str, str],
    tab: str | None,
    encoding: str | None,
    read_as: Mapping[str, str] = {},
) -> SheetFile:
    """The sheet named `tab`, or else the one with the plainest headings. Raises `UsageError`."""
    content, table, rows, _ = read_tab(file, tab, encoding, domain.words)
    top = heading_row(rows, domain.words)[0]
    for row in rows[top:]:
        if slipped := slip_in(table, row, len(rows[top].cells)):
            raise UsageError(str(slipped))
    allowed: dict[int, tuple[str, ...]] = {}
    xlsx, body = None, rows[top:]
    if table.sheet is not None and (part := _part(content, table.sheet)):
        xlsx, (allowed, body) = content, _dropdowns_and_formulas(content, table, part, body)
    folder = os.path.dirname(file) if isinstance(file, str) else ""
    sheet = user_sheet(body, domain, pins, allowed=allowed, folder=folder, read_as=read_as)
    return SheetFile(sheet, table, rows, xlsx)


def read_tab(file: str | Html, tab: str | None, encoding: str | None, words: Words) -> Tab:
    """As `read_sheet_file`, before any heading is understood."""
    try:
        with open_stream(file) as stream:
            name, content = stream.name, stream.body.read(MAX_WORKBOOK_BYTES + 1)
        if len(content) > MAX_WORKBOOK_BYTES:
            raise UsageError(f"{name}: has over {MAX_WORKBOOK_BYTES >> 20} MB; split it")
        with open_stream(Html(content, source=name)) as stream:
            tables = [(t, _rows(t)) for t in tables_in(stream, _is_heading, encoding, words=words)]
    except InputError as error:
        raise UsageError(str(error)) from None
    tabs = [table.sheet for table, rows in tables if table.sheet and rows]
    return Tab(content, *_chosen(tables, tab, name, words), tabs)


def _rows(table: Table) -> list[SheetRow]:
    rows = list(islice(table.rows, MAX_ROWS + 2))
    if len(rows) > MAX_ROWS + 1:
        raise UsageError(f"{table.place()}: has over {MAX_ROWS:,} rows; split it")
    return rows


def _is_heading(text: str, words: Words) -> bool:
    return is_heading(text, words) or role_of(text, words) is not None


def _chosen(
    tables: list[tuple[Table, list[SheetRow]]], tab: str | None, name: str, words: Words
) -> tuple[Table, list[SheetRow]]:
    fitting = [
        (table, rows)
        for table, rows in tables
        if rows and tuple(rows[0].cells[: len(REVIEW)]) != REVIEW
        if tab is None or (table.sheet or "").casefold() == tab.casefold()
    ]
    if tab is not None and not fitting:
        tabs = ", ".join(table.sheet or "" for table, _ in tables)
        raise UsageError(f"{name} has no tab {tab!r} with headings; its tabs are: {tabs or 'none'}")
    if not fitting:
        raise UsageError(f"{name} has no headings; write one over each column to fill")
    return max(fitting, key=lambda found: heading_row(found[1], words)[1])


def _part(content: bytes, tab: str) -> str | None:
    from specsift.sources.tables.xlsx import Package

    return Package(content).sheet_parts.get(tab) if content.startswith(b"PK") else None


def _dropdowns_and_formulas(
    content: bytes, table: Table, part: str, rows: list[SheetRow]
) -> tuple[dict[int, tuple[str, ...]], list[SheetRow]]:
    """The allowed values by place, and the rows with "=" for a formula that shows nothing."""
    from specsift.filling.xlsx.cells import formulas_in
    from specsift.filling.xlsx.dropdowns import dropdowns
    from specsift.filling.xlsx.parts import Parts

    top, *body = rows
    lists = dropdowns(content, table.sheet or "", part, top.number + 1)
    allowed = {at: lists[n] for at in top.filled() if (n := table.sheet_column(at)) in lists}
    formulas = formulas_in(Parts(content)[part])

    def marked(row: SheetRow) -> SheetRow:
        is_taken = (
            at in row.joined or (row.number, table.sheet_column(at)) in formulas
            for at in range(len(row.cells))
        )
        return replace(
            row,
            cells=[text or "=" * taken for text, taken in zip(row.cells, is_taken, strict=True)],
        )

    return allowed, [top, *map(marked, body)]
