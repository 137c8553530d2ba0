"""A supplier's table to products, whichever way round it is laid out."""

from collections.abc import Iterator
from itertools import chain, filterfalse, islice

from msgspec.structs import replace

from specsift.document.table import SheetRow, Table
from specsift.errors import InputError
from specsift.knowledge.words import Words
from specsift.readers.spreadsheets.by_column import entries_by_column
from specsift.readers.spreadsheets.by_pairs import entries_by_pairs
from specsift.readers.spreadsheets.by_row import entries_by_row
from specsift.readers.spreadsheets.exports import only_repeats, without_outcome
from specsift.readers.spreadsheets.headings import is_heading
from specsift.readers.spreadsheets.layout import Form, SheetLayout, find_layout
from specsift.readers.spreadsheets.other_rows import is_rule
from specsift.readers.spreadsheets.products import ProductCells, decimal_marks, product_of
from specsift.records import Product

__all__ = ["is_heading", "read_table"]

# The rows that show a table's layout.
_LAYOUT_ROWS = 200
# The products that settle its number format. They wait in memory meanwhile.
_FORMAT_PRODUCTS = 2000
# A cover sheet or a legend is smaller than this, in rows and in columns.
_TABLE_SIDE = 3

_READERS = {
    Form.ROWS: entries_by_row,
    Form.COLUMNS: entries_by_column,
    Form.PAIRS: entries_by_pairs,
}


def read_table(table: Table, words: Words) -> Iterator[Product | InputError]:
    """The table's products in order, with an error in place of each that cannot be read.

    A sheet that is no table, such as a cover, gives nothing.
    """
    rows = filterfalse(is_rule, table.rows)
    sample, broken = _sample(rows)
    if only_repeats(table, sample):
        return
    if layout := find_layout(sample, words):
        yield from _products(_entries(table, layout, chain(sample, rows), words), words)
    elif table.sheet and sum(len(row.filled()) >= _TABLE_SIDE for row in sample) >= _TABLE_SIDE:
        cause = "no headings were recognised; head the column of products 'name', or hide the sheet"
        yield InputError(table.place(), "no_products", ". ".join((cause, *table.notes)))
    if broken:
        yield broken


def _sample(rows: Iterator[SheetRow]) -> tuple[list[SheetRow], InputError | None]:
    sample: list[SheetRow] = []
    try:
        sample += islice(rows, _LAYOUT_ROWS)
    except InputError as error:
        return sample, error
    return sample, None


def _entries(
    table: Table, layout: SheetLayout, rows: Iterator[SheetRow], words: Words
) -> Iterator[ProductCells | InputError]:
    """What was read before a file breaks off is kept."""
    try:
        for entry in _READERS[layout.form](table, layout, rows, words):
            entry = without_outcome(entry) if isinstance(entry, ProductCells) else entry
            if table.notes and isinstance(entry, ProductCells):
                entry = replace(entry, notes=(*entry.notes, *table.notes))
            yield entry
    except InputError as error:
        yield error


def _products(
    entries: Iterator[ProductCells | InputError], words: Words
) -> Iterator[Product | InputError]:
    first = list(islice(entries, _FORMAT_PRODUCTS))
    marks = decimal_marks(entry for entry in first if isinstance(entry, ProductCells))
    for entry in chain(first, entries):
        yield product_of(entry, marks, words) if isinstance(entry, ProductCells) else entry
