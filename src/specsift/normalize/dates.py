"""Dates as they are printed or typed: in any script's digits, and in the calendars of Asia.

`find_dates` searches running text; `printed_date` takes a text that is a date and little else.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import cache, lru_cache
from typing import Literal

from msgspec import Struct

from specsift.knowledge.folding import folded_packed, packed
from specsift.knowledge.words import Words

#: How to read 01/02/03. A year of three or four digits shows its own place.
Order = Literal["dmy", "mdy", "ymd"]

# Beyond these a number is no Gregorian year: Nepal's calendar, for one, is in the 2080s.
_YEARS = range(1900, 2070)
_TAIWAN, _THAILAND, _THAI_FROM, _THAI_CENTURY = 1911, -543, 2400, 2500
# A year of two digits is of this century if it is below this.
_CENTURY_TURNS = 70
# "Jun" and "Jul" tell themselves apart, and so do most months in most languages.
_MONTH_LETTERS = 3
# A weekday, a time and a zone take no more characters than this.
_MOST_BESIDE = 24

_HAN_DIGITS = str.maketrans("〇零○一二三四五六七八九", "000123456789")
_N = r"[\d〇零○一二三四五六七八九十]"
# No month's name is longer. Without a bound, a long run of signs takes quadratic time.
_WORD = r"(?P<name>[^\s\d!-@\[-`，、：（）]{1,24}(?:\.[\u0e00-\u0e7f]{1,24})?)\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º|°)?"
_GAP = r"(?:\s(?:de|del|of)\s|[\s,./-]{0,3})"
_YEAR = r"(?P<year>\d{4})(?!\d|[.,]\d\d?(?![\d:.]))"
_UNNAMED = re.compile(r"[月월]|tháng|\d{8}", re.IGNORECASE)  # what the forms without a name need
_NAME, _DIGIT = re.compile(_WORD), re.compile(r"[\d月]")
_NUMERIC = re.compile(
    r"(?<![\d.])(\d{1,4})\s?([-/.／－])\s?(\d\d?)\s?\2\s?(\d{4}|\d\d?)(?!\d|\.\d)"
)
_SPELT = (
    rf"(?:(?P<era>民[国國]|令和|平成)?\s?(?<!\d)(?P<year>{_N}{{1,4}})\s?[年년]\s?)?"
    rf"(?<!\d)(?P<month>{_N}{{1,2}})\s?[月월](?:\s?(?P<day>{_N}{{1,3}})"
    r"(?:\s?[日号號일]|(?![\d.元个种])))?",
    r"(?P<day>\d\d?) tháng (?P<month>\d\d?)(?:,? (?:năm )?(?P<year>\d{4}))?",
    rf"(?<![\d.,:]){_DAY}{_GAP}{_WORD}{_GAP}(?:พ\.ศ\. ?)?{_YEAR}",
    rf"(?<![^\W\d]){_WORD}[\s/-]?{_DAY}[\s,/-]{{1,3}}{_YEAR}",
    rf"(?<!\d)(?P<year>\d{{4}})[\s./-]{{1,2}}{_WORD}[\s/-]{_DAY}(?![\d:])",
    rf"(?<![\d.,:]){_DAY}(?P<gap>[-/ ]){_WORD}(?P=gap)'?(?P<year>\d\d)(?![\d:]|[.,]\d)",
    rf"(?<![\d.,:]){_DAY}{_GAP}{_WORD}",
    rf"(?<![^\W\d]){_WORD}{_GAP}{_YEAR}",
    rf"(?<![^\W\d]){_WORD}[\s-]?{_DAY}(?![\d:]|[.,]\d)",
    r"(?<![\d.])(?P<year>(?:19|20)\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)(?![\d.])",
)
# Forms that only a text of their own, such as a table's cell, shows to be dates.
_BARE = (
    r"(?P<year>1[01]\d)(?P<month>[01]\d)(?P<day>[0-3]\d)",
    r"(?P<year>\d{4})[-/M](?P<month>\d\d?)",
    r"(?P<month>\d\d?)[-/](?P<year>\d{4})",
    _WORD,
)
_TWO_NUMBERS = re.compile(r"(?:[^\W\d]+[.,]? )?(\d\d?)([-/.])(\d\d?)\.?(?: ?\(?[^\W\d]+\)?)?")
_CLOCK = re.compile(r"\d\d?[:h时]\d\d(?::\d\d(?:\.\d+)?)?(?: ?[-+]\d\d:?\d\d)?|\d\d?时")
_folded = lru_cache(maxsize=4096)(folded_packed)


class PrintedDate(Struct, frozen=True):
    """A date's parts as far as they are printed, and its span in the text."""

    year: int | None
    month: int
    day: int | None
    start: int = 0
    end: int = 0

    def near(self, known: date | None = None) -> date | None:
        """The date, or a month's first day. A missing year is the one that is nearest `known`."""
        years = [self.year] if self.year else [known.year + n for n in (0, -1, 1)] if known else []
        days = filter(None, (_valid(year, self.month, self.day or 1) for year in years))
        return min(days, key=lambda day: abs(day - (known or day)), default=None)


