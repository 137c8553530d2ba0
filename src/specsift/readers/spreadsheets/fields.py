"""A cell's text to the field that its heading names."""

import re
import unicodedata
from typing import Any

from specsift.document import fragment_text
from specsift.knowledge.words import phrases
from specsift.normalize import format_amount, parse_gtin, parse_money, parse_number
from specsift.normalize.marks import hint, scientific, unambiguous
from specsift.knowledge.currencies import currencies_of
from specsift.normalize.numbers import DecimalMark
from specsift.normalize.stock import parse_stock_cell
from specsift.readers.spreadsheets.headings import Heading

_MARKUP = re.compile(r"</[a-z]+>|<br\b", re.IGNORECASE)
_NEXT_URL = re.compile(r"[,;|\s] ?(?=https?://)")
# A column of numbers with gaps comes out of pandas with ".0" after each.
_WHOLE = re.compile(r"(\d{7,})\.0")
# A UPC that was stored as a number has lost its leading zeros.
_UPC_DIGITS, _SHORT_UPC = 12, range(9, 12)


def read_field(heading: Heading, text: str, mark: DecimalMark | None) -> dict[str, Any]:
    """The field's value, and with a price its currency. Empty if the text does not fit."""
    field, value = heading.field or "", None
    if field in ("price", "gtin", "currency", "availability"):
        text = unicodedata.normalize("NFKC", text)  # East Asian sheets have wide digits
    if field == "price":
        return _price(text, mark, heading.currency)
    if field == "availability":
        return stock._asdict() if (stock := parse_stock_cell(text)).availability else {}
    if field == "gtin":
        digits = whole[1] if (whole := _WHOLE.fullmatch(text)) else text
        value = parse_gtin(digits.zfill(_UPC_DIGITS) if len(digits) in _SHORT_UPC else digits)
    elif field == "currency":
        currencies = currencies_of(text) or currencies_of(text.upper())
        value = currencies[0] if len(currencies) == 1 else None
    elif field == "description":
        value = fragment_text(text) if _MARKUP.search(text) else "\n".join(text.splitlines())
    elif field == "image":
        value = _NEXT_URL.split(text, maxsplit=1)[0].strip()
    elif field != "sku" or _may_be_sku(heading, text):
        value = " ".join(text.split())
    return {field: value} if value else {}


def remark_on(heading: Heading, text: str, mark: DecimalMark | None, read: bool) -> list[str]:
    """A note where a field may not be what the supplier meant."""
    if heading.field in ("gtin", "sku", "mpn") and scientific(text):
        return [f"A spreadsheet has rounded {heading.key} to {text}; export that column as text."]
    if heading.field == "gtin" and not read:
        return [f"{heading.key} is no valid GTIN: its length or check digit is wrong."]
    if heading.field == "price" and not read:
        return [f"{heading.key} holds no single amount, and was kept as a specification."]
    if heading.field == "price" and mark is None and hint(text, "."):
        return [f"Nothing in the table settles its number format; {text} was read as thousands."]
    return []


def _may_be_sku(heading: Heading, text: str) -> bool:
    """`Style` heads `A-1042` in one list and `Rustic` in another."""
    return any(map(str.isdecimal, text)) or heading.key not in phrases(
        "offer", "labels", "reference"
    )


def _price(text: str, mark: DecimalMark | None, currency: str | None) -> dict[str, str]:
    amount = scientific(text) or parse_number(text, mark)
    if amount is None:
        money = parse_money(unambiguous(text, mark) if mark else text)
        if money is None or not (money.currencies or text.endswith(("-", "–"))):
            return {}
        amount, currency = money.amount, money.currency or currency
    return {"price": format_amount(amount)} | ({"currency": currency} if currency else {})
