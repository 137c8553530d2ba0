"""Whether a block of names and figures is one of prices, or is a ranking, a menu or the weather."""

import re
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from specsift.document import Page
from specsift.knowledge.folding import fold_key
from specsift.readers.prices.columns import FIGURES, MATCHING, PriceTableColumn
from specsift.readers.prices.dictionaries import Dictionaries
from specsift.readers.prices.headings import heading_of
from specsift.records import PriceRow

# The paper's M1: so many prices of known goods on one key path are a sign in themselves.
_MANY = 3
# What a heading of prices has besides its listed words is no longer.
_LONGEST_LABEL = 30
# In bytes. A longer name is an article's, whatever goods it mentions. So many names are judged.
_LONGEST_GOODS, _SAMPLED = 30, 40
# So many signs of a market are proof under a title of prices, and are needed on a shop's page.
_SIGNS = 2
# A shop has few tables of prices as long as this.
_LONG_LIST = 15
_OFFERED = (
    "[itemtype*='/Product'], [itemtype*='/Offer'], meta[property='og:type'][content*=product i], "
    "[class*=addtocart i], [class*=add-to-cart i], [id*=addtocart i], [id*=add-to-cart i], "
    "[class*=shoppingcart i], [class*=shopping-cart i], [class*=minicart i], "
    "a[href$='/cart'], a[href*='/cart/'], a[href*='cart.'], a[href*=basket i], "
    "a[href*=checkout i], a[href*=shoppingcart i], a[href*=shopping_cart i], "
    "a[href*=shopping-cart i], a[href*=warenkorb i], a[href*=panier i], a[href*=carrito i]"
)
_BUTTONS = "button, input[type=submit], a[class*=btn i], a[class*=button i]"


class PriceEvidence(IntEnum):
    """How well a block is shown to hold prices."""

    NONE = 0
    #: Its figures are whole numbers without a heading or a currency, as in a ranking.
    BARE = 1
    #: Only the page's title says so.
    TITLE = 2
    #: Its names are those of goods or markets.
    NAMES = 3
    #: Its headings or its currencies say so.
    SURE = 4


class Signs(NamedTuple):
    """What speaks for a block's holding a market's prices."""

    #: A heading, or else a title, has a word for a price.
    headed: bool
    titled: bool
    currency: bool
    many: bool
    # What bulletins have, and a shop's lists of articles have not.
    goods: bool
    ranges: bool
    dates: bool
    places: bool
    units: bool

    @property
    def of_market(self) -> int:
        """How many of the last five it has."""
        return self.goods + self.ranges + self.dates + self.places + self.units


def evidence_of(
    columns: list[PriceTableColumn],
    rows: list[PriceRow],
    is_table: bool,
    is_titled: bool,
    in_shop: Callable[[], bool],
    names: Dictionaries,
) -> PriceEvidence:
    """How well a block is shown to be a bulletin's. A shop's page has to show more."""
    keys = [column for column in columns if column.role in ("product", "market", "region")]
    if keys and all(map(_holds_labels, keys)):
        return PriceEvidence.NONE
    signs = _signs_of(columns, rows, is_table, is_titled, names)
    has_names = any(key.role == "product" and key.field in ("product", "name") for key in keys)
    has_titles = any(any(column.titles) for column in columns)
    money = signs.titled + signs.currency + signs.headed
    has_sellers = any(key.role == key.field == "market" for key in keys)
    is_sold = (
        money or signs.units or (signs.goods and (has_sellers or not has_titles))
    )  # and is no table of calories
    is_traded = signs.of_market or (signs.headed and has_names) or (signs.titled and is_table)
    points = money + signs.of_market + (signs.many and (signs.goods or is_table)) + has_names
    if not (is_sold and is_traded and points >= _SIGNS + (not is_table)):
        return PriceEvidence.NONE
    if not (is_table or signs.headed or (rows[1:] and (signs.currency or signs.goods))):
        return PriceEvidence.NONE
    if signs.of_market <= _SIGNS and in_shop():
        is_long = is_table and signs.headed and len(rows) >= _LONG_LIST
        is_plain = (is_table or has_titles) and (signs.headed or signs.currency)
        if not (is_plain and signs.of_market + is_long >= _SIGNS):
            return PriceEvidence.NONE
    cells = (cell for column in columns if column.role in FIGURES for cell in column.filled)
    if not (signs.units or has_titles) and all(map(str.isdecimal, cells)):
        return PriceEvidence.BARE
    is_quoted = signs.currency and (signs.goods or (signs.units and signs.titled))
    if signs.headed or is_quoted or (signs.titled and signs.of_market >= _SIGNS):
        return PriceEvidence.SURE
    return PriceEvidence.NAMES if signs.goods else PriceEvidence.TITLE


