"""How a table writes its dates, numbers and currencies. What nothing settles is left in doubt."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

from specsift.document.table import Exact
from specsift.knowledge.currencies import customary_mark, local_currency, runs_to_thousands
from specsift.knowledge.folding import words_of
from specsift.knowledge.words import Words
from specsift.normalize.dates import Order, order_of
from specsift.normalize.numbers import NUMBER, DecimalMark, decimal_mark_of, is_ambiguous
from specsift.readers.prices.quoting import codes_of

T = TypeVar("T")

_ENGLISH = re.compile(r"(?i)\b(?:prices?|rates?|market|commodity|product|item|date|bids?|per)\b")
_EAST_ASIAN = re.compile("[年月价價가]")
# The languages of each of these scripts agree on their decimal mark.
_WITH_COMMA, _WITH_POINT = re.compile("(?i)[α-ωа-я]{3}"), re.compile("[\u0900-\u0e7f\u3040-\ud7a3]")
_AMERICAN = re.compile(r"(?i)\b(?:cwt|usda|bushel|gallon)\b")
_DAY_AND_MONTH = re.compile(r"(?<![\d./-])(\d\d?)\s?[-/]\s?(\d\d?)(?!\d)")
_SLASHED = re.compile(r"\b\d\d?[-/]\d\d?[-/]\d{4}")


class PriceLocale(Struct, frozen=True, kw_only=True):
    """What may settle 01/02/2027, "1.250" and "$": a site's host, its language, and its words.

    A file may have passed through a spreadsheet in any locale, so its words show less.
    """

    is_page: bool = False
    host: str = ""
    language: str = ""
    wording: str = ""
    #: The market or region of the prices.
    place: str = ""
    #: The order of a date somewhere on the page that can be read only one way.
    shown: Order | None = None

    def order(self, sign: str | None, words: Words) -> Order | None:
        """How dates that show no order are meant, if that is certain enough."""
        if self.language.startswith(("zh", "ja", "ko")) or _EAST_ASIAN.search(self.wording):
            return "ymd"
        if self.shown or not self.is_page:
            return self.shown
        if not self._is_english:
            return "dmy"
        code = (sign and self.currency(sign, words)) or self.currency("$", words)
        if code in ("USD", "PHP") or (not code and _AMERICAN.search(self.wording)):
            return "mdy"
        is_abroad = code or self._country(words) not in ("", "ca", "ph")
        is_listed = words.phrases("prices", "venues", "places").within(self.place)
        return "dmy" if code != "CAD" and (is_abroad or (is_listed and sign != "$")) else None

    def mark(self, prices: Sequence[str], sign: str | None, words: Words) -> DecimalMark | None:
        """The decimal mark of prices that show none, such as "1.250", if that is certain enough."""
        numbers = [number for text in prices for number in NUMBER.findall(text)]
        doubtful = [number for number in numbers if is_ambiguous(number)]
        code = (sign and self.currency(sign, words)) or ""
        has_hundreds = any(len(number) == 3 and number.isdecimal() for number in numbers)
        are_round = self.is_page and doubtful[1:] and all(n.endswith("0") for n in doubtful)
        if doubtful and (has_hundreds or are_round or (code and runs_to_thousands(code, words))):
            return "." if "," in doubtful[0] else ","
        are_fine = 2 * sum(n[1] == "." and n[-1] != "0" for n in doubtful) > len(numbers) > 2
        if self.is_page and are_fine:  # fuel is so priced, even where a comma is the custom
            return "."
        if mark := customary_mark(self.language):
            return mark
        codes = set(codes_of(sign or "", words))
        has_point = codes and codes <= words.terms("prices", "currencies", "point")
        if has_point or _WITH_POINT.search(self.wording):
            return "."
        if self._is_english:
            return "." if self.is_page else None
        return "," if codes or _WITH_COMMA.search(self.wording) else None

    def currency(self, sign: str, words: Words, hint: str = "") -> str | None:
        """A sign's ISO 4217 code. One that stays in doubt is kept, but "$" says nothing at all."""
        codes, wording = codes_of(sign, words), f"{hint} {self.wording}"
        if "TWD" in codes and "CNY" in codes:
            return "TWD" if re.search("[價場產臺]", wording) or self.host[-3:] == ".tw" else "CNY"
        if "CNY" in codes and re.search("[价场产斤]", wording):
            return "CNY"
        if "USD" in codes and words.phrases("prices", "venues", "american").within(self.place):
            return "USD"
        hints = dict(map(str.split, words.table("prices", "currencies")["hints"]))
        hinted = (hints[word] for word in words_of(wording) if hints.get(word) in codes)
        language = "" if self.language in ("en", "en-us") else self.language  # all over the world
        by_host = local_currency(codes, self.host, "", words)
        found = by_host or next(hinted, None) or local_currency(codes, "", language, words)
        return found or (None if "USD" in codes else sign)

    @property
    def _is_english(self) -> bool:
        is_other = self.language[:2] not in ("", "en")
        return not is_other and bool(_ENGLISH.search(self.wording))

    def _country(self, words: Words) -> str:
        domain, region = self.host.rpartition(".")[2], self.language.partition("-")[2]
        is_generic = len(domain) != 2 or domain in words.terms("money", "places", "generic_domains")
        return domain if not is_generic else "" if region == "us" else region


