"""One specification's value as objects: quantities, named values or literals."""

from collections.abc import Iterator
from zlib import crc32

from specsift.knowledge.domain import Domain
from specsift.knowledge.unit_codes import ONE, unit_codes
from specsift.normalize.conversion import (
    Measure,
    converted,
    ends_of,
    number_text,
    wording,
)
from specsift.publish.rdf.mapping import BRAND, DATATYPE, OWN_KINDS, QUANTITATIVE
from specsift.publish.rdf.schema import Property
from specsift.publish.rdf.terms import TERM, TEXT, TYPE, Node, Statement, value_name
from specsift.records import Boolean, Dimensions, Items, Parsed, Quantity, Range, Spec

INDIVIDUAL = TYPE, "owl:NamedIndividual", TERM

_FLOAT, _DECIMAL = "xsd:float", "xsd:decimal"
# So many named values are remembered. One that is forgotten is only described again.
_REMEMBERED = 50_000


class Values:
    """Gives statements about a thing, and gathers in `nodes` the individuals that they name.

    With `comparable`, each quantity is also given in its dimension's reference unit.
    """

    def __init__(self, domain: Domain, comparable: bool) -> None:
        self.nodes: list[Node] = []
        self._domain = domain
        self._comparable = comparable
        self._named: set[str] = set()

    def said(self, subject: str, to: Property, spec: Spec) -> list[Statement]:
        """A specification in GoodRelations' terms. A value of another kind is kept as its text."""
        if to.kind == QUANTITATIVE:
            mark = crc32(f"{spec.key}\0{spec.value}".encode(errors="replace"))
            stem = f"{subject}/{to.term.partition(':')[2]}/{mark:08x}"
            return [(to.term, name, TERM) for name in self._quantities(stem, spec)]
        if to.term == BRAND:
            return [self.brand(spec.value)]
        if to.kind != DATATYPE:
            texts = (text for _, text in _items(spec))
            return [(to.term, self.named(f"value/{to.term[1:]}", t), TERM) for t in texts]
        if to.term in OWN_KINDS:  # these take only strings
            return [(to.term, text, TEXT) for _, text in _items(spec)]
        return [(to.term, *_literal(item, text, None)) for item, text in _items(spec)]

    def said_plainly(self, to: Property, spec: Spec) -> list[Statement]:
        """A specification as literals. Only a number in the property's unit stands bare."""
        items, units = _items(spec), self._domain.units
        if to.unit:
            items = [(item and converted(item, to.unit, units), text) for item, text in items]
        return [(to.plain, *_literal(item, text, to.unit)) for item, text in items]

    def brand(self, name: str) -> Statement:
        """That a product has this brand."""
        return BRAND, self.named("brand", name, "gr:Brand"), TERM

    def named(self, folder: str, text: str, kind: str = "gr:QualitativeValue") -> str:
        """The individual that all products share for a text."""
        name = f":{folder}/{value_name(text)}"
        if name not in self._named:
            if len(self._named) == _REMEMBERED:
                self._named.clear()
            self._named.add(name)
            labels = ("gr:name", text, TEXT), ("rdfs:label", text, TEXT)
            self.nodes.append((name, [INDIVIDUAL, (TYPE, kind, TERM), *labels]))
        return name

    def _quantities(self, stem: str, spec: Spec) -> Iterator[str]:
        parts = list(_parts(spec))
        for number, (measure, text, position) in enumerate(parts, 1):
            kind = "gr:QuantitativeValueFloat" if measure else "gr:QuantitativeValue"
            said = [(TYPE, kind, TERM), ("rdfs:label", text, TEXT)]
            if measure:
                said += self._measured(measure, spec)
            if position:
                said.append(("sift:position", str(position), "xsd:integer"))
            name = f"{stem}-{number}" if len(parts) > 1 else stem
            self.nodes.append((name, said))
            yield name

    def _measured(self, measure: Quantity | Range, spec: Spec) -> list[Statement]:
        said = float_statements(measure)
        if code := unit_code(measure, spec, self._domain):
            said.append(("gr:hasUnitOfMeasurement", code, TEXT))
        elif measure.unit:
            said.append(("sift:unitText", measure.unit, TEXT))
        return said + self._in_reference_unit(measure) if self._comparable else said

    def _in_reference_unit(self, measure: Quantity | Range) -> list[Statement]:
        units, unit = self._domain.units, measure.unit
        base = units.base(unit) if unit and units.dimension(unit) else unit
        said = [
            (
                term,
                number_text(units.convert(n, unit, base) if unit and base != unit and base else n),
                _DECIMAL,
            )
            for term, n in _ends(measure, "sift:min", "sift:max")
        ]
        if type(measure) is Quantity and not measure.bound:
            said.append(("sift:amount", said[0][1], _DECIMAL))
        return [*said, ("sift:unit", base, TEXT)] if base else said


def float_statements(measure: Quantity | Range) -> list[Statement]:
    """A quantity's number, a range's ends or a bound's one end, in GoodRelations' terms."""
    if isinstance(measure, Quantity) and not measure.bound:
        return [("gr:hasValueFloat", number_text(measure.value), _FLOAT)]
    ends = _ends(measure, "gr:hasMinValueFloat", "gr:hasMaxValueFloat")
    return [(term, number_text(number), _FLOAT) for term, number in ends]


def _ends(measure: Quantity | Range, *terms: str) -> list[tuple[str, float]]:
    ends = zip(terms, ends_of(measure), strict=True)
    return [(term, number) for term, number in ends if number is not None]


def unit_code(measure: Measure, spec: Spec, domain: Domain) -> str | None:
    """A value's UN/CEFACT code. A weight that is printed without its unit is no count."""
    if measure.unit:
        return unit_codes().get(measure.unit)
    known = domain.attributes.get(spec.attribute or "")
    return None if known and known.kind == "measure" else ONE


def _items(spec: Spec) -> list[tuple[Parsed | None, str]]:
    """A list's items, or else the value, each with its text."""
    if isinstance(spec.parsed, Items) and spec.parsed.items:
        return [(None if isinstance(i, str) else i, wording(i)) for i in spec.parsed.items]
    return [(spec.parsed, spec.value)]


def _parts(spec: Spec) -> Iterator[tuple[Quantity | Range | None, str, int]]:
    """Each item's measure and text. Dimensions give one for each side, with its position."""
    for item, text in _items(spec):
        if isinstance(item, Dimensions):
            for position, side in enumerate(item.values, 1):
                yield Quantity(side, item.unit), text, position
        else:
            yield item if isinstance(item, Quantity | Range) else None, text, 0


def _literal(item: Parsed | None, text: str, unit: str | None) -> tuple[str, str]:
    if isinstance(item, Boolean):
        return "true" if item.value else "false", "xsd:boolean"
    if isinstance(item, Quantity) and item.unit == unit and not item.bound:
        return number_text(item.value), "xsd:integer" if type(item.value) is int else _DECIMAL
    return text, TEXT
