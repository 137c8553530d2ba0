"""Rows that stand among the products' and are none: rules, totals, and rows that have slipped."""

from specsift.document.table import SheetRow, Table
from specsift.errors import InputError
from specsift.knowledge.words import Words
from specsift.normalize.money import parse_money


def is_rule(row: SheetRow) -> bool:
    """Whether a row has nothing but dashes and the like."""
    return not "".join(row.cells).strip(" \t-–—=_*")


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


def slip_in(table: Table, row: SheetRow, width: int) -> InputError | None:
    """The error for a row wider than its table, as an unquoted `1,4` makes it."""
    if not any(map(str.strip, row.cells[width:])):
        return None
    cause = "this row has more cells than headings; quote any cell with a separator in it"
    return InputError(table.place(row=row.number), "bad_row", cause)
