"""A sheet of any kind of workbook to the rows that it shows, with notes on what is left out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress

from msgspec import Struct

from specsift.document.table import SheetRow, Table, column_letters
from specsift.errors import InputError
from specsift.sources.limits import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES
from specsift.sources.tables.number_formats import PLAIN, NumberFormat, cell_text

# A row and a column, from 0.
Position = tuple[int, int]
# Gives each row's values from A1 on, with "" for a blank cell, as often as it is called.
Values = Callable[[], Iterable[Sequence[object]]]

#: No character fits a column or row of fewer points than this, so it is as good as hidden.
LEAST_POINTS = 2
#: The width of a digit in the usual font, which is Excel's unit for columns.
DIGIT_POINTS = 5.25
# A note names so many columns, rows or cells.
_NAMED = 5


class SheetInfo(Struct):
    """All that matters of a sheet but its values.

    `height` and `width` reach from A1 to the last filled row and column. `characters` counts a
    text once for each cell that shares it. `formats` is by row and then column. `merged` has the
    first and last cell of each area. `unsolved` has the columns of each row's formulas that hold an
    error or no result.
    """

    height: int = 0
    width: int = 0
    characters: int = 0
    formats: dict[int, dict[int, NumberFormat]] = {}
    merged: list[tuple[Position, Position]] = []
    hidden_rows: list[range] = []
    hidden_columns: list[range] = []
    unsolved: dict[int, list[int]] = {}

    def note_format(self, row: int, column: int, shown: NumberFormat) -> None:
        """Keep a cell's format, if it adds anything."""
        if shown != PLAIN:
            self.formats.setdefault(row, {})[column] = shown

    def note_unsolved(self, row: int, column: int) -> None:
        """Keep the place of a formula without a usable result."""
        self.unsolved.setdefault(row, []).append(column)

    def note_span(self, row: int, column: int, down: int, across: int) -> None:
        """Keep a cell's area, if it is more than one row or column."""
        if down > 1 or across > 1:
            self.merged.append(((row, column), (row + max(down, 1) - 1, column + across - 1)))


def check_size(source: str, part: str, cells: int = 0, characters: int = 0) -> None:
    """Raises `InputError` if so many cells, blank or not, or so much text would fill memory."""
    if cells > MAX_SHEET_CELLS:
        raise too_large(source, f"{part} spans more than {MAX_SHEET_CELLS:,} cells")
    if characters > MAX_WORKBOOK_BYTES:
        raise too_large(source, f"{part} holds over {MAX_WORKBOOK_BYTES >> 20} MB of text")


def too_large(source: str, cause: str) -> InputError:
    """The error for a workbook that is too large to be held."""
    return InputError(source, "too_large", f"{cause}; save it as CSV, which may be of any length")


def sheet_table(source: str, name: str | None, values: Values, info: SheetInfo) -> Table:
    """The sheet without its hidden rows and columns."""
    rows = _shown_flags(info.hidden_rows, info.height)
    columns = _shown_flags(info.hidden_columns, info.width)
    notes = (*_hidden_note(values, rows, columns), *_formula_note(info, rows, columns))
    kept = tuple(compress(range(info.width), columns)) if 0 in columns else ()
    return Table(source, name, _rows(values, info, rows, columns), notes, kept)


def _shown_flags(hidden: list[range], count: int) -> bytearray:
    """1 for each row or column that is shown, and 0 for each that is not."""
    flags = bytearray(b"\1" * count)
    for run in hidden:
        start, stop = max(run.start, 0), min(run.stop, count)
        if start < stop:
            flags[start:stop] = bytes(stop - start)
    return flags


def _rows(
    values: Values, info: SheetInfo, rows: bytearray, columns: bytearray
) -> Iterator[SheetRow]:
    # A merged cell shows its text wherever any of it is in sight.
    starting = defaultdict(list)
    for (top, left), (bottom, right) in info.merged:
        if 0 <= left < info.width:
            first = columns.count(1, 0, left)
            if count := columns.count(1, left, right + 1):
                starting[top].append((bottom, range(first, first + count), left))
    hides_columns = 0 in columns
    spans: list[tuple[int, range, str]] = []
    for index, (is_shown, row) in enumerate(zip(rows, values(), strict=False)):
        formats = info.formats.get(index, {})
        cells = [
            value
            if isinstance(value, str) and column not in formats
            else cell_text(value, formats.get(column, PLAIN))
            for column, value in enumerate(row)
        ]
        cells += [""] * (info.width - len(cells))
        for column in info.unsolved.get(index, ()):
            cells[column] = ""
        spans = [span for span in spans if span[0] >= index]
        begun = [(bottom, run, cells[left]) for bottom, run, left in starting.pop(index, ())]
        spans += begun
        if hides_columns:
            cells = list(compress(cells, columns))
        if is_shown and ("".join(cells).strip() or any(text.strip() for _, _, text in begun)):
            for _, run, text in spans:
                cells[run.start] = text
            yield SheetRow(index + 1, cells, frozenset().union(*(run[1:] for _, run, _ in spans)))


def _hidden_note(values: Values, rows: bytearray, columns: bytearray) -> Iterator[str]:
    """It gives places only, since a hidden heading may itself be secret."""
    if 0 not in rows and 0 not in columns:
        return
    hidden = [column for column, is_shown in enumerate(columns) if not is_shown]
    filled_rows, filled_columns = [], set[int]()
    for number, (is_shown, row) in enumerate(zip(rows, values(), strict=False), 1):
        if is_shown:
            filled_columns.update(n for n in hidden if n < len(row) and row[n] != "")
        elif any(value != "" for value in row):
            filled_rows.append(str(number))
    if filled_columns:
        places = _listed("column", list(map(column_letters, sorted(filled_columns))))
        yield f"Left out as hidden: {places}. Unhide what should be read."
    if filled_rows:
        places = _listed("row", filled_rows)
        yield f"Left out as hidden or filtered: {places}. Unhide what should be read."


def _formula_note(info: SheetInfo, rows: bytearray, columns: bytearray) -> Iterator[str]:
    cells = [
        f"{column_letters(column)}{row + 1}"
        for row, unsolved in info.unsolved.items()
        for column in unsolved
        if rows[row] and columns[column]
    ]
    if cells:
        yield (
            f"Read as blank, for a formula with an error or no stored result: "
            f"{_listed('cell', cells)}. Open the file in a spreadsheet, check it and save it."
        )


def _listed(noun: str, names: list[str]) -> str:
    more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return f"{noun}{'s' * (len(names) > 1)} {', '.join(names[:_NAMED])}{more}"
