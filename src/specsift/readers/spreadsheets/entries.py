"""The cells of one product to its record."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from msgspec import Struct

from specsift.document.rows import Exact, Table
from specsift.errors import InputError
from specsift.knowledge.words import Words
from specsift.normalize.marks import hint, shown_mark
from specsift.normalize.numbers import DecimalMark
from specsift.readers.spreadsheets.fields import read_field, remark_on
from specsift.readers.spreadsheets.headings import IDENTITY, PARTS, Heading
from specsift.records import Product, Spec

T = TypeVar("T")

#: The rows of a table that must be held whole, since any of them may add to any product.
MAX_GATHERED_ROWS = 1_000_000
# A mark is a column's own if it has this share of the votes: lists are typed by several hands.
_MAJORITY = 0.8


class Cell(Struct, frozen=True, gc=False):
    """A cell that is not blank, under its heading."""

    heading: Heading
    text: str
    where: str


class Entry(Struct, frozen=True):
    """All that a table says of one product."""

    source: str
    cells: list[Cell]
    notes: tuple[str, ...] = ()


class Marks(Struct, frozen=True):
    """The decimal mark that each key's values show, and that of the table as a whole."""

    by_key: dict[str, DecimalMark | None]
    overall: DecimalMark | None

    def of(self, cell: Cell) -> DecimalMark | None:
        """The mark to read a cell by; None if nothing settles it."""
        return "." if type(cell.text) is Exact else self.by_key.get(cell.heading.key, self.overall)


def decimal_marks(entries: Iterable[Entry]) -> Marks:
    """What the numbers that can be read only one way say of those that can be read in two."""
    votes: dict[str, Counter[DecimalMark]] = defaultdict(Counter)
    for entry in entries:
        for cell in entry.cells:
            typed_in = type(cell.text) is not Exact and cell.heading.field not in IDENTITY
            if typed_in and (mark := shown_mark(cell.text)):
                votes[cell.heading.key][mark] += 1
    by_key = {key: _winner(counts) for key, counts in votes.items()}
    return Marks(by_key, _winner(sum(votes.values(), Counter())))


def product_of(entry: Entry, marks: Marks, words: Words) -> Product:
    """The product. A cell that does not fit its field, or comes second for it, is a spec."""
    blanks = words.terms("spreadsheets", "other", "blanks")
    cells = [cell for cell in entry.cells if cell.text.lower() not in blanks]
    fields: dict[str, Any] = {}
    taken, notes = set(), list(entry.notes)
    named = (
        read_field(c.heading, c.text, None, words=words)
        for c in cells
        if c.heading.field == "currency"
    )
    currency = next(filter(None, named), {}).get("currency")
    for cell in sorted(filter(_names_field, cells), key=lambda cell: cell.heading.rank):
        if cell.heading.field not in fields:
            mark = marks.of(cell)
            if found := read_field(cell.heading, cell.text, mark, currency, words=words):
                fields = found | fields
                taken.add(id(cell))
            notes += remark_on(cell.heading, cell.text, mark, bool(found))
    specs = tuple(
        Spec(
            key=cell.heading.key,
            value=_lines(cell.text),
            group=cell.heading.group,
            parsed=hint(cell.text, marks.of(cell)),
            where=cell.where,
        )
        for cell in cells
        if id(cell) not in taken
    )
    return Product(source=entry.source, notes=tuple(notes), specs=specs, **fields)


def with_unit(value: str, unit: str) -> str:
    """A number with the unit from a column of its own."""
    return type(value)(f"{value} {unit}") if unit.strip("-") and value[-1].isdecimal() else value


def within_limit(table: Table, rows: Iterable[T]) -> Iterator[T]:
    """The rows, for a caller that keeps them all. Raises `InputError` at too many."""
    for count, row in enumerate(rows):
        if count == MAX_GATHERED_ROWS:
            cause = (
                f"its products are spread over more than {MAX_GATHERED_ROWS:,} rows; "
                "sort it by product, or give each product one row"
            )
            raise InputError(table.place(), "too_large", cause)
        yield row


def _names_field(cell: Cell) -> bool:
    return cell.heading.field is not None and cell.heading.field not in PARTS


def _winner(votes: Counter[DecimalMark]) -> DecimalMark | None:
    return next((mark for mark, n in votes.items() if n >= _MAJORITY * votes.total()), None)


def _lines(text: str) -> str:
    if text.isprintable() and "  " not in text:
        return str(text)
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
