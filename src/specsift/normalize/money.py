"""Amounts of money in running text."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal, InvalidOperation
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from specsift.knowledge.currencies import (
    Context,
    currencies_of,
    decimals_of,
    home_mark,
    hundredth_of,
    is_name,
    runs_to_thousands,
)
from specsift.knowledge.words import Words
from specsift.normalize.numbers import (
    NUMBER,
    DecimalMark,
    decimal_mark_of,
    is_ambiguous,
    parse_number,
    scale_words,
)

# Python does not count the vowel signs of Indian and South-East Asian scripts as letters.
_LETTER = r"(?:[^\W\d_]|[\u0900-\u0963\u0980-\u09e5\u0b80-\u0be5\u0d80-\u0e3a\u0e40-\u0e4e])"
_SIGN = (
    r"\$ ?[A-Z]{1,2}\b(?! ?\d)|[A-Za-z]{0,3} ?\$|[A-Z]{1,2}[£¥₵]|U\$S|(?<![\w/])[SB]/(?=[ .\d])"
    r"|F\sCFA|Bs\.S"
    rf"|[^\W\d_][.\"״][^\W\d_]|{_LETTER}{{1,16}}|[^\w\s.,:;()+*/-]"
)
_SIGN_BEFORE = re.compile(rf"({_SIGN})[.:]?[\s\u200e\u200f]{{0,2}}\Z")
_SIGN_AFTER = re.compile(rf"(?:[.,:][-–—]{{1,2}})?[\s\u200e\u200f]{{0,2}}({_SIGN})")
_NAME_AFTER = re.compile(rf"\s?((({_LETTER}{{2,16}}) {_LETTER}{{3,16}})(?: {_LETTER}{{3,16}})?)")
# Two digits that stand apart are cents only where no word follows that they could count.
_CLOSED = r"(?=\s?(?:[*/(]|\Z)|\s(?i:ttc|ht|in[ck]l)\b)"
_CENTS_AFTER_SIGN = re.compile(rf"[€$£](\d\d)(?![\d.,%€$£])|€\s(\d\d){_CLOSED}")
_CENTS_AFTER_SPACED_SIGN = re.compile(rf"\s€\s?(\d\d){_CLOSED}")
_CENTS_AFTER_MARK = re.compile(r"(?:[.,]\s|\s[.,]\s?)(\d\d)(?![\d%]|[.,]\d)")
_WORDED_CENTS = re.compile(rf"\.?\s?(\d\d)\s?({_LETTER}+)")
_RAISED_CENTS = re.compile(r"[.,]?\s?([€$£]?)\s?([⁰¹²³⁴-⁹]{2})(?![⁰¹²³⁴-⁹])")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_IS_CLOSED = re.compile(_CLOSED)
_LOWER_END = re.compile(rf"(\D*?)({NUMBER.pattern})\s?([-–—~～〜]|[^\W\d_]{{1,5}})\s?")
# Marks that `NUMBER` does not know: Arabic ones, full-width ones, and that of "34'95 €".
_OTHER_MARK = re.compile(r"(?<=\d)(?:[٫٬．](?=\d)|，(?=\d{3}(?!\d))|['’´](?=\d\d(?!\d)))")
# A word such as "million", or a character that more digits may follow, as in "1万2800円".
_SCALE = re.compile(
    rf"\s?(?:([\u4e00-\ud7a3])(?:\s?(\d,?\d{{3}}|\d{{1,3}})(?![\d.,]))?|({_LETTER}+)\.?)"
)
_DASHES = frozenset("-–—~～〜")
# The longest sign before a number, with a full stop and a space.
_SIGN_REACH = 8
# A number further below a price than this factor is no range's lower end, but a size or a model.
_WIDEST_RANGE = 20
# Three decimals are not believed of a price this many times below all the others around it.
_OUTLIER = 100


class Money(Struct, frozen=True):
    """An amount, the currencies that its sign may mean, and its span in the text.

    `number` is the amount as printed, which `settled_amount` may read otherwise.
    """

    amount: Decimal
    currencies: tuple[str, ...] = ()
    start: int = 0
    end: int = 0
    number: str = ""

    @property
    def currency(self) -> str | None:
        """The ISO 4217 code, unless the sign is missing or shared, as "$" is."""
        return self.currencies[0] if len(self.currencies) == 1 else None


class Sign(Struct, frozen=True):
    """The currencies that a sign may mean, and where it ends in the text."""

    currencies: tuple[str, ...]
    end: int
    is_hundredth: bool = False


def find_money(text: str, context: Context = "text", *, words: Words) -> Iterator[Money]:
    """Each number in the text that has a currency's sign, code or name beside it."""
    taken, text = 0, _OTHER_MARK.sub(lambda mark: "," if mark[0] in "٬，" else ".", text)
    for number in NUMBER.finditer(text):
        if number.start() >= taken and (money := _money_at(text, number, taken, context, words)):
            taken = money.end
            yield money


