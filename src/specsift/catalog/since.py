"""A date as someone typed it, to the moment at which it begins."""

import re
from datetime import date, datetime, time, timedelta

from specsift.errors import UsageError
from specsift.knowledge import words

_HOURS = {"min": 1 / 60, "h": 1, "d": 24, "w": 7 * 24, "mo": 30 * 24, "y": 365 * 24}
_AGO = re.compile(
    r"(\d{1,4}|last|an?) ?(min(?:ute)?|h(?:our)?|d(?:ay)?|w(?:eek)?|mo(?:nth)?|y(?:ear)?)s?( ago)?"
)
_CLOCK = re.compile(r"(?:^|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d))?(?: ?([ap])m)?$")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年] ?(\d\d?)(?:[-/.月] ?(\d\d?)日?|月)?)?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})")
_DAY = re.compile(r"(\d\d?)(?:st|nd|rd|th|er)?")
_LINKS = frozenset(("of", "de", "the"))
# "Jun" and "Jul" tell themselves apart, and so do most months in most languages.
_MONTH_LETTERS = 3
_EXAMPLES = "write it as in 2027-01-31, '31 Jan', yesterday or '3 days ago'"


def moment_of(since: str | date, now: datetime | None = None) -> datetime:
    """The start of a date, in local time unless it names a zone. Raises `UsageError` if unclear."""
    now = now or datetime.now()
    try:
        if isinstance(since, datetime):
            moment: datetime | None = since
        elif isinstance(since, date):
            moment = datetime.combine(since, time())
        else:
            moment = _read(" ".join(since.split()), now)
        if moment:
            return moment.astimezone()
    except UsageError:
        raise
    except (ValueError, OverflowError, OSError):
        pass
    raise UsageError(f"'{since!s:.40}' is no date; {_EXAMPLES}")


def _read(typed: str, now: datetime) -> datetime | None:
    text = typed.lower()
    if re.match(r"\d{4}-\d\d-\d\d[t ]\d\d:.*[\dz]$|(?:19|20)\d{6}$", text):
        return datetime.fromisoformat(typed.upper())
    if ago := _AGO.fullmatch(text):
        hours = next(hours for unit, hours in _HOURS.items() if ago[2].startswith(unit))
        return now - timedelta(hours=hours * (int(ago[1]) if ago[1].isdecimal() else 1))
    clock = time()
    if found := _CLOCK.search(text):
        hour = int(found[1]) % 12 + 12 * (found[4] == "p") if found[4] else int(found[1])
        clock, text = (
            time(hour, int(found[2]), int(found[3] or 0)),
            text[: found.start()] or "today",
        )
    today = now.date()
    day = _named_day(text, today) or _numeric_day(text) or _worded_day(text, today)
    return datetime.combine(day, clock) if day else None


def _named_day(text: str, today: date) -> date | None:
    names = words.table("catalog", "dates")
    for back, kind in enumerate(("today", "yesterday")):
        if words.packed(text) in map(words.packed, names[kind]):
            return today - timedelta(back)
    if (weekday := text.removeprefix("last ")) in names["weekdays"]:
        back = (today.weekday() - names["weekdays"].index(weekday)) % 7
        return today - timedelta(back if weekday == text else back or 7)
    return None


def _numeric_day(text: str) -> date | None:
    if found := _YEAR_FIRST.fullmatch(text):
        return date(int(found[1]), int(found[2] or 1), int(found[3] or 1))
    if not (found := _YEAR_LAST.fullmatch(text)):
        return None
    first, second, year = int(found[1]), int(found[3]), int(found[4])
    if first > 12 or first == second or (found[2] == "." and second <= 12):
        return date(year, second, first)  # nobody sets off a leading month with dots
    if second > 12:
        return date(year, first, second)
    either = f"{date(year, second, first)} or {date(year, first, second)}"
    raise UsageError(f"'{text}' may be {either}; write the one that you mean")


def _worded_day(text: str, today: date) -> date | None:
    """A month by name. Without a year, it is the latest such date that has come."""
    parts = [part for part in words.words_of(text) if part not in _LINKS]
    years = [int(part) for part in parts if len(part) == 4 and part.isdecimal()]
    days = [int(found[1]) for part in parts if (found := _DAY.fullmatch(part))]
    months = {
        number
        for number, names in enumerate(words.table("catalog", "dates")["months"], 1)
        for part in parts
        if len(part) >= _MONTH_LETTERS and any(name.startswith(part) for name in names.split())
    }
    if len(months) != 1 or years[1:] or days[1:] or len(parts) != 1 + len(years) + len(days):
        return None
    month, day = months.pop(), days[0] if days else 1
    is_to_come = (month, day) > (today.month, today.day)
    return date(years[0] if years else today.year - is_to_come, month, day)
