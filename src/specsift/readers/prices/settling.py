"""Settling the order of dates and the decimal mark of one section of a table."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from specsift.document.table import SheetRow
from specsift.normalize.dates import order_of
from specsift.readers.prices.columns import FIGURES, PriceTableColumn
from specsift.readers.prices.context import Context
from specsift.readers.prices.notation import (
    TableNotation,
    doubt_on_date,
    doubt_on_price,
    has_two_amounts,
    has_two_days,
    shown_mark,
)
from specsift.readers.prices.options import PriceOptions
from specsift.readers.prices.quoting import quoting_in
from specsift.readers.prices.row_buffer import RowBuffer

# So many rows are held to find a date or a price that can be read only one way.
_AHEAD = 50_000
_SLASHED = re.compile(r"\D*\d\d?\s?[-/]")
_WHOLE_DATE = re.compile(r"\b\d\d?[-/]\d\d?[-/]\d{4}")


class SectionNotation:
    """Goes by the user's word, the section's cells, its locale, and then tables headed alike."""

    def __init__(
        self, columns: list[PriceTableColumn], setting: PriceOptions, context: Context
    ) -> None:
        self._columns, self._setting, self._context = columns, setting, context
        self._figures = [column for column in columns if column.role in FIGURES]
        self._dated = [c for c in columns if c.role == "date" and not c.is_weekly]
        self._headings = tuple(re.sub(r"\d", "", "".join(c.titles[-1:])) for c in columns)
        texts = (text for c in columns if c.role != "origin" for text in (*c.titles, c.cells[0]))
        places = (column.cells[0] for column in columns if column.role in ("market", "region"))
        self._locale = replace(
            setting.locale,
            wording=" ".join((*texts, setting.locale.wording)),
            place=" ".join(places) or context.market or "",
        )

    def settle(self, above: list[SheetRow], rows: RowBuffer) -> tuple[TableNotation, str | None]:
        """The notation, and what to ask the user if a date or a price needs more."""
        setting, locale, sign = self._setting, self._locale, self._sign()
        prices = [cell for column in self._figures for cell in column.filled]
        dates = [
            *(cell for c in self._dated for cell in c.filled),
            *(c.date for c in self._figures),
        ]
        if not (self._dated or locale.is_page or setting.given.day):  # a title may have the date
            dates += [self._context.doubtful_day or "", *self._dates_of(above)]
        others = (x for c in self._columns if c.kind in ("figure", "change") for x in c.filled)
        mark = setting.mark or shown_mark(prices) or shown_mark(others)
        mark = mark or locale.mark(prices, sign, setting.words)
        order = setting.order or order_of(dates) or locale.order(sign, setting.words)
        if order == "ymd" and not setting.order and any(d[-4:].isdecimal() for d in dates):
            order = None
        if not mark and any(map(has_two_amounts, prices)):
            mark = shown_mark({r.cell(c.index) for r in rows.peek(_AHEAD) for c in self._figures})
        if not order and any(map(_SLASHED.match, dates)):
            dates += dict.fromkeys(self._dates_of(rows.peek(_AHEAD)))
            order = order_of(dates)
        mark = setting.marks.settle(self._headings, mark)
        order = setting.orders.settle(self._headings, order)
        doubts = [
            *map(doubt_on_price, filter(has_two_amounts, () if mark else prices)),
            *map(doubt_on_date, filter(has_two_days, () if order else dates)),
        ]
        return TableNotation(mark, order, locale), next(iter(doubts), None)

    def skim(self, rows: RowBuffer) -> None:
        """Pass over the rest. A date far down may still settle the order, for a second reading."""
        self._setting.orders.settle(self._headings, order_of(self._dates_of(rows)))
        deque(rows, maxlen=0)

    def _sign(self) -> str | None:
        signs = [column.sign for column in self._figures]
        for column in self._columns:
            if column.role in ("currency", "unit"):
                signs.append(quoting_in(column.cells[0], column.words).sign)
        return next(filter(None, signs), self._context.currency)

    def _dates_of(self, rows: Iterable[SheetRow]) -> Iterator[str]:
        """The cells of the dates' column or, without one, the whole dates in any cell."""
        if self._dated:
            return (row.cell(self._dated[0].index) for row in rows)
        return (found for row in rows for found in _WHOLE_DATE.findall(" ".join(row.cells)))
