"""A workbook with its new cells, their notes and a sheet to review."""

import re
from collections.abc import Mapping
from itertools import count
from typing import BinaryIO

from specsift.filling.xlsx.cells import Place, Value, with_values
from specsift.filling.xlsx.notes import add_notes
from specsift.filling.xlsx.parts import BOOK, LINKS, MAIN, Parts, append, prefix_of
from specsift.publish.grids import Grid
from specsift.sources.tables.xlsx import Package

_SHEET_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"
_EMPTY_SHEET = (
    f'<worksheet xmlns="{MAIN}"><sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView>'
    '</sheetViews><cols><col min="2" max="9" width="28" customWidth="1"/></cols>'
    "<sheetData/></worksheet>"
)
_CALCULATION = re.compile(r"<((?:\w+:)?calcPr)\b(?![^>]*fullCalcOnLoad)")


def write_filled(
    content: bytes,
    tab: str,
    values: Mapping[Place, Value],
    notes: Mapping[Place, str],
    review: Grid,
    stream: BinaryIO,
) -> None:
    """Write the XLSX file `content` again, with values and notes in one of its sheets."""
    package, parts = Package(content), Parts(content)
    part = package.sheet_parts[tab]
    percent_styles = {style for style, shown in package.formats.items() if shown.percent}
    parts[part] = with_values(parts[part], values, percent_styles)
    add_notes(parts, part, notes)
    _add_sheet(parts, review, {name.casefold() for name in package.sheet_parts})
    parts[BOOK] = _CALCULATION.sub(r'<\1 fullCalcOnLoad="1"', parts[BOOK])
    parts.write(stream)


def _add_sheet(parts: Parts, grid: Grid, taken: set[str]) -> None:
    """An earlier review may hold the user's remarks by now, so it stays."""
    names = (grid.name if n == 1 else f"{grid.name} {n}" for n in count(1))
    name = next(name for name in names if name not in taken)
    cells = {
        (number, column): value
        for number, row in enumerate([grid.headings, *grid.rows], 1)
        for column, value in enumerate(row)
        if value is not None
    }
    text = with_values(_EMPTY_SHEET, cells, ())
    link, _ = parts.add(BOOK, "worksheet", "xl/worksheets/sheet{}.xml", _SHEET_TYPE, text)
    book = parts[BOOK]
    number = max(map(int, re.findall(r"""sheetId=["'](\d+)""", book))) + 1
    sheet = f'sheet xmlns:r="{LINKS}" name="{name}" sheetId="{number}" r:id="{link}"/>'
    parts[BOOK] = append(book, "sheets", f"<{prefix_of(book, 'sheets')}{sheet}")