class TableNotation(NamedTuple):
    """How one table writes its numbers, dates and currencies. None is not known."""

    mark: DecimalMark | None
    order: Order | None
    locale: PriceLocale


class Shown(Generic[T]):
    """What the tables of one run have shown of their notation, by their headings."""

    def __init__(self) -> None:
        self._values: defaultdict[Hashable, set[T]] = defaultdict(set)

    def settle(self, headings: Hashable, own: T | None) -> T | None:
        """Note what a table shows itself, or else give what all those headed alike have shown."""
        values = self._values[headings]
        if own:
            values.add(own)
        return own or (next(iter(values)) if len(values) == 1 else None)


def shown_mark(texts: Iterable[str]) -> DecimalMark | None:
    """The decimal mark that most of the numbers in some texts show."""
    numbers = (n for text in texts if type(text) is not Exact for n in NUMBER.findall(text))
    marks = Counter(filter(None, map(decimal_mark_of, numbers)))
    return max(marks, key=marks.__getitem__, default=None)


def shown_order(text: str) -> Order | None:
    """By a date on a page that can be read only one way, or by days that follow each other."""
    dates = list(dict.fromkeys(_SLASHED.findall(text)))
    firsts, seconds = ({re.split("[-/]", each)[n] for each in dates} for n in (0, 1))
    few, many = sorted((firsts, seconds), key=len)
    is_month = len(few) == 1 < len(many) and int(min(few)) > 1  # the first is also any month's day
    return order_of(dates) or (("dmy" if few is seconds else "mdy") if is_month else None)


def has_two_days(text: str) -> bool:
    """Whether a date such as 01/02/2027 or 01/02 is another day if its month comes first."""
    found = _DAY_AND_MONTH.search(text)
    one, other = (int(found[1]), int(found[2])) if found else (0, 0)
    return one != other and 0 < min(one, other) <= max(one, other) <= 12


def has_two_amounts(text: str) -> bool:
    """Whether a price such as 1.250 is a thousand times more if its mark groups thousands."""
    return type(text) is not Exact and any(map(is_ambiguous, NUMBER.findall(text)))


def doubt_on_date(text: str) -> str:
    """What to tell the user of a date that has two readings."""
    return f"'{text:.40}' may have its day or its month first; add --dates dmy or --dates mdy"


def doubt_on_price(text: str) -> str:
    """What to tell the user of a price that has two readings."""
    return f"'{text:.40}' may have decimals or thousands; add --decimal . or --decimal ,"
