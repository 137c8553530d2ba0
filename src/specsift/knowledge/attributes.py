"""The attributes of a pack, read from its `attributes.txt`."""

from collections.abc import Iterable

from msgspec import Struct

from specsift.knowledge.packfile import Entry, as_name
from specsift.knowledge.units import Units

# What an attribute's value is, if it is no measure.
KINDS = ("text", "identifier", "boolean", "count")


class Attribute(Struct, frozen=True, gc=False):
    """A property that products have. `kind` is "measure" if it has a dimension, else in `KINDS`."""

    name: str
    label: str
    section: str
    kind: str = "text"
    dimension: str | None = None
    unit: str | None = None


def read_attributes(entries: Iterable[Entry], units: Units) -> dict[str, Attribute]:
    """The attributes that entries such as `weight: Weight | mass | kg` define."""
    attributes: dict[str, Attribute] = {}
    dimensions = units.dimensions()
    for entry in entries:
        if entry.name in attributes:
            raise entry.mistake(f"{entry.name} is defined twice in this file; remove one")
        if not entry.name.isidentifier():
            raise entry.mistake(f"{entry.name!r} is no name; use letters, digits and underscores")
        attributes[entry.name] = _attribute(entry, units, dimensions)
    return attributes


def _attribute(entry: Entry, units: Units, dimensions: tuple[str, ...]) -> Attribute:
    label, kind, spelling, *more = map(str.strip, " ".join(f"{entry.text}||".split()).split("|"))
    if not label or any(more):
        raise entry.mistake(
            "expected a label, a kind and a unit, as in 'weight: Weight | mass | kg'"
        )
    if "," in label and not kind and label.split(",")[1].strip().lower() in (*KINDS, *dimensions):
        raise entry.mistake("separate the label, kind and unit with |, not with commas")
    if not entry.section:
        raise entry.mistake("this attribute has no section; put a line such as [General] above it")
    kind = kind if kind in KINDS else as_name(kind) or "text"
    if kind in KINDS:
        if spelling:
            raise entry.mistake(f"{kind} has no unit; remove it, or name the unit's dimension")
        return Attribute(entry.name, label, entry.section, kind)
    if kind not in dimensions:
        raise entry.unknown("kind or dimension", kind, (*KINDS, *dimensions))
    unit = units.symbol(spelling) if spelling else None
    if spelling and units.dimension(unit or "") != kind:
        raise entry.unknown(f"unit of {kind}", spelling, units.symbols(kind))
    return Attribute(entry.name, label, entry.section, "measure", kind, unit)
