"""A table with one product a row."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from specsift.document.table import SheetRow, Table, column_letters
from specsift.errors import InputError
from specsift.knowledge.folding import packed
from specsift.knowledge.words import Words
from specsift.normalize.codes import has_code
from specsift.readers.spreadsheets.contents import (
    are_amounts,
    are_running,
    price_unit_in,
    with_shown_fields,
)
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
from specsift.readers.spreadsheets.other_rows import is_page_number, is_total, slip_in
from specsift.readers.spreadsheets.products import HeadedCell, ProductCells, with_unit
from specsift.readers.spreadsheets.related_columns import blocks_of, key_columns, unit_columns

# A lone cell of more words than this is a remark, even if a model's code is among them.
_NAME_WORDS = 8
# "Customer:" and "Date: 5 May" belong to a letterhead.
_LABELLED = re.compile(r":(?: |$)|\uff1a")
_REMARK_MARKS = "*#©(¹²³†"
# The rows under a table's headings that show what its columns hold.
_SHOWN_ROWS = 40
# In a price list this share of the rows has a price, and of one with codes, a code.
_FILLED_SHARE = 0.5
# What a list says of a row outside its cells. Any column of the row's own outranks it.
_SECTION = Heading("Section", field="category", rank=10**6)
# The fields in whose cells a quotation mark is no inch.
_WORDED = ("name", "brand", "category", "description")
_PRICE_UNIT = Heading("Price unit")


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
            section = header.section_above(row) if header else None
            header = Header(table, row, above if header is None else None, layout, words)
            header.section = section
        elif not header.takes(row):
            yield from header.entries(row)


class Header:
    """A row of headings, with the groups above them and the units below."""

    def __init__(
        self, table: Table, row: SheetRow, above: SheetRow | None, layout: SheetLayout, words: Words
    ) -> None:
        self._words = words
        self._table = table
        self._is_bare, self._sample = layout.is_bare, layout.sample
        #: The last title among the rows.
        self.section: HeadedCell | None = None
        self._section_row = 0
        self._named_row: SheetRow | None = None
        self._keys = row.filled()
        self._groups: dict[int, str] = {}
        self._units: dict[int, str] = {}
        self._width = len(row.cells)
        self._own_rows = [row.filled()]
        self._last = row
        self._last_product = 0
        self._has_titles = False
        self._dittos = words.terms("spreadsheets", "other", "dittos")
        self._above: dict[int, str] = {}
        self._notes: tuple[str, ...] = ()
        if above and above.number == row.number - 1 and _are_groups(above, row, words):
            self._stack(above, row)
        self._settle()

    def is_superseded_by(self, row: SheetRow) -> bool:
        """Whether the row heads another table on the same sheet."""
        if row.cell(self._price_column)[:1].isdecimal():
            return False
        is_in_place = not self._blocks and any(
            field_of(row.cell(column), self._words) for column in self._identity[:1]
        )
        if not is_in_place and not self._may_head_other_columns(row):
            return False
        cells = row.filled()
        headings = sum(is_heading(text, self._words) for text in cells.values())
        return cells not in self._own_rows and headings > 1 and not self._continues(row)

    def _may_head_other_columns(self, row: SheetRow) -> bool:
        """Whether a price list's row has no number, and a heading for names or codes anywhere."""
        if self._price_column < 0:
            return False
        texts = row.filled().values()
        return not any(text[0].isdecimal() for text in texts) and any(
            field_of(text, self._words) in (*IDENTITY, "description") for text in texts
        )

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
            for column in sorted(self._units.keys() - self._keys.keys()):
                if column - 1 in self._units and column - 1 in self._keys:  # kg and lb of a weight
                    self._keys[column] = self._keys[column - 1]
        elif (
            _mostly([is_heading(each, self._words) for each in added.values()])
            or self._last.joined & added.keys()
            or self._narrows_heading(added)
        ):
            self._stack(self._last, row)
        else:
            return False
        self._own_rows.append(row.filled())
        self._last = row
        self._settle()
        return True

    def section_above(self, row: SheetRow) -> HeadedCell | None:
        """The title between the last product and a row of other headings."""
        return self.section if self._last_product < self._section_row < row.number else None

    def entries(self, row: SheetRow) -> Sequence[ProductCells | InputError]:
        """The row's products; none if it is a repeated heading, a total, a title or a remark."""
        cells = row.filled()
        if cells in self._own_rows or is_total(cells, self._words):
            return ()
        if is_page_number(cells, self._words):
            return ()
        if self._blocks:
            return list(self._side_by_side(row, cells))
        if self._price is not None and not any(map(str.isdecimal, cells.get(self._price, ""))):
            cells = self._unpriced(cells)
        if not cells or self._is_remark(row, cells):
            self._take_title(row, cells)
            return ()
        if self._price is not None and cells.keys().isdisjoint(self._identity):
            return self._unnamed(row, cells)
        return (self._entry(row, cells),)

    def _entry(self, row: SheetRow, cells: dict[int, str]) -> ProductCells | InputError:
        self._last_product, notes, self._notes = row.number, self._notes, ()
        if error := slip_in(self._table, row, self._width):
            return error
        self._repeat_dittos(cells)
        self._named_row = row if self._name_column in cells else self._named_row
        headed = list(self._cells(cells, str(row.number)))
        if self.section and not self._has_categories:
            headed.append(self.section)
        if self._price_column in cells and (unit := self._price_unit_of(cells)):
            headed.append(HeadedCell(_PRICE_UNIT, unit, self._where(row, self._price_column)))
        return ProductCells(self._table.place(row=row.number), headed, notes)

    def _repeat_dittos(self, cells: dict[int, str]) -> None:
        for column in self._worded:
            if cells.get(column) in self._dittos and column in self._above:
                cells[column] = self._above[column]
            elif column in cells:
                self._above[column] = cells[column]

    def _price_unit_of(self, cells: dict[int, str]) -> str | None:
        text = cells[self._price_column]
        is_worded = "/" in text or text.count(" ") > 1
        return (is_worded and price_unit_in(text, self._words)) or self._price_unit

    def _unpriced(self, cells: dict[int, str]) -> dict[int, str]:
        """A title's row may have a number, repeat headings, and show an order form's zeros."""
        if field_of(cells.get(self._price_column, ""), self._words) == "price":
            first = min(cells)
            return {} if is_heading(cells[first], self._words) else {first: cells[first]}
        own = {
            column: text
            for column, text in cells.items()
            if text != self._keys.get(column) and text.strip("0.,-€$£ ")
        }
        if len(own) == 2 and _is_numbering(own[first := min(own)]) and first < min(self._identity):
            del own[first]
        return own if len(own) < 2 else cells

    def _unnamed(self, row: SheetRow, cells: dict[int, str]) -> Sequence[ProductCells | InputError]:
        """A price without a name is another size of the product above. The rest are footers."""
        if not cells.get(self._price_column, "").strip("0.,-€$£ "):
            return ()
        above = self._named_row
        is_next = above and self._last_product == row.number - 1
        if above and is_next:
            cells = {self._name_column: above.cell(self._name_column)} | cells
        entry = self._entry(row, cells)
        self._named_row = above
        return (entry,)

    def _side_by_side(self, row: SheetRow, cells: dict[int, str]) -> Iterator[ProductCells]:
        for block in self._blocks:
            own = {n: cells[n] for n in block if n in cells and cells[n] != self._keys.get(n)}
            if len(own) > 1 and not own.keys().isdisjoint(self._identity):
                self._last_product = row.number
                first = self._table.sheet_column(min(own)) + 1
                place = self._table.place(row=row.number, col=first)
                yield ProductCells(place, list(self._cells(own, str(row.number))))

    def _take_title(self, row: SheetRow, cells: dict[int, str]) -> None:
        for column, text in cells.items():
            is_short = len(text.split()) <= _NAME_WORDS and ": " not in text
            is_title = is_short and _may_be_name(text) and text[0] not in _REMARK_MARKS
            is_placed = row.joined or column in self._identity or column <= min(self._keys)
            if is_title and is_placed and not text.isdecimal():
                self.section = HeadedCell(_SECTION, text, self._where(row, column))
                self._section_row = row.number

    def _where(self, row: SheetRow, column: int) -> str:
        return self._table.where(row.number, column)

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

    def _narrows_heading(self, added: dict[int, str]) -> bool:
        """In CSV a heading for several columns stands over the first, and blanks over the rest."""
        first = min(added, default=0)
        return (
            len(added) > 1
            and first in self._keys
            and first + 1 not in self._keys
            and not are_amounts([text.split()[0] for text in added.values()], self._words)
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
        headings = [
            h if n in self._keys else replace(h, is_blank=True) for n, h in enumerate(headings)
        ]
        body = self._body()
        columns = [[row[n] for row in body if n in row] for n in range(self._width)]
        headings = with_shown_fields(headings, columns, self._words)
        self._identity = [n for n, heading in enumerate(headings) if heading.field in IDENTITY]
        self._unit_columns, self._key_columns = (
            unit_columns(headings, self._words),
            key_columns(headings, self._words),
        )
        corner = self._keys.get(0, "#")
        numbering = self._words.phrases("spreadsheets", "other", "numbering")
        is_counter = (corner in numbering or not packed(corner)) and 0 not in self._identity
        is_running = is_counter and are_running(columns[0])
        self._numbered = bool(self._identity) and (corner == "#" or is_running)
        self._worded = [n for n, heading in enumerate(headings) if heading.field in _WORDED]
        if not self._identity and 0 not in self._keys:  # the corner above the names is left blank
            headings[0], self._identity = Heading("name", field="name"), [0]
        self._columns = [(h, self._table.column_reference(n)) for n, h in enumerate(headings)]
        self._blocks = blocks_of(headings)
        self._has_categories = any(heading.field == "category" for heading in headings)
        self._name_column, self._price_column = (_first(headings, f) for f in ("name", "price"))
        full = {n for n, texts in enumerate(columns) if len(texts) >= _FILLED_SHARE * len(body) > 1}
        is_priced = self._price_column in full and self._identity
        #: The column of prices, if this is a price list.
        self._price = self._price_column if is_priced else None
        self._has_codes = any(n in full and n != self._name_column for n in self._identity)
        priced = headings[self._price_column].key if self._price_column >= 0 else ""
        self._price_unit = price_unit_in(priced, self._words)

    def _body(self) -> list[dict[int, str]]:
        """The first rows below that are no titles, as far as the sample has them."""
        rows = (row.filled() for row in self._sample if row.number > self._last.number)
        wide = (cells for cells in rows if len(cells) > 1 and cells not in self._own_rows)
        return list(islice(wide, _SHOWN_ROWS))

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
        if self._price is not None and (self._has_codes or self._has_titles):
            is_name = is_name and " " not in text and any(map(str.isdecimal, text))
            self._has_titles |= not is_name
        elif self._price is not None and column == self._name_column:
            is_name = has_code(text) or text.isdecimal()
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
    if any(_LABELLED.search(text) or text[0].isdecimal() for text in cells.values()):
        return False
    if len(cells) == 1 and min(cells) <= min(headings.filled()):
        return False
    side_by_side = any(cells.get(n + 1, cells[n]) != cells[n] for n in groups)
    return (
        bool(above.joined)
        or not side_by_side
        or _mostly([is_heading(cells[n], words) for n in groups[1:]])
    )


def _first(headings: Sequence[Heading], field: str) -> int:
    """The column that fills a field, or -1."""
    ranked = [(heading.rank, n) for n, heading in enumerate(headings) if heading.field == field]
    return min(ranked)[1] if ranked else -1


def _is_numbering(text: str) -> bool:
    return len(text) <= 3 or text.endswith(":")


def _may_be_name(text: str) -> bool:
    return bool(packed(text)) and not text.endswith((".", ":"))


def _mostly(answers: list[bool]) -> bool:
    return any(answers) and 2 * sum(answers) >= len(answers)
