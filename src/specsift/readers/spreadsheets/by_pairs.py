"""A table with one specification a row: the product, a key, a value and perhaps a unit."""

from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, groupby, islice

from specsift.document.table import SheetRow, Table
from specsift.errors import InputError
from specsift.knowledge.words import Words
from specsift.readers.spreadsheets.exports import OUTCOME
from specsift.readers.spreadsheets.headings import IDENTITY, PARTS, Heading, heading_of
from specsift.readers.spreadsheets.layout import SheetLayout
from specsift.readers.spreadsheets.other_rows import is_total, slip_in
from specsift.readers.spreadsheets.products import HeadedCell, ProductCells, with_unit, within_limit

# If each product's rows stand together this far, the file is taken to be sorted by product.
_SORTED_ROWS = 50_000

_Owned = tuple[tuple[str, ...], SheetRow]


def entries_by_pairs(
    table: Table, layout: SheetLayout, rows: Iterator[SheetRow], words: Words
) -> Iterator[ProductCells | InputError]:
    """An entry for each product, in the order of first mention."""
    rows = dropwhile(lambda row: row.number < layout.line, rows)
    columns = _Columns(table, next(rows), words)
    owned = columns.owned(rows)
    first = list(islice(owned, _SORTED_ROWS))
    owners = [owner for owner, _ in groupby(owner for owner, _ in first)]
    if len(first) == _SORTED_ROWS and len(set(owners)) == len(owners) <= len(first) / 2:
        for _, run in groupby(chain(first, owned), key=lambda pair: pair[0]):
            yield columns.entry(list(within_limit(table, (row for _, row in run))))
    else:
        yield from map(columns.entry, _gathered(table, chain(first, owned)))


def _gathered(table: Table, owned: Iterator[_Owned]) -> Iterable[list[SheetRow]]:
    products: dict[tuple[str, ...], list[SheetRow]] = {}
    for owner, row in within_limit(table, owned):
        products.setdefault(owner, []).append(row)
    return products.values()


class _Columns:
    """The columns under a row of headings."""

    def __init__(self, table: Table, row: SheetRow, words: Words) -> None:
        self._words = words
        self._table, self._own, self._width = table, row.filled(), len(row.cells)
        headings = {column: heading_of(text, words=words) for column, text in self._own.items()}
        by_rank = sorted(headings.items(), key=lambda entry: -entry[1].rank)
        self._parts = {h.field: column for column, h in by_rank if h.field in PARTS}
        self._fields = {n: h for n, h in headings.items() if h.field and h.field not in PARTS}
        self._identity = [n for n, h in self._fields.items() if h.field in {*IDENTITY, "brand"}]
        if set(OUTCOME) <= set(self._own.values()):
            self._fields |= {n: h for n, h in headings.items() if h.key in OUTCOME}
            self._identity += [n for n, h in headings.items() if h.key == "source"]
        others = ", ".join(
            h.key for n, h in headings.items() if not h.field and n not in self._fields
        )
        self._notes = (f"These columns were not read: {others}.",) if others else ()

    def owned(self, rows: Iterator[SheetRow]) -> Iterator[_Owned]:
        """Each row with its product. What a row leaves blank of it is as in the row above."""
        owner = ("",) * len(self._identity)
        for row in rows:
            cells = row.filled()
            is_remark = len(cells) == 1 and self._parts["value"] not in cells
            is_sum = self._parts["key"] not in cells and is_total(cells, self._words)
            if not (cells == self._own or is_remark or is_sum):
                named = tuple(" ".join(cells.get(column, "").split()) for column in self._identity)
                if any(text and text != known for text, known in zip(named, owner, strict=True)):
                    owner = named
                yield owner, row

    def entry(self, rows: list[SheetRow]) -> ProductCells | InputError:
        """One product's fields, each from the first row that has it, and its pairs."""
        for row in rows:
            if error := slip_in(self._table, row, self._width):
                return error
        cells = [
            self._cell(heading, found.cell(column), column, found)
            for column, heading in self._fields.items()
            if (found := next((row for row in rows if row.cell(column)), None))
        ]
        key = ""
        for row in rows:
            own, value, unit, group = (
                row.cell(self._parts.get(part, -1)) for part in ("key", "value", "unit", "group")
            )
            if (key := own or key) and value:
                heading = heading_of(key, group or None, words=self._words)
                cells.append(self._cell(heading, with_unit(value, unit), self._parts["value"], row))
        return ProductCells(self._table.place(row=rows[0].number), cells, self._notes)

    def _cell(self, heading: Heading, text: str, column: int, row: SheetRow) -> HeadedCell:
        return HeadedCell(heading, text, f"{self._table.column_reference(column)}{row.number}")
