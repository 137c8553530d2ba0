"""Which names in a table are of products and which of markets, be they down a column or across.

A column of names and a row of headings over the prices are weighed alike, as axes of a matrix.
"""

from itertools import groupby
from typing import Literal

from msgspec import Struct

from specsift.readers.prices.columns import MATCHING, PriceTableColumn
from specsift.readers.prices.context import Context
from specsift.readers.prices.dictionaries import Dictionaries
from specsift.readers.prices.headings import NO_PRICES, heading_of

AxisRole = Literal["product", "variety", "category", "market", "region", "other"]

# No dictionary has all towns, so fewer known ones show a column of them.
_PLACES = 0.15
# So many cells show whether a column holds only remarks such as "up" and "down".
_REMARKS = 3


class Axis(Struct, eq=False):
    """A column's names or, without `column`, one level of the headings over the prices."""

    names: list[str]
    column: PriceTableColumn | None = None
    role: AxisRole = "other"

    @property
    def field(self) -> str | None:
        """The field that its heading names."""
        return self.column.field if self.column else None


def levels_over(prices: list[PriceTableColumn]) -> list[Axis]:
    """The levels of headings, with a name for each column. Those whose names recur come last."""
    depth = len(prices[0].levels) if prices else 0
    levels = [[column.label(level) for column in prices] for level in reversed(range(depth))]
    levels.sort(key=lambda own: len(list(groupby(own))) > len(set(own)))
    return [Axis(names) for names in levels if any(names)]


