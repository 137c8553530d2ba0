"""The days that a question speaks of: "昨天", "last week", "between 27 and 31 July"."""

import calendar
import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import pairwise

from specsift.answer.questions import numbers as counting
from specsift.answer.questions.meanings import PartialDate, Period
from specsift.answer.questions.sentences import RefusalError
from specsift.answer.questions.tokens import Sense, Span, Token, role_at
from specsift.knowledge.words import Words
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
_TAIWAN = 1911
# A date without a year that is this near is in the future, and not nearly a year ago.
_SOON = timedelta(14)
_PAIR = re.compile(r"(?<![\d/.])(\d\d?[/.-]\d\d?|\d{4}[/-]\d\d?|\d\d?/\d{4})[日号]?(?![\d/]|\.\d)")
_MONTH_BEFORE = re.compile(rf"(?:\b(?:{_MONTHS})|月)\s?$")
_MONTH_AFTER = re.compile(rf"[\s-]?(?:(?:{_MONTHS})\b|(?:the |this |last )?month)")
_LIMIT = re.compile(r"(?:under|below|over|above|least|most|\brs|[₹¥$€于过<>]|不到)\W*$")
_CURRENCY = re.compile(r"\s?(?:rs|rupee|yuan|kg|公?斤|[元块吨%]|以[上下内])")

_At = tuple[int, int]


def date_spans(text: str, today: date, words: Words) -> Iterator[Span]:
    """Whatever may be a date. `settle_dates` completes those that are taken."""
    found: list[tuple[_At, Period | PartialDate]] = [*_relative(text, today, words)]
    found += *_printed(text, today, words), *_partial(text, words)
    for (start, end), value in found:
        yield Span(start, end, Sense("date", value, 0.95))


def settle_dates(tokens: list[Token], today: date) -> None:
    """Give each date its `Period`. A number that is linked to a date is a day of its month."""
    for index, token in enumerate(tokens):
        for step in -1, 1:
            if token.role == "number" and role_at(tokens, index + step) in _LINKS:
                far = index + step * (2 + (role_at(tokens, index + 2 * step) == "of"))
                other = tokens[far].value if role_at(tokens, far) == "date" else None
                if isinstance(other, PartialDate) and other.day and token.value in range(1, 32):
                    token.take(Sense("date", PartialDate(day=int(token.number))))
    dated = [token for token in tokens if token.role == "date"]
    for token in dated[2:]:
        if token.text[0] in "这那":  # "1号到10号这十天" only says the range again
            token.role = "filler"
    for first, second in pairwise(dated):
        between = tokens[tokens.index(first) + 1 : tokens.index(second)]
        if all(token.role in ("of", "dash") or token.text == "份" for token in between):
            _combine(first, second)
    typed = [(t, t.value) for t in dated if t.role == "date" and isinstance(t.value, PartialDate)]
    parts = [part for _, part in typed]
    for index, (token, part) in enumerate(typed):
        try:
            token.value = _completed(part, [*parts[index::-1], *parts[index:]], today)
        except ValueError:
            raise RefusalError("no_date", words=token.text) from None


def _combine(first: Token, second: Token) -> None:
    """Make one date of "去年 12月", "the 3rd of last month" and "11月 上旬"."""
    for wide, narrow in (first, second), (second, first):
        outer, inner = wide.value, narrow.value
        if isinstance(outer, Period) and outer.start.day == 1:
            is_month = outer.start.month == outer.end.month
            outer = PartialDate(outer.start.year, outer.start.month if is_month else None)
        if not isinstance(outer, PartialDate) or not isinstance(inner, PartialDate) or outer.day:
            continue
        if not inner.year and bool(outer.month) != bool(inner.month):
            narrow.value = inner._replace(year=outer.year, month=inner.month or outer.month)
            wide.role = "filler"
            return


def _completed(parts: PartialDate, neighbours: list[PartialDate], today: date) -> Period:
    year, month, day, until = parts
    if year and not month:
        return Period(date(year, 1, 1), date(year, 12, 31))
    month = month or next((other.month for other in neighbours if other.month and other.day), None)
    if not month:
        current = today if (day or 0) <= today.day else _back(today, 1, "month")
        year, month = current.year, current.month
    year = year or next((other.year for other in neighbours if other.year), None)
    if not year:  # the year that has just had this date, unless it is soon to come
        soon = today + _SOON
        year = soon.year - ((month, day or 1) > (soon.month, soon.day))
    length = calendar.monthrange(year, month)[1]
    first, last = (
        (min(day or 1, length), min(until, length)) if until else (day or 1, day or length)
    )
    return Period(date(year, month, first), date(year, month, last))


