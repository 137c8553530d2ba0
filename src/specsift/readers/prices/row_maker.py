"""A table's cells to price rows. Ten million rows pass here, so each text is read only once."""

from collections.abc import Callable, Hashable, Iterator
from datetime import date, timedelta
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from specsift.normalize.dates import Order, order_of, printed_date
from specsift.normalize.numbers import DecimalMark
from specsift.readers.prices.columns import FIGURES
from specsift.readers.prices.context import Context, PriceLocale
from specsift.readers.prices.dictionaries import Dictionaries
from specsift.readers.prices.figures import NO_FIGURE, Figure, figure_in, is_blank
from specsift.readers.prices.headings import heading_of
from specsift.readers.prices.markets import bare_name_in
from specsift.readers.prices.quoting import quoting_in, unit_cell
from specsift.readers.prices.series import PriceColumns
from specsift.records import PriceRow

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

# So many texts of a column are remembered. Past that they are forgotten, to bound memory.
_REMEMBERED = 100_000
# Spreadsheets count days from here. The numbers of 1954 to 2064 have five digits.
_DAY_ZERO, _DAY_NUMBERS = date(1899, 12, 30), range(20_000, 60_000)
# "September" is as long as a part of a date gets.
_LONGEST_PART = 9
_OF_GOOD = ("product", "variety", "category", "unit", "currency")
_OF_PLACE = ("market", "region")
# The market of a row such as "Maximum price" below those of towns.
_SUMMARY = "all markets"


class Unreadable(ValueError):
    """A row has a cell that is not what its column holds. The text says which."""


class TableNotation(NamedTuple):
    """How one table writes its numbers, dates and currencies."""

    mark: DecimalMark | None
    order: Order
    locale: PriceLocale


class _Memo(dict[K, V]):
    def __init__(self, read: Callable[[K], V]) -> None:
        self._read = read

    def __missing__(self, key: K) -> V:
        if len(self) > _REMEMBERED:
            self.clear()
        value = self[key] = self._read(key)
        return value


