"""An ontology's own classes and properties, chosen from what its products say."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from specsift.publish.layout import Layout
from specsift.publish.rdf.mapping import (
    DATATYPE,
    OWN_KINDS,
    OWN_TERMS,
    QUALITATIVE,
    QUANTITATIVE,
    MappingRule,
)
from specsift.publish.rdf.terms import TERM, TEXT, TYPE, Node, class_name, last_step
from specsift.records import Boolean, Items, Product, Quantity, Spec

# A longer text is a sentence, which no two products share, and so no value to name.
_MAX_VALUE = 60
_KNOWN_KINDS = {"measure": QUANTITATIVE, "count": QUANTITATIVE}
_KNOWN_KINDS |= {"identifier": DATATYPE, "boolean": DATATYPE}
_EXAMPLE_CHARS = 60


class Property(NamedTuple):
    """What an attribute's values are written as.

    `term` and `kind` serve GoodRelations. `plain` is the datatype property for a plain ontology and
    for things that are no products, whose numbers are in `unit`.
    """

    term: str
    kind: str
    plain: str
    unit: str | None


class _Tally:
    """What has been seen of one attribute."""

    __slots__ = ("first", "in_goodrelations", "in_plain", "kinds", "units")

    def __init__(self, first: Spec) -> None:
        self.first = first
        self.kinds = dict.fromkeys((QUANTITATIVE, QUALITATIVE, DATATYPE), 0)
        self.units: Counter[str | None] = Counter()
        self.in_goodrelations = self.in_plain = False


class Schema:
    """Shown every product first, it then gives each attribute's property."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._tallies: dict[str, _Tally] = {}
        self._class_nodes: dict[str, tuple[str, bool]] = {}
        #: The name of each class by the one that it would have without a mapping.
        self.classes: dict[str, str] = {}
        #: The attributes that products had before a mapping left any out.
        self.met: set[str] = set()

    def is_plain(self, thing: Product) -> bool:
        """Whether a thing is described without GoodRelations."""
        return bool(thing.kind) or self._layout.vocabulary == "plain"

    def class_of(self, thing: Product) -> str:
        """Its kind, or else its category's last step, or else `Product`."""
        label = thing.kind or last_step(thing.category or "")
        label = label if any(map(str.isalnum, label)) else "Product"
        usual = class_name(label)
        name = self.classes[usual] = self._layout.mapping.classes.get(usual.lower(), usual)
        described = label if name == usual else name, not self.is_plain(thing)
        self._class_nodes.setdefault(f":{name}", described)
        return f":{name}"

    def see(self, specs: Iterable[tuple[str, Spec]], is_plain: bool) -> None:
        """Count one thing's values, each under its attribute's name."""
        for key, spec in specs:
            tally = self._tallies.get(key) or self._tallies.setdefault(key, _Tally(spec))
            tally.kinds[_kind_of(spec)] += 1
            if is_plain:
                tally.in_plain = True
                if type(spec.parsed) is Quantity:
                    tally.units[spec.parsed.unit] += 1
            else:
                tally.in_goodrelations = True

    def properties(self) -> dict[str, Property]:
        """Each attribute's property. Attributes that share a name share its kind and unit."""
        rules = {key: self._rule(key) for key in self._tallies}
        kinds = {rule.term: rule.kind for rule in rules.values() if rule.kind}
        terms = {rule.term for key, rule in rules.items() if self._tallies[key].in_goodrelations}
        units: dict[str, str | None] = {}
        properties = {}
        for key, (term, _, unit) in rules.items():
            kind = kinds.setdefault(term, self._kind(key))
            plain = f":{key}" if term in OWN_KINDS else term
            if plain in terms:  # GoodRelations' domain would make a product of whatever has it
                plain += "_value"
            unit = units.setdefault(plain, unit or self._unit(key))
            properties[key] = Property(term, kind, plain, unit)
        return properties

    def declarations(self, properties: dict[str, Property]) -> Iterator[Node]:
        """The classes and properties in use that are not GoodRelations' own."""
        parent = "gr:ProductOrServiceModel" if self._layout.models else "gr:Individual"
        for term, (words, is_product) in sorted(self._class_nodes.items()):
            above = [("rdfs:subClassOf", parent, TERM)] if is_product else []
            yield term, [(TYPE, "owl:Class", TERM), *above, ("rdfs:label", words, TEXT)]
        nodes = {}
        for key, (term, kind, plain, unit) in properties.items():
            tally, known = self._tallies[key], self._layout.domain.attributes.get(key)
            label = ("rdfs:label", known.label if known else tally.first.key, TEXT)
            if tally.in_goodrelations and term not in OWN_KINDS:
                owl = "owl:DatatypeProperty" if kind == DATATYPE else "owl:ObjectProperty"
                above = [("rdfs:subPropertyOf", f"gr:{kind}ProductOrServiceProperty", TERM)]
                nodes[term] = [(TYPE, owl, TERM), *above, label]
            if tally.in_plain:
                measured = [("sift:unit", unit, TEXT)] if unit and tally.units else []
                nodes[plain] = [(TYPE, "owl:DatatypeProperty", TERM), label, *measured]
        yield from sorted(nodes.items())

    def rules(self) -> Iterator[tuple[str, MappingRule | None, str]]:
        """What a mapping file lists: each attribute seen, with an example, and all chosen."""
        chosen, properties = self._layout.mapping.rules, self.properties()
        for key in sorted(properties.keys() | chosen):
            if found := properties.get(key):
                first = self._tallies[key].first
                example = " ".join(f"{first.key}: {first.value}".split())[:_EXAMPLE_CHARS]
                yield key, MappingRule(found.term, found.kind, self._rule(key).unit), example
            else:
                yield key, chosen[key], ""

    def _rule(self, key: str) -> MappingRule:
        term = OWN_TERMS.get(key, f":{key}")
        return self._layout.mapping.rules.get(key) or MappingRule(term, OWN_KINDS.get(term))

    def _kind(self, key: str) -> str:
        """The terminology's word comes first, so that other products do not change the kind."""
        known, kinds = self._layout.domain.attributes.get(key), self._tallies[key].kinds
        return _KNOWN_KINDS.get(known.kind if known else "") or max(kinds, key=kinds.__getitem__)

    def _unit(self, key: str) -> str | None:
        known, seen = self._layout.domain.attributes.get(key), self._tallies[key].units
        if known and known.unit:
            return known.unit
        return seen.most_common(1)[0][0] if seen else None


def _kind_of(spec: Spec) -> str:
    value = spec.parsed or spec.value
    if isinstance(value, Items):
        value = value.items[0] if value.items else ""
    if isinstance(value, str):
        return QUALITATIVE if len(value) <= _MAX_VALUE else DATATYPE
    return DATATYPE if isinstance(value, Boolean) else QUANTITATIVE
