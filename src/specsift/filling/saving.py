"""Filled records as the user's own sheet, in any format of tables."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO

from specsift.document.table import SheetRow
from specsift.filling.cells import BAR
from specsift.filling.sheet import UserSheet
from specsift.filling.sheet_files import REVIEW, SheetFile
from specsift.normalize.numbers import NUMBER
from specsift.publish.formats import table_format, write_grid
from specsift.publish.grids import Grid, Value, defused, text_of
from specsift.publish.json import write_array, write_lines
from specsift.records import Alternative, CellValue, Evidence, Filled

_REVIEW_HEADINGS = (*REVIEW, "value", "quote", "source", "where", "confidence")


def write_filled(
    records: Iterable[Filled], sheet: UserSheet, file: SheetFile | None, stream: BinaryIO, form: str
) -> None:
    """Write the records, or in a table's format the sheet that they fill."""
    table_format(form)
    if form in ("jsonl", "json"):
        (write_lines if form == "jsonl" else write_array)(records, stream)
    elif form == "xlsx":
        _write_workbook(records, sheet, file, stream)
    elif form == "csv" and file:
        _write_csv(records, sheet, file, stream)
    else:
        write_grid(_grid(records, sheet), stream, form)


def new_cells(record: Filled, sheet: UserSheet) -> dict[int, str | int | float]:
    """What a record puts into its row, by place. An answer is in the user's own words."""
    cells: dict[int, str | int | float] = {}
    if not sheet.rows:
        said = {"source": record.source, "model": record.model}
        cells = {at: text for role, at in sheet.roles.items() if (text := said.get(role))}
    for at, column in zip(sheet.places, sheet.columns, strict=True):
        if (name := sheet.names[at]) in record.evidence and (
            value := record.values[name]
        ) is not None:
            cells[at] = column.answers[not value] if isinstance(value, bool) else value
    return cells


def _grid(records: Iterable[Filled], sheet: UserSheet) -> Grid:
    def row(record: Filled) -> list[Value]:
        new = new_cells(record, sheet)
        cells = (new.get(at, _shown(record.values[name])) for at, name in sheet.names.items())
        return [record.model or record.source, *cells]

    return Grid("products", ["product", *sheet.names.values()], map(row, records), 1)


def _shown(value: CellValue | None) -> Value:
    return ("yes" if value else "no") if isinstance(value, bool) else value


def _write_csv(
    records: Iterable[Filled], sheet: UserSheet, file: SheetFile, stream: BinaryIO
) -> None:
    """The user's own cells stay as they were written, with their separator and decimal mark."""
    separator = file.table.separator or ","
    writer = csv.writer(codecs.getwriter("utf-8-sig")(stream, "replace"), delimiter=separator)
    mark, width = _decimal_mark(sheet, separator), max(len(row.cells) for row in file.rows)
    kept = (lambda text: getattr(text, "written", text)) if file.table.separator else defused
    last = 0
    for row, record in _side_by_side(file.rows, records):
        cells = [*map(kept, row.cells), *[""] * (width - len(row.cells)) * bool(record)]
        for at, value in new_cells(record, sheet).items() if record else ():
            cells[at] = (
                defused(value) if isinstance(value, str) else text_of(value).replace(".", mark)
            )
        writer.writerows([*[[]] * (row.number - last - 1), cells])
        last = row.number


def _side_by_side(
    rows: list[SheetRow], records: Iterable[Filled]
) -> Iterator[tuple[SheetRow, Filled | None]]:
    """Each row with its record. A record without a row gets an empty one."""
    waiting = rows[::-1]
    for record in records:
        while waiting and waiting[-1].number < record.row:
            yield waiting.pop(), None
        is_there = waiting and waiting[-1].number == record.row
        yield waiting.pop() if is_there else SheetRow(record.row, []), record
    yield from ((row, None) for row in reversed(waiting))


def _decimal_mark(sheet: UserSheet, separator: str) -> str:
    """That of the user's own numbers. A semicolon is the separator where a comma is the mark."""
    numbers = (
        t
        for row in sheet.rows
        for at, t in row.given.items()
        if at in sheet.places and NUMBER.fullmatch(t)
    )
    marks = {mark for number in numbers for mark in ".," if mark in number[-3:]}
    return marks.pop() if len(marks) == 1 else "," if separator == ";" else "."


def _write_workbook(
    records: Iterable[Filled], sheet: UserSheet, file: SheetFile | None, stream: BinaryIO
) -> None:
    from specsift.filling.xlsx.workbook import write_filled

    is_in_place = file is not None and file.xlsx is not None
    column_of = file.table.sheet_column if file and is_in_place else int
    values, notes, findings = {}, {}, list[list[Value]]()
    for record in records:
        for at, value in new_cells(record, sheet).items():
            values[place := (record.row + (not file), column_of(at))] = value
            if evidence := record.evidence.get(sheet.names.get(at, "")):
                notes[place] = "\n".join(
                    filter(None, (_quote(evidence), evidence.source, evidence.where))
                )
        findings += _findings(record)
    content, tab = (
        (file.xlsx, file.table.sheet) if file and file.xlsx else _new_workbook(sheet, file)
    )
    write_filled(
        content, tab or "", values, notes, Grid("review", _REVIEW_HEADINGS, findings), stream
    )


def _new_workbook(sheet: UserSheet, file: SheetFile | None) -> tuple[bytes, str]:
    """The user's cells, each at its own row, in a workbook that can be filled in place."""
    from specsift.publish.workbook import write_sheet

    given = {row.number: row.cells for row in file.rows} if file else {1: [*sheet.names.values()]}
    width = max(map(len, given.values()))
    rows = [[*given.get(n, ()), *[""] * width][:width] for n in range(1, max(given) + 1)]
    packed = io.BytesIO()
    write_sheet(Grid("products", rows[0], rows[1:]), packed)
    return packed.getvalue(), "products"


def _findings(record: Filled) -> Iterator[list[Value]]:
    product = record.model or record.source
    if record.error:
        yield [record.row, product, None, record.error]
    for name, others in record.doubtful.items():
        value, evidence = record.values[name], record.evidence.get(name)
        is_disputed = any(other.evidence.confidence >= BAR for other in others)
        taken = (
            [Alternative(value, evidence)] if is_disputed and evidence and value is not None else []
        )
        for each in chain(taken, others):
            found = each.evidence
            finding = "sources disagree" if found.confidence >= BAR else "left out as unsure"
            finding += "; this was taken" * (each in taken)
            yield [
                record.row,
                product,
                name,
                finding,
                _shown(each.value),
                _quote(found),
                found.source,
                found.where,
                found.confidence,
            ]


def _quote(evidence: Evidence) -> str:
    quote = ": ".join(filter(None, (evidence.key, evidence.value)))
    is_apart = evidence.condition and evidence.condition not in quote
    return f"{quote} ({evidence.condition})" if is_apart else quote