class RowMaker:
    """Makes one series' row of a table's row. `context` fills in what its columns do not say.

    The cells must end with an extra blank one, which stands in for the columns that are missing.
    """

    def __init__(
        self,
        source: str,
        series: PriceColumns,
        context: Context,
        notation: TableNotation,
        names: Dictionaries,
    ) -> None:
        self._source, self._context, self._notation, self._names = source, context, notation, names
        self._columns = {role: [c.index for c in own] for role, own in series.columns.items()}
        self._price, self._low, self._high = (self._columns.get(r, [-1])[0] for r in FIGURES)
        #: The column to which a row's `where` points.
        self.column = next(index for index in (self._price, self._low, self._high) if index >= 0)
        self._good_key, self._place_key, self._date_key = (
            itemgetter(*(index for role in roles for index in self._columns.get(role, ())), -1)
            for roles in (_OF_GOOD, _OF_PLACE, ("date",))
        )
        self._goods, self._places = _Memo(self._good), _Memo(self._place)
        self._dates, self._figures = _Memo(self._date), _Memo(self._figure)
        self._currencies = _Memo(partial(notation.locale.currency, words=names.words))

    def make(self, cells: list[str], where: str) -> PriceRow | None:
        """The row, or None if it has no price or is a total. Raises `Unreadable`."""
        figures = self._figures
        price, upper, sign, per = figures[cells[self._price]]
        low, low_upper, low_sign, low_per = figures[cells[self._low]]
        high, high_upper, _, _ = figures[cells[self._high]]
        if upper:
            price, low, high = None, low or price, high or upper
        elif not (price or low or high):
            return None
        product, variety, category, unit, currency, town = self._goods[self._good_key(cells)]
        market, region, local = self._places[self._place_key(cells)]
        if not product or market is _SUMMARY:
            return None
        if (sign := sign or low_sign) and "currency" not in self._columns:
            currency = self._currencies[sign]
        return PriceRow(
            source=self._source,
            product=product,
            variety=variety,
            category=category,
            market=market or town,
            region=region,
            date=self._dates[self._date_key(cells)],
            price=price,
            low=low,
            high=high_upper or high or low_upper,
            unit=per or low_per or unit,
            currency=local if local and currency in (None, "CNY") else currency,
            where=where,
        )

    def _figure(self, text: str) -> Figure:
        figure = (
            figure_in(text, self._notation.mark, words=self._names.words) if text else NO_FIGURE
        )
        if figure is None:
            raise Unreadable(f"{_quoted(text)} is no price")
        return figure

    def _fields(self, roles: tuple[str, ...], key: Any) -> list[str | None]:
        """The text of each role. Several columns of one role are joined, from left to right."""
        cells = map(_name, key)
        own = ([next(cells) for _ in self._columns.get(role, ())] for role in roles)
        return [", ".join(dict.fromkeys(t for t in texts if _says(t))) or None for texts in own]

    def _good(self, key: Any) -> tuple[str | None, ...]:
        product, variety, category, unit, currency = self._fields(_OF_GOOD, key)
        context = self._context
        if product and product in self._names.words.phrases("prices", "cells", "total"):
            return (None,) * (len(_OF_GOOD) + 1)
        product = product if "product" in self._columns else context.product
        if not product:
            raise Unreadable("it names no product")
        quoting = (
            unit_cell(unit, self._names.words) if unit else quoting_in(product, self._names.words)
        )
        unit = quoting.unit or context.unit
        sign = currency or (quoting.unit and quoting.sign) or context.currency
        variety = ", ".join(filter(None, (variety, context.variety))) or None
        currency = (
            self._notation.locale.currency(sign, self._names.words, unit or "") if sign else None
        )
        return product, variety, category or context.category, unit, currency, self._town(product)

    def _town(self, product: str) -> str | None:
        """The place in a name that is a whole title, as in a list of "山东德州鸡蛋价格"."""
        is_placed = self._context.market or any(role in self._columns for role in _OF_PLACE)
        found = bare_name_in(product, self._names) if "价" in product and not is_placed else None
        return found.name if found else None

    def _place(self, key: Any) -> tuple[str | None, ...]:
        """The market, the region, and the currency there if it is in China or Taiwan."""
        market, region = self._fields(_OF_PLACE, key)
        if (
            heading := heading_of(market or region or "", self._names.words)
        ).is_known and "price" in heading.tags:
            return _SUMMARY, None, None
        if not market and region and not self._context.market:
            market = region.rpartition(", ")[2]
        market, region = market or self._context.market, region or self._context.region
        place = self._names.pack.region_of(f"{region or ''} {market or ''}")
        names = {term.name for term in place.lineage} if place else set()
        is_chinese = bool(place and place.chinese and place.chinese in f"{region}{market}")
        local = None if names & {"Hong Kong", "Macau"} else "TWD" if "Taiwan" in names else "CNY"
        return market, region, local if is_chinese else None

    def _date(self, key: Any) -> str | None:
        texts = [text.strip() for text in key if not is_blank(text, self._names.words)]
        if not texts:
            return self._context.day.isoformat() if self._context.day else None
        order, context = self._notation.order, self._context
        if order != "ymd" and order_of(texts[:1]) not in (None, order):
            raise Unreadable(f"{_quoted(texts[0])} has day and month the other way round")
        printed = [
            printed_date(form, order, words=self._names.words)
            for form in _date_forms(texts, context.day)
        ]
        if not any(printed):
            raise Unreadable(f"{_quoted(texts[0])} is no date")
        days = (found.near(context.day or context.around) for found in printed if found)
        return next((day.isoformat() for day in days if day), None)


def _date_forms(texts: list[str], known: date | None) -> Iterator[str]:
    """What a row's date may be: its first cell, its parts in several, or a bare number."""
    if texts[1:] and all(len(text) <= _LONGEST_PART for text in texts):
        yield from ("-".join(texts), " ".join(texts))
    yield texts[0]
    if (number := texts[0].partition(".")[0]).isdecimal() and len(number) <= 5:
        if int(number) in _DAY_NUMBERS:
            yield str(_DAY_ZERO + timedelta(int(number)))
        yield f"{number}-01" if len(number) == 4 else f"{known:%Y-%m}-{number}" if known else ""


def _name(cell: str) -> str:
    """Chinese tables space out short names, to make them as wide as the long ones."""
    parts = cell.split()
    is_spaced = all(len(part) == 1 and part >= "\u4e00" for part in parts)
    return "".join(parts) if is_spaced else " ".join(parts).removeprefix("- ").lstrip("·•●◆ ")


def _says(text: str) -> bool:
    """Unlike among prices, "ND" and "SC" may be names."""
    return any(map(str.isalnum, text))


def _quoted(text: str) -> str:
    return f"'{' '.join(text.split()):.40}'"
