"""A cell's text to the field that its heading names."""

import re
import unicodedata
from typing import Any

from specsift.document import fragment_text
from specsift.knowledge.currencies import currencies_of
from specsift.knowledge.words import Words
from specsift.normalize import format_amount, parse_gtin, parse_money, parse_number
from specsift.normalize.marks import hint, scientific, unambiguous
from specsift.normalize.money import find_prices, settled_amount
from specsift.normalize.numbers import DecimalMark, is_ambiguous
from specsift.normalize.stock import parse_stock_cell
from specsift.readers.spreadsheets.headings import Heading

_MARKUP = re.compile(r"</[a-z]+>|<br\b", re.IGNORECASE)
_NEXT_URL = re.compile(r"[,;|\s] ?(?=https?://)")
# A column of numbers with gaps comes out of pandas with ".0" after each.
_WHOLE = re.compile(r"(\d{7,})\.0")
# A UPC that was stored as a number has lost its leading zeros.
_UPC_DIGITS, _SHORT_UPC = 12, range(9, 12)


def read_field(
    heading: Heading,
    text: str,
    mark: DecimalMark | None,
    currency: str | None = None,
    *,
    words: Words,
) -> dict[str, Any]:
    """The field's value, and with a price its currency. Empty if the text does not fit.

    `currency` is what the row says in a column of its own.
    """
    field, value = heading.field or "", None
    if field in ("price", "gtin", "currency", "availability"):
        text = unicodedata.normalize("NFKC", text)  # East Asian sheets have wide digits
    if field == "price":
        return _price(heading, text, mark, currency, words)
    if field == "availability":
        return stock._asdict() if (stock := parse_stock_cell(text, words)).availability else {}
    if field == "gtin":
        digits = whole[1] if (whole := _WHOLE.fullmatch(text)) else text
        value = parse_gtin(digits.zfill(_UPC_DIGITS) if len(digits) in _SHORT_UPC else digits)
    elif field == "currency":
        currencies = currencies_of(text, "price", words=words) or currencies_of(
            text.upper(), "price", words=words
        )
        value = currencies[0] if len(currencies) == 1 else None
    elif field == "description":
        value = fragment_text(text) if _MARKUP.search(text) else "\n".join(text.splitlines())
    elif field == "image":
        value = _NEXT_URL.split(text, maxsplit=1)[0].strip()
    elif field != "sku" or _may_be_sku(heading, text, words):
        value = " ".join(text.split())
    return {field: value} if value else {}


def remark_on(heading: Heading, text: str, mark: DecimalMark | None, read: bool) -> list[str]:
    """A note where a field may not be what the supplier meant."""
    if heading.field in ("gtin", "sku", "mpn") and scientific(text):
        return [f"A spreadsheet has rounded {heading.key} to {text}; export that column as text."]
    if heading.field == "gtin" and not read:
        return [f"{heading.key} is no valid GTIN: its length or check digit is wrong."]
    if heading.field == "price" and not read and mark is None and hint(text, "."):
        return [f"Nothing in the table settles how to read {text}; give {heading.key} a currency."]
    if heading.field == "price" and not read:
        return [f"{heading.key} holds no single amount, and was kept as a specification."]
    return []


def _may_be_sku(heading: Heading, text: str, words: Words) -> bool:
    """`Style` heads `A-1042` in one list and `Rustic` in another."""
    return any(map(str.isdecimal, text)) or heading.key not in words.phrases(
        "offer", "labels", "reference"
    )


def _price(
    heading: Heading, text: str, mark: DecimalMark | None, beside: str | None, words: Words
) -> dict[str, str]:
    amount, number = scientific(text) or parse_number(text, mark), text
    currency = heading.currency
    signs: tuple[str, ...] = ()
    if amount is None:
        plain = unambiguous(text, mark) if mark else text
        money = next(iter(find_prices(plain, words=words)), None) or parse_money(plain, words)
        if money is None or not (money.currencies or text.endswith(("-", "–"))):
            return {}
        amount, number, signs = money.amount, money.number, money.currencies
        currency = money.currency or currency
    if mark is None and is_ambiguous(number):
        known = currency or beside
        headed = (
            currencies_of(spelling, words=words) for spelling in re.findall(r"\w+|\S", heading.key)
        )
        signs = signs or next(filter(None, headed), ())
        amount = settled_amount(number, (known,) if known else signs, (), None, words)
    if amount is None:
        return {}
    return {"price": format_amount(amount)} | ({"currency": currency} if currency else {})