def _printed(text: str, today: date, words: Words) -> Iterator[tuple[_At, PartialDate]]:
    for found in find_dates(text, words=words):
        typed = text[found.start : found.end]
        if not re.search("[a-z]", typed) or re.search(rf"(?<![a-z])(?:{_MONTHS})(?![a-z])", typed):
            start = found.start + len(typed) - len(typed.lstrip())
            end = found.start + len(typed.rstrip(". "))
            if re.fullmatch(r"\d\d?/\d\d?/\d+", typed):
                found = _likelier(typed, today, words) or found
            yield (start, end), PartialDate(found.year, found.month, found.day)
    for pair in _PAIR.finditer(text):
        is_days = _MONTH_AFTER.match(text, pair.end()) or _MONTH_BEFORE.search(text[: pair.start()])
        day = None if is_days or _is_money(text, pair) else _likelier(pair[1], today, words)
        if day:
            yield pair.span(), PartialDate(day.year, day.month, day.day)


def _partial(text: str, words: Words) -> Iterator[tuple[_At, PartialDate]]:
    """A day, a month, a year or a part of a month on its own, and holidays."""
    for lone in re.finditer(rf"({counting.pattern(words)})(?:[日号]|st\b|nd\b|rd\b|th\b)", text):
        yield lone.span(), PartialDate(day=int(counting.number_of(lone[1], words)))
    for name in re.finditer(rf"\b(?!may\b|mar\b)(?:{_MONTHS})\b|(?<=in )may\b", text):
        yield name.span(), PartialDate(month=month_of(name[0], words))
    for year in re.finditer(r"(?<![\d.])(19\d\d|20[0-6]\d)(?!\d)年?|(?:民国)?(1[01]\d)年", text):
        if not _is_money(text, year):
            yield year.span(), PartialDate(int(year[1] or int(year[2]) + _TAIWAN))
    for head in re.finditer(
        rf"(?:first |头|(?<=[月份])的?前)({counting.pattern(words)})(?: days|天)", text
    ):
        yield head.span(), PartialDate(day=1, until=int(counting.number_of(head[1], words)))
    for at, key in _listed(text, "holidays", words):
        month, day = map(int, key.split("-"))
        yield at, PartialDate(month=month, day=day)
    for at, key in _listed(text, "parts", words):
        first, last = map(int, key.split("-"))
        is_apart = text[at[0]] in "上中下第" or (
            text[at[0]] == "月" and not text[at[0] - 1 : at[0]].isnumeric()
        )
        if is_apart or _MONTH_AFTER.match(text, at[1]) or text[at[0] - 1] == "月":
            yield at, PartialDate(day=first, until=last)


def _listed(text: str, table: str, words: Words) -> Iterator[tuple[_At, str]]:
    """Where the phrases of a table stand, each with its list's name."""
    for key, names in words.table("questions", table).items():
        for name in filter(text.__contains__, names):
            yield from ((found.span(), key) for found in re.finditer(name, text))


def _is_money(text: str, number: re.Match[str]) -> bool:
    return bool(_LIMIT.search(text[: number.start()]) or _CURRENCY.match(text, number.end()))


def _likelier(typed: str, today: date, words: Words) -> PrintedDate | None:
    """Of 01/08 as August and as January, the reading that lies closer before today."""

    def distance(printed: PrintedDate) -> int:
        return ((today - (printed.near(today) or date.min)).days + 1) % 100_000

    readings = printed_date(typed, "dmy", words=words), printed_date(typed, "mdy", words=words)
    return min(filter(None, readings), key=distance, default=None)


def _relative(text: str, today: date, words: Words) -> Iterator[tuple[_At, Period]]:
    for at, offset in _listed(text, "days", words):
        day = today + timedelta(int(offset))
        yield at, Period(day, day)
    count = rf"({counting.pattern(words)}|\ban?\b|半)"
    for found in re.finditer(rf"{count}\s?个?({_SPANS})s?\s?(?:ago|back|earlier|[之以]?前)", text):
        day = _back(today, _count(found[1], words), _unit(found[2]))
        yield found.span(), Period(day, day)
    recent = rf"(?:(last|past|previous)|最近|过去|近|这|前)的?\s?{count}?\s?个?({_SPANS})s?"
    for found in re.finditer(recent, text):
        is_counted = found[2] or found[1] == "past" or text[: found.start()].endswith("the ")
        if is_counted and not found[0].endswith(("前一天", "前一日", "previous day")):
            first = _back(today, _count(found[2] or "a", words), _unit(found[3]))
            yield found.span(), Period(first + timedelta(1), today)
    step = "this|last|previous|next|上上|[本这今上去前下明]"
    for found in re.finditer(rf"({step})\s?个?(week|month|year|{_WEEK}|月|年)(?:['’]?s\b)?", text):
        yield found.span(), _whole(today, _STEPS.get(found[1], 0), _unit(found[2]))
    for found in re.finditer(r"\bthe (week|month)\b(?! of| before)", text):
        yield found.span(), Period(_back(today, 1, found[1]) + timedelta(1), today)
    for found in re.finditer("同比|year.on.year|(?:same time|this time) last year|去年同期", text):
        yield found.span(), Period(*[_back(today, 1, "year")] * 2)
    yield from _weekdays(text, today, words)


def _weekdays(text: str, today: date, words: Words) -> Iterator[tuple[_At, Period]]:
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


def _count(text: str, words: Words) -> float:
    return {"a": 1, "an": 1, "半": 0.5}.get(text) or counting.number_of(text, words)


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
