"""Correcting, joining and parting products so that it can be undone, inside a transaction."""

from collections.abc import Collection, Iterable, Mapping
from sqlite3 import Connection

from specsift.catalog import correcting, edits, links, source_rows, storing
from specsift.catalog.actions import Action
from specsift.knowledge.domain import Domain

Links = dict[tuple[int, int], bool]

# Each seller has its own price. All other fields are the whole product's.
_OWN = "price"


def correct(
    db: Connection,
    source: int,
    values: Mapping[str, str | None],
    reset: Collection[str],
    domain: Domain,
) -> Action:
    """Set fields of a source's product, and `reset` others to what was read."""
    names, earlier = [*values, *reset], _corrections(db, source)
    _apply(db, source, values, reset, domain)
    return Action(
        "correct" if values else "restore",
        ", ".join(name.replace("_", " ") for name in names),
        target=source,
        fields={name: earlier[name] for name in names if name in earlier},
        uncorrected=tuple(name for name in names if name not in earlier),
    )


def links_of(db: Connection, sources: Iterable[int]) -> Links:
    """What the user has said of these sources and others: whether they are of one product."""
    sql = "SELECT source, other, is_same FROM corrections WHERE source = ?"
    rows = (row for source in sources for row in db.execute(sql, (source,)))
    return {(source, other): bool(is_same) for source, other, is_same in rows}


def take_back(db: Connection, action: Action, domain: Domain) -> None:
    """Undo an action on a product, as far as its sources are still there."""
    if links.product_of(db, action.target):
        corrected = _corrections(db, action.target)
        reset = [name for name in action.uncorrected if name in corrected]
        _apply(db, action.target, action.fields, reset, domain)
    concerned = set()
    for source, other, was_same in action.links:
        db.execute("DELETE FROM corrections WHERE source = ? AND other = ?", (source, other))
        if links.product_of(db, source) and links.product_of(db, other):
            concerned |= {source, other}
            if was_same is not None:
                db.execute("INSERT INTO corrections VALUES (?, ?, ?)", (source, other, was_same))
    affected = {links.product_of(db, source) for source in concerned}
    for product in sorted(affected):
        affected |= links.regroup(db, links.product_of(db, product))
    storing.reindex(db, affected, domain)


def _corrections(db: Connection, source: int) -> dict[str, str | None]:
    """The corrections that hold for a source, as a user would type them."""
    members = source_rows.load(db, "product", links.product_of(db, source), specs=False)
    (entry,) = (member for member in members if member.id == source)
    made = entry.edits | edits.of_product(members)
    texts = {name.lstrip(":"): edit.value for name, edit in made.items()}
    if texts.get(_OWN) and texts.get("currency"):
        texts[_OWN] = f"{texts[_OWN]} {texts['currency']}"
    return texts


def _apply(
    db: Connection,
    source: int,
    values: Mapping[str, str | None],
    reset: Collection[str],
    domain: Domain,
) -> None:
    for is_own in False, True:
        some = {name: value for name, value in values.items() if (name == _OWN) == is_own}
        undo = [name for name in reset if (name == _OWN) == is_own]
        if some or undo:
            product = links.product_of(db, source)
            correcting.correct(db, product, some, undo, source if is_own else None, domain)
