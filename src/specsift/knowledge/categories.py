"""The categories of a pack, read from its `categories.txt`: what keys mean in each."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from msgspec import Struct

from specsift.knowledge.packfile import Entry, as_name

# The category whose meanings hold for every product.
ANY = "any"
# What a value can be besides a measure of some dimension: "dimensions" are sizes joined by "by".
SHAPES = ("dimensions", "count", "boolean", "ip_code")
# The condition that the product has no spec of the attribute meant.
ALONE = "alone"


class Category(Struct, frozen=True, dict=True):
    """A kind of product, and the attributes that matter most for it.

    `meanings` gives the attribute meant by a vaguer one under a condition: a dimension, one of
    `SHAPES`, `ALONE`, or None for always.
    """

    name: str
    attributes: tuple[str, ...] = ()
    meanings: Mapping[tuple[str, str | None], str] = {}

    @cached_property
    def attribute_set(self) -> frozenset[str]:
        """The `attributes`, to compare with a product's."""
        return frozenset(self.attributes)

    @cached_property
    def stand_ins(self) -> list[tuple[str, str]]:
        """The meanings that hold if `ALONE`, in the order written."""
        return [(name, meant) for (name, when), meant in self.meanings.items() if when == ALONE]


def read_categories(
    entries: Iterable[Entry],
    earlier: Mapping[str, Category],
    attributes: Collection[str],
    dimensions: Collection[str],
) -> dict[str, Category]:
    """The earlier categories, with those that the entries add or extend."""
    listed = {name: list(category.attributes) for name, category in earlier.items()}
    meanings = {name: dict(category.meanings) for name, category in earlier.items()}
    for entry in entries:
        if not entry.section:
            raise entry.mistake("this line has no category; put a line such as [monitor] above it")
        category = as_name(entry.section)
        own, meant = listed.setdefault(category, []), meanings.setdefault(category, {})
        if entry.name == "attributes":
            own += [known_attribute(entry, item, attributes) for item in entry.items]
        else:
            target = known_attribute(entry, entry.text, attributes)
            meant[_premise(entry, attributes, dimensions)] = target
    return {
        name: Category(name, tuple(dict.fromkeys(own)), meanings[name])
        for name, own in listed.items()
    }


def known_attribute(entry: Entry, text: str, attributes: Collection[str]) -> str:
    """The attribute that a text on an entry's line names. Raises FormatError if there is none."""
    name = text if text in attributes else as_name(text)
    if name not in attributes:
        raise entry.unknown("attribute", name, attributes, "define it in attributes.txt")
    return name


def _premise(
    entry: Entry, attributes: Collection[str], dimensions: Collection[str]
) -> tuple[str, str | None]:
    """The attribute and condition of `size`, `size if length` or `net_weight if alone`."""
    name, conditional, condition = entry.name.partition("_if_")
    if conditional and condition not in dimensions and condition not in (*SHAPES, ALONE):
        raise entry.unknown("condition", condition, (ALONE, *SHAPES, *dimensions))
    return known_attribute(entry, name, attributes), condition or None
