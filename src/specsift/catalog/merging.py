"""Several sources to one product: the maker's word on what it is, each seller's on its price."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from msgspec.structs import asdict

from specsift.catalog import edits, voting
from specsift.catalog.edits import attribute as attribute
from specsift.catalog.identity import brand_key, is_makers
from specsift.catalog.source_rows import FIELDS, StoredSource, public_id
from specsift.catalog.voting import Statement, Vote
from specsift.knowledge.units import Units
from specsift.normalize.money import amount_of
from specsift.normalize.terms import fold_name
from specsift.records import Disagreement, Merged, Source, SourcedSpec, Spec

_VOTED = tuple(name for name in FIELDS if name in ("brand", "mpn", "product_type"))

# A note points to a disagreement. The whole values stand in `disagreements`.
_NOTE_CHARS = 60


def merge(members: Sequence[StoredSource], units: Units) -> Merged:
    """The product of these sources, without its variants."""
    own = {entry.id: edits.own(entry) for entry in members}
    members = ranked(members)
    lead, seller = members[0], _best_seller(members)
    fields: dict[str, Any] = {name: first(members, name) for name in FIELDS}
    fields |= {name: voted(members, name) for name in _VOTED if members[2:]}
    fields["name"] = name_of(members)
    for name in "price", "currency", "availability":
        fields[name] = getattr(seller.record, name) if seller else None
    fields["backorder"] = bool(seller and seller.record.backorder)
    specs, votes = chosen_specs(members, units)
    disputes = [(vote.attribute, [vote.taken, *vote.dissent]) for vote in votes]
    brands = _brands(members)
    notes = [_note(statements) for _, statements in disputes]
    if vanished := vanished_at(members):
        notes.append(f"This product vanished on {vanished[:10]}.")
    return Merged(
        id=public_id(lead.product),
        source=lead.record.source,
        url=lead.record.url,
        fetched_at=_time(max(entry.read_at for entry in members)),
        notes=tuple(notes),
        specs=tuple(_sourced(entry, spec) for entry, spec in specs),
        sources=tuple(_source(own[entry.id], is_makers(entry, brands)) for entry in members),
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
            abs(e.id),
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


def voted(members: Sequence[StoredSource], field: str) -> str | None:
    """A field as the maker has it, or else as most sellers do."""
    stated = [(entry, text) for entry in members if (text := getattr(entry.record, field))]
    if len(stated) < 3 or is_makers(stated[0][0], _brands(members)):
        return stated[0][1] if stated else None
    return voting.commonest(stated, brand_key if field == "brand" else fold_name)


def chosen_specs(
    members: Sequence[StoredSource], units: Units
) -> tuple[list[tuple[StoredSource, Spec]], list[Vote]]:
    """Each attribute as the user, the maker or most sellers state it, and the votes in dispute."""
    if len(members) == 1:
        return [(members[0], spec) for spec in members[0].record.specs], []
    brands = _brands(members)
    votes = list(voting.votes(members, lambda entry: is_makers(entry, brands), units))
    # A pair stands where the most trusted source that states its attribute has it.
    waiting: dict[str, list[tuple[StoredSource, Spec]]] = {}
    for name, (entry, specs), _ in votes:
        waiting.setdefault(name, []).extend((entry, spec) for spec in specs)
    taken = {id(spec) for pairs in waiting.values() for _, spec in pairs}
    chosen: dict[int, tuple[StoredSource, Spec]] = {}
    for entry in members:
        for spec in entry.record.specs:
            pairs = [(entry, spec)] if id(spec) in taken else waiting.pop(attribute(spec), [])
            chosen |= {id(pair[1]): pair for pair in pairs}
    return list(chosen.values()), [vote for vote in votes if vote.dissent]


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


def _note(statements: list[Statement]) -> str:
    said = [f"{_brief(specs)} ({entry.site or entry.record.source})" for entry, specs in statements]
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
