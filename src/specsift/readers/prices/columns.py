"""What each column of a price table holds: by its headings, or without them by its contents."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

from msgspec.structs import replace

from specsift.knowledge.folding import fold_key
from specsift.knowledge.words import Words
from specsift.normalize.numbers import parse_number
from specsift.readers.prices.context import Context
from specsift.readers.prices.days import date_in, part_named
from specsift.readers.prices.dictionaries import Dictionaries, is_grade
from specsift.readers.prices.figures import Figure, Kind, figure_in, kind_of
from specsift.readers.prices.headings import FIELDS, MEASURES, NO_PRICES, PriceHeading, heading_of
from specsift.readers.prices.quoting import is_unit, quoting_in, unit_cell
from specsift.readers.wrappers.format import Role

FIGURES = ("price", "low", "high")
# The paper's M2, as a share: so many of a column's names must be in a dictionary.
MATCHING = 0.4
# A column of changes has many a bare 0 and unsigned rise, and a column of prices has no sign.
_SIGNED = 0.15
# Fewer numbers than this may count upwards by chance.
_COUNTING = 3
# A pack may be of any size up to this, and else of a round one. A product has few sizes of pack.
_ANY_PACK, _MOST_PACKS = 60, 4
_WEEKS = 53
_PER_ONE = re.compile(r"(?i)unit[aáe ]|per unit|einzel|单价|單價")
_CODE = re.compile(r"[A-Z]{2}(?=[\s\d/.-]*$)")
_BY_HEADING: dict[str, Role] = {
    "product": "product",
    "sort": "variety",
    "variety": "variety",
    "category": "category",
    "market": "market",
    "region": "region",
    "date": "date",
    "unit": "unit",
    "currency": "currency",
    "origin": "origin",
}


@dataclass(eq=False)
class PriceTableColumn:
    """A column's headings from the top down, and its cells in some rows."""

    index: int
    titles: tuple[str, ...]
    cells: list[str]
    words: Words
    role: Role = "other"

    @cached_property
    def levels(self) -> list[PriceHeading]:
        """Each heading taken apart."""
        return [heading_of(title, self.words) for title in self.titles]

    def label(self, level: int) -> str:
        """What a heading names. "Mid-Grade" names something, though all its words are listed."""
        heading = self.levels[level]
        is_name = heading.field in ("variety", "sort") and not heading.says_price
        return heading.label or self.titles[level] * is_name

    @property
    def tags(self) -> frozenset[str]:
        """What the headings' words say. An upper one such as "Prices and volumes" yields."""
        levels = [level.tags for level in self.levels]
        upper = (
            tags - (NO_PRICES - {"earlier"}) if "price" in tags else tags for tags in levels[:-1]
        )
        return frozenset().union(*upper, *levels[-1:])

    @cached_property
    def field(self) -> str | None:
        """The field that its lowest telling heading names."""
        unfit = {"date"} if self.kind == "text" else set()  # as in the corner "Market / Day"
        levels = ([f for f in FIELDS if f in level.tags - unfit] for level in reversed(self.levels))
        return next(
            (fields[0] for fields in levels if fields), "date" if "date" in self.tags else None
        )

    @cached_property
    def filled(self) -> list[str]:
        """The cells that say something."""
        return [cell for cell in self.cells if kind_of(cell, self.words) != "blank"]

    @cached_property
    def kind(self) -> Kind:
        """What most of its cells are."""
        kinds = Counter(kind_of(text, self.words) for text in self.filled)
        if kinds["change"] > max(_SIGNED * len(self.filled), self.says_price):
            return "change"
        if (self.says_price or self.measure) and kinds["figure"] and "sort" not in self.tags:
            return "figure"
        return max(kinds, key=lambda kind: (kinds[kind], kind == "figure"), default="blank")

    @cached_property
    def figures(self) -> list[Figure | None]:
        """Each cell as a price."""
        return [figure_in(cell, words=self.words) for cell in self.cells]

    @cached_property
    def sign(self) -> str | None:
        """The currency in its headings or its cells."""
        signed = (
            figure_in(cell, words=self.words) for cell in self.cells if cell.strip("0123456789.,")
        )
        signs = chain((level.sign for level in self.levels), (f.sign for f in signed if f))
        return next(filter(None, signs), None)

    @property
    def says_price(self) -> bool:
        """Whether a heading has a word for a price, or a currency."""
        return any(level.says_price for level in self.levels)

    @property
    def measure(self) -> str | None:
        """Which of `MEASURES` the headings name. "Min-max" heads ranges, and so names none."""
        tags = self.tags - {"low", "high"} if {"low", "high"} <= self.tags else self.tags
        return next((tag for tag in MEASURES if tag in tags), None)

    @property
    def date(self) -> str:
        """The date in its headings, as printed."""
        return next((level.date for level in reversed(self.levels) if level.date), "")

    @property
    def is_of_brands(self) -> bool:
        """Whether its heading is such as "Brand": a variety beside products, else their seller."""
        return "".join(self.titles[-1:]) in self.words.phrases("prices", "cells", "brand")

    @property
    def is_weekly(self) -> bool:
        """Whether its heading says that a cell such as "5/2026" is a week or a quarter."""
        part = part_named("".join(self.titles[-1:]), self.words)
        return part in ("week", "quarter") and all(
            len(cell) < len("1/1/2027") for cell in self.filled
        )

    @property
    def unit(self) -> str | None:
        """The unit in its headings."""
        return next((level.unit for level in reversed(self.levels) if level.unit), None)