def is_shop(page: Page) -> bool:
    """Whether a page offers articles for sale, or is about one."""
    if page.select_one(_OFFERED):
        return True
    if any('"Product"' in script.text for script in page.select("script[type*='ld+json']")):
        return True
    titles = (fold_key(title.text[:_LONGEST_LABEL]) for title in page.select("h2, h3, h4"))
    if not page.words.spec_headings.isdisjoint(titles):
        return True
    buttons = (button.attr("value") or button.text for button in page.select(_BUTTONS))
    return any(map(page.words.phrases("stock", "stock", "buy").within, buttons))


def _signs_of(
    columns: list[PriceTableColumn],
    rows: list[PriceRow],
    is_table: bool,
    is_titled: bool,
    names: Dictionaries,
) -> Signs:
    figures = [column for column in columns if column.role in FIGURES]
    ends = {c.measure for c in figures if c.levels and not c.levels[-1].label}
    has_ranges = all(figure and figure.upper for figure in figures[0].figures[:_MANY])
    goods = {row.product for row in rows[:_SAMPLED]}
    short = (name for name in goods if len(name.encode()) <= _LONGEST_GOODS * (1 + is_table))
    is_headed = _is_headed_as_prices(columns, figures, is_titled and is_table)
    return Signs(
        headed=is_headed,
        titled=is_titled,
        currency=any(column.sign or column.role == "currency" for column in columns)
        or bool(rows[0].currency and rows[0].unit),
        many=len(rows) >= _MANY,
        goods=sum(names.sort_of(name) == "product" for name in short) >= MATCHING * len(goods),
        ranges="average" in ends or {"low", "high"} <= ends or has_ranges,
        dates=bool(rows[0].date) and (is_titled or is_headed),
        places=any(column.role in ("market", "region") and column.field for column in columns),
        units=2 * sum(bool(row.unit) for row in rows) > len(rows),
    )


def _is_headed_as_prices(
    columns: list[PriceTableColumn], figures: list[PriceTableColumn], is_titled: bool
) -> bool:
    """A low and a high are prices beside a column of goods. Beside towns they are the weather."""
    levels = (level for column in figures for level in column.levels)
    if any(level.says_price and _is_brief(level.label) for level in levels):
        return True
    has_goods = any(column.role == "product" and column.field for column in columns)
    has_towns = any(column.role == "region" for column in columns)
    is_measured = any(column.measure or "trade" in column.tags for column in figures)
    return is_measured and (has_goods or (is_titled and not has_towns))


def _is_brief(label: str) -> bool:
    """Whether a heading's other words may name a market or a product, and are no offer."""
    return len(label) <= _LONGEST_LABEL and not re.search(r"\d[.,]\d|\d{3}", label)


def _holds_labels(column: PriceTableColumn) -> bool:
    """As do "List price:" and "You save:" beside one article's figures."""
    cells = column.filled
    labels = sum(cell.endswith(":") or heading_of(cell, column.words).is_known for cell in cells)
    return not any(column.titles) and 2 * labels >= len(cells)
