"""What calamine does not tell of an XLS sheet: what is hidden, and how its numbers are shown."""

import io

import xlrd
from xlrd.compdoc import CompDocError
from xlrd.formatting import std_format_strings

from specsift.sources.tables.number_formats import BUILT_IN, PLAIN, NumberFormat, number_format
from specsift.sources.tables.sheets import DIGIT_POINTS, LEAST_POINTS, SheetInfo

# Widths are in 256ths of a digit, and heights in twentieths of a point.
_LEAST_WIDTH, _LEAST_HEIGHT = 256 * LEAST_POINTS / DIGIT_POINTS, 20 * LEAST_POINTS


class Book:
    """An Excel 97-2003 workbook. Raises `ValueError` if it is damaged or encrypted."""

    def __init__(self, content: bytes) -> None:
        try:
            self._book = xlrd.open_workbook(
                file_contents=content,
                logfile=io.StringIO(),  # it would print its warnings among the records
                formatting_info=True,
                on_demand=True,
                ragged_rows=True,
                ignore_workbook_corruption=True,  # a flaw of some writers that Excel puts up with
            )
        except (xlrd.XLRDError, CompDocError) as error:
            raise ValueError(error) from error
        self._styles = dict(enumerate(self._shown(xf.format_key) for xf in self._book.xf_list))

    def info(self, name: str) -> SheetInfo:
        """One pass over a sheet."""
        try:
            sheet = self._book.sheet_by_name(name)
        except xlrd.XLRDError as error:
            raise ValueError(error) from error
        info = SheetInfo()
        for row in range(sheet.nrows):
            for column, kind in enumerate(sheet.row_types(row)):
                if kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE, xlrd.XL_CELL_TEXT):
                    shown = self._styles.get(sheet.cell_xf_index(row, column), PLAIN)
                    info.note_format(row, column, shown)
                elif kind == xlrd.XL_CELL_ERROR:
                    info.note_unsolved(row, column)
                    info.height, info.width = row + 1, max(info.width, column + 1)
        info.hidden_columns = [
            range(column, column + 1)
            for column, about in sheet.colinfo_map.items()
            if about.hidden or about.width < _LEAST_WIDTH
        ]
        info.hidden_rows = [
            range(row, row + 1)
            for row, about in sheet.rowinfo_map.items()
            if about.hidden or (about.height_mismatch and about.height < _LEAST_HEIGHT)
        ]
        self._book.unload_sheet(name)
        return info

    def _shown(self, key: int) -> NumberFormat:
        """For a format that the file does not spell out, xlrd would assume dollars."""
        found = self._book.format_map.get(key)
        code = found.format_str if found else None
        is_own = code and code != std_format_strings.get(key)
        return number_format(code if code and is_own else BUILT_IN.get(key, ""))
