"""A table's cells to price rows. Ten million rows pass here, so each text is read only once."""

from collections.abc import Callable, Hashable
from operator import itemgetter
from typing import Any, TypeVar

from specsift.normalize.dates import order_of
from specsift.normalize.numbers import parse_number
from specsift.readers.prices.columns import FIGURES
from specsift.readers.prices.context import Context
from specsift.readers.prices.days import crossed, part_named, printed_in
from specsift.readers.prices.dictionaries import Dictionaries
from specsift.readers.prices.figures import NO_FIGURE, Figure, figure_in, is_blank
from specsift.readers.prices.headings import heading_of
from specsift.readers.prices.notation import (
    TableNotation,
    doubt_on_date,
    doubt_on_price,
    has_two_amounts,
    has_two_days,
)
from specsift.readers.prices.quoting import codes_of, quoting_in, unit_cell
from specsift.readers.prices.series import PriceColumns
from specsift.records import PriceRow

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

# So many texts of a column are remembered. Past that they are forgotten, to bound memory.
_REMEMBERED = 100_000
_OF_GOOD = ("product", "variety", "category", "origin", "quantity", "unit", "currency")
_OF_PLACE = ("market", "region")
# The market of a row such as "Maximum price" below those of towns.
_SUMMARY = "all markets"


class Unreadable(ValueError):
    """A row has a cell that is not what its column holds. The text says which."""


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
        given: Context,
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
        self._currencies, self._given = _Memo(self._currency), given.currency
        dated = series.columns.get("date", ())
        self._parts = [part_named(" ".join(column.titles[-1:]), names.words) for column in dated]
        self._headed = series.date
        sellers = (cell for column in series.columns.get("market", ()) for cell in column.filled)
        firms = names.words.phrases("prices", "venues", "sellers")
        self._has_firms = len(set(filter(firms.__contains__, sellers))) > 1  # Total is one, too
        self._quantity_unit = next((c.unit for c in series.columns.get("quantity", ())), None)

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
        product, variety, category, origin, unit, currency = self._goods[self._good_key(cells)]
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
            market=market,
            region=region,
            date=self._dates[self._date_key(cells)],
            price=price,
            low=low,
            high=high_upper or high or low_upper,
            unit=per or low_per or unit,
            currency=local if local and currency in (None, "CNY") else currency,
            where=where,
            origin=origin,
        )

    def _figure(self, text: str) -> Figure:
        figure = (
            figure_in(text, self._notation.mark, words=self._names.words) if text else NO_FIGURE
        )
        if figure is None:
            raise Unreadable(f"{_quoted(text)} is no price")
        if not self._notation.mark and has_two_amounts(text):
            raise Unreadable(doubt_on_price(text))
        return figure

    def _fields(self, roles: tuple[str, ...], key: Any) -> list[str | None]:
        """The text of each role. Several columns of one role are joined, from left to right."""
        cells = map(_name, key)
        own = ([next(cells) for _ in self._columns.get(role, ())] for role in roles)
        return [", ".join(dict.fromkeys(t for t in texts if _says(t))) or None for texts in own]

    def _good(self, key: Any) -> tuple[str | None, ...]:
        product, variety, category, origin, quantity, unit, currency = self._fields(_OF_GOOD, key)
        context, words = self._context, self._names.words
        if product and product in words.phrases("prices", "cells", "total"):
            return (None,) * 6
        product = product if "product" in self._columns else context.product
        if not product:
            raise Unreadable("it names no product")
        quoting = unit_cell(unit, words) if unit else quoting_in(product, words)
        unit = quoting.unit or context.unit
        if quantity:
            unit = self._sized(quantity, self._quantity_unit or unit)
        sign = currency or (quoting.unit and quoting.sign) or context.currency
        variety = ", ".join(filter(None, (variety, context.variety))) or None
        currency = self._currency(sign, unit or "") if sign else None
        return product, variety, category or context.category, origin, unit, currency

    def _sized(self, quantity: str, unit: str | None) -> str | None:
        """A unit with the number of them that a price is for."""
        if not (count := parse_number(quantity, self._notation.mark)):
            raise Unreadable(f"{_quoted(quantity)} is no quantity")
        return f"{count.normalize():f} {unit}" if unit and count != 1 else unit

    def _currency(self, sign: str, hint: str = "") -> str | None:
        """The user's currency says whose a sign such as "$" is."""
        words = self._names.words
        if set(codes_of(self._given or "", words)) & set(codes_of(sign, words)):
            sign = self._given or sign
        return self._notation.locale.currency(sign, words, hint)

    def _place(self, key: Any) -> tuple[str | None, ...]:
        """The market, the region, and the currency there if it is in China or Taiwan."""
        market, region = self._fields(_OF_PLACE, key)
        name, words = market or region or "", self._names.words
        heading, totals = heading_of(name, words), words.phrases("prices", "cells", "total")
        if (heading.is_known and "price" in heading.tags) or (
            name in totals and not self._has_firms
        ):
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
        context, words, order = self._context, self._names.words, self._notation.order
        cells = zip(self._parts, map(_whole, key), strict=False)
        if not (stated := [(part, text) for part, text in cells if not is_blank(text, words)]):
            return context.day.isoformat() if context.day else None
        first = stated[0][1]
        if not order and stated[0][0] != "week" and has_two_days(first):
            raise Unreadable(doubt_on_date(first))
        if order in ("dmy", "mdy") and order_of([first]) not in (None, order):
            raise Unreadable(f"{_quoted(first)} has day and month the other way round")
        if not (
            printed := printed_in(
                crossed(stated, self._headed, words), order or "dmy", context.day, words
            )
        ):
            raise Unreadable(f"{_quoted(first)} is no date")
        days = (found.near(context.day or context.around) for found in printed)
        return next((day.isoformat() for day in days if day), None)


def _whole(cell: str) -> str:
    """A data frame writes a year or a week as 2026.0 if its column has a gap."""
    text = cell.strip()
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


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
