"""A comparison as grids for spreadsheets, and as Markdown."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import BinaryIO

from specsift.normalize.cells import spec_source
from specsift.normalize.conversion import unit_text
from specsift.publish import grids
from specsift.publish.grids import Grid, Measured, Value, cell_value, markdown_row, markdown_text
from specsift.records import Cell, Comparison, Quantity, Row

MARKS = {"same": "", "differs": "≠", "partial": "?"}
LEGEND = "≠ the values differ   ? not every product states it"
ABSENT = "–"
STOCK_WORDS = {"InStock": "In stock", "OutOfStock": "Out of stock", "PreOrder": "Pre-order"}


def sections(comparison: Comparison) -> Iterator[tuple[str, Iterator[Row]]]:
    """The rows under each heading. Rows that the user chose have an empty heading."""
    return groupby(comparison.rows, key=lambda row: row.section)


def text_for_people(row: Row, cell: Cell) -> str:
    """A cell's text, with words in place of a code such as `InStock`."""
    return STOCK_WORDS.get(cell.text, cell.text) if row.attribute == "availability" else cell.text


def _plain_value(row: Row, cell: Cell) -> Value:
    return cell_value(cell, row.unit)


def _workbook_value(row: Row, cell: Cell) -> Value:
    """A quantity in a unit of its own, as a price among several currencies, is a number too."""
    value, parsed = cell_value(cell, row.unit), cell.parsed
    if not isinstance(value, str):
        return value
    if isinstance(parsed, Quantity) and not parsed.bound:
        return Measured(parsed.value, unit_text(parsed.unit), is_money=row.attribute == "price")
    return text_for_people(row, cell)


def values_grid(
    comparison: Comparison, value_of: Callable[[Row, Cell], Value] = _plain_value
) -> Grid:
    """One row an attribute, with real numbers in the row's unit."""
    rows: list[Sequence[Value]] = [
        [
            row.label,
            unit_text(row.unit),
            *(value_of(row, cell) if cell else None for cell in row.cells),
            row.agreement,
        ]
        for row in comparison.rows
    ]
    rows.append(["Source", None, *(product.source for product in comparison.products), None])
    return Grid("comparison", ["attribute", "unit", *comparison.titles, "agreement"], rows, fixed=2)


def sources_grid(comparison: Comparison) -> Grid:
    """For each cell, the page's own words and their place."""
    columns = list(zip(comparison.titles, comparison.products, strict=True))
    rows = (
        [row.label, title, spec.group, spec.key, spec.value, spec_source(product, spec), spec.where]
        for row in comparison.rows
        for (title, product), cell in zip(columns, row.cells, strict=True)
        for spec in (cell.specs if cell else ())
    )
    return Grid(
        "sources", ["attribute", "product", "group", "key", "value", "source", "where"], rows
    )


def write_csv(comparison: Comparison, stream: BinaryIO, trace: bool) -> None:
    """Write the values or, since a CSV file holds one table, with `trace` their sources."""
    grids.write_csv(sources_grid(comparison) if trace else values_grid(comparison), stream)


def write_workbook(comparison: Comparison, stream: BinaryIO, trace: bool) -> None:
    """Write the values on one sheet, differences tinted, and their sources on a second."""
    from specsift.publish import workbook

    both = values_grid(comparison, _workbook_value), sources_grid(comparison)
    workbook.write_workbook(both, stream, marks=lambda row: row[-1] == "differs")


def write_markdown(comparison: Comparison, stream: BinaryIO, trace: bool) -> None:
    """Write one pipe table, and with `trace` a second one of the sources."""
    width = len(comparison.titles) + 1
    stream.write(markdown_row(["", "", *map(markdown_text, comparison.titles)]))
    stream.write(markdown_row(["---"] * (width + 1)))
    for section, rows in sections(comparison):
        if section:
            stream.write(markdown_row([f"**{markdown_text(section)}**", *[""] * width]))
        for row in rows:
            cells = (markdown_text(text_for_people(row, c)) if c else ABSENT for c in row.cells)
            stream.write(markdown_row([markdown_text(row.label), MARKS[row.agreement], *cells]))
    stream.write(f"\n{LEGEND}\n".encode())
    if trace:
        stream.write(b"\n")
        grids.write_markdown(sources_grid(comparison), stream)
