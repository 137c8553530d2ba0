"""Sources as the user's corrections leave them."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from specsift.catalog.source_rows import Edit, StoredSource
from specsift.knowledge.folding import fold_key
from specsift.records import Spec


def attribute(spec: Spec) -> str:
    """The name under which a specification is merged and found."""
    return spec.attribute or fold_key(spec.key).replace(" ", "_")


def corrected(members: Sequence[StoredSource]) -> Sequence[StoredSource]:
    """One product's sources, each with its own corrections and then the product's."""
    if not any(entry.edits for entry in members):
        return members
    shared = of_product(members)
    return [edited(own(entry), shared) for entry in members]


def of_product(members: Sequence[StoredSource]) -> dict[str, Edit]:
    """The corrections of a whole product. Where joined products had both one, the later holds."""
    edits = [item for entry in members for item in entry.edits.items() if not item[1].is_own]
    return dict(sorted(edits, key=lambda item: item[1].at))


def own(entry: StoredSource) -> StoredSource:
    """A source with the corrections that concern it alone."""
    return edited(entry, {name: edit for name, edit in entry.edits.items() if edit.is_own})


def edited(entry: StoredSource, edits: Mapping[str, Edit]) -> StoredSource:
    """A source with these corrections carried out. A corrected pair keeps its position."""
    if not edits:
        return entry
    fields: dict[str, Any] = {n[1:]: edit.value for n, edit in edits.items() if n.startswith(":")}
    if "availability" in fields:
        fields["backorder"] = False
    waiting = {name: edit.spec for name, edit in edits.items() if edit.spec}
    specs = [
        waiting.pop(name, None) if (name := attribute(spec)) in edits else spec
        for spec in entry.record.specs
    ]
    kept = tuple(filter(None, [*specs, *waiting.values()]))
    return replace(entry, record=replace(entry.record, specs=kept, **fields))