class Axes:
    """Gives roles to the `across` axes, and to the columns of text whose headings say too little.

    `around` has the product that a caption names, if any.
    """

    def __init__(
        self,
        columns: list[PriceTableColumn],
        across: list[Axis],
        names: Dictionaries,
        around: Context,
    ) -> None:
        self._columns, self._across, self._names, self._around = columns, across, names, around
        self._down = [Axis(c.filled, c) for c in columns if c.kind == "text"]
        self._is_titled = around.is_stated or names.has_product(around.product or "")

    def assign(self) -> None:
        """Settle the product first, as every row needs one, then the market, then the rest."""
        for axis in self._open():
            for sort in ("market", "region", "category"):
                if not self._has(sort) and self._share(axis, sort) > 0.5:
                    self._give(axis, sort)
        if product := self._product():
            self._give(product, "product")
        if not self._has("market") and (market := self._market()):
            self._give(market, "market")
        for axis in self._across:
            if axis.role == "other" and self._share(axis, "product", "category") > 0.5:
                self._give(axis, "category")
            elif axis.role == "other" and len(set(axis.names)) > 1:
                self._give(axis, "variety")
        for axis in self._open():
            if self._tells_rows_apart(axis):
                self._give(axis, "variety")

    def _product(self) -> Axis | None:
        """None if a heading or the caption names it already."""
        down = [axis for axis in self._down if not self._is_cultivar(axis)]
        headed = [axis for axis in down if axis.column and axis.column.role == "product"]
        named = [axis for axis in self._open() if axis.field == "name"]
        spare = [a for a in down if a.column and a.column.role in ("variety", "category")]
        likely = [*named, *(a for a in spare if a.column and a.column.tags & {"sort", "product"})]
        above = max(self._across, key=self._goods, default=None)
        rivals = [*named, *filter(None, [above])]
        if (
            headed
            and not any(map(self._goods, headed))
            and any(self._goods(a) >= 0.5 for a in rivals)
        ):
            for axis in headed:  # an "item" may be a code beside its description
                self._give(axis, "other")
        if self._has("product") or any(
            c.field == "product" and not c.filled for c in self._columns
        ):
            return None
        best = max((*likely, *self._open(), *spare), key=self._goods, default=None)
        if above and self._goods(above) > (self._goods(best) if best else 0):
            return above
        if best and self._goods(best) >= MATCHING:
            return next((a for a in likely if 2 * self._goods(a) >= self._goods(best)), best)
        rest = self._open()
        if self._is_titled:  # unknown names are then its markets, unless the table has those
            has_places = self._has("market", "region")
            rest = [a for a in rest if a.column and not any(a.column.titles) and has_places]
            rest += [a for a in self._open() if not (has_places or self._is_of_places(a))]
            return next(iter([*likely, *rest]), None)
        rest = [axis for axis in rest if not (self._around.product and self._is_of_places(axis))]
        several = (axis for axis in self._across if len(set(axis.names)) > 1)
        across = [axis for axis in several if self._places(axis) < MATCHING]
        sellers = [axis for axis in spare if axis.field == "variety" and across]
        return next(iter([*likely, *rest, *(a for a in spare if a not in sellers), *across]), None)

    def _market(self) -> Axis | None:
        """Prices at the farm gate have their origin for a market."""
        unknown, across = self._open(), [a for a in self._across if a.role == "other"]
        origins = [axis for axis in self._down if axis.field == "origin"]
        placed = [axis for axis in across if self._places(axis) >= MATCHING]
        placed = [max(across, key=lambda axis: len(set(axis.names)))] if placed else []
        if not any(column.role == "product" for column in self._columns):
            brands = [axis for axis in self._down if axis.column and axis.column.is_of_brands]
            down = [*unknown, *origins, *brands * (not self._has("region"))]
        else:
            down = [axis for axis in unknown if self._places(axis)]
            has_range = any(column.measure == "low" for column in self._columns)
            if not (self._around.market or self._has("region") or has_range):
                down += [axis for axis in origins if self._share(axis, "region") > 0.5]
        others = [a for a in across if not self._has("region") and self._may_be_sellers(a)]
        return next(iter([*placed, *down, *others]), None)

    def _may_be_sellers(self, axis: Axis) -> bool:
        """Grades have numbers, and "paid by traders" is no name."""
        names = set(filter(None, axis.names))
        fields = {heading_of(name, self._names.words).field for name in names}
        is_graded = fields & {"variety", "sort"} or all(any(map(str.isdecimal, n)) for n in names)
        is_worded = any(name[0].islower() for name in names)
        is_goods = self._share(axis, "product", "category") > 0.5
        return len(set(axis.names)) > 1 and not (is_graded or is_worded or is_goods)

    def _is_of_places(self, axis: Axis) -> bool:
        is_goods = axis.field == "name" or self._share(axis, "product")
        is_placed = self._around.is_stated or self._places(axis) >= _PLACES
        return not is_goods and is_placed and not self._has("market", "region")

    def _is_cultivar(self, axis: Axis) -> bool:
        """Unlike "type" and 品种, "variety" leaves the product to the title."""
        title = "".join(axis.column.titles[-1:]) if axis.column else ""
        is_headed = title in self._names.words.phrases("prices", "cells", "cultivar")
        return is_headed and self._is_titled and self._goods(axis) < MATCHING

    def _tells_rows_apart(self, axis: Axis) -> bool:
        """Whether rows that are otherwise of the same goods, place and day all differ in it."""
        roles = ("product", "variety", "category", "market", "region", "date", "unit", "origin")
        keys = [column.cells for column in self._columns if column.role in roles]
        cells = axis.column.cells if axis.column else []
        alike, apart = set(zip(*keys, strict=True)), set(zip(cells, *keys, strict=True))
        return 0 < len(alike) < len(apart) == len(cells)

    def _open(self) -> list[Axis]:
        """The columns whose headings leave their role open, and whose cells could be names."""
        return [axis for axis in self._down if axis.column and _is_open(axis.column)]

    def _give(self, axis: Axis, role: AxisRole) -> None:
        axis.role = role
        for column in self._columns if axis.column else ():
            is_twin = axis.column and any(column.titles) and column.titles == axis.column.titles
            if column is axis.column or (is_twin and column.kind == "text"):
                column.role = role

    def _has(self, *roles: str) -> bool:
        return any(each.role in roles for each in self._columns) or any(
            axis.role in roles for axis in self._across
        )

    def _goods(self, axis: Axis) -> float:
        """Names that begin with a price, as "price of eggs", count less."""
        is_title = heading_of(axis.names[0], self._names.words).says_price and axis.column
        return self._share(axis, "product") / (2 if is_title else 1)

    def _places(self, axis: Axis) -> float:
        return self._share(axis, "market", "region")

    def _share(
        self, axis: Axis, *sorts: Literal["product", "market", "region", "category"]
    ) -> float:
        return self._names.share(filter(None, axis.names), *sorts)


def _is_open(column: PriceTableColumn) -> bool:
    is_remark = all(heading_of(cell, column.words).is_known for cell in column.filled[:_REMARKS])
    is_free = column.field in (None, "name", "product") and not column.tags & NO_PRICES
    return column.role == "other" and is_free and (column.field == "name" or not is_remark)
