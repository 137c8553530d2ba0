"""What a column's heading or a caption says, word by word."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from msgspec import Struct

from specsift.knowledge.folding import UNSPACED_FROM
from specsift.knowledge.markets import name_key
from specsift.knowledge.words import Words
from specsift.normalize.dates import printed_date
from specsift.readers.prices.days import dates_in
from specsift.readers.prices.quoting import is_unit, quoting_in

#: The lists of prices.txt that name a column of text. Of two in one heading, the first counts.
FIELDS = (
    *("date", "aside", "currency", "category", "variety", "sort", "market", "origin", "region"),
    *("unit", "product", "name"),
)
MEASURES = ("low", "high", "average", "usual", "price")
NO_PRICES = frozenset(("change", "amount", "earlier", "aside"))
_WORDLESS = frozenset((*MEASURES, "filler", "date", "unit", "trade", "earlier"))

_MARKS = r"\s!-/:-@\[-`{-~\u00a0-\u00bf\u2000-\u206f\u3000-\u303f\uff00-\uff0f\uff1a-\uff20"
_TOKEN = re.compile(
    rf"(?![{_MARKS}])[{UNSPACED_FROM}-\u0e7f\u2e80-\uffff]|[A-Z]?[a-z]+(?=[A-Z][a-z])"
    rf"|[^{_MARKS}{UNSPACED_FROM}-\u0e7f\u2e80-\uffff]+"
)
_EMPTY_BRACKETS = re.compile(r"[(（\[【][\W_]*[)）\]】]")
_YEAR = re.compile(r"\d{4}年度?|第\d+[周週期]")
_EDGES = " \n-–—_,，:：;；/|*、"
# No listed phrase has more words or characters.
_LONGEST_PHRASE = 9


class PriceHeading(Struct, frozen=True):
    """`tags` are the lists that its words are in, and `label` is what it names besides.

    "Delhi retail price (Rs/kg) 5 Mar" has the label "Delhi", the `trade` "retail" and a `date`.
    """

    tags: frozenset[str] = frozenset()
    label: str = ""
    trade: str = ""
    date: str = ""
    sign: str | None = None
    unit: str | None = None

    @property
    def field(self) -> str | None:
        """Which of `FIELDS` this heads, if it stands over text."""
        return next((tag for tag in FIELDS if tag in self.tags), None)

    @property
    def is_known(self) -> bool:
        """Whether this is made of the words of headings alone."""
        return not self.label and bool(self.tags - {"filler"})

    @property
    def says_price(self) -> bool:
        """Whether this has a word for a price, or a currency."""
        return "price" in self.tags or self.sign is not None


@lru_cache(maxsize=4096)
def heading_of(text: str, words: Words) -> PriceHeading:
    """A heading, or a line of a title, taken apart."""
    text, date = _without_dates(" ".join(text.split()), words)
    text = _YEAR.sub(" ", text)
    quoting = quoting_in(text, words)
    rest, unit = quoting.rest, quoting.unit
    if quoting.sign and quoting_in(rest, words).sign == rest:  # as in "INR ₹"
        rest = ""
    phrases = list(_phrases(rest, words))
    tags = {tag for tag, _, _ in phrases if tag}
    if "%" in rest or "±" in rest or "+/-" in rest:
        tags.add("change" if all(tag for tag, _, _ in phrases) or "(%)" in rest else "filler")
    if "价" in name_key(rest) or _compound(words).search(rest):
        tags.add("price")
    trade = " ".join(rest[start:end] for tag, start, end in phrases if tag == "trade")
    label = _label(rest, phrases).strip()
    if not unit and is_unit(label, words):
        unit, label = label, ""
    return PriceHeading(frozenset(tags), label, trade, date, quoting.sign, unit)


def is_heading(text: str, words: Words) -> bool:
    """Whether a cell is made of the words of headings alone."""
    return heading_of(text, words).is_known


def _without_dates(text: str, words: Words) -> tuple[str, str]:
    """The text without its dates, and the last of them."""
    spans = [(found.start, found.end) for found in dates_in(text, words=words)]
    if not spans and (short := re.search(r"(?<![\d.])\d\d?[-/]\d\d?(?![\d.])", text)):
        spans = [short.span()] if printed_date(short[0], words=words) else []
    if not spans:
        return (
            ("", text) if printed_date(text, words=words) and "." not in text[:-1] else (text, "")
        )
    return f"{text[: spans[0][0]]} {text[spans[-1][1] :]}", text[slice(*spans[-1])]


def _phrases(text: str, words: Words) -> Iterator[tuple[str | None, int, int]]:
    """Each listed phrase with its list, and each other word with None."""
    tokens = list(_TOKEN.finditer(text))
    keys, listed, at = [name_key(token[0]) for token in tokens], _listed(words), 0
    while at < len(tokens):
        ends = range(min(len(tokens), at + _LONGEST_PHRASE), at, -1)
        end = next((end for end in ends if "".join(keys[at:end]) in listed), at + 1)
        yield listed.get("".join(keys[at:end])), tokens[at].start(), tokens[end - 1].end()
        at = end


def _label(text: str, phrases: list[tuple[str | None, int, int]]) -> str:
    """The text from its first telling word to its last, if any word is not a listed one."""
    if all(tag for tag, _, _ in phrases):
        return ""
    telling = [number for number, (tag, _, _) in enumerate(phrases) if tag not in _WORDLESS]
    first, last = telling[0], telling[-1]
    start = phrases[first - 1][2] if first else 0
    end = phrases[last + 1][1] if last + 1 < len(phrases) else len(text)
    label = _EMPTY_BRACKETS.sub("", text[start:end]).lstrip(f"{_EDGES}.)）]】")
    label = label.rstrip(f"{_EDGES}(（[【")
    if label[:1] in "(（" and not re.search("[)）].", label):
        return label.strip("(（)）")
    return label if re.search("[(（]", label) else label.rstrip(")）")


@cache
def _compound(words: Words) -> re.Pattern[str]:
    endings = "|".join(words.terms("prices", "cells", "price_endings"))
    return re.compile(rf"\w\w(?:{endings})\b", re.IGNORECASE)


@cache
def _listed(words: Words) -> dict[str, str]:
    lists = words.table("prices", "headings")
    listed = {name_key(phrase): tag for tag, phrases in lists.items() for phrase in phrases}
    plurals = {f"{key}s": tag for key, tag in listed.items() if key.isascii() and len(key) > 4}
    return plurals | listed
