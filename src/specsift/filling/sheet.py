"""The user's table: its headings as columns, and each row's product and filled cells."""

import os
from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from specsift.document.table import MAX_TITLE_ROWS, SheetRow
from specsift.errors import UsageError
from specsift.filling.identity import RowKey
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import fold_key, folded_words, packed
from specsift.knowledge.words import Words
from specsift.normalize.headings import Column, Heading, read_columns
from specsift.readers.spreadsheets.headings import field_of, is_heading, is_unit
from specsift.readers.spreadsheets.other_rows import is_rule, is_total

# So many filled cells show what a column holds.
_EXAMPLES = 20


class UserRow(Struct, frozen=True):
    """A row to fill. `given` has the texts that it holds already, by their column's place."""

    number: int
    key: RowKey
    given: Mapping[int, str] = {}


class UserSheet(Struct, frozen=True, kw_only=True):
    """What is to be filled.

    `names` has the heading at each place, but for the `roles` that only say where to look, such as
    "source". `columns` are those with an empty cell, which stand at `places`. A sheet without
    `rows` gets one for each product, from the row `first_free` on.
    """

    names: Mapping[int, str]
    roles: Mapping[str, int] = {}
    columns: tuple[Column, ...]
    places: tuple[int, ...]
    rows: Sequence[UserRow] = ()
    first_free: int = 1


def heading_row(rows: Sequence[SheetRow], words: Words) -> tuple[int, int]:
    """Which of a table's first rows has the headings, and how plainly. Titles are narrower."""

    def plainness(row: SheetRow) -> int:
        texts = {text for text in row.filled().values() if any(map(str.isalpha, text))}
        known = sum(is_heading(text, words) or text.endswith((")", "]")) for text in texts)
        return len(texts) + known + len(texts) * any(role_of(text, words) for text in texts)

    scores = [*map(plainness, rows[:MAX_TITLE_ROWS])]
    return (scores.index(max(scores)), max(scores)) if scores else (0, 0)


def role_of(heading: str, words: Words) -> str | None:
    """The field of `RowKey` that a column so headed gives."""
    if heading in words.phrases("headings", "rows", "source"):
        return "source"
    if field_of(heading, words) in ("gtin", "mpn", "sku"):
        return "code"
    roles = {"producer": "maker", "product": "model", "site": "site"}
    return next(
        (r for name, r in roles.items() if heading in words.phrases("lists", "columns", name)), None
    )


def user_sheet(
    rows: Sequence[SheetRow],
    domain: Domain,
    pins: Mapping[str, str],
    *,
    allowed: Mapping[int, tuple[str, ...]] = {},
    folder: str = "",
    read_as: Mapping[str, str] = {},
) -> UserSheet:
    """The sheet of some rows, of which the first has the headings. Raises `UsageError`.

    `allowed` has the drop-downs' values by place. A row's path may be relative to `folder`.
    `read_as` has other wordings for headings; a blank one leaves its column alone.
    """
    words, (top, *body) = domain.words, rows
    names = {at: top.cells[at] for at in top.filled()}
    texts = {at: read_as.get(text.strip(), text).strip() for at, text in names.items()}
    last = top.number
    if body and all(is_unit(text, words) for text in body[0].filled().values()):
        texts |= {
            at: f"{texts[at]} ({u.strip('()[]')})"
            for at, u in body[0].filled().items()
            if at in texts and names[at].strip() not in read_as
        }
        last = body.pop(0).number
    body = [row for row in body if not _is_aside(row, top, words)]
    found = _roles(texts, body, words)
    roles = {role: places[0] for role, places in found.items()}
    for role in (
        "source",
        "site",
        *["model"] * (packed(texts.get(roles.get("model", -1), "")) == "model"),
    ):
        names.pop(roles.get(role, -1), None)
    places = tuple(at for at in names if _is_to_fill(at, texts[at], body, words))
    examples = {at: [*dict.fromkeys(filter(None, (row.cell(at) for row in body)))] for at in places}
    headings = [
        Heading(texts[at], allowed.get(at, ()), None, tuple(examples[at][:_EXAMPLES]))
        for at in places
    ]
    _check_distinct(names.values())
    return UserSheet(
        names=names,
        roles=roles,
        columns=read_columns(pinned(headings, pins), domain),
        places=places,
        rows=[UserRow(row.number, _key(row, found, folder), row.filled()) for row in body],
        first_free=last + 1,
    )


def pinned(headings: Sequence[Heading], pins: Mapping[str, str]) -> list[Heading]:
    """The headings with the keys that the user chose. A pin may leave out a heading's brackets."""
    pinned = list(headings)
    for name, key in pins.items():
        exact = [at for at, heading in enumerate(headings) if packed(heading.text) == packed(name)]
        fitting = exact or [
            at for at, h in enumerate(headings) if fold_key(h.text) == fold_key(name)
        ]
        if len(fitting) != 1:
            listed = "; ".join(heading.text for heading in headings)
            raise UsageError(f"the pin {name!r} names no one column to fill; give one of: {listed}")
        pinned[fitting[0]] = replace(headings[fitting[0]], key=key)
    return pinned


def _roles(
    texts: Mapping[int, str], body: Sequence[SheetRow], words: Words
) -> dict[str, list[int]]:
    """The columns for each role, those with values and those headed by its own name first."""
    found: dict[str, list[int]] = {}
    for at in sorted(texts, key=lambda at: packed(texts[at]) not in RowKey.__struct_fields__):
        role = role_of(texts[at], words)
        if role and (not body or role == packed(texts[at]) or any(row.cell(at) for row in body)):
            found.setdefault(role, []).append(at)
    return found


def _key(row: SheetRow, roles: Mapping[str, list[int]], folder: str) -> RowKey:
    said = {role: next(filter(None, map(row.cell, places)), None) for role, places in roles.items()}
    said = {
        role: text and (str(text) if role == "source" else " ".join(text.split()))
        for role, text in said.items()
    }
    source = said.get("source")
    if source and folder and "://" not in source and os.path.exists(os.path.join(folder, source)):
        said["source"] = os.path.join(folder, source)
    return RowKey(**said)


def _is_aside(row: SheetRow, top: SheetRow, words: Words) -> bool:
    cells = row.filled()
    return not cells or cells == top.filled() or is_rule(row) or is_total(cells, words)


def _is_to_fill(at: int, heading: str, body: Sequence[SheetRow], words: Words) -> bool:
    is_users = heading in words.phrases("spreadsheets", "other", "remarks") or not folded_words(
        heading
    )
    return not is_users and not (body and all(row.cell(at) for row in body))


def _check_distinct(names: Collection[str]) -> None:
    seen = set()
    for name in (" ".join(name.split()) for name in names):
        if name in seen:
            raise UsageError(f"the heading {name!r} is given twice; rename or remove one")
        seen.add(name)
