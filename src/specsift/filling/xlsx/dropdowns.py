"""The values that a sheet's drop-down lists allow."""

import io
import re
from collections.abc import Iterator
from html import unescape

from specsift.filling.xlsx.cells import attribute
from specsift.filling.xlsx.parts import BOOK, Parts
from specsift.sources.tables.number_formats import PLAIN, cell_text
from specsift.sources.tables.xlsx import column_number

# A list from another sheet stands in an extension, whose parts are elements.
_VALIDATION = re.compile(r"<((?:\w+:)?dataValidation)\s([^>]*)(?<!/)>(.*?)</\1>", re.DOTALL)
_FORMULA = re.compile(r"formula1>(?:<\w+:f>)?([^<]*)")
_AREAS = re.compile(r"sqref>([^<]*)")
_AREA = re.compile(r"([A-Z]+)(\d*)(?::([A-Z]+)(\d*))?")
_LAST_ROW = 2**20
# A longer list is a register, such as of all suppliers, and no choice that a document makes.
_MOST_VALUES = 500


def dropdowns(content: bytes, tab: str, part: str, first_row: int) -> dict[int, tuple[str, ...]]:
    """The allowed values of each column, from 0, that has a list at or below `first_row`."""
    parts, found = Parts(content), dict[int, tuple[str, ...]]()
    for _, attributes, inside in _VALIDATION.findall(parts[part]):
        formula, listed = _FORMULA.search(inside), _AREAS.search(inside)
        if attribute(attributes, "type") != "list" or not formula:
            continue
        values = tuple(
            dict.fromkeys(filter(None, _values(unescape(formula[1]), tab, content, parts)))
        )
        for area in (listed[1] if listed else attribute(attributes, "sqref") or "").split():
            rows, columns = _extent(area)
            if rows.stop >= first_row and 0 < len(values) <= _MOST_VALUES:
                found |= dict.fromkeys(columns, values)
    return found


def _values(formula: str, tab: str, content: bytes, parts: Parts) -> Iterator[str]:
    from python_calamine import CalamineWorkbook

    if formula.startswith('"'):
        yield from map(str.strip, formula.replace('"&"', "")[1:-1].replace('""', '"').split(","))
        return
    named = re.search(
        rf"""definedName[^>]*\sname=["']{re.escape(formula)}["'][^>]*>([^<]*)""", parts[BOOK]
    )
    sheet, _, area = (unescape(named[1]) if named else formula).lstrip("=").rpartition("!")
    name, book = (
        sheet.strip("'").replace("''", "'") or tab,
        CalamineWorkbook.from_filelike(io.BytesIO(content)),
    )
    rows, columns = _extent(area.replace("$", ""))
    if rows and name in book.sheet_names:
        cells = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
            skip_empty_area=False
        )
        for row in cells[rows.start : rows.stop]:
            yield from (
                cell_text(value, PLAIN).strip() for value in row[columns.start : columns.stop]
            )


def _extent(area: str) -> tuple[range, range]:
    """The rows and columns of a reference such as `B2:B9` or `B:B`, from 0; none for a formula."""
    if not (found := _AREA.fullmatch(area)):
        return range(0), range(0)
    left, top, right, bottom = found[1], found[2], found[3] or found[1], found[4] or found[2]
    rows = range(int(top or 1) - 1, int(bottom or _LAST_ROW))
    return rows, range(column_number(left) - 1, column_number(right))
