"""The prices in one row of a table: one, or one for each market, date or product above them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import groupby, permutations
from operator import attrgetter

from msgspec import Struct

from specsift.readers.prices.axes import Axes, AxisRole, levels_over
from specsift.readers.prices.columns import FIGURES, PriceTableColumn
from specsift.readers.prices.context import Context
from specsift.readers.prices.dictionaries import Dictionaries
from specsift.readers.prices.figures import NO_FIGURE
from specsift.readers.prices.headings import MEASURES

# Figures are a low and a high if they lie so in this share of the rows, and this close together.
_ORDERED, _WIDEST = 0.9, 4
# Under headings that may as well name markets, so many rows must bear that out.
_ORDERED_ROWS = 8
# Only narrow tables are set side by side.
_WIDEST_PANEL = 10


class PriceColumns(Struct, frozen=True):
    """The columns that make one price row, by role, and what their headings state."""

    columns: dict[str, list[PriceTableColumn]]
    stated: Context
    date: str


def series_of(
    columns: list[PriceTableColumn], names: Dictionaries, around: Context, is_settled: bool = False
) -> list[PriceColumns]:
    """A table's series. Figures that belong to none get the role "other".

    `is_settled` says that the roles are a wrapper's, and are not to be doubted.
    """
    found = []
    panels = _panels(columns)
    for panel in panels:
        figures = [column for column in panel if column.role in FIGURES]
        groups = _grouped(
            figures if is_settled else _prices_among(figures, panel, names), is_settled
        )
        across = levels_over([group[0] for group in groups])
        for column, twin in zip(panel, panels[0], strict=False):
            column.role = column.role if twin.role in FIGURES or column in figures else twin.role
        if not is_settled:
            Axes(panel, across, names, around).assign()
        texts: dict[str, list[PriceTableColumn]] = defaultdict(list)
        for column in panel:
            if column.role not in (*FIGURES, "other"):
                texts[column.role].append(column)
        for number, group in enumerate(groups):
            own = texts | {column.role: [column] for column in group}
            labels = [(axis.role, axis.names[number]) for axis in across]
            found.append(PriceColumns(own, _stated(group, labels), _date(group)))
    used = {column for series in found for own in series.columns.values() for column in own}
    for column in set(columns) - used:
        column.role = "other"
    return found


def _panels(columns: list[PriceTableColumn]) -> list[list[PriceTableColumn]]:
    """The columns of each of several like tables that stand side by side."""
    shapes = [_shape(column) for column in columns]
    for width in range(2, min(len(columns) // 2, _WIDEST_PANEL) + 1):
        for shared in range(min(width, len(columns) - 2 * width + 1)):
            starts = range(shared, len(columns) - 1, width)
            first = columns[shared : shared + width]
            repeats = all(
                a == b for a, b in zip(shapes[shared:], shapes[shared + width :], strict=False)
            )
            if repeats and any(column.kind == "text" or column.role == "date" for column in first):
                return [columns[:shared] + columns[start : start + width] for start in starts]
    return [columns]


def _shape(column: PriceTableColumn) -> str:
    """What like tables' columns share. One may be headed "Fruit" and the other "Vegetables"."""
    if not any(column.titles):
        return column.kind
    return "product" if column.field == "product" and column.kind == "text" else column.titles[-1]


def _prices_among(
    figures: list[PriceTableColumn], panel: list[PriceTableColumn], names: Dictionaries
) -> list[PriceTableColumn]:
    """The figures that are prices, with the roles "price", "low" and "high"."""
    for column in figures:
        column.role = "low" if column.measure == "low" else column.role
        column.role = "high" if column.measure == "high" else column.role
    figures = [
        c for _, alike in groupby(figures, attrgetter("titles")) for c in _ranged(list(alike))
    ]
    priced = [column for column in figures if column.says_price or column.sign]
    if priced:  # beside prices, "average kg" and "average of 7 days" are none
        figures = [column for column in figures if column in priced or not _is_statistic(column)]
    measured = [column for column in figures if column.measure or column in priced]
    is_headed = any(any(column.titles) for column in figures)
    if is_headed:
        if any(column.date for column in figures):  # the period's average is of no one day
            figures = [c for c in figures if c.date or c.says_price or not c.measure]
        if len(figures) == 2 and len(ranges := list(filter(_holds_ranges, figures))) == 1:
            ranges[0].role = "low"
            return figures
        if _are_measures(figures, panel, names):
            return figures
        if middle := _between(figures):
            return [*measured, middle]
        if priced or 2 * len(measured) > len(figures):
            alike = [c for c in figures if measured and _are_alike(c, measured[0])]
            is_wide = len(set(alike) - set(measured)) > 1  # a market each, beside their average
            kept = [*measured, *alike * is_wide]
            return [c for c in figures if c in kept or _is_named(c, names)]
        return figures
    first_name = next((column.index for column in panel if column.kind == "text"), 0)
    figures = priced or [c for c in figures if c.index > first_name] or figures
    return _ordered(figures[:3]) or _ordered(figures[:2]) or figures[:1]


def _is_statistic(column: PriceTableColumn) -> bool:
    has_number = any(re.search(r"\d", level.label) for level in column.levels[-1:])
    return bool(column.unit) or (column.measure == "average" and has_number)


def _are_measures(
    figures: list[PriceTableColumn], panel: list[PriceTableColumn], names: Dictionaries
) -> bool:
    """Give roles to a low, a high and a price, though some of their headings are unknown."""
    known = [column for column in figures if column.measure not in (None, "price")]
    is_long = bool(panel[0].titles[-1]) and len(figures[0].filled) >= _ORDERED_ROWS
    if len(known) == len(figures) or any(_is_named(column, names) for column in figures):
        return False
    if len(figures) == 2 and known:  # the other end, but not what stands beside an average
        return known[0].role != "price" and _fit(figures, known)
    return (bool(known) or is_long) and _fit(figures, known)