def find_dates(text: str, order: Order = "dmy", *, words: Words) -> list[PrintedDate]:
    """The dates in a text, from left to right. `order` settles only what could be read two ways."""
    found: list[PrintedDate] = []
    if not _DIGIT.search(text):
        return found
    taken = bytearray(len(text))
    for each in _candidates(text, order, words):
        if each and not any(taken[each.start : each.end]):
            taken[each.start : each.end] = b"\1" * (each.end - each.start)
            found.append(each)
            if len(text) < _MOST_BESIDE and all(taken[at.start()] for at in _DIGIT.finditer(text)):
                break
    return sorted(found, key=lambda each: each.start)


def printed_date(text: str, order: Order = "dmy", *, words: Words) -> PrintedDate | None:
    """The date that a text is, but for a weekday or a time. Also reads "03/01" and "2027-01"."""
    text = " ".join(text.split()).strip("[]【】")
    if found := find_dates(text, order, words=words):
        rest = _CLOCK.sub("", f"{text[: found[0].start]} {text[found[-1].end :]}")
        return found[0] if len(rest) <= _MOST_BESIDE and not re.search(r"\d{3}", rest) else None
    if pair := _TWO_NUMBERS.fullmatch(_CLOCK.sub("", text).strip()):
        one, other = int(pair[1]), int(pair[3])
        day, month = (one, other) if order == "dmy" else (other, one)
        return _checked(None, month, day, pair) or _checked(None, day, month, pair)
    matches = (pattern.fullmatch(text) for pattern in _compiled(_BARE))
    return next(filter(None, (_spelt(found, words) for found in matches if found)), None)


def order_of(texts: Iterable[str]) -> Order | None:
    """Whether the day or the month comes first, if one of these dates can be read only one way."""
    for text in texts:
        found = _NUMERIC.search(text) or _TWO_NUMBERS.fullmatch(text)
        if found and int(found[1]) <= 31 and (int(found[1]) > 12) != (int(found[3]) > 12):
            return "dmy" if int(found[1]) > 12 else "mdy"
    return None


def is_ambiguous(text: str) -> bool:
    """Whether a text has a date such as 01/02/2027. Nobody sets off a leading month with dots."""
    found = _NUMERIC.search(text)
    if not found or found[2] == ".":
        return False
    return int(found[1]) != int(found[3]) and max(int(found[1]), int(found[3])) <= 12


def month_of(word: str, words: Words) -> int | None:
    """The number of a month's name, or of its first letters, in any of some twenty languages."""
    return _months(words).get(_folded(word))


def named_day(text: str, today: date, words: Words) -> date | None:
    """The day that "today", "昨天", "monday" or "last friday" means."""
    names = words.table("dates", "days")
    for back, kind in enumerate(("today", "yesterday")):
        if packed(text) in map(packed, names[kind]):
            return today - timedelta(back)
    if (weekday := text.removeprefix("last ")) in names["weekdays"]:
        back = (today.weekday() - names["weekdays"].index(weekday)) % 7
        return today - timedelta(back if weekday == text else back or 7)
    return None


