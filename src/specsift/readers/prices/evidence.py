"""Whether a block of names and figures is one of prices, or is a ranking, a menu or the weather."""

import re
from collections.abc import Callable
from enum import IntEnum
from statistics import median
from typing import NamedTuple

from specsift.document import Page
from specsift.readers.prices.columns import FIGURES, MATCHING, PriceTableColumn
from specsift.readers.prices.dictionaries import Dictionaries
from specsift.readers.prices.headings import heading_of
from specsift.records import PriceRow

# The paper's M1: with fewer prices than this, a key path needs headings or a currency.
_MANY = 3
# In bytes. A longer text beside a number is a headline or a shop's article, and no commodity.
_LONGEST_NAME = 40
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
    "a[href$='/cart'], a[href*='/cart/'], a[href*=basket i], a[href*=checkout i]"
)
_BUTTONS = "button, input[type=submit]"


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


class PriceCandidate(NamedTuple):
    """A block as it was read. `is_titled` says that a title speaks of prices."""

    columns: list[PriceTableColumn]
    rows: list[PriceRow]
    is_table: bool
    is_titled: bool


def evidence_of(
    found: PriceCandidate, in_shop: Callable[[], bool], names: Dictionaries
) -> PriceEvidence:
    """How well a block is shown to be a bulletin's. A shop's page has to show more."""
    if not (proof := _of_prices(found, names)):
        return proof
    columns, rows, is_table, _ = found
    signs = _signs_of_market(found, names)
    if signs <= _SIGNS and in_shop():
        signs += is_table and len(rows) >= _LONG_LIST
        return proof if signs >= _SIGNS and proof == PriceEvidence.SURE else PriceEvidence.NONE
    if not (signs or is_table or any(column.says_price for column in columns)):
        return PriceEvidence.NONE
    cells = (cell for column in columns if column.role in FIGURES for cell in column.filled)
    if not any(any(column.titles) for column in columns) and all(map(str.isdecimal, cells)):
        return proof if any(column.role == "unit" for column in columns) else PriceEvidence.BARE
    return PriceEvidence.SURE if signs >= _SIGNS and found.is_titled else proof


def _of_prices(found: PriceCandidate, names: Dictionaries) -> PriceEvidence:
    """The proof that a block's figures are prices."""
    columns, rows, is_table, is_titled = found
    figures = [column for column in columns if column.role in FIGURES]
    keys = [column for column in columns if column.role in ("product", "market", "region")]
    if keys and all(map(_holds_labels, keys)):
        return PriceEvidence.NONE
    if _is_headed_as_prices(columns, figures, is_titled and is_table):
        return PriceEvidence.SURE
    is_headed = any(any(column.titles) for column in figures)
    has_currency = any(column.sign for column in figures)
    short = [key for key in keys if median(len(c.encode()) for c in key.cells) <= _LONGEST_NAME]
    is_quoted = 2 * sum(bool(row.unit and row.currency) for row in rows) > len(rows)
    is_many = len(rows) >= _MANY
    if not (is_table or is_headed or is_many or (has_currency and rows[1:])):
        return PriceEvidence.NONE
    lists = [key.filled for key in (keys if is_quoted or (is_table and is_headed) else short)]
    lists.append([level.label for column in figures for level in column.levels if level.label])
    is_matched = names.share((row.product for row in rows), "product") >= MATCHING and any(
        names.share(texts, "product", "market", "region") >= MATCHING for texts in lists
    )
    if (is_matched and has_currency) or (is_quoted and (is_matched or (is_titled and is_many))):
        return PriceEvidence.SURE
    if is_matched and (is_titled or (is_many and not is_headed)):
        return PriceEvidence.SURE if is_headed else PriceEvidence.NAMES
    if is_table:
        has_markets = any(key.field == "market" for key in keys) and names.has_product(
            rows[0].product
        )
        is_likely = (
            has_markets
            or has_currency
            or is_quoted
            or (is_titled and (is_headed or len(columns) > 2))
        )
        return PriceEvidence.TITLE if is_likely and (rows[1:] or is_headed) else PriceEvidence.NONE
    is_likely = is_many and (
        is_quoted or (is_titled and bool(short) and (has_currency or is_headed))
    )
    return PriceEvidence.TITLE if is_likely else PriceEvidence.NONE


def is_shop(page: Page) -> bool:
    """Whether a page offers articles for sale."""
    if page.select_one(_OFFERED):
        return True
    if any('"Product"' in script.text for script in page.select("script[type*='ld+json']")):
        return True
    buttons = (button.attr("value") or button.text for button in page.select(_BUTTONS))
    return any(map(page.words.phrases("stock", "stock", "buy").within, buttons))


def _signs_of_market(found: PriceCandidate, names: Dictionaries) -> int:
    """How much a block has of what bulletins have, and a shop's lists of articles have not."""
    columns, rows, _, is_titled = found
    figures = [column for column in columns if column.role in FIGURES]
    goods = {row.product for row in rows[:_SAMPLED]}
    known = sum(len(name.encode()) <= _LONGEST_GOODS and names.has_product(name) for name in goods)
    ends = {c.measure for c in figures if c.levels and not c.levels[-1].label}
    return (
        (known >= MATCHING * len(goods))
        + ("average" in ends or {"low", "high"} <= ends)
        + (bool(rows[0].date) and (is_titled or any(column.says_price for column in figures)))
        + any(column.role in ("market", "region") and bool(column.field) for column in columns)
        + (2 * sum(bool(row.unit) for row in rows) > len(rows))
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
