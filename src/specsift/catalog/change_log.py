"""A date as someone typed it, to the moment at which it begins."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from sqlite3 import Connection

from specsift.catalog.ids import MAX_MODELS, public_id
from specsift.errors import UsageError
from specsift.knowledge.words import Words
from specsift.normalize.dates import is_ambiguous, named_day, printed_date
from specsift.records import Change

_HOURS = {"min": 1 / 60, "h": 1, "d": 24, "w": 7 * 24, "mo": 30 * 24, "y": 365 * 24}
_AGO = re.compile(
    r"(\d{1,4}|last|an?) ?(min(?:ute)?|h(?:our)?|d(?:ay)?|w(?:eek)?|mo(?:nth)?|y(?:ear)?)s?( ago)?"
)
_CLOCK = re.compile(r"(?:^|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d))?(?: ?([ap])m)?$")
_YEAR_OR_MONTH = re.compile(r"(\d{4})(?:\.(\d\d?))?")
_EXAMPLES = "write it as in 2027-01-31, '31 Jan', yesterday or '3 days ago'"


def moment_of(since: str | date, now: datetime | None = None, *, words: Words) -> datetime:
    """The start of a date, in local time unless it names a zone. Raises `UsageError` if unclear."""
    now = now or datetime.now()
    try:
        if isinstance(since, datetime):
            moment: datetime | None = since
        elif isinstance(since, date):
            moment = datetime.combine(since, time())
        else:
            moment = _read(" ".join(since.split()), now, words)
        if moment:
            return moment.astimezone()
    except UsageError:
        raise
    except (ValueError, OverflowError, OSError):
        pass
    raise UsageError(f"'{since!s:.40}' is no date; {_EXAMPLES}")


def _read(typed: str, now: datetime, words: Words) -> datetime | None:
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
    day = named_day(text, now.date(), words) or _printed_day(text, now.date(), words)
    return datetime.combine(day, clock) if day else None


def _printed_day(text: str, today: date, words: Words) -> date | None:
    """Without a year, it is the latest such date that has come."""
    if found := _YEAR_OR_MONTH.fullmatch(text):
        return date(int(found[1]), int(found[2] or 1), 1)
    text = text.removeprefix("the ")
    printed, other = printed_date(text, words=words), printed_date(text, "mdy", words=words)
    if not printed or not other or printed.end - printed.start < len(text):
        return None
    if is_ambiguous(text):
        either = f"{printed.near()} or {other.near()}"
        raise UsageError(f"'{text}' may be {either}; write the one that you mean")
    if not printed.year and printed != other:
        return None
    is_to_come = (printed.month, printed.day or 1) > (today.month, today.day)
    return date(printed.year or today.year - is_to_come, printed.month, printed.day or 1)


# Whether an event concerns the product or one source is told now, so that it follows a join.
_CHANGES = """
SELECT h.at,
    CASE
        WHEN h.kind = 'new' AND s.id != s.product THEN 'new_source'
        WHEN h.kind = 'vanished' AND EXISTS (
            SELECT 1 FROM sources o WHERE o.product = s.product AND o.id != s.id
            AND (o.vanished_at IS NULL OR (o.vanished_at, o.id) > (h.at, s.id))
        ) THEN 'source_vanished'
        ELSE h.kind
    END,
    s.product, p.name, CASE s.kind WHEN 'listed' THEN coalesce(s.url, s.source) ELSE s.source END,
    s.site, h.key, h.old, h.new, h.old_currency, h.currency, iif(h.by_user, 'user', 'source')
FROM history h JOIN sources s ON s.id = h.source JOIN products p ON p.id = s.product
WHERE h.at >= ?1 {} ORDER BY h.at, h.id
"""
# A model's changes are in its family's history, under its name. A family's include its models'.
_OF_PRODUCT = f"""
AND h.id IN (
    SELECT e.id FROM sources m CROSS JOIN history e ON e.source = m.id WHERE m.product = ?2
    UNION ALL SELECT e.id FROM sources m CROSS JOIN history e
    ON e.source BETWEEN -(m.id + 1) * {MAX_MODELS} AND -m.id * {MAX_MODELS}
    WHERE m.product = ?2 AND +m.id > 0
    UNION ALL SELECT e.id FROM sources m CROSS JOIN history e ON e.source = -m.id / {MAX_MODELS}
    WHERE m.product = ?2 AND +m.id < 0 AND (
        e.key IS NULL OR e.key = m.variant OR instr(e.key, m.variant || ': ') = 1
        OR e.kind = 'spec' AND NOT instr(e.key, ': ')
    )
)"""


def changes(db: Connection, since: str, product: int | None = None) -> Iterator[Change]:
    """The events from a time on, oldest first, of one product or of all."""
    if product:
        rows = db.execute(_CHANGES.format(_OF_PRODUCT), (since, product))
    else:
        rows = db.execute(_CHANGES.format(""), (since,))
    for at, kind, number, *rest in rows:
        told = dict(zip(Change.__struct_fields__[3:], rest, strict=True))
        yield Change(at=datetime.fromisoformat(at), kind=kind, id=public_id(number), **told)
