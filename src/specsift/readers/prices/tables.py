"""Reading any table of prices as it streams by: a page's, a sheet's or a CSV file's."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, pairwise

from msgspec.structs import replace

from specsift.document.table import SheetRow, Table
from specsift.errors import InputError
from specsift.knowledge.words import Words
from specsift.readers.prices.columns import PriceTableColumn, columns_of
from specsift.readers.prices.context import Context, context_of
from specsift.readers.prices.days import date_in
from specsift.readers.prices.dictionaries import Dictionaries
from specsift.readers.prices.figures import kind_of
from specsift.readers.prices.header import (
    Top,
    caption_of,
    has_prices,
    heads,
    is_total,
    known_headings,
    split_top,
    texts_of,
    with_dates,
)
from specsift.readers.prices.headings import heading_of
from specsift.readers.prices.notation import (
    TableNotation,
    doubt_on_date,
    has_two_days,
)
from specsift.readers.prices.options import PriceOptions
from specsift.readers.prices.row_buffer import RowBuffer
from specsift.readers.prices.row_maker import RowMaker, Unreadable
from specsift.readers.prices.series import PriceColumns, series_of
from specsift.readers.prices.settling import SectionNotation
from specsift.readers.wrappers.format import Role
from specsift.records import PriceRow

# Columns are judged by this many rows.
_SAMPLE = 200
# No more rows above the first price are kept as its captions and headings.
_TOP = 30
# In a column that is this often blank, and never repeats itself, a blank means "as above".
_DITTO = 0.3
# Only so many leading columns group a table's rows in that way.
_LEADING = 3

# What makes a series' row, and what names its cell.
_Maker = tuple[Callable[[list[str], str], PriceRow | None], Callable[[int], str]]


class TableReader:
    """Reads one table, which may have several sections with headings of their own.

    `around` is what the page says of it, and `roles` are its columns' according to a wrapper.
    Afterwards `sections` has each section's columns, and `notes` what a user should know.
    Where dates or prices can be read two ways, `doubt` says so. A file is then read no further. A
    page's table is, by a guess, since its rows must show whether it holds prices at all.
    """

    def __init__(
        self,
        table: Table,
        setting: PriceOptions,
        around: Context | None = None,
        roles: Sequence[Role] = (),
    ) -> None:
        self._table, self._setting, self._roles = table, setting, roles
        self._around = around or Context()
        self._rows = RowBuffer(table.rows)
        self.sections: list[list[PriceTableColumn]] = []
        self.notes: list[str] = []
        self.doubt: InputError | None = None
        self._unpriced = self._first_unpriced = 0

    def __iter__(self) -> Iterator[PriceRow | InputError]:
        while top := self._top():
            yield from self._section(top[:-1], self._sample(top[-1]))
        if self._unpriced:
            first = self._place(self._first_unpriced).rpartition("#")[2]
            count = f"{self._unpriced:,} rows have" if self._unpriced > 1 else "1 row has"
            self.notes.append(f"{count} no price, the first at {first}")
        if self._rows.error:
            yield self._rows.error

    def _top(self) -> list[SheetRow]:
        """The rows up to and with the next that has prices; none if there is no such row."""
        top: deque[SheetRow] = deque(maxlen=_TOP)
        for row in self._rows:
            top.append(row)
            if has_prices(texts_of(row), self._setting.words):
                return list(top)
        return []

    def _sample(self, first: SheetRow) -> list[list[str]]:
        """The cells of the section's first rows with prices. The rows are still to be read."""
        seen, sample, previous = [first], [texts_of(first)], texts_of(first)
        for row in islice(self._rows, _SAMPLE):
            seen.append(row)
            if has_prices(cells := texts_of(row), self._setting.words):
                sample.append(cells)
            elif _opens_section(cells, previous, self._setting.words):
                break
            previous = cells
        self._rows.put_back(seen)
        return sample

    def _section(
        self, above: list[SheetRow], sample: list[list[str]]
    ) -> Iterator[PriceRow | InputError]:
        top = split_top(above, sample, self._setting.words)
        if not top.headings and heads(sample[0], sample[1:], self._setting.words):
            top, sample = Top(top.captions, sample[:1], []), sample[1:]
            next(iter(self._rows))
        self._rows.put_back(top.rows)
        usual = Counter(map(len, sample)).most_common(1)[0][0]
        width = max([usual, *map(len, top.headings)])
        headings = [_fitted(cells, width) for cells in top.headings]
        self._read_captions(top.captions[::-1])
        names, context = self._setting.names, self._setting.given.over(self._around)
        dividers = [
            caption_of(texts_of(row), self._setting.words) or "" for row in reversed(top.rows)
        ]
        if headings and _is_goods(corner := headings[0][0], names):
            self._around = replace(
                self._around, product=heading_of(corner, self._setting.words).label
            )
            context = self._setting.given.over(self._around)
        titled = context_of(dividers, names).narrowing(context, names)
        titles = [with_dates(cells, context.day, self._setting.words) for cells in headings]
        columns = columns_of(titles, [_fitted(cells, width) for cells in sample], names, titled)
        if is_settled := len(self._roles) == width:
            for column, role in zip(columns, self._roles, strict=True):
                column.role = role
        series = series_of(columns, names, titled, is_settled)
        self._read_corner(columns)
        self.sections.append(columns)
        if series and not (titled.product or any(map(_names_product, series))):
            cause = "no column or title names the product; head one 'product', or add --product"
            yield InputError(self._table.source, "no_prices", cause)
            series = []
        found = SectionNotation(columns, self._setting, self._setting.given.over(self._around))
        notation, doubt = found.settle(above, self._rows)
        if doubt and series:
            self.doubt = InputError(self._table.place(), "ambiguous", doubt)
            if not notation.locale.is_page:
                found.skim(self._rows)
                return
            notation = notation._replace(mark=notation.mark or ".", order=notation.order or "dmy")
        yield from self._body(series, columns, headings, notation, len(top.rows) + 1)

    def _read_corner(self, columns: list[PriceTableColumn]) -> None:
        """The heading of the names may say what all prices are in: "Commodity (Rs/kg)"."""
        for column in columns:
            if column.role in ("product", "market", "region", "unit") and column.titles:
                corner = Context(unit=column.unit, currency=column.levels[-1].sign)
                self._around = corner.over(self._around)

    def _body(
        self,
        series: list[PriceColumns],
        columns: list[PriceTableColumn],
        headings: list[list[str]],
        notation: TableNotation,
        sure: int,
    ) -> Iterator[PriceRow | InputError]:
        """The section's prices. Its first `sure` rows are known not to open another."""
        width = len(columns)
        makers = self._makers(series, notation)
        dittos = {column.index: "" for column in columns if _has_dittos(column, columns)}
        previous: list[str] = []
        for count, row in enumerate(self._rows):
            cells, fault, is_priced = [*row.cells, ""], None, False
            if len(cells) != width + 1 or row.joined or dittos:
                cells = [*_fitted(texts_of(row), width), ""]
                if any(map(str.strip, row.cells[width:])):
                    fault = "it has more cells than the table has columns"
                if dittos and has_prices(cells, self._setting.words):
                    for index, text in dittos.items():
                        cells[index] = dittos[index] = cells[index] or text
            for make, where in () if fault else makers:
                try:
                    if made := make(cells, where(row.number)):
                        is_priced = True
                        yield made
                except Unreadable as error:
                    fault = str(error)
            if is_priced and not fault:
                previous = []
                continue
            cells = texts_of(row)
            if _fitted(cells, width) in headings:
                continue
            if (
                count >= sure
                and not has_prices(cells, self._setting.words)
                and _opens_section(cells, previous, self._setting.words)
            ):
                self._rows.put_back([row])
                return
            if caption := caption_of(cells, self._setting.words):
                self._read_divider(caption, cells, columns)
                makers = self._makers(series, notation)
            elif series and not is_total(cells, self._setting.words):
                yield from self._unread(row, fault)
            previous = cells

    def _unread(self, row: SheetRow, fault: str | None) -> Iterator[InputError]:
        """A row with a fault is an error. One that merely has no price is counted."""
        if fault:
            place = self._place(row.number)
            yield InputError(place, "bad_row", f"{fault}; correct the row, or leave it out")
        else:
            self._unpriced += 1
            self._first_unpriced = self._first_unpriced or row.number

    def _makers(self, series: list[PriceColumns], notation: TableNotation) -> list[_Maker]:
        makers: list[_Maker] = []
        given, table = self._setting.given, self._table
        for each in series:
            context = each.stated.over(given).over(self._around)
            known = context.day or context.around
            text = each.date or ("date" not in each.columns and context.doubtful_day) or ""
            if has_two_days(text) and not notation.order:
                note = f"prices have no date, as {doubt_on_date(text)}"
                self.notes += [note] * (note not in self.notes)
                context = replace(context, day=None)
            elif printed := date_in(text, notation.order or "dmy", words=self._setting.words):
                context = replace(context, day=printed.near(known))
            if "region" in each.columns and not (each.stated.market or given.market):
                context = replace(context, market=None)
            maker = RowMaker(table.source, each, context, given, notation, self._setting.names)
            where = table.column_reference(maker.column).replace("%", "%%") + "%d"
            locate = partial(table.where, column=maker.column) if table.locate else where.__mod__
            makers.append((maker.make, locate))
        return makers

    def _read_captions(self, captions: Sequence[str]) -> Context:
        setting, around = self._setting, self._around
        order = setting.order or setting.locale.order(around.currency, setting.words)
        found = context_of(captions, setting.names, order, around.around)
        self._around = found.narrowing(around, setting.names)
        return found

    def _read_divider(
        self, caption: str, cells: list[str], columns: list[PriceTableColumn]
    ) -> None:
        """A row across the table names what follows: a day, a market, a category or a product."""
        before, names = self._around, self._setting.names
        is_across = len(cells) > 1 and cells[0] == cells[1]
        label = heading_of(caption, self._setting.words).label
        sort = names.sort_of(label)
        found = self._read_captions([caption])
        roles = {column.role for column in columns}
        if found.market or found.category or not label or label[-1] in ".。":
            return
        if sort == "region" and not roles & {"market", "region"}:
            self._around = replace(self._around, market=label)
        elif (
            "product" not in roles
            and sort != "region"
            and not before.is_stated
            and (is_across or found.product)
        ):
            is_stray = (
                not names.has_product(label)
                and "price" in heading_of(caption, self._setting.words).tags
            )
            self._around = self._around if is_stray else replace(self._around, product=label)
        elif sort == "category" or (is_across and not found.has_date):
            self._around = replace(
                self._around, category=caption if sort else label.partition(" (")[0]
            )
        elif not (found.has_date or found.unit):
            self._around = before

    def _place(self, number: int) -> str:
        table = self._table
        return (
            f"{table.source}#{table.where(number, 0)}" if table.locate else table.place(row=number)
        )