def columns_of(
    headings: Sequence[Sequence[str]],
    rows: Sequence[Sequence[str]],
    names: Dictionaries,
    around: Context,
) -> list[PriceTableColumn]:
    """The columns of rows that are all as long, with the roles that their headings show.

    Any figure may be a "price".
    """
    columns = [
        PriceTableColumn(index, tuple(row[index] for row in headings), list(cells), names.words)
        for index, cells in enumerate(zip(*rows, strict=True))
    ]
    _free_names(columns, names)
    for column in columns:
        column.role = _role(column, names)
    for low, middle, high in zip(columns, columns[1:], columns[2:], strict=False):
        if (low.measure, high.measure) == ("low", "high") and middle.tags == {"earlier"}:
            middle.role = "price"  # "prev." is also the prevailing price
    for column in columns:
        if _is_pack_size(column, columns, around):
            column.role = "quantity"
        elif _is_pack(column) and not any(c.role == "unit" or c.unit for c in columns):
            column.role = "unit"
    return columns


def _free_names(columns: list[PriceTableColumn], names: Dictionaries) -> None:
    """Take the headings that are names for no more than that, whatever words they have.

    Among states' codes TO is Tocantins, and with no low beside it "V/Max Diesel" is no high.
    """
    codes = {code[0] for c in columns for title in c.titles if (code := _CODE.match(title))}
    has_range = {"low", "high"} <= {column.measure for column in columns}
    for column in columns:
        for level, (title, heading) in enumerate(zip(column.titles, column.levels, strict=True)):
            is_measured = heading.tags & {"low", "high"} and "price" not in heading.tags
            if len(codes) > _COUNTING and (code := _CODE.match(title)):
                column.levels[level] = PriceHeading(label=code[0], date=heading.date)
            elif is_grade(title):
                column.levels[level] = PriceHeading(label=title)
            elif is_measured and not has_range and names.has_product(heading.label):
                name = re.sub(r" ?\(\W*\)", "", quoting_in(title, column.words).rest)
                column.levels[level] = replace(heading, tags=frozenset(), label=name)


def _role(column: PriceTableColumn, names: Dictionaries) -> Role:
    is_bare = not any(level.label or level.date for level in column.levels)
    is_field = column.field and is_bare and not (column.says_price or column.measure)
    if column.levels[1:] and all(
        cell.isdecimal() and int(cell[:3]) <= _WEEKS for cell in column.filled
    ):
        own = column.levels[-1]  # a week or a grade under a heading that only seems to span it
        is_field = is_field or (own.is_known and own.tags in ({"date"}, {"variety"}))
    if column.kind == "date" and "variety" in column.tags:
        return "variety"  # a contract's month
    if column.kind == "date" or (column.field == "date" and _holds_dates(column, bool(is_field))):
        return "date"
    if column.kind == "change":
        return "other"
    if column.kind == "text":
        return _text_role(column, names)
    if is_field and not column.tags & {"trade", "amount"}:
        role = _BY_HEADING.get(column.field or "", "other")
        if role == "product":  # rows across the table name it, if anything does
            return "other"
        return role if column.kind == "blank" or role in ("variety", "unit") else "other"
    return "price" if _may_be_price(column, names) else "other"


