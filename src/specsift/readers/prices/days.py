"""The day of a price, from a date, its parts in several cells, or a numbered week or quarter."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import cache

from specsift.knowledge.words import Words
from specsift.normalize.dates import Order, PrintedDate, find_dates, month_of, printed_date

# Spreadsheets count days from here. The numbers of 1954 to 2064 have five digits.
_DAY_ZERO, _DAY_NUMBERS = date(1899, 12, 30), range(20_000, 60_000)
# "September" is as long as a part of a date gets.
_LONGEST_PART = 9
_YEAR = r"(?:19|20)\d\d"
_PARTS = ("week", "quarter", "half", "month", "year", "day")


class Period(PrintedDate, frozen=True):
    """A numbered week, quarter or half of a year. Weeks are ISO 8601's, from Monday."""

    part: str = "week"
    number: int = 1

    def near(self, known: date | None = None) -> date | None:
        """Its first day. A missing year is that of `known`."""
        year = self.year or (known and known.year)
        with suppress(ValueError):
            if year and self.part == "week":
                return date.fromisocalendar(year, self.number, 1)
            if year:
                return date(year, (self.number - 1) * (3 if self.part == "quarter" else 6) + 1, 1)
        return None


def dates_in(text: str, order: Order = "dmy", *, words: Words) -> Sequence[PrintedDate]:
    """The dates in a text, or else its numbered periods: "2026-W05", "KW 5/2026", "Q1 2026"."""
    return find_dates(text, order, words=words) or list(_periods(text, words))


def date_in(text: str, order: Order = "dmy", *, words: Words) -> PrintedDate | None:
    """The date or the numbered period that a text is."""
    periods = (found for found in _periods(text, words) if found.end - found.start == len(text))
    return next(periods, None) or printed_date(text, order, words=words)


def part_named(title: str, words: Words) -> str | None:
    """The part of a date that a column's heading names, such as "week"."""
    return next((p for p in _PARTS if words.phrases("prices", "periods", p).within(title)), None)


def crossed(
    cells: list[tuple[str | None, str]], heading: str, words: Words
) -> list[tuple[str | None, str]]:
    """A row's parts of a date, with the month or the year that heads its price in a calendar."""
    if month_of(heading, words):
        return [*cells, ("month", heading)]
    if re.fullmatch(rf"{_YEAR}-01", heading):  # as `with_dates` writes a year
        parts = [("month" if month_of(text, words) else part, text) for part, text in cells]
        return [*parts, ("year", heading[:4])]
    return cells


def printed_in(
    cells: Sequence[tuple[str | None, str]], order: Order, known: date | None, words: Words
) -> list[PrintedDate]:
    """What a row's date may be, the likeliest first. Each cell comes with its `part_named`."""
    texts, parts = [text for _, text in cells], dict(cells)
    alone = (date_in(text, order, words=words) for text in texts if len(text) > len("31/12"))
    if whole := [found for found in alone if found and found.year and found.day]:
        return whole
    for part in ("week", "quarter", "half"):
        if part in parts and "day" not in parts:
            return list(_numbered(part, parts, words))
    if "month" in parts and ("year" in parts or ("day" in parts and known)):
        parts.setdefault("year", str(known and known.year))
        texts = [parts[part] for part in ("year", "month", "day") if part in parts]
        if month := month_of(texts[1], words):
            texts[1] = str(month)
    return [found for form in _forms(texts, known) if (found := date_in(form, order, words=words))]


def _numbered(part: str, parts: dict[str | None, str], words: Words) -> Iterator[PrintedDate]:
    """Under the heading "Week", "5", "5/2026" and "202605" are all weeks."""
    text = f"{parts.get('year', '')} {parts[part]}"
    year = re.search(_YEAR, text)
    numbers = re.findall(r"\d+", re.sub(_YEAR, " ", text))
    if len(numbers) != 1:
        yield from filter(None, [date_in(parts[part], words=words)])
        return
    period = Period(int(year[0]) if year else None, 1, None, part=part, number=int(numbers[0]))
    named = parts.get("month", "")
    month = int(named) if named.isdecimal() else month_of(named, words)
    if part == "week" and month and month > 2 - (period.number < 5) and period.number <= 5:
        yield PrintedDate(period.year, month, 7 * period.number - 6)  # a week of that month
    elif period.near(date(2026, 1, 1)):  # a year with 53 weeks
        yield period


def _forms(texts: list[str], known: date | None) -> Iterator[str]:
    """A row's date as its parts in several cells, its first cell, or a bare number."""
    if texts[1:] and all(len(text) <= _LONGEST_PART for text in texts):
        yield from ("-".join(texts), " ".join(texts))
    yield texts[0]
    if (number := texts[0].partition(".")[0]).isdecimal() and len(number) <= 5:
        if int(number) in _DAY_NUMBERS:
            yield str(_DAY_ZERO + timedelta(int(number)))
        yield f"{number}-01" if len(number) == 4 else f"{known:%Y-%m}-{number}" if known else ""


def _periods(text: str, words: Words) -> Iterator[Period]:
    for part, pattern in _patterns(words) if any(map(str.isdecimal, text)) else ():
        for found in pattern.finditer(text):
            printed, number = found["before"] or found["after"], found["n"] or found["ordinal"]
            year = int(printed) if printed else None
            period = Period(year, 1, None, *found.span(), part, int(number))
            if (year or part == "week") and period.near(date(2026, 1, 1)):
                yield period


@cache
def _patterns(words: Words) -> list[tuple[str, re.Pattern[str]]]:
    patterns = []
    for part in ("week", "quarter", "half"):
        names = "|".join(map(re.escape, words.table("prices", "periods")[part]))
        letter = rf"(?:(?<=\d)|(?<=\d[- ])){part[0]}|{part[0]}(?=\d\d?\W+{_YEAR})"
        named = rf"(?<![^\W\d])(?:{names}|{letter})\.? ?(?P<n>\d\d?)(?![\d:]|[.,]\d\d?\b)"
        ordinal = rf"(?:第|(?=\d\d?\. ))(?P<ordinal>\d\d?)\.? ?(?:{names})(?![a-z])"
        around = rf"(?:(?P<before>{_YEAR})[-/,年 ]{{0,2}})?(?:{named}|{ordinal})"
        pattern = rf"(?<!\d){around}(?:(?:[-/,( ]{{1,3}}| of | de )(?P<after>{_YEAR})\)?)?"
        patterns.append((part, re.compile(pattern, re.IGNORECASE)))
    return patterns
