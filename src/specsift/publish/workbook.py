"""Grids as an XLSX workbook. Numbers are numbers; all else is text, and never a formula."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain, count, islice
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from specsift.publish.grids import Grid, Measured, Value, text_of

# Excel's own limits, less the row of headings.
MAX_ROWS, MAX_CHARACTERS = 1_048_575, 32_767

_CUT = " [cut: a cell holds no more]"
_MIN_WIDTH, _MAX_WIDTH = 8, 45
# Rows are written as they come, so column widths go by the first ones.
_MEASURED_ROWS = 200
_HEADING = {"bold": True, "bottom": 1, "bg_color": "#F2F2F2", "text_wrap": True, "valign": "top"}
_BODY = {"valign": "top", "align": "left"}
_MARKED = {"bg_color": "#FFF4CC"}

Marks = Callable[[Sequence[Value]], bool]


def write_workbook(grids: Iterable[Grid], stream: BinaryIO, marks: Marks | None = None) -> None:
    """Write a sheet for each grid, or several if it is too long. Rows that `marks` are tinted."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as packed:
        book = Workbook(packed, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        try:
            for grid in grids:
                _write_grid(book, grid, marks)
        finally:
            _close(book)
            packed.seek(0)
            shutil.copyfileobj(packed, stream)


def write_sheet(grid: Grid, stream: BinaryIO) -> None:
    """Write a workbook of one grid."""
    write_workbook([grid], stream)


def _write_grid(book: Any, grid: Grid, marks: Marks | None) -> None:
    rows = iter(grid.rows)

    @cache
    def style_of(marked: bool, number_format: str) -> Any:
        own = {"text_wrap": bool(grid.fixed), "num_format": number_format}
        return book.add_format(_BODY | (_MARKED if marked else {}) | own)

    for part in count(1):
        first: list[Sequence[Value]] = []
        try:
            first.extend(islice(rows, min(_MEASURED_ROWS, MAX_ROWS)))
        finally:  # the rows before an interruption are written too
            if first or part == 1:
                sheet = _start_sheet(book, grid, part, first)
                rest = islice(rows, MAX_ROWS - len(first))
                for number, row in enumerate(chain(first, rest), 1):
                    marked = bool(marks and marks(row))
                    for column, value in enumerate(row):
                        if value not in (None, "") or marked:
                            shown = value.number_format if type(value) is Measured else "General"
                            _write_cell(sheet, number, column, value, style_of(marked, shown))
        if not first:
            return


def _start_sheet(book: Any, grid: Grid, part: int, rows: list[Sequence[Value]]) -> Any:
    sheet = book.add_worksheet(grid.name if part == 1 else f"{grid.name} {part}")
    style = book.add_format(_HEADING)
    for column, cells in enumerate(zip(grid.headings, *rows, strict=True)):
        longest = max(len(line) for cell in cells for line in text_of(cell).split("\n"))
        sheet.set_column(column, column, min(max(_MIN_WIDTH, longest + 2), _MAX_WIDTH))
        _write_cell(sheet, 0, column, cells[0], style)
    sheet.freeze_panes(1, grid.fixed)
    return sheet


def _write_cell(sheet: Any, row: int, column: int, value: Value, style: Any) -> None:
    if isinstance(value, int | float):
        sheet.write_number(row, column, value, style)
    elif not value:
        sheet.write_blank(row, column, None, style)
    else:
        text = value.encode(errors="replace").decode()
        if len(text) > MAX_CHARACTERS:
            text = text[: MAX_CHARACTERS - len(_CUT)] + _CUT
        # XlsxWriter copies a string of this shape into the file as rich-text XML.
        is_rich = text.startswith("<r>") and text.endswith("</r>")
        sheet.write_string(row, column, f" {text}" if is_rich else text, style)


def _close(book: Any) -> None:
    try:
        book.close()
    except FileCreateError as error:  # a full disk, which callers know as OSError
        raise error.args[0] from None
