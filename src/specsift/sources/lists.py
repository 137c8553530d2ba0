"""A list of products to find, from a CSV file or a workbook as people save them."""

import csv
import io
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, time

from specsift.document.page import decode_text
from specsift.errors import UsageError
from specsift.knowledge import fold_key, words
from specsift.records import Query
from specsift.sources.files import STDIN

Rows = Sequence[Sequence[str]]

# Exports put a title, a date and some remarks above the headings, but not a screenful.
_MAX_TITLE_ROWS = 20
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DELIMITERS = ",;\t|"
# Put after the last line. It comes back as a row of its own unless a quote was left open.
_END = "end"
# How a spreadsheet is told to keep the zeros of a number.
_TEXT_FORMULA = re.compile(r'="(.*)"')


def read_queries(path: str | os.PathLike[str], site_is_known: bool = False) -> list[Query]:
    """A query for each row that is not blank. Raises `UsageError` for a list it cannot read.

    The list needs a column for the model, and unless `site_is_known` one for the maker or site.
    """
    name = os.fsdecode(path)
    try:
        if name == STDIN:
            content = sys.stdin.buffer.read()
        else:
            with open(name, "rb") as stream:
                content = stream.read()
    except OSError as error:
        raise UsageError(f"{name} cannot be read ({error.strerror}); check the path") from error
    tables = _sheets(content, name) if content.startswith(_WORKBOOKS) else [_split(content, name)]
    for rows in tables:
        number, roles = _heading_row(rows)
        if "product" in roles and (site_is_known or len(roles) > 1):
            return list(_queries(rows[number:], _places(rows[number])))
    raise UsageError(
        f"{name} has no row of headings that names a maker and a model; "
        "head the columns 'producer' and 'product', and optionally 'site'"
    )


def _sheets(content: bytes, name: str) -> Iterator[Rows]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                cells = book.get_sheet_by_name(sheet.name, load_merged_cells=True)
                rows = [
                    list(map(_cell_text, row)) for row in cells.to_python(skip_empty_area=False)
                ]
                # A maker's name is often merged down over all of its rows.
                for (top, column), (bottom, _) in cells.merged_cell_ranges or ():
                    for row in rows[top + 1 : bottom + 1]:
                        row[column : column + 1] = rows[top][column : column + 1]
                yield rows
    except CalamineError as error:
        cause = f"{name} is damaged, encrypted or no workbook; save it again as XLSX or CSV"
        raise UsageError(cause) from error


def _cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{cell:.15g}"  # the digits that a spreadsheet keeps, so a GTIN has no exponent
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return str(cell)


def _split(content: bytes, name: str) -> Rows:
    """The rows of a text file. Its delimiter is the one under which headings appear."""
    lines = [*io.StringIO(decode_text(content), newline=""), "\n", _END]

    def rows(delimiter: str, lines: list[str]) -> Rows:
        return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))

    with suppress(csv.Error):  # a cell beyond the reader's limit, which an open quote makes
        best = max(
            _DELIMITERS, key=lambda d: len(_heading_row(rows(d, lines[:_MAX_TITLE_ROWS]))[1])
        )
        *read, last = rows(best, lines)
        if last == [_END]:
            return read
    raise UsageError(f"{name} has a quote left open, or is no text; save it again as CSV or XLSX")


def _heading_row(rows: Rows) -> tuple[int, list[str]]:
    """The number of the row that heads the most roles, and those roles."""
    found = [
        (number, [role for role, columns in _places(row).items() if columns])
        for number, row in enumerate(rows[:_MAX_TITLE_ROWS])
    ]
    return max(found, key=lambda entry: len(entry[1]), default=(0, []))


def _places(headings: Sequence[str]) -> dict[str, list[int]]:
    """For each role, the columns that could fill it, likeliest first."""
    folded = [words.packed(fold_key(heading)) for heading in headings]
    return {
        role: [
            n for name in map(words.packed, names) for n, has in enumerate(folded) if has == name
        ]
        for role, names in words.table("lists", "columns").items()
    }


def _queries(rows: Rows, places: dict[str, list[int]]) -> Iterator[Query]:
    width = max(map(len, rows))
    headings, *body = ([*row, *[""] * (width - len(row))] for row in rows)
    used = [n for n in range(width) if headings[n].strip() or any(row[n].strip() for row in body)]
    names = _distinct([headings[n].strip() or f"column {n + 1}" for n in used])
    for row in body:
        if any(map(str.strip, row)) and row != headings:
            cells = [match[1] if (match := _TEXT_FORMULA.fullmatch(c)) else c for c in row]
            producer, product, site = (
                next(filter(None, (" ".join(cells[n].split()) for n in places[role])), "")
                for role in ("producer", "product", "site")
            )
            columns = {name: cells[n] for name, n in zip(names, used, strict=True)}
            yield Query(producer, product, site or None, columns)


def _distinct(headings: list[str]) -> list[str]:
    names: list[str] = []
    for heading in headings:
        name, number = heading, 1
        while name in names:
            name = f"{heading} ({(number := number + 1)})"
        names.append(name)
    return names
