"""A pandas or Polars frame as the sheet to fill, and the filled rows as such a frame."""

from collections.abc import Iterable, Mapping
from typing import Any

from specsift.document.table import SheetRow
from specsift.filling.sheet import UserSheet, user_sheet
from specsift.knowledge.domain import Domain
from specsift.records import Filled

# The first row of a frame has this number, as it would under its headings in a spreadsheet.
_FIRST_ROW = 2


def frame_sheet(frame: Any, domain: Domain, pins: Mapping[str, str]) -> UserSheet:
    """The sheet of a frame. Raises `UsageError`."""
    rows = (
        SheetRow(number, ["" if cell is None else _text(cell) for cell in cells])
        for number, cells in enumerate(zip(*_columns(frame), strict=True), _FIRST_ROW)
    )
    return user_sheet([SheetRow(1, [*map(str, frame.columns)]), *rows], domain, pins)


def filled_frame(frame: Any, sheet: UserSheet, records: Iterable[Filled]) -> Any:
    """A copy of the frame with its empty cells filled. One without rows gets the records' own."""
    columns = _columns(frame)
    changed = set(sheet.places if sheet.rows else range(len(columns)))
    for record in records:
        cells: dict[int, Any] = {
            at: record.values[name] for at, name in sheet.names.items() if name in record.evidence
        }
        if sheet.rows:
            for at, value in cells.items():
                columns[at][record.row - _FIRST_ROW] = value
        else:
            said = {"source": record.source, "model": record.model}
            cells = {at: said.get(role) for role, at in sheet.roles.items()} | cells
            for at, column in enumerate(columns):
                column.append(cells.get(at))
    new = {frame.columns[at]: _of_one_type(columns[at]) for at in sorted(changed)}
    if _is_polars(frame):
        import polars

        series = [polars.Series(name, cells, strict=False) for name, cells in new.items()]
        return frame.with_columns(series) if sheet.rows else polars.DataFrame(series)
    import pandas

    result = frame.copy() if sheet.rows else pandas.DataFrame()
    for name, column in new.items():
        result[name] = pandas.array(column)
    return result


def _is_polars(frame: Any) -> bool:
    return type(frame).__module__.startswith("polars")


def _columns(frame: Any) -> list[list[Any]]:
    """Each column's cells, with None for whatever stands for a missing value."""
    if _is_polars(frame):
        return [
            [None if c != c or c == "" else c for c in column] for column in frame.get_columns()
        ]
    plain = frame.astype(object).where(frame.notna(), None)
    return [[None if cell == "" else cell for cell in column] for _, column in plain.items()]


def _text(cell: object) -> str:
    """A column of codes with gaps is one of floats to pandas."""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _of_one_type(cells: list[Any]) -> list[Any]:
    types = {type(cell) for cell in cells if cell is not None}
    if types == {int, float}:
        return [None if cell is None else float(cell) for cell in cells]
    return cells if len(types) < 2 else [None if cell is None else str(cell) for cell in cells]
