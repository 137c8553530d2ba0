"""The days that a question speaks of: "昨天", "last week", "between 27 and 31 July"."""

import calendar
import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from specsift.answer.questions import counting
from specsift.answer.questions.sentences import RefusalError
from specsift.answer.questions.tokens import Sense, Span, Token, role_at
from specsift.knowledge import words
from specsift.normalize.dates import PrintedDate, find_dates, month_of, printed_date

_MONTHS = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_WEEK = "周|星期|礼拜"
_SPANS = f"day|week|fortnight|month|year|天|日|{_WEEK}|月|年"
_UNITS = {"天": "day", "日": "day", "月": "month", "年": "year"}
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_STEPS = {
    "上上": 2,
    "前": 2,
    "上": 1,
    "去": 1,
    "last": 1,
    "previous": 1,
    "下": -1,
    "明": -1,
    "next": -1,
}
_LINKS = ("to", "dash", "and", "than", "compare")


class Period(NamedTuple):
    """The days from `start` to `end`."""

    start: date
    end: date

    def __str__(self) -> str:
        return str(self.end) if self.start == self.end else f"{self.start}..{self.end}"


class _Parts(NamedTuple):
    """A date as far as it is typed. The rest comes from its neighbour, or from today."""

    year: int | None
    month: int | None
    day: int | None


def date_spans(text: str, today: date) -> Iterator[Span]:
    """Whatever may be a date. `settle_dates` completes those that are taken."""
    for (start, end), value in (*_relative(text, today), *_absolute(text, today)):
        yield Span(start, end, Sense("date", value, 0.95))


def settle_dates(tokens: list[Token], today: date) -> None:
    """Give each date its `Period`. A number that is linked to a date is a day of its month."""
    for index, token in enumerate(tokens):
        for step in -1, 1:
            if token.role == "number" and role_at(tokens, index + step) in _LINKS:
                far = index + step * (2 + (role_at(tokens, index + 2 * step) == "of"))
                other = tokens[far].value if role_at(tokens, far) == "date" else None
                if isinstance(other, _Parts) and other.day and token.value in range(1, 32):
                    token.take(Sense("date", _Parts(None, None, int(token.value))))
    dated = [token for token in tokens if token.role == "date"]
    for first, second in zip(dated, dated[1:], strict=False):
        between = tokens[tokens.index(first) + 1 : tokens.index(second)]
        if all(token.role == "of" or token.text == "of" for token in between):
            _combine(first, second, today)
    typed = [token for token in dated if token.role == "date" and isinstance(token.value, _Parts)]
    parts = [token.value for token in typed]
    for index, token in enumerate(typed):
        try:
            token.value = _completed(token.value, [*parts[index::-1], *parts[index:]], today)
        except ValueError:
            raise RefusalError("no_date", words=token.text) from None


def _combine(first: Token, second: Token, today: date) -> None:
    """Make one date of "去年 12月" and of "the 3rd of last month"."""
    for wide, narrow in (first, second), (second, first):
        period, parts = wide.value, narrow.value
        if isinstance(period, Period) and isinstance(parts, _Parts) and not parts.year:
            is_month = period.start.day == 1 and period.start.month == period.end.month
            if period.start != period.end and (parts.month or is_month):
                narrow.value = _Parts(
                    period.start.year, parts.month or period.start.month, parts.day
                )
                wide.role = "filler"


def _completed(parts: _Parts, neighbours: list[_Parts], today: date) -> Period:
    year, month, day = parts
    if year and not month:
        return Period(date(year, 1, 1), date(year, 12, 31))
    if not month:
        month = next((other.month for other in neighbours if other.month and other.day), None)
    if not month:
        current = today if (day or 0) <= today.day else _back(today, 1, "month")
        year, month = current.year, current.month
    year = year or next((other.year for other in neighbours if other.year), None)
    if not year:  # the year that has just had this date, unless it is only a few days off
        soon = today + timedelta(_DAYS_IN["fortnight"])
        year = soon.year - ((month, day or 1) > (soon.month, soon.day))
    last = day or calendar.monthrange(year, month)[1]
    return Period(date(year, month, day or 1), date(year, month, last))