def find_prices(text: str, context: Context = "text", *, words: Words) -> list[Money]:
    """As `find_money`, but a range such as "18 to 45 €" is one amount: its lower end."""
    prices: list[Money] = []
    for money in find_money(text, context, words=words):
        last = prices[-1] if prices else None
        if last and last.amount < money.amount and _is_link(text[last.end : money.start], words):
            prices[-1] = replace(last, end=money.end)
        else:
            prices.append(money if last or not money.start else _lower_end(text, money, words))
    return prices


def parse_money(text: str, words: Words) -> Money | None:
    """The first amount with a currency in a text that gives a price, or else its only number."""
    if money := next(find_money(text, words=words), None) or whole_price(text, words):
        return money
    numbers = NUMBER.findall(text)
    amount = parse_number(numbers[0]) if len(numbers) == 1 else None
    return None if amount is None else Money(amount, (), 0, len(text), numbers[0])


def whole_price(text: str, words: Words) -> Money | None:
    """The amount that a text known to be a price consists of, with a sign such as "R" or "KM"."""
    for money in find_prices(text, "price", words=words)[:1]:
        label, rest = text[: money.start].strip(), text[money.end :]
        if _IS_CLOSED.match(rest.lstrip(".")) and (not label or _is_label(label, words)):
            return money
    return None


def sign_after(text: str, words: Words) -> Sign | None:
    """The currency sign that a text begins with, when its number stands in the text before."""
    sign = _sign_after(text, 0, "text", words)
    is_own = sign and not sign.is_hundredth and not text[sign.end :][:2].strip().isdecimal()
    return sign if is_own else None


def settled_amount(
    number: str,
    currencies: tuple[str, ...],
    others: Iterable[str],
    custom: DecimalMark | None,
    words: Words,
) -> Decimal | None:
    """The value of a price such as "1,240"; None if it could as well be 1240 as 1.24.

    `others` are the numbers of the prices around it, and `custom` is the language's decimal mark.
    """
    if not is_ambiguous(number):
        return parse_number(number)
    mark = _lone_mark(number)
    whole, fractional = parse_number(number), parse_number(number, mark)
    if currencies and all(runs_to_thousands(code, words) for code in currencies):
        return whole
    telling = {other: shown for other in others if (shown := decimal_mark_of(other))}
    marks = set(telling.values())
    if marks and mark not in marks:
        return whole
    if _has_three_decimals(currencies):
        is_usual = mark == "." or marks == {mark} or mark in (custom, home_mark(currencies[0]))
        return fractional if is_usual else None
    if number.endswith("000") and not marks:
        return whole
    if marks == {mark}:
        lowest = min(parse_number(other) or Decimal() for other in telling)
        return fractional if fractional and lowest < fractional * _OUTLIER else None
    return None if custom == mark or not (custom or currencies) else whole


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


def _has_three_decimals(currencies: tuple[str, ...]) -> bool:
    return bool(currencies) and all(decimals_of(code) == 3 for code in currencies)


def _lone_mark(number: str) -> DecimalMark:
    return "." if "." in number else ","


def _money_at(
    text: str, found: re.Match[str], taken: int, context: Context, words: Words
) -> Money | None:
    (start, end), number = found.span(), found[0]
    before = _SIGN_BEFORE.search(text, max(taken, start - _SIGN_REACH), start)
    currencies = _leading(before[1], context, words) if before else ()
    if before and currencies:
        is_whole_sign = currencies_of(before[1], context, words=words)
        start = before.start() if is_whole_sign else before.end(1) - 1
    if scaled := _scaled(text, found, words):
        number, end = scaled
    elif cents := _cents_after(text, found, bool(currencies), context, words):
        whole = parse_number(number)
        if whole is not None and whole.as_tuple().exponent == 0:
            number, end = f"{whole}.{cents[cents.lastindex or 0].translate(_LOWERED)}", cents.end()
            marks = (currencies_of(mark, words=words) for mark in cents[0] if mark in "€$£")
            currencies = currencies or next(marks, ())
    sign = None if currencies else _sign_after(text, end, context, words)
    if sign and not _leads_next_number(text, end, sign):
        currencies, end = sign.currencies, sign.end
        number, end = _with_worded_cents(text, number, end, words)
    mark = _lone_mark(number) if _has_three_decimals(currencies) else None
    if not currencies or (amount := parse_number(number, mark)) is None:
        return None
    if sign and sign.is_hundredth:
        return Money(amount.scaleb(-2), currencies, start, end)
    return Money(amount, currencies, start, end, number)


