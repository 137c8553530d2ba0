"""Which specifications a snippet states, and which of them have a property of their own."""

from msgspec.structs import replace

from specsift.knowledge.unit_codes import unit_codes
from specsift.publish.layout import Layout
from specsift.publish.rdf.mapping import OWN_TERMS
from specsift.publish.rdf.things import mapped_specs
from specsift.records import Product, Quantity, Range, Spec

# The measures that both vocabularies have a property for, with their dimensions.
_MEASURES = {"gr:weight": "mass", "gr:width": "length", "gr:height": "length", "gr:depth": "length"}


def stated_specs(product: Product, layout: Layout) -> list[Spec]:
    """Those that the mapping keeps. One that it renames has the new name as its key."""
    specs = []
    for key, spec in mapped_specs(product.specs, layout, axes=False):
        rule = layout.mapping.rules.get(key)
        if rule and rule.term[0] == ":" and (name := rule.term[1:]) != key:
            spec = replace(spec, key=name.replace("_", " "), attribute=name)
        specs.append(spec)
    return specs


def main_measures(product: Product, layout: Layout) -> dict[str, Spec]:
    """The first weight, width, height and depth that has a fitting unit, by that name."""
    found: dict[str, Spec] = {}
    for term, spec in _by_term(product, layout):
        unit = spec.parsed.unit if isinstance(spec.parsed, Quantity | Range) else None
        if unit in unit_codes() and layout.domain.units.dimension(unit or "") == _MEASURES.get(
            term
        ):
            found.setdefault(term.removeprefix("gr:"), spec)
    return found


def main_colour(product: Product, layout: Layout) -> str | None:
    """The first colour stated."""
    return next((s.value for term, s in _by_term(product, layout) if term == "gr:color"), None)


def _by_term(product: Product, layout: Layout) -> list[tuple[str, Spec]]:
    rules = layout.mapping.rules
    return [
        (rule.term if (rule := rules.get(key)) else OWN_TERMS.get(key, ""), spec)
        for key, spec in mapped_specs(product.specs, layout, axes=True)
    ]
