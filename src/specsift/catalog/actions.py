"""The log of what a user has done on each source's sheet, from which it is undone."""

from sqlite3 import Connection
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from specsift.catalog.verdicts import Verdict

Kind = Literal["confirm", "correct", "delete", "restore", "teach", "join", "part"]

# Nobody retraces more steps on one sheet.
_KEPT = 200


class Action(Struct, frozen=True, omit_defaults=True):
    """One step, and what undoing it takes. `subject` says to people what it was done to.

    `verdicts` are those that its pairs had before, and `wrapper` is the one that it taught.
    `fields` are the corrections that the product of the source `target` had before, and it had
    none of those that are `uncorrected`. `links` are what had been said of pairs of sources.
    """

    kind: Kind
    subject: str
    verdicts: dict[str, Verdict | None] = {}
    wrapper: int | None = None
    target: int = 0
    fields: dict[str, str | None] = {}
    uncorrected: tuple[str, ...] = ()
    links: tuple[tuple[int, int, bool | None], ...] = ()
    id: int = 0


def log(db: Connection, source: int, action: Action) -> None:
    """Enter a source's latest action."""
    db.execute("INSERT INTO actions VALUES (NULL, ?, ?)", (source, msgspec.json.encode(action)))
    db.execute(
        "DELETE FROM actions WHERE source = ?1 AND id <="
        " (SELECT id FROM actions WHERE source = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)",
        (source, _KEPT),
    )


def last(db: Connection, source: int) -> Action | None:
    """A source's latest action that has not been undone."""
    sql = "SELECT id, action FROM actions WHERE source = ? ORDER BY id DESC LIMIT 1"
    row = db.execute(sql, (source,)).fetchone()
    return replace(msgspec.json.decode(row[1], type=Action), id=row[0]) if row else None


def drop(db: Connection, action: Action) -> None:
    """Forget an action that has been undone."""
    db.execute("DELETE FROM actions WHERE id = ?", (action.id,))