def _candidates(text: str, order: Order, words: Words) -> Iterator[PrintedDate | None]:
    """The fuller forms come first, and so win where two overlap."""
    yield from (_numeric(found, order, words) for found in _NUMERIC.finditer(text))
    has_month = any(_is_month(name, words) for name in _NAME.findall(text))
    for pattern in _compiled(_SPELT):
        if has_month if "name" in pattern.groupindex else _UNNAMED.search(text):
            yield from (_spelt(found, words) for found in pattern.finditer(text))


def _numeric(found: re.Match[str], order: Order, words: Words) -> PrintedDate | None:
    first, second, third = int(found[1]), int(found[3]), int(found[4])
    if len(found[4]) <= 2 and (len(found[1]) > 2 or first > 31 or order == "ymd"):
        year = _year(first, is_chinese=True)
        return _checked(year, second, third, found) or _nepali(year, second, third, found, words)
    if len(found[4]) < 2:
        return None
    day, month = (second, first) if order == "mdy" and found[2] != "." else (first, second)
    return _checked(_year(third), month, day, found) or _checked(_year(third), day, month, found)


def _spelt(found: re.Match[str], words: Words) -> PrintedDate | None:
    parts = found.groupdict()
    month = month_of(parts["name"], words) if "name" in parts else _number(parts["month"])
    year, day = (_number(parts[key]) if parts.get(key) else None for key in ("year", "day"))
    if not month:
        month = _nepali_months(words).get(_folded(parts.get("name", "")))
        return _nepali(year, month, day, found, words) if year and month and day else None
    if year and year < 100 and "\u0e00" <= parts.get("name", "") < "\u0e80":
        year += _THAI_CENTURY
    if year is not None and parts.get("era"):
        year += int(dict(map(str.split, words.table("dates", "years")["eras"]))[parts["era"]])
    return _checked(None if year is None else _year(year, "era" in parts), month, day, found)


def _nepali(year: int, month: int, day: int, at: re.Match[str], words: Words) -> PrintedDate | None:
    first, length = _nepali_calendar(words).get((year, month), (date.min, 0))
    if not 0 < day <= length:
        return None
    found = first + timedelta(day - 1)
    return PrintedDate(found.year, found.month, found.day, *at.span())


def _year(printed: int, is_chinese: bool = False) -> int:
    if printed < _CENTURY_TURNS:
        return 2000 + printed
    if printed < 1000:
        return printed + (_TAIWAN if is_chinese or printed >= 100 else 1900)
    return printed + _THAILAND if printed >= _THAI_FROM else printed


def _number(text: str) -> int:
    tens, ten, ones = text.translate(_HAN_DIGITS).partition("十")
    return 10 * int(tens or 1) + int(ones.strip("十") or 0) if ten else int(tens)


def _checked(
    year: int | None, month: int, day: int | None, at: re.Match[str]
) -> PrintedDate | None:
    is_sound = _valid(2000 if year is None else year, month, 1 if day is None else day)
    return PrintedDate(year, month, day, *at.span()) if is_sound else None


def _valid(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if year in _YEARS else None
    except ValueError:
        return None


def _is_month(word: str, words: Words) -> bool:
    return bool(month_of(word, words)) or _folded(word) in _nepali_months(words)


@cache
def _nepali_months(words: Words) -> dict[str, int]:
    months = enumerate(words.table("dates", "nepal")["months"], 1)
    return {_folded(name): number for number, names in months for name in names.split()}


@cache
def _nepali_calendar(words: Words) -> dict[tuple[int, int], tuple[date, int]]:
    """The first day and the length of each year's months."""
    lists, calendar = words.table("dates", "nepal"), {}
    first = date.fromisoformat(lists["start"][0])
    for year, *lengths in (map(int, entry.split()) for entry in lists["years"]):
        for month, length in enumerate(lengths, 1):
            calendar[year, month] = first, length
            first += timedelta(length)
    return calendar


@cache
def _compiled(patterns: tuple[str, ...]) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.IGNORECASE) for pattern in patterns]


@cache
def _months(words: Words) -> dict[str, int | None]:
    beginnings: dict[str, int | None] = {}
    whole: dict[str, int | None] = {}
    for month, names in words.table("dates", "months").items():
        number = int(month)
        for name in map(_folded, names):
            whole[name] = number
            for start in (name[:end] for end in range(_MONTH_LETTERS, len(name))):
                beginnings[start] = number if beginnings.get(start, number) == number else None
    return beginnings | whole
