"""Which way round a table is, told from where its headings stand."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto

from msgspec import Struct

from specsift.document.table import MAX_TITLE_ROWS, SheetRow
from specsift.knowledge.words import Words
from specsift.readers.spreadsheets.contents import are_amounts
from specsift.readers.spreadsheets.headings import (
    IDENTITY,
    PARTS,
    field_of,
    is_compound_price,
    is_heading,
    mentions_price,
)

# Keys stand in the first column, or after one of groups and one of running numbers. A sheet
# that is read from right to left has them in the last.
_KEY_COLUMNS = 3
# Titles and footnotes make up less than this share of a table's rows.
_BARE_SHARE = 0.75
# Under a lone heading, fewer amounts than this may be a cover sheet's terms.
_FEWEST_PRICES = 3


class Form(Enum):
    """What holds one product."""

    ROWS = auto()
    COLUMNS = auto()
    PAIRS = auto()


class SheetLayout(Struct, frozen=True):
    """`line` is the number of the row of headings or, for COLUMNS, the column of keys.

    `is_bare` says that most rows have one cell, as in a list that is yet to be filled in.
    `sample` has the table's first rows.
    """

    form: Form
    line: int
    is_bare: bool = False
    sample: Sequence[SheetRow] = ()


class _Line(Struct, frozen=True):
    """A row or column, with how many of its distinct texts are headings, and their fields."""

    position: int
    size: int
    headings: int
    fields: frozenset[str]

    @property
    def share(self) -> float:
        return self.headings / (self.size or 1)

    @property
    def weight(self) -> int:
        """Fields count twice, since a row of groups also holds words such as `Battery`."""
        return self.headings + len(self.fields)


def find_layout(sample: Sequence[SheetRow], words: Words) -> SheetLayout | None:
    """The layout that a table's first rows show. None if no headings are recognised."""
    filled = [(row.number, row.filled()) for row in sample]
    if not filled:
        return None
    wide = [(number, cells) for number, cells in filled if len(cells) > 1]
    rows = [
        _line(number, cells.values(), words) for number, cells in (wide or filled)[:MAX_TITLE_ROWS]
    ]
    best = max(rows, key=lambda line: line.weight)
    across = next((line for line in rows if _heads_earlier_list(line, best)), best)
    named = bool(across.fields & IDENTITY)
    if not wide:
        return SheetLayout(Form.ROWS, across.position) if named else None
    columns = sorted({column for _, cells in wide for column in cells})
    columns = columns[:_KEY_COLUMNS] + columns[_KEY_COLUMNS:][-1:]
    lines = (_line(n, (cells[n] for _, cells in wide if n in cells), words) for n in columns)
    down = max(lines, key=lambda line: line.weight)
    if named and across.fields >= {"key", "value"}:
        return SheetLayout(Form.PAIRS, across.position)
    if "key" in across.fields and across.fields <= PARTS:
        return SheetLayout(Form.COLUMNS, _column_of_keys(dict(wide)[across.position], words))
    if down.headings > max(across.headings, 1) and not _outweighs(across, down):
        return SheetLayout(Form.COLUMNS, down.position)
    if not named and across.headings < 2:
        if (position := _row_over_prices(wide, words)) is None:
            return None
        across = _Line(position, 0, 0, frozenset())
    lone = [len(cells) == 1 for number, cells in filled if number > across.position]
    return SheetLayout(Form.ROWS, across.position, sum(lone) >= _BARE_SHARE * len(lone), sample)


def _row_over_prices(wide: list[tuple[int, dict[int, str]]], words: Words) -> int | None:
    """The first row with a word for price over a column of amounts, and no amount of its own."""
    for place, (number, cells) in enumerate(wide[:MAX_TITLE_ROWS]):
        if any(are_amounts([text], words) for text in cells.values()):
            continue
        for column, text in cells.items():
            if not (mentions_price(text, words) or is_compound_price(text, words)):
                continue
            below = [row[column] for _, row in wide[place + 1 :] if column in row]
            if len(below) >= _FEWEST_PRICES and are_amounts(below, words):
                return number
    return None


def _heads_earlier_list(line: _Line, best: _Line) -> bool:
    """The first of several tables need not have the most headings."""
    is_of_prices = "price" in line.fields and bool(line.fields & IDENTITY)
    return is_of_prices and line.position < best.position - 1


def _outweighs(across: _Line, down: _Line) -> bool:
    """A list of spare parts has `Motor` and `Battery` down its column of names."""
    return across.headings > 1 and (across.share >= down.share or len(across.fields - PARTS) > 1)


def _column_of_keys(cells: dict[int, str], words: Words) -> int:
    return next(column for column, text in cells.items() if field_of(text, words) == "key")


def _line(position: int, texts: Iterable[str], words: Words) -> _Line:
    distinct = set(texts)
    headings = [text for text in distinct if is_heading(text, words)]
    return _Line(
        position,
        len(distinct),
        len(headings),
        frozenset(filter(None, (field_of(each, words) for each in headings))),
    )