def _is_pack(column: PriceTableColumn) -> bool:
    """Whether a column has what a price is for in full, as `20 kg` under `Pack size`."""
    packs = column.words.phrases("prices", "cells", "packs")
    units = [unit_cell(cell, column.words).unit for cell in column.filled]
    return "".join(column.titles[-1:]) in packs and bool(units) and all(units)


def _is_pack_size(
    column: PriceTableColumn, columns: list[PriceTableColumn], around: Context
) -> bool:
    """Whether a column says how many units a price is for, and not how many were sold."""
    words = column.words
    title = quoting_in("".join(column.titles[-1:]), words).rest
    if column.kind != "figure" or title not in words.phrases("prices", "cells", "quantity"):
        return False
    prices = [c for c in columns if c.role == "price" and c is not column]
    units = [unit_cell(cell, words) for c in columns if c.role == "unit" for cell in c.filled]
    is_per_one = any(c.unit or _PER_ONE.search(" ".join(c.titles)) for c in prices)
    is_per_one |= any(unit.sign or re.search(r"\d", unit.unit or "") for unit in units)
    is_per_one |= any(
        "".join(c.titles[-1:]) in words.phrases("prices", "cells", "total") for c in columns
    )
    if is_per_one or not (units or (column.unit and not around.unit)):
        return False
    sizes = [parse_number(cell) or 0 for cell in column.filled]
    goods = [c.cells for c in columns if c.role in ("product", "variety")]
    packs = Counter(key[1:] for key in set(zip(column.cells, *goods, strict=True)))
    are_round = all(0 < n <= _ANY_PACK or (0 < n <= 1000 and n % 5 == 0) for n in sizes)
    return are_round and max(packs.values()) <= _MOST_PACKS


def _holds_dates(column: PriceTableColumn, is_field: bool) -> bool:
    """Under a heading such as "date", "10-12" is one, and a bare number is a year or a day."""
    dates = sum(date_in(cell, words=column.words) is not None for cell in column.filled)
    numbers = sum(cell.removesuffix(".0").isdecimal() for cell in column.filled)
    is_part = is_field and 2 * numbers > len(column.filled)
    is_part |= is_field and column.is_weekly
    return is_part or (2 * dates > len(column.filled) and not column.says_price)


def _may_be_price(column: PriceTableColumn, names: Dictionaries) -> bool:
    against = column.tags & NO_PRICES - ({"earlier"} if column.date else set())
    if "price" in column.tags:  # as in "price incl. tax", but not "price change"
        against -= {"aside"}
    if column.unit and any(level.sign for level in column.levels):  # "live weight, $/kg"
        against -= {"amount"}
    if against:
        is_name = bool(column.titles) and names.pack.product(column.titles[-1]) is not None
        return is_name and "change" not in against
    if column.kind == "blank":
        return any(column.titles)
    if not column.says_price and _is_specification(column, names):
        return False
    return bool(column.measure or column.sign) or not _counts_rows(column)


def _is_specification(column: PriceTableColumn, names: Dictionaries) -> bool:
    """A price list may have columns such as "Max. torque" beside its prices."""
    labels = (level.label for level in column.levels if level.label)
    return any(
        fold_key(label) in column.words.known_keys and not names.sort_of(label) for label in labels
    )


def _counts_rows(column: PriceTableColumn) -> bool:
    if len(column.filled) < _COUNTING or not all(map(str.isdecimal, column.filled)):
        return False
    steps = [int(b) - int(a) for a, b in pairwise(column.filled)]
    return 2 * steps.count(1) > len(steps) + (column.index > 0)


def _text_role(column: PriceTableColumn, names: Dictionaries) -> Role:
    units = sum(_is_quoting(text, column.words) for text in column.filled)
    if 2 * units > len(column.filled) and column.field not in ("variety", "product"):
        has_unit = any(unit_cell(cell, column.words).unit for cell in column.filled)
        return "unit" if has_unit else "currency"
    role = _BY_HEADING.get(column.field or "", "other")
    if all(heading_of(cell, column.words).trade == cell for cell in set(column.filled)):
        return "variety"  # "wholesale" and "retail"
    if role == "unit" and names.share(column.filled, "market") >= MATCHING:
        return "market"  # 单位 is also a firm
    if role in ("market", "region") and column.measure in ("low", "high"):
        return "other"  # where the lowest or the highest price was found
    return "other" if role == "date" or column.tags & {"change", "amount"} else role


def _is_quoting(text: str, words: Words) -> bool:
    quoting = quoting_in(text, words)
    return is_unit(text, words) or (bool(quoting.sign or quoting.unit) and not quoting.rest)
