"""A CSV file or a workbook's sheet as a table of prices."""

from collections.abc import Iterator
from itertools import chain, islice

from msgspec.structs import replace

from specsift.document.table import MAX_TITLE_ROWS, SheetRow, Table
from specsift.knowledge.words import Words
from specsift.readers.prices.context import LONGEST_CAPTION, Context, context_of
from specsift.readers.prices.header import has_prices
from specsift.readers.prices.headings import is_heading
from specsift.readers.prices.lines import cells_of
from specsift.readers.prices.options import PriceOptions
from specsift.readers.prices.tables import TableReader


def read_price_table(table: Table, setting: PriceOptions) -> TableReader:
    """The table's prices and unreadable rows, lazily. A sheet may be named for a market or day."""
    around = Context()
    if table.sheet:
        around = context_of([table.sheet], setting.names, setting.order)
        if setting.names.sort_of(table.sheet) == "region":
            around = replace(around, market=table.sheet)
    table = replace(table, rows=_with_lines_split(table.rows, setting.words))
    return TableReader(table, setting, around)


def _with_lines_split(rows: Iterator[SheetRow], words: Words) -> Iterator[SheetRow]:
    """The rows as they are, unless they are lines of text that no separator parts."""
    first: list[SheetRow] = []
    for row in islice(rows, MAX_TITLE_ROWS):
        first.append(row)
        if row.cells[1:]:
            return chain(first, rows)
    return (SheetRow(row.number, _split(",".join(row.cells), words)) for row in chain(first, rows))


def _split(line: str, words: Words) -> list[str]:
    cells = cells_of(line, words) if len(line) <= LONGEST_CAPTION else []
    tokens = line.split()
    return (
        cells
        if has_prices(cells, words)
        else tokens
        if all(is_heading(text, words) for text in tokens)
        else [line]
    )