def _is_goods(corner: str, names: Dictionaries) -> bool:
    """Whether a table's first heading is the product that all its rows are of."""
    return (
        not heading_of(corner, names.words).field
        and names.sort_of(heading_of(corner, names.words).label) == "product"
    )


def _names_product(series: PriceColumns) -> bool:
    return bool(series.stated.product) or "product" in series.columns


def _fitted(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))


def _opens_section(cells: list[str], previous: list[str], words: Words) -> bool:
    """Whether a row without prices is a row of headings, and not a product without a price."""
    if caption_of(cells, words) or sum(kind_of(cell, words) != "blank" for cell in cells) < 2:
        return False
    follows_caption = bool(previous) and caption_of(previous, words) is not None
    is_worded = all(kind_of(cell, words) != "blank" for cell in cells[1:])
    are_dates = sum(kind_of(cell, words) == "date" for cell in cells) > 2
    return (
        known_headings(cells, words) > 1
        or are_dates
        or (is_worded and (follows_caption or not cells[0]))
    )


def _has_dittos(column: PriceTableColumn, columns: list[PriceTableColumn]) -> bool:
    if column.role not in ("product", "category", "market", "region", "date"):
        return False
    is_often_blank = column.cells.count("") >= _DITTO * len(column.cells)
    if column.role == "product" and "" in column.cells:  # a row may go on with another variety
        is_often_blank |= any(other.role == "variety" for other in columns)
    repeats = any(a == b for a, b in pairwise(column.filled))
    is_grouped = bool(column.cells[0]) and len(column.cells) > 2
    return is_grouped and is_often_blank and not repeats and column.index < _LEADING
