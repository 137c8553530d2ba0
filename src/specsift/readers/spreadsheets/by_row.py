"""A table with one product a row."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from specsift.document.table import SheetRow, Table, column_letters
from specsift.errors import InputError
from specsift.knowledge.folding import fold_key, packed
from specsift.knowledge.words import Words
from specsift.normalize.codes import has_code
from specsift.readers.spreadsheets.headings import (
    IDENTITY,
    Heading,
    field_of,
    heading_of,
    is_heading,
    is_unit,
    with_suppliers,
)
from specsift.readers.spreadsheets.layout import SheetLayout
from specsift.readers.spreadsheets.other_rows import is_total, slip_in
from specsift.readers.spreadsheets.products import HeadedCell, ProductCells, with_unit


def unit_columns(headings: Sequence[Heading], words: Words) -> dict[int, int]:
    """For each column such as `Weight unit`, the column of the numbers that it measures."""
    keys = [packed(fold_key(heading.key)) for heading in headings]
    units = [packed(unit) for unit in words.table("spreadsheets", "parts")["unit"]]
    named = {
        name: column
        for column, key in enumerate(keys)
        for unit in units
        for name in (key + unit, unit + key, f"{key}s{unit}")
        if key
    }
    return {column: named[key] for column, key in enumerate(keys) if key in named}


def key_columns(headings: Sequence[Heading], words: Words) -> dict[int, int]:
    """For each column such as `Attribute 1 name`, the next one if it is `Attribute 1 value`."""
    return {
        column: column + 1
        for column, (left, right) in enumerate(pairwise(headings))
        if _numbers(left)
        and _numbers(left) == _numbers(right)
        and _last_field(left, words) in ("key", "name")
        and _last_field(right, words) == "value"
    }


def _numbers(heading: Heading) -> list[str]:
    return list(filter(str.isdecimal, heading.key))


def _last_field(heading: Heading, words: Words) -> str | None:
    letters = "".join(char if char.isalpha() else " " for char in fold_key(heading.key)).split()
    return field_of(letters[-1], words) if letters else None


# A lone cell of more words than this is a remark, even if a model's code is among them.
_NAME_WORDS = 8
_REMARK_MARKS = "*#©(¹²³†"


def entries_by_row(
    table: Table, layout: SheetLayout, rows: Iterator[SheetRow], words: Words
) -> Iterator[ProductCells | InputError]:
    """An entry for each row but headings, totals and remarks."""
    header: Header | None = None
    above: SheetRow | None = None
    for row in rows:
        if row.number < layout.line:
            above = row
        elif header is None or header.is_superseded_by(row):
            header = Header(table, row, above if header is None else None, layout.is_bare, words)
        elif not header.takes(row) and (entry := header.entry(row)):
            yield entry


class Header:
    """A row of headings, with the groups above them and the units below."""

    def __init__(
        self, table: Table, row: SheetRow, above: SheetRow | None, is_bare: bool, words: Words
    ) -> None:
        self._words = words
        self._table = table
        self._is_bare = is_bare
        self._keys = row.filled()
        self._groups: dict[int, str] = {}
        self._units: dict[int, str] = {}
        self._width = len(row.cells)
        self._own_rows = [row.filled()]
        self._last = row
        self._last_product = 0
        self._has_titles = False
        self._notes: tuple[str, ...] = ()
        if above and above.number == row.number - 1 and _are_groups(above, row, words):
            self._stack(above, row)
        self._settle()

    def is_superseded_by(self, row: SheetRow) -> bool:
        """Whether the row heads another table on the same sheet."""
        if not any(field_of(row.cell(column), self._words) for column in self._identity[:1]):
            return False
        cells = row.filled()
        headings = sum(is_heading(text, self._words) for text in cells.values())
        return cells not in self._own_rows and headings > 1 and not self._continues(row)

    def takes(self, row: SheetRow) -> bool:
        """Whether the row adds units or narrower headings to these. If so, they are now added."""
        if not self._continues(row):
            return False
        added = {n: text for n, text in row.filled().items() if text != self._keys.get(n)}
        added = {n: text for n, text in added.items() if field_of(text, self._words) != "unit"}
        if _mostly([is_unit(each, self._words) for each in added.values()]):
            self._units = {
                n: text for n, text in added.items() if packed(text) or is_unit(text, self._words)
            }
        elif (
            _mostly([is_heading(each, self._words) for each in added.values()])
            or self._last.joined & added.keys()
        ):
            self._stack(self._last, row)
        else:
            return False
        self._own_rows.append(row.filled())
        self._last = row
        self._settle()
        return True

    def entry(self, row: SheetRow) -> ProductCells | InputError | None:
        """The row's product; None if it is a repeated heading, a total or a remark."""
        cells = row.filled()
        if cells in self._own_rows or is_total(cells, self._words) or self._is_remark(row, cells):
            return None
        self._last_product, notes, self._notes = row.number, self._notes, ()
        return slip_in(self._table, row, self._width) or ProductCells(
            self._table.place(row=row.number), list(self._cells(cells, str(row.number))), notes
        )

    def _cells(self, texts: dict[int, str], number: str) -> Iterator[HeadedCell]:
        if self._numbered and texts.get(0, "").isdecimal():
            del texts[0]
        for unit, measure in self._unit_columns.items():
            if (text := texts.pop(unit, None)) and measure in texts:
                texts[measure] = with_unit(texts[measure], text)
        keys = {value: texts.pop(key, None) for key, value in self._key_columns.items()}
        for column, text in texts.items():
            heading, reference = self._columns[column]
            key = keys.get(column)
            yield HeadedCell(
                heading_of(key, words=self._words) if key else heading, text, reference + number
            )

    def _continues(self, row: SheetRow) -> bool:
        """A second row of headings comes before any product, and names no product."""
        return not self._last_product and all(
            row.cell(n) in ("", self._keys.get(n))
            or field_of(row.cell(n), self._words) == "unit"
            or not packed(row.cell(n))
            or self._is_group(n, row)
            for n in self._identity
        )

    def _is_group(self, column: int, below: SheetRow) -> bool:
        """Whether a heading such as `Product` reaches over several headings of the row below."""
        following = column + 1
        return (
            following not in self._keys
            and bool(below.cell(following))
            and (is_heading(below.cell(column), self._words) or following in self._last.joined)
            and (is_heading(below.cell(following), self._words) or self._is_merged_down(below))
        )

    def _is_merged_down(self, below: SheetRow) -> bool:
        return any(below.cell(column) == key for column, key in self._keys.items())

    def _stack(self, upper: SheetRow, lower: SheetRow) -> None:
        """A group reaches as far as its cell is merged or, in CSV, to the next one."""
        tops, group = upper.filled(), ""
        self._keys = tops | lower.filled()
        self._width = max(self._width, len(upper.cells), len(lower.cells))
        for column in range(self._width):
            if column in tops or (upper.joined and column not in upper.joined):
                group = tops.get(column, "")
            if lower.cell(column) in ("", group):
                group = ""
            elif group:
                self._groups[column] = group
        self._own_rows.append(tops)

    def _settle(self) -> None:
        headings = [
            heading_of(
                self._keys.get(n) or f"column {column_letters(self._table.sheet_column(n))}",
                self._groups.get(n),
                self._units.get(n, ""),
                words=self._words,
            )
            for n in range(self._width)
        ]
        headings = with_suppliers(headings, self._words)
        self._identity = [n for n, heading in enumerate(headings) if heading.field in IDENTITY]
        self._unit_columns, self._key_columns = (
            unit_columns(headings, self._words),
            key_columns(headings, self._words),
        )
        self._numbered = bool(self._identity) and self._keys.get(0, "#") == "#"
        if not self._identity and 0 not in self._keys:  # the corner above the names is left blank
            headings[0], self._identity = Heading("name", field="name"), [0]
        self._columns = [(h, self._table.column_reference(n)) for n, h in enumerate(headings)]

    def _is_remark(self, row: SheetRow, cells: dict[int, str]) -> bool:
        """A cell alone in its row is a section's title or a footnote, unless it names a model."""
        if len(cells) > 1 or len(self._keys) == 1:
            return False
        ((column, text),) = cells.items()
        if row.joined or column not in self._identity or text[0] in _REMARK_MARKS or ": " in text:
            return True
        if len(text.split()) > _NAME_WORDS:
            return True
        is_name = column != min(self._keys) or has_code(text) or text.isdecimal()
        return not is_name and self._is_title(row, text, self._columns[column][0])

    def _is_title(self, row: SheetRow, text: str, heading: Heading) -> bool:
        """Sections begin at the top of a table or after a gap. What is in doubt gets a note."""
        follows = row.number == max(self._last_product, self._last.number) + 1
        if heading.field != "name" or not _may_be_name(text) or not (follows or self._is_bare):
            self._has_titles = True
        elif self._is_bare:
            return False
        elif self._last_product and not self._has_titles:
            self._notes = ("This row has only a name; if that is a title, put a blank row above.",)
            return False
        else:
            self._has_titles = True
            self._notes = (f"{text!r} in row {row.number} was taken for a section's title.",)
        return True


def _are_groups(above: SheetRow, headings: SheetRow, words: Words) -> bool:
    """Groups are words that each span some columns. A title starts at the edge and stands alone."""
    cells = above.filled()
    groups = [n for n, text in cells.items() if headings.cell(n) not in ("", text)]
    if any(text.endswith(":") or text[0].isdecimal() for text in cells.values()):
        return False
    if len(cells) == 1 and min(cells) <= min(headings.filled()):
        return False
    side_by_side = any(cells.get(n + 1, cells[n]) != cells[n] for n in groups)
    return (
        bool(above.joined)
        or not side_by_side
        or _mostly([is_heading(cells[n], words) for n in groups[1:]])
    )


def _may_be_name(text: str) -> bool:
    return bool(packed(text)) and not text.endswith((".", ":"))


def _mostly(answers: list[bool]) -> bool:
    return any(answers) and 2 * sum(answers) >= len(answers)