def _absolute(text: str, today: date) -> Iterator[tuple[tuple[int, int], _Parts]]:
    for found in find_dates(text):
        typed = text[found.start : found.end]
        if not re.search("[a-z]", typed) or re.search(rf"(?<![a-z])(?:{_MONTHS})(?![a-z])", typed):
            start = found.start + len(typed) - len(typed.lstrip())
            end = found.start + len(typed.rstrip(". "))
            if re.fullmatch(r"\d\d?/\d\d?/\d+", typed):
                found = _likelier(typed, today) or found
            yield (start, end), _Parts(found.year, found.month, found.day)
            if text[end : end + 1] == "份":
                yield (start, end + 1), _Parts(found.year, found.month, found.day)
    pairs = r"(?<![\d/.])(?:\d\d?[/-]\d\d?|\d{4}[/-]\d\d?|\d\d?/\d{4}|\d\d?\.\d\d?(?=[日号]))[日号]?(?![\d/])"
    for pair in re.finditer(pairs, text):
        is_days = re.match(rf"\s?(?:{_MONTHS}|元|块)", text[pair.end() :]) or re.search(
            rf"(?:{_MONTHS}|月)\s?$", text[: pair.start()]
        )
        if not is_days and (day := _likelier(pair[0].rstrip("日号"), today)):
            yield pair.span(), _Parts(day.year, day.month, day.day)
    for lone in re.finditer(rf"({counting.pattern()})(?:[日号]|st\b|nd\b|rd\b|th\b)", text):
        yield lone.span(), _Parts(None, None, int(counting.number_of(lone[1])))
    for name in re.finditer(rf"\b(?!may\b|mar\b)(?:{_MONTHS})\b|(?<=in )may\b", text):
        yield name.span(), _Parts(None, month_of(name[0]), None)
    years = (
        r"(?<![\d.])(19\d\d|20[0-6]\d)(?:年|(?![\d元块]|\s?(?:rs|rupees|yuan|kg)))|民国(1?\d\d)年"
    )
    for year in re.finditer(years, text):
        if not re.search(r"(?:under|below|over|above|than|rs|[₹于过<>])\W*$", text[: year.start()]):
            yield year.span(), _Parts(int(year[1] or int(year[2]) + 1911), None, None)


def _likelier(typed: str, today: date) -> PrintedDate | None:
    """Of 01/08 as August and as January, the reading that lies closer before today."""

    def distance(printed: PrintedDate) -> int:
        return ((today - (printed.near(today) or date.min)).days + 1) % 100_000

    readings = printed_date(typed, "dmy"), printed_date(typed, "mdy")
    return min(filter(None, readings), key=distance, default=None)


def _relative(text: str, today: date) -> Iterator[tuple[tuple[int, int], Period]]:
    for offset, names in words.table("questions", "days").items():
        day = today + timedelta(int(offset))
        for name in filter(text.__contains__, names):
            yield from ((found.span(), Period(day, day)) for found in re.finditer(name, text))
    count = rf"({counting.pattern()}|\ban?\b|半)"
    for found in re.finditer(rf"{count}\s?个?({_SPANS})s?\s?(?:ago|back|earlier|[之以]?前)", text):
        day = _back(today, _count(found[1]), _unit(found[2]))
        yield found.span(), Period(day, day)
    recent = rf"(?:(last|past|previous)|最近|过去|近|这|前)的?\s?{count}?\s?个?({_SPANS})s?"
    for found in re.finditer(recent, text):
        if (
            found[2]
            or found[1] == "past"
            or (re.search(r"(?:the |\A)$", text[: found.start()])
            and found.start())
        ):
            first = _back(today, _count(found[2] or "a"), _unit(found[3]))
            yield found.span(), Period(first + timedelta(1), today)
    whole = (
        rf"(this|last|previous|next|上上|[本这今上去前下明])\s?个?(week|month|year|{_WEEK}|月|年)"
    )
    for found in re.finditer(whole, text):
        yield found.span(), _whole(today, _STEPS.get(found[1], 0), _unit(found[2]))
    for found in re.finditer("同比|year.on.year|(?:same time|this time) last year|去年同期", text):
        yield found.span(), Period(*[_back(today, 1, "year")] * 2)
    yield from _weekdays(text, today)


def _weekdays(text: str, today: date) -> Iterator[tuple[tuple[int, int], Period]]:
    names = words.table("dates", "days")["weekdays"]
    english = rf"(?:(last|this|next) )?({'|'.join(names)})"
    for found in re.finditer(
        rf"{english}|(上上|[上本这下])?个?(?:{_WEEK})([一二三四五六日天])", text
    ):
        weekday = names.index(found[2]) if found[2] else min("一二三四五六日天".index(found[4]), 6)
        back = (today.weekday() - weekday) % 7
        if found[3] or found[1] == "next":
            back = today.weekday() - weekday + 7 * _STEPS.get(found[3] or found[1], 0)
        day = today - timedelta(back or 7 * (found[1] == "last"))
        yield found.span(), Period(day, day)


def _count(text: str) -> float:
    return {"a": 1, "an": 1, "半": 0.5}.get(text) or counting.number_of(text)


def _unit(word: str) -> str:
    return word if word.isascii() else _UNITS.get(word, "week")


def _back(day: date, count: float, unit: str) -> date:
    """The day so many days, weeks, months or years earlier, or the first of all days."""
    months = count * (12 if unit == "year" else 1)
    if unit in _DAYS_IN or months % 1:
        days = count * _DAYS_IN[unit] if unit in _DAYS_IN else months * 30
        return date.fromordinal(max(day.toordinal() - int(days), 1))
    year, month = divmod(max(day.year * 12 + day.month - 1 - int(months), 12), 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def _whole(today: date, back: int, unit: str) -> Period:
    """A calendar week, month or year. The current one ends today."""
    day = _back(today, back, unit)
    start = {
        "week": day - timedelta(day.weekday()),
        "month": day.replace(day=1),
        "year": day.replace(month=1, day=1),
    }[unit]
    return Period(start, _back(start, -1, unit) - timedelta(1) if back else today)