def _with_worded_cents(text: str, number: str, end: int, words: Words) -> tuple[str, int]:
    """The digits and the end of an amount whose sign ends at `end`, as in "90 руб. 50 коп."."""
    cents = _WORDED_CENTS.match(text, end)
    if cents and cents[2].lower() in words.terms("money", "currencies", "cents"):
        whole = parse_number(number)
        if whole is not None and whole.as_tuple().exponent == 0:
            return f"{whole}.{cents[1]}", cents.end()
    return number, end


def _scaled(text: str, number: re.Match[str], words: Words) -> tuple[str, int] | None:
    """The digits and the end of an amount such as "1.2万" or "1,5 juta"."""
    scale = _SCALE.match(text, number.end())
    factor = scale and scale_words(words).get(scale[1] or scale[3].lower())
    if not scale or not factor or (amount := parse_number(number[0])) is None:
        return None
    rest = parse_number(scale[2] or "0") or 0
    return f"{(amount * factor + rest).normalize():f}", scale.end()


def _cents_after(
    text: str, number: re.Match[str], is_signed: bool, context: Context, words: Words
) -> re.Match[str] | None:
    """Cents that are set apart from their number: "19€99", "42€ 90", "249, 90 zł", "$19⁹⁹"."""
    end = number.end()
    if cents := _RAISED_CENTS.match(text, end) or _CENTS_AFTER_SIGN.match(text, end):
        return cents
    if cents := _CENTS_AFTER_MARK.match(text, end):
        if is_signed:
            return cents if _IS_CLOSED.match(text, cents.end()) else None
        return cents if _sign_after(text, cents.end(), context, words) else None
    # In "Pack of 2 €15", the sign belongs to the second number.
    cents = _CENTS_AFTER_SPACED_SIGN.match(text, end)
    if cents and (not number.start() or _is_label(text[: number.start()], words)):
        return cents
    return None


def _sign_after(text: str, end: int, context: Context, words: Words) -> Sign | None:
    if name := _NAME_AFTER.match(text, end):
        for group in (1, 2):
            if is_name(name[group], words) and (
                currencies := currencies_of(name[group], context, words=words)
            ):
                return Sign(currencies, name.end(group))
    if not (found := _SIGN_AFTER.match(text, end)):
        return None
    sign = found[1]
    if currencies := hundredth_of(sign, words):
        return Sign(currencies, found.end(), is_hundredth=True)
    if context == "price" and sign == "p":
        return Sign(hundredth_of("pence", words), found.end(), is_hundredth=True)
    if currencies := currencies_of(sign, context, words=words):
        return Sign(currencies, found.end())
    # Chinese, Japanese and Korean run on after the sign, as in "元起". A word may follow a "$".
    runs_on = sign[0] > "\u2e80" or sign[0] == "$"
    currencies = currencies_of(sign[0], words=words) if runs_on else ()
    return (
        Sign(currencies, found.start(1) + 1 if sign[0] == "$" else found.end())
        if currencies
        else None
    )


@lru_cache(maxsize=1024)
def _leading(sign: str, context: Context, words: Words) -> tuple[str, ...]:
    """A word may have run into the sign, as in "from$"."""
    if is_name(sign, words) and sign.isascii():
        return ()
    if currencies := currencies_of(sign, context, words=words):
        return currencies
    return currencies_of(sign[-1], words=words) if sign[-1] in "$£¥" else ()


def _leads_next_number(text: str, end: int, sign: Sign) -> bool:
    """In "2 $15", the sign belongs to the number that it touches."""
    return text[end].isspace() and text[sign.end : sign.end + 1].isdecimal()


def _lower_end(text: str, upper: Money, words: Words) -> Money:
    """The lower end of a range that has its one sign at the end, or else the amount itself."""
    found = _LOWER_END.fullmatch(text, 0, upper.start) if text[upper.start].isdecimal() else None
    if found and _is_link(found[3], words) and (not found[1].strip() or _is_label(found[1], words)):
        signed = found[2] + text[upper.start + len(upper.number) : upper.end]
        lower = next(find_money(signed, "price", words=words), None)
        if lower and upper.amount / _WIDEST_RANGE <= lower.amount < upper.amount:
            return replace(lower, start=found.start(2), end=upper.end)
    return upper


def _is_link(text: str, words: Words) -> bool:
    link = text.strip().lower()
    return link in _DASHES or link in words.terms("money", "ranges", "links")


def _is_label(text: str, words: Words) -> bool:
    """Whether the words before an amount only announce a price, as "Price:" and "from" do."""
    labels = words.phrases("offer", "price", "current", "from", "range", "regular")
    return text in labels or all(word in labels for word in text.split())