def _fit(figures: list[PriceTableColumn], known: list[PriceTableColumn]) -> bool:
    """Order some figures, unless that goes against the roles of the `known` ones."""
    before = {column: column.role for column in figures}
    for column in figures:
        column.role = "price"
    if _ordered(figures) and all(column.role == before[column] for column in known):
        return True
    for column, role in before.items():
        column.role = role
    return False


def _holds_ranges(column: PriceTableColumn) -> bool:
    """Whether a column has only ranges, and no day, place or trade of its own."""
    is_bare = not any(level.label or level.trade or level.date for level in column.levels)
    figures = [figure for figure in column.figures if figure != NO_FIGURE] if is_bare else []
    return bool(figures) and all(figure and figure.upper for figure in figures)


def _is_named(column: PriceTableColumn, names: Dictionaries) -> bool:
    """Whether a heading names a day, a trade, a place or a product."""
    return bool(column.date) or any(
        level.trade or (level.label and names.sort_of(level.label)) for level in column.levels
    )


def _are_alike(one: PriceTableColumn, other: PriceTableColumn) -> bool:
    """Whether two columns' figures are as close as prices of the same goods are."""
    pairs = zip(one.figures, other.figures, strict=True)
    ratios = [
        float(a.amount) / float(b.amount) for a, b in pairs if a and b and a.amount and b.amount
    ]
    return bool(ratios) and sum(0.5 <= ratio <= 2 for ratio in ratios) >= _ORDERED * len(ratios)


def _ranged(alike: list[PriceTableColumn]) -> list[PriceTableColumn]:
    """Columns under one heading are the ends of a range, and may have its dash between them."""
    filled = [column for column in alike if column.filled]
    return (_ordered(filled) or alike) if any(alike[0].titles) else alike


def _between(figures: list[PriceTableColumn]) -> PriceTableColumn | None:
    """Beside only a low and a high, a column that lies between them is the price."""
    ends = {column.measure: column for column in figures if column.measure}
    if set(ends) != {"low", "high"} or sum(bool(column.measure) for column in figures) > len(ends):
        return None
    first = min(column.index for column in ends.values()) - 1  # further left, it is a code
    others = (column for column in figures if not column.measure and column.index >= first)
    return next((c for c in others if _rises((ends["low"], c, ends["high"]))), None)


def _rises(order: Sequence[PriceTableColumn]) -> bool:
    cells = zip(*(column.figures for column in order), strict=True)
    rows = [[Decimal(f.amount) for f in row if f and f.amount] for row in cells]
    rows = [row for row in rows if len(row) == len(order)]
    rising = sum(row == sorted(row) and row[-1] <= _WIDEST * row[0] for row in rows)
    return bool(rows) and rising >= _ORDERED * len(rows)


def _ordered(figures: list[PriceTableColumn]) -> list[PriceTableColumn]:
    """Two or three columns with their roles, if they are a low, a high and what lies between."""
    if len(figures) not in (2, 3):
        return []
    for order in permutations(figures):
        # Of two, a second that is always the lower is rather a change or an older price.
        if _rises(order) and (order[2:] or order[0] is figures[0]):
            order[0].role, order[-1].role = "low", "high"
            return figures
    return []


def _grouped(figures: list[PriceTableColumn], is_settled: bool) -> list[list[PriceTableColumn]]:
    """Columns that share their date and labels, until a measure recurs."""
    slots = [(column.role, column.measure) for column in figures]
    marks = {(c.date, *(level.trade for level in c.levels)) for c in figures}
    is_one = len(set(slots)) == len(slots) and len(marks) == 1
    has_ends = any(column.role != "price" for column in figures)
    open_groups: dict[object, list[PriceTableColumn]] = {}
    groups: list[list[PriceTableColumn]] = []
    for column in figures:
        labels = [(level.label, level.trade) for level in column.levels]
        key = None if is_one and has_ends else (column.date, *labels)
        group = open_groups.get(key, [])
        twin = next(
            (c for c in group if (c.role, c.measure) == (column.role, column.measure)), None
        )
        if twin and twin.sign != column.sign and not is_settled:
            continue  # the same price in another currency
        if twin or not group:
            group = open_groups[key] = []
            groups.append(group)
        group.append(column)
    return [_best(group) for group in groups]


def _best(group: list[PriceTableColumn]) -> list[PriceTableColumn]:
    """Of several prices, the average counts before the usual one."""
    prices = [column for column in group if column.role == "price"]
    prices.sort(key=lambda column: MEASURES.index(column.measure or "price"))
    if len(prices) == len(group):  # ranges beside an average are its low and high
        for column in prices[1:2]:
            column.role = "low" if any(f and f.upper for f in column.figures) else "price"
    return [*prices[:1], *(column for column in group if column.role != "price")]


def _stated(group: list[PriceTableColumn], labels: list[tuple[AxisRole, str]]) -> Context:
    """What the headings of one series say, given the role and the name at each level of them."""
    named = dict(reversed(labels))
    trades = (heading.trade for heading in group[0].levels)
    sorts = (*(name for role, name in reversed(labels) if role == "variety"), *trades)
    return Context(
        product=named.get("product"),
        variety=" ".join(dict.fromkeys(filter(None, sorts))),
        category=named.get("category"),
        market=named.get("market"),
        unit=next(filter(None, (column.unit for column in group)), None),
        currency=next(filter(None, (column.sign for column in group)), None),
    )


def _date(group: list[PriceTableColumn]) -> str:
    return next(filter(None, (column.date for column in group)), "")
