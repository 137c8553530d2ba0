"""What one cell holds: a price, a range of prices, a change, a date, or words."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from specsift.document.table import Exact
from specsift.knowledge.markets import simplified
from specsift.knowledge.words import Words
from specsift.normalize.money import format_amount
from specsift.normalize.numbers import (
    NUMBER,
    DecimalMark,
    parse_number,
)
from specsift.readers.prices.days import date_in
from specsift.readers.prices.quoting import is_letter_sign, is_unit, quoting_in

Kind = Literal["blank", "figure", "change", "date", "text"]

# A price with its currency, its unit and a remark on its change is no longer.
_LONGEST = 60
_PLAIN = re.compile(r"[1-9][0-9]{0,11}(?:\.[0-9][0-9])?")
_PLAIN_COMMA = re.compile(r"[1-9][0-9]{0,2},[0-9][0-9]")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d{1,15})?[eE][-+]0?\d")
_ARROWS = "↑↓▲▼△▽⬆⬇↗↘→"
_CHANGE = re.compile(rf"\(?[-+−±{_ARROWS}涨跌升降]\s?\D{{0,4}}\d.*|(?i:up|down)?[\W\d]*\d\s?%\)?")
_REMARK = re.compile(
    rf"(?<=\S)(?:\s?[{_ARROWS}].*|\s?\(\s?[-+−{_ARROWS}]?[\d.,\s]+%?\s?\)|\s[-+−]\d[\d.,]*\s?%.*"
    r"|\s\+\d.*|\*+|[/,.][-=]"
    r"|\s(?:[er]|HT|TTC|\+ ?(?:VAT|IVA|KDV)|netto|brutto)|左右|\s?持?[稳平涨跌升降])$"
)
_AMOUNTS = re.compile(
    rf"(\D*?)({NUMBER.pattern})"
    rf"(?:(\D{{0,8}}?)(?:[-–—~〜至到/]+"
    rf"|\s(?:to|إلى|الى|a|à|bis|até|al|до|do|से|देखि|থেকে|ถึง|đến|s/d|sampai)\s)"
    rf"(\D{{0,5}}?)({NUMBER.pattern}))?(.*)"
)
# A price with its change behind it, where that is no range: "13.80 -0.10", "13.50 -".
_CHANGED = re.compile(r"(\D{0,4}\d[\d.,]*)\s([-−–][\d.,]*|0[.,]0+)")
_FROM = re.compile(r"(?i)^(?:from|de|da|von|от|від|من|từ) (?=\D{0,4}\d[\d.,]* \D+ \D{0,4}\d)")
_PENCE = ("p", "ppl", "cpl", "¢")
_ASIDE = re.compile(r"^\(\D{1,12}\)$")
_ARABIC_MARKS = str.maketrans("٫٬", ".,")


class Figure(NamedTuple):
    """A cell's price, or its range from `amount` to `upper`. Zero is no price, and is None."""

    amount: str | None = None
    upper: str | None = None
    sign: str | None = None
    unit: str | None = None


NO_FIGURE = Figure()


def figure_in(text: str, mark: DecimalMark | None = None, *, words: Words) -> Figure | None:
    """The price in a cell, `NO_FIGURE` for a dash or the like, and None for anything else."""
    if _PLAIN.fullmatch(text):
        return Figure(str(text))
    if mark != "." and _PLAIN_COMMA.fullmatch(text):
        return Figure(text.replace(",", "."))
    if is_blank(text, words):
        return NO_FIGURE
    if _SCIENTIFIC.fullmatch(text.strip()):
        text = Exact(f"{Decimal(text.replace(',', '.')).normalize():f}")
    mark = "." if type(text) is Exact else mark
    text = unicodedata.normalize("NFKC", text).translate(_ARABIC_MARKS).strip()
    first, _, second = text.partition("\n")
    if not second and (changed := _CHANGED.fullmatch(text)):
        first, second = changed.groups()
    return _figure(" ".join(text.split()), mark, words) or (
        _figure(first, mark, words) if second else None
    )


def is_blank(text: str, words: Words) -> bool:
    """Whether a cell is empty, or has a mark or a word for "no price"."""
    blanks = words.phrases("prices", "cells", "blank")
    return not any(map(str.isalnum, text)) or simplified(text) in blanks


@lru_cache(maxsize=2**14)
def kind_of(text: str, words: Words) -> Kind:
    """What a cell looks like by itself."""
    if len(text) < len("20270104") and _PLAIN.fullmatch(text):
        return "figure"
    if is_blank(text, words):
        return "blank"
    if not any(map(str.isdecimal, text)):
        return "text"
    is_figure = figure_in(text, words=words) is not None
    # A price does not run to eight digits, nor does a range begin with a zero.
    may_be_date = not is_figure or re.fullmatch(r"\d{8}|0\d[-/]\d\d|\d\d/\d\d", text)
    if may_be_date and date_in(text, words=words):
        return "date"
    return "figure" if is_figure else "change" if _CHANGE.fullmatch(text) else "text"


def _figure(text: str, mark: DecimalMark | None, words: Words) -> Figure | None:
    text = _FROM.sub("", text)
    if len(text) > _LONGEST or not (found := _AMOUNTS.fullmatch(_REMARK.sub("", text))):
        return None
    before, first, between, again, second, after = found.groups("")
    if (
        before
        and quoting_in(before, words).rest.strip(".")
        and not is_letter_sign(before.strip(), words)
    ):
        return None  # a size, as in "(50 kg)" and "Rs/100 kg"
    if before[-1:].isalpha() and first[0] == ".":  # as in "Rs.40"
        first = first[1:]
    if second and is_unit(f"{second}{after}", words) and "/" in text:  # as in "Rs 50/10 kg"
        second, after, between, again = "", text[found.end(2) :], "", ""
    quoting = quoting_in(f"{before} {after}".strip(), words) if before or after else None
    sign, unit, rest = (quoting.sign, quoting.unit, quoting.rest) if quoting else (None, None, "")
    if is_letter_sign(before.strip(), words):
        sign, rest = before.strip(), rest[1:]
    if after in _PENCE:
        sign, rest = after, ""
    if sign and not unit and is_unit(bare := rest.removeprefix("一"), words):
        unit, rest = bare, ""
    if sign and rest:  # as in "￥45元"
        rest = quoting_in(rest, words).rest
    if _ASIDE.sub("", rest).strip(" .") or any(
        quoting_in(part, words).rest for part in (between, again) if part
    ):
        return None
    low, high = parse_number(first, mark), parse_number(second, mark) if second else None
    if low is None or (second and (high is None or high < low)):
        return None
    amount, upper = (format_amount(number) if number else None for number in (low, high))
    return Figure(amount, upper, sign, unit) if amount or upper else NO_FIGURE
