"""What vague keys such as "Size" mean in a category of product, by `categories.txt`."""

from collections.abc import Sequence

from specsift.knowledge.categories import ANY, SHAPES
from specsift.knowledge.domain import Domain


def specific_attribute(
    name: str, measures: str | None, category: str | None, domain: Domain
) -> str:
    """The attribute that a vague one means, given the value and the category.

    A measure of the wrong dimension gets a name of its own, such as `weight_as_length`.
    """
    if name not in domain.attributes:
        return name
    if measures and (found := _meaning(name, measures, category, domain)):
        return found
    if usual := _meaning(name, None, category, domain):
        name = usual
        if measures and (found := _meaning(name, measures, category, domain)):
            return found
    dimension = domain.attributes[name].dimension
    if dimension and measures and measures != dimension and measures not in SHAPES:
        return f"{name}_as_{measures}"
    return name


def specific_attributes(
    names: Sequence[str], measures: Sequence[str | None], category: str | None, domain: Domain
) -> list[str]:
    """The same for all of a product's keys. A phone's "memory" is RAM if it states its storage."""
    found = []
    for name, measure in zip(names, measures, strict=True):
        meant = specific_attribute(name, measure, category, domain)
        if meant != name and (name, None) in domain.categories[ANY].meanings and meant in names:
            meant = specific_attribute(name, measure, None, domain)
        found.append(meant)
    return found


def with_stand_ins(names: list[str], category: str | None, domain: Domain) -> list[str]:
    """Let a net weight, say, stand for the weight of a product that states no other."""
    stated = set(names)
    replaced: dict[str, str] = {}
    for rules in filter(None, map(domain.categories.get, (category or "", ANY))):
        for name, other in rules.stand_ins:
            if name in stated and other not in stated and name not in replaced:
                replaced[name] = other
                stated.add(other)
    return [replaced.get(name, name) for name in names] if replaced else names


def _meaning(name: str, condition: str | None, category: str | None, domain: Domain) -> str | None:
    own = domain.categories.get(category) if category else None
    found = own.meanings.get((name, condition)) if own else None
    return found or domain.categories[ANY].meanings.get((name, condition))
