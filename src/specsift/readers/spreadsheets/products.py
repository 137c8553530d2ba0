"""The cells of one product to its record."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from msgspec import Struct

from specsift.document import fragment_text
from specsift.document.table import Exact, Table
from specsift.errors import InputError
from specsift.knowledge.currencies import currencies_of
from specsift.knowledge.words import Words
from specsift.normalize import format_amount, parse_gtin, parse_money, parse_number
from specsift.normalize.identifiers import expanded_upc_e
from specsift.normalize.marks import hint, scientific, shown_mark, unambiguous
from specsift.normalize.money import find_prices, settled_amount
from specsift.normalize.numbers import DecimalMark, is_ambiguous
from specsift.normalize.stock import parse_stock_cell
from specsift.readers.spreadsheets.headings import IDENTITY, PARTS, Heading
from specsift.records import Product, Spec

_MARKUP = re.compile(r"</[a-z]+>|<br\b", re.IGNORECASE)
_NEXT_URL = re.compile(r"[,;|\s] ?(?=https?://)")
# A column of numbers with gaps comes out of pandas with ".0" after each.
_WHOLE = re.compile(r"(\d{7,})\.0")
# A UPC that was stored as a number has lost its leading zeros.
_UPC_DIGITS, _SHORT_UPC = 12, range(9, 12)


def read_field(
    heading: Heading,
    text: str,
    mark: DecimalMark | None,
    currency: str | None = None,
    *,
    words: Words,
) -> dict[str, Any]:
    """The field's value, and with a price its currency. Empty if the text does not fit.

    `currency` is what the row says in a column of its own.
    """
    field, value = heading.field or "", None
    if field in ("price", "gtin", "currency", "availability"):
        text = unicodedata.normalize("NFKC", text)  # East Asian sheets have wide digits
    if field == "price":
        return _price(heading, text, mark, currency, words)
    if field == "availability":
        return stock._asdict() if (stock := parse_stock_cell(text, words)).availability else {}
    if field == "gtin":
        digits = whole[1] if (whole := _WHOLE.fullmatch(text)) else text
        value = parse_gtin(digits.zfill(_UPC_DIGITS) if len(digits) in _SHORT_UPC else digits)
        value = value or expanded_upc_e(digits)
    elif field == "currency":
        currencies = currencies_of(text, "price", words=words) or currencies_of(
            text.upper(), "price", words=words
        )
        value = currencies[0] if len(currencies) == 1 else None
    elif field == "description":
        value = fragment_text(text) if _MARKUP.search(text) else "\n".join(text.splitlines())
    elif field == "image":
        value = _NEXT_URL.split(text, maxsplit=1)[0].strip()
    elif field != "sku" or _may_be_sku(heading, text, words):
        value = " ".join(text.split())
    return {field: value} if value else {}


def remark_on(heading: Heading, text: str, mark: DecimalMark | None, read: bool) -> list[str]:
    """A note where a field may not be what the supplier meant."""
    if heading.field in ("gtin", "sku", "mpn") and scientific(text):
        return [f"A spreadsheet has rounded {heading.key} to {text}; export that column as text."]
    if heading.field == "gtin" and not read:
        return [f"{heading.key} is no valid GTIN: its length or check digit is wrong."]
    if heading.field == "price" and not read and mark is None and hint(text, "."):
        return [f"Nothing in the table settles how to read {text}; give {heading.key} a currency."]
    if heading.field == "price" and not read:
        return [f"{heading.key} holds no single amount, and was kept as a specification."]
    return []


def _may_be_sku(heading: Heading, text: str, words: Words) -> bool:
    """`Style` heads `A-1042` in one list and `Rustic` in another."""
    return any(map(str.isdecimal, text)) or heading.key not in words.phrases(
        "offer", "labels", "reference"
    )


def _price(
    heading: Heading, text: str, mark: DecimalMark | None, beside: str | None, words: Words
) -> dict[str, str]:
    text = text if type(text) is Exact else text.removesuffix("/-")  # whole rupees
    amount, number = scientific(text) or parse_number(text, mark), text
    currency = heading.currency
    signs: tuple[str, ...] = ()
    if amount is None:
        plain = unambiguous(text, mark) if mark else text
        money = next(iter(find_prices(plain, words=words)), None) or parse_money(plain, words)
        if money is None or not (money.currencies or text.endswith(("-", "–"))):
            return {}
        amount, number, signs = money.amount, money.number, money.currencies
        currency = money.currency or currency
    if mark is None and is_ambiguous(number):
        known = currency or beside
        headed = (
            currencies_of(spelling, words=words) for spelling in re.findall(r"\w+|\S", heading.key)
        )
        signs = signs or next(filter(None, headed), ())
        amount = settled_amount(number, (known,) if known else signs, (), None, words)
    if amount is None:
        return {}
    return {"price": format_amount(amount)} | ({"currency": currency} if currency else {})


T = TypeVar("T")

#: The rows of a table that must be held whole, since any of them may add to any product.
MAX_GATHERED_ROWS = 1_000_000
# A mark is a column's own if it has this share of the votes: lists are typed by several hands.
_MAJORITY = 0.8


class HeadedCell(Struct, frozen=True, gc=False):
    """A cell that is not blank, under its heading."""

    heading: Heading
    text: str
    where: str


class ProductCells(Struct, frozen=True):
    """All that a table says of one product."""

    source: str
    cells: list[HeadedCell]
    notes: tuple[str, ...] = ()


class DecimalMarks(Struct, frozen=True):
    """The decimal mark that each key's values show, and that of the table as a whole."""

    by_key: dict[str, DecimalMark | None]
    overall: DecimalMark | None

    def of(self, cell: HeadedCell) -> DecimalMark | None:
        """The mark to read a cell by; None if nothing settles it."""
        return "." if type(cell.text) is Exact else self.by_key.get(cell.heading.key, self.overall)


def decimal_marks(entries: Iterable[ProductCells]) -> DecimalMarks:
    """What the numbers that can be read only one way say of those that can be read in two."""
    votes: dict[str, Counter[DecimalMark]] = defaultdict(Counter)
    for entry in entries:
        for cell in entry.cells:
            typed_in = type(cell.text) is not Exact and cell.heading.field not in IDENTITY
            if typed_in and (mark := shown_mark(cell.text)):
                votes[cell.heading.key][mark] += 1
    by_key = {key: _winner(counts) for key, counts in votes.items()}
    return DecimalMarks(by_key, _winner(sum(votes.values(), Counter())))


def product_of(entry: ProductCells, marks: DecimalMarks, words: Words) -> Product:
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
            found = read_field(cell.heading, cell.text, mark, currency, words=words)
            if cell.heading.rank < 0 and not float(found.get("price", 0)):  # not on sale
                continue
            if found:
                fields = found | fields
                taken.add(id(cell))
                if also := cell.heading.also:
                    fields.setdefault(also, found[cell.heading.field or ""])
            notes += remark_on(cell.heading, cell.text, mark, bool(found))
    specs = tuple(
        Spec(
            key=cell.heading.key,
            value=tidy_lines(cell.text),
            group=cell.heading.group,
            condition=cell.heading.condition,
            symbol=cell.heading.symbol,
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


def _names_field(cell: HeadedCell) -> bool:
    return cell.heading.field is not None and cell.heading.field not in PARTS


def _winner(votes: Counter[DecimalMark]) -> DecimalMark | None:
    return next((mark for mark, n in votes.items() if n >= _MAJORITY * votes.total()), None)


def tidy_lines(text: str) -> str:
    """The text without blank lines or runs of spaces."""
    if text.isprintable() and "  " not in text:
        return str(text)
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
