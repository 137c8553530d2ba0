"""A catalogue's changes, as records or as a table."""

from collections.abc import Iterable
from decimal import Decimal, InvalidOperation
from typing import BinaryIO

from specsift.publish.formats import write_grid
from specsift.publish.grids import Grid, Value
from specsift.publish.json import write_array, write_lines
from specsift.records import Change

_NOTHING = "none"


def write_changes(changes: Iterable[Change], stream: BinaryIO, form: str) -> None:
    """Write changes in any output format. A terminal's table is worded for reading."""
    if form in ("jsonl", "json"):
        (write_lines if form == "jsonl" else write_array)(changes, stream)
        return
    if form == "table":
        grid = Grid("changes", ("When", "Id", "Product", "Seller", "Change"), map(_told, changes))
    else:
        grid = Grid("changes", Change.__struct_fields__, map(_cells, changes))
    write_grid(grid, stream, form)


def _cells(change: Change) -> list[Value]:
    rest = (getattr(change, name) for name in Change.__struct_fields__[1:])
    return [change.at.isoformat(timespec="seconds"), *rest]


def _told(change: Change) -> list[Value]:
    when = f"{change.at.astimezone():%Y-%m-%d %H:%M}"
    by = "(you)" if change.by == "user" else change.site or change.source
    return [when, change.id, change.name, by, _wording(change)]


def _wording(change: Change) -> str:
    old = change.old and f"{change.old} {change.old_currency or ''}".strip()
    new = change.new and f"{change.new} {change.currency or ''}".strip()
    match change.kind:
        case "price":
            subject = f"price of {change.key}" if change.key else "price"
            return f"{subject}: {old or _NOTHING} → {new or _NOTHING}{_percentage(change)}"
        case "spec" | "field" | "availability":
            return f"{change.key or change.kind}: {old or _NOTHING} → {new or _NOTHING}"
    return change.kind.replace("_", " ") + (f", at {new}" if new else "")


def _percentage(change: Change) -> str:
    try:
        share = Decimal(change.new or "") / Decimal(change.old or "") - 1
    except (InvalidOperation, ZeroDivisionError):
        return ""
    return f" ({share:+.1%})" if change.currency == change.old_currency else ""
