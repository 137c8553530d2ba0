"""Amounts of money in running text."""

import re
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from functools import cache, lru_cache

from msgspec import Struct

from specsift.knowledge.words import table, terms
from specsift.normalize.numbers import NUMBER, parse_number

_SIGN = (
    r"[A-Za-z]{0,3} ?\$|U\$S|(?<![\w/])S/(?=[ .])"
    r"|[^\W\d_]\.[^\W\d_]|[^\W\d_]{1,6}|[^\w\s.,:;()+*/-]"
)
_SIGN_BEFORE = re.compile(rf"({_SIGN})\.?\s?\Z")
_SIGN_AFTER = re.compile(rf"(?:[.,:][-–—]{{1,2}})?\s?({_SIGN})")
_CENTS_AFTER_SIGN = re.compile(r"€(\d\d)(?![\d.,%])")
# The longest sign, with a full stop and a space.
_SIGN_REACH = 8
_CENT = Decimal("0.01")


class Money(Struct, frozen=True):
    """An amount, the currencies that its sign may mean, and its span in the text."""

    amount: Decimal
    currencies: tuple[str, ...] = ()
    start: int = 0
    end: int = 0

    @property
    def currency(self) -> str | None:
        """The ISO 4217 code, unless the sign is missing or shared, as "$" is."""
        return self.currencies[0] if len(self.currencies) == 1 else None


class Sign(Struct, frozen=True):
    """The currencies that a sign may mean, and where it ends in the text."""

    currencies: tuple[str, ...]
    end: int


def find_money(text: str) -> Iterator[Money]:
    """Each number in the text that has a currency's sign or code beside it."""
    taken = 0
    for number in NUMBER.finditer(text):
        start, end = number.span()
        if start < taken:
            continue
        before = _SIGN_BEFORE.search(text, max(taken, start - _SIGN_REACH), start)
        if before and (currencies := _leading(before[1])):
            start = before.start() if currencies_of(before[1]) else text.index("$", before.start())
        elif (after := _SIGN_AFTER.match(text, end)) and (currencies := _trailing(after[1])):
            end = after.end()
            if _leads_next_number(text, after):
                continue
        else:
            continue
        if (amount := parse_number(number[0])) is None:
            continue
        if number[0].isdecimal() and (cents := _CENTS_AFTER_SIGN.match(text, number.end())):
            amount, end = amount + Decimal(cents[1]) * _CENT, cents.end()
        taken = end
        yield Money(amount, currencies, start, end)


def parse_money(text: str) -> Money | None:
    """The first amount with a currency in the text, or else the text's only number."""
    if money := next(find_money(text), None):
        return money
    numbers = NUMBER.findall(text)
    amount = parse_number(numbers[0]) if len(numbers) == 1 else None
    return None if amount is None else Money(amount, (), 0, len(text))


def sign_after(text: str) -> Sign | None:
    """The currency sign that a text begins with, when its number stands in the text before."""
    found = _SIGN_AFTER.match(text)
    if (
        found
        and (currencies := _trailing(found[1]))
        and not text[found.end() :][:2].strip().isdecimal()
    ):
        return Sign(currencies, found.end())
    return None


def currencies_of(sign: str) -> tuple[str, ...]:
    """The ISO 4217 codes that a sign or code may mean; none if it is not a currency."""
    signs, sign = _signs(), sign.replace(" ", "").rstrip(".")
    return signs.get(sign) or signs.get(sign.lower(), ())


def local_currency(currencies: tuple[str, ...], host: str, language: str) -> str | None:
    """Which of the currencies that share a sign is meant on this host, in this language."""
    if len(currencies) == 1:
        return currencies[0]
    tongue, _, region = language.lower().partition("-")
    countries = _places("countries")
    guesses = countries.get(host.rpartition(".")[2]), countries.get(region)
    return next((c for c in (*guesses, _places("languages").get(tongue)) if c in currencies), None)


def amount_of(price: str | None) -> Decimal | None:
    """The number in a record's price."""
    try:
        amount = Decimal(price or "")
    except InvalidOperation:
        return None
    return amount if amount.is_finite() else None


def format_amount(amount: Decimal) -> str:
    """An amount as a decimal string: whole, or with two decimals unless more are significant."""
    whole, point, fraction = f"{amount:f}".partition(".")
    return whole + point + fraction.rstrip("0").ljust(2, "0") if point else whole


@lru_cache(maxsize=1024)
def _leading(sign: str) -> tuple[str, ...]:
    """The word may have run into the sign, as in "from$"."""
    return currencies_of(sign) or (currencies_of("$") if sign[-1] == "$" else ())


@lru_cache(maxsize=1024)
def _trailing(sign: str) -> tuple[str, ...]:
    """Chinese, Japanese and Korean run on after the sign, as in "元起"."""
    return currencies_of(sign) or (currencies_of(sign[0]) if sign[0] > "\u2e80" else ())


def _leads_next_number(text: str, sign: re.Match[str]) -> bool:
    """In "2 $15", the sign belongs to the number that it touches."""
    return text[sign.start()].isspace() and text[sign.end() : sign.end() + 1].isdecimal()


@cache
def _signs() -> dict[str, tuple[str, ...]]:
    entries = map(str.split, table("money", "currencies")["signs"])
    signs = {sign: tuple(codes) for sign, *codes in entries}
    return signs | {code: (code,) for code in terms("money", "currencies", "codes")}


@cache
def _places(kind: str) -> dict[str, str]:
    return dict(map(str.split, table("money", "places")[kind]))
