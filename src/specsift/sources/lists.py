"""A list of products to find, from a CSV file or a workbook as people save them."""

import csv
import io
import os
import re
import sys
from collections.abc import Iterator, Sequence
from datetime import datetime, time

from specsift.errors import UsageError
from specsift.knowledge import fold_key, words
from specsift.records import Query
from specsift.sources.files import STDIN

Rows = Sequence[Sequence[str]]

# Exports put a title, a date and some remarks above the headings, but not a screenful.
_MAX_TITLE_ROWS = 20
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DELIMITERS = ",;\t|"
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
    tables = _sheets(content, name) if content.startswith(_WORKBOOKS) else _readings(content, name)
    headed = [
        (sum(map(bool, places.values())), rows[number:], places)
        for rows in tables
        for number, places in enumerate(map(_places, rows[:_MAX_TITLE_ROWS]))
        if places["product"] and (site_is_known or places["producer"] or places["site"])
    ]
    if headed:
        _, rows, places = max(headed, key=lambda entry: entry[0])
        return list(_queries(rows, places))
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
                rows = book.get_sheet_by_name(sheet.name).to_python()
                yield [[_cell_text(cell) for cell in row] for row in rows]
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


def _readings(content: bytes, name: str) -> Iterator[Rows]:
    """The text split by each delimiter in turn. The right one is that which finds the headings."""
    from specsift.document.page import decode_text

    text = decode_text(content)
    for delimiter in _DELIMITERS:
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        try:
            rows = list(reader)
        except csv.Error as error:
            cause = f"{name}, line {reader.line_num}: {error}; look for a quote left open"
            raise UsageError(cause) from error
        yield rows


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
