"""A table's rows as they stream by: a page's, a PDF's, or ten million lines of CSV."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from msgspec import Struct

# Exports put a title, a date and some remarks above the headings, but not a screenful.
MAX_TITLE_ROWS = 20

_PLAIN_NAME = re.compile(r"[^\W\d]\w*")


class Exact(str):
    """A cell that a workbook holds as a number. Its point is a decimal one in every locale."""

    __slots__ = ()


class Written(str):
    """A CSV file's cell without its guard against being run or losing zeros. `written` has that."""

    written: str


class SheetRow(Struct, frozen=True, gc=False):
    """A row that is not blank, numbered from 1 as a spreadsheet shows it.

    A merged cell's text stands in the first column of each of its rows. Its other columns are
    blank, and are listed in `joined`.
    """

    number: int
    cells: list[str]
    joined: frozenset[int] = frozenset()

    def cell(self, column: int) -> str:
        """The text in a column without the space around it; blank beyond the row's end."""
        text = self.cells[column] if 0 <= column < len(self.cells) else ""
        return text if type(text) is Exact else text.strip()

    def filled(self) -> dict[int, str]:
        """The texts that are not blank, by column."""
        return {
            column: text if type(text) is Exact else bare
            for column, text in enumerate(self.cells)
            if (bare := text.strip())
        }


class Table(Struct, frozen=True):
    """A table of any format. `rows` can be read once, and may raise InputError.

    `notes` tell a user what was left out. If columns were, `columns` has the place in the sheet of
    each that remains. `separator` is that of a CSV file. Outside a spreadsheet, `locate` names a
    cell's place by its row's number and its column. Without `exact_spans`, as in a PDF with no
    upright rules, a cell may span the blank ones beside it.
    """

    source: str
    sheet: str | None
    rows: Iterator[SheetRow]
    notes: tuple[str, ...] = ()
    columns: tuple[int, ...] = ()
    separator: str | None = None
    title: str | None = None
    locate: Callable[[int, int], str] | None = None
    exact_spans: bool = True

    def where(self, number: int, column: int) -> str:
        """A cell's place: a reference such as `Sheet1!C7`, an XPath or a PDF's page."""
        if self.locate:
            return self.locate(number, column)
        return f"{self.column_reference(column)}{number}"

    def sheet_column(self, column: int) -> int:
        """Where a column of the rows stands in the sheet, from 0."""
        return self.columns[column] if column < len(self.columns) else column

    def place(self, **position: int) -> str:
        """A name for a row or column after RFC 7111, as in `a.csv#row=7`, or for the table."""
        parts = [f"sheet={self.sheet}"] if self.sheet else []
        parts += [f"{axis}={number}" for axis, number in position.items()]
        return f"{self.source}#{'&'.join(parts)}" if parts else self.source

    def column_reference(self, column: int) -> str:
        """What stands before the row's number in a cell's reference: `Sheet1!C` of `Sheet1!C7`."""
        letters = column_letters(self.sheet_column(column))
        if self.sheet is None:
            return letters
        quoted = "'" + self.sheet.replace("'", "''") + "'"
        sheet = self.sheet if _PLAIN_NAME.fullmatch(self.sheet) else quoted
        return f"{sheet}!{letters}"


@cache
def column_letters(column: int) -> str:
    """A column's name in a spreadsheet: `A` for 0, `AA` for 26."""
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)
