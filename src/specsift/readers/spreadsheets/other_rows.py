"""Rows that stand among the products' and are none: rules, totals, and rows that have slipped."""

import re

from specsift.document.table import SheetRow, Table
from specsift.errors import InputError
from specsift.knowledge.words import Words
from specsift.normalize.money import parse_money

# A page's foot has a left, a middle and a right part.
_FOOT_CELLS = 3
_NUMBERED = re.compile(r"([^\W\d]{3,9})\.? \d{1,3} ?(?:/|[^\W\d]{1,3}) ?\d{1,3}")


def is_rule(row: SheetRow) -> bool:
    """Whether a row has nothing but dashes and the like."""
    return not "".join(row.cells).strip(" \t-–—=_*`")


def is_total(cells: dict[int, str], words: Words) -> bool:
    """`Total` is also a brand, but a brand's row has other words in it."""
    first, *others = cells.values()
    if first not in words.phrases("spreadsheets", "other", "totals"):
        return False
    return all(
        not any(map(str.isalpha, text))
        or ((money := parse_money(text, words)) and money.currencies)
        for text in others
    )


def is_page_number(cells: dict[int, str], words: Words) -> bool:
    """Whether a row is the foot of a printed page, such as `Page 1 of 2` with a date."""
    pages = words.terms("spreadsheets", "other", "pages")
    return len(cells) <= _FOOT_CELLS and any(
        (found := _NUMBERED.fullmatch(text)) and found[1].lower() in pages
        for text in cells.values()
    )


def slip_in(table: Table, row: SheetRow, width: int) -> InputError | None:
    """The error for a row wider than its table, as an unquoted `1,4` makes it."""
    if not any(map(str.strip, row.cells[width:])):
        return None
    cause = "this row has more cells than headings; quote any cell with a separator in it"
    return InputError(table.place(row=row.number), "bad_row", cause)
