"""Several sources to one product: the maker's word on what it is, each seller's on its price."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from msgspec.structs import asdict

from specsift.catalog import edits
from specsift.catalog.agreement import agree
from specsift.catalog.edits import attribute as attribute
from specsift.catalog.identity import brand_key, is_makers
from specsift.catalog.source_rows import FIELDS, StoredSource, public_id
from specsift.knowledge.units import Units
from specsift.normalize.money import amount_of
from specsift.records import Disagreement, Merged, Source, SourcedSpec, Spec

_Statement = tuple[StoredSource, list[Spec]]

# A note points to a disagreement. The whole values stand in `disagreements`.
_NOTE_CHARS = 60


def merge(members: Sequence[StoredSource], units: Units) -> Merged:
    """The product of these sources."""
    own = {entry.id: edits.own(entry) for entry in members}
    members = ranked(members)
    lead, seller = members[0], _best_seller(members)
    fields: dict[str, Any] = {name: first(members, name) for name in FIELDS}
    fields["name"] = name_of(members)
    for name in "price", "currency", "availability":
        fields[name] = getattr(seller.record, name) if seller else None
    fields["backorder"] = bool(seller and seller.record.backorder)
    disputes = list(_disputes(members, units)) if len(members) > 1 else []
    notes = [_note(statements) for _, statements in disputes]
    if vanished := vanished_at(members):
        notes.append(f"This product vanished on {vanished[:10]}.")
    return Merged(
        id=public_id(lead.product),
        source=lead.record.source,
        url=lead.record.url,
        fetched_at=_time(max(entry.read_at for entry in members)),
        variants=next((e.record.variants for e in members if e.record.variants), ()),
        notes=tuple(notes),
        specs=tuple(_sourced(entry, spec) for entry, spec in chosen_specs(members)),
        sources=tuple(
            _source(own[entry.id], is_makers(entry, _brands(members))) for entry in members
        ),
        disagreements=tuple(
            Disagreement(name, tuple(_sourced(e, spec) for e, specs in stated for spec in specs))
            for name, stated in disputes
        ),
        corrected=tuple(dict.fromkeys(n.lstrip(":") for e in members for n in e.edits)),
        vanished_at=_time(vanished),
        **fields,
    )


def ranked(members: Sequence[StoredSource]) -> list[StoredSource]:
    """As corrected: the maker's first, then those still there, then the fullest."""
    members = edits.corrected(members)
    brands = _brands(members)
    return sorted(
        members,
        key=lambda e: (
            e.kind == "listed",
            not e.is_maker,
            not is_makers(e, brands),
            bool(e.vanished_at),
            -len(e.record.specs),
            e.id,
        ),
    )


def first(members: Sequence[StoredSource], field: str) -> str | None:
    """A field, from the first source that has it."""
    return next((value for entry in members if (value := getattr(entry.record, field))), None)


def name_of(members: Sequence[StoredSource]) -> str | None:
    """The maker's name for it, else the first that begins with its brand, else the first."""
    if members[1:] and not is_makers(members[0], brands := _brands(members)):
        members = sorted(members, key=lambda entry: _first_word(entry) not in brands)
    return first(members, "name")


def vanished_at(members: Sequence[StoredSource]) -> str | None:
    """When the last source vanished, if all have."""
    times = [entry.vanished_at or "" for entry in members]
    return max(times) if all(times) else None


def chosen_specs(members: Sequence[StoredSource]) -> Iterator[tuple[StoredSource, Spec]]:
    """Each attribute as the first source to state it does, unless it was corrected in another."""
    taken: set[str] = set()
    settled = _settled(members) if len(members) > 1 else {}
    for entry in members:
        own = [spec for spec in entry.record.specs if not taken or attribute(spec) not in taken]
        if settled:
            own = [spec for spec in own if settled.get(attribute(spec), entry.id) == entry.id]
        yield from ((entry, spec) for spec in own)
        if entry is not members[-1]:
            taken.update(map(attribute, own))


def _settled(members: Sequence[StoredSource]) -> dict[str, int]:
    """The attributes that the user has corrected, each with the first source where that was."""
    specs = ((entry, spec) for entry in reversed(members) for spec in entry.record.specs)
    return {attribute(spec): entry.id for entry, spec in specs if spec.origin == "user"}


def _brands(members: Sequence[StoredSource]) -> set[str]:
    """The brands stated, or else the names' first words."""
    stated = {brand_key(entry.record.brand) for entry in members} - {""}
    return stated or set(map(_first_word, members))


def _first_word(entry: StoredSource) -> str:
    return brand_key((entry.record.name or "").partition(" ")[0])


def _best_seller(members: Sequence[StoredSource]) -> StoredSource | None:
    """The cheapest that has it in stock, among those with the most trusted one's currency."""
    live = [entry for entry in members if not entry.vanished_at]
    priced = [entry for entry in live if entry.record.price]
    if not priced:
        return next((entry for entry in live if entry.record.availability), None)
    return min(
        (entry for entry in priced if entry.record.currency == priced[0].record.currency),
        key=lambda e: (e.record.availability == "OutOfStock", amount_of(e.record.price) or 0),
    )


def _disputes(
    members: Sequence[StoredSource], units: Units
) -> Iterator[tuple[str, list[_Statement]]]:
    stated: dict[str, dict[int, _Statement]] = {}
    for entry in members:
        for spec in entry.record.specs:
            stated.setdefault(attribute(spec), {}).setdefault(entry.id, (entry, []))[1].append(spec)
    for name in "sku", *_settled(members):  # each seller has its own SKU
        stated.pop(name, None)
    for name, statements in stated.items():
        (lead, taken), *others = statements.values()
        dissent = [
            (entry, specs)
            for entry, specs in others
            if not agree(taken, specs, units, _share_language(lead, entry))
        ]
        if dissent:
            yield name, [(lead, taken), *dissent]


def _share_language(one: StoredSource, other: StoredSource) -> bool:
    return len({one.record.language, other.record.language} - {None}) < 2


def _note(statements: list[_Statement]) -> str:
    said = (f"{_brief(specs)} ({entry.site or entry.record.source})" for entry, specs in statements)
    return f"Sources disagree on {statements[0][1][0].key}: {'; '.join(said)}."


def _brief(specs: list[Spec]) -> str:
    text = " ".join(", ".join(dict.fromkeys(spec.value for spec in specs)).split())
    return text if len(text) <= _NOTE_CHARS else f"{text[:_NOTE_CHARS]}…"


def _sourced(entry: StoredSource, spec: Spec) -> SourcedSpec:
    return SourcedSpec(**asdict(spec), source_id=public_id(entry.id))


def _source(entry: StoredSource, is_maker: bool) -> Source:
    record = entry.record
    return Source(
        id=public_id(entry.id),
        source=record.source,
        url=record.url,
        site=entry.site,
        is_maker=is_maker,
        name=record.name,
        sku=record.sku,
        price=record.price,
        currency=record.currency,
        availability=record.availability,
        backorder=record.backorder,
        priced_at=_time(entry.priced_at),
        first_read_at=datetime.fromisoformat(entry.first_read_at),
        read_at=datetime.fromisoformat(entry.read_at),
        vanished_at=_time(entry.vanished_at),
    )


def _time(stamp: str | None) -> datetime | None:
    return datetime.fromisoformat(stamp) if stamp else None
