"""Products to the nodes of an OWL 2 DL ontology, in flat memory."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

from msgspec.structs import replace

from specsift.normalize.cells import spec_source
from specsift.publish.internal import PublicRecords
from specsift.publish.layout import Layout
from specsift.publish.rdf.mapping import mapping_lines
from specsift.publish.rdf.offers import offerings
from specsift.publish.rdf.schema import Property, Schema
from specsift.publish.rdf.terms import (
    IRI,
    PREFIXES,
    TERM,
    TEXT,
    TYPE,
    Node,
    Statement,
    digest,
    web_address,
)
from specsift.publish.rdf.things import (
    FIELD_TERMS,
    REMOVABLE,
    amount_text,
    as_product,
    gtin_term,
    identity,
    key_of,
    mapped_specs,
    things_of,
)
from specsift.publish.rdf.values import INDIVIDUAL, Values
from specsift.publish.terminal import printable
from specsift.records import Failure, Merged, Product, Spec

_COMMON = {
    "owl:AnnotationProperty": "foaf:page sift:source sift:unit sift:unitText sift:position",
    "owl:ObjectProperty": "foaf:depiction sift:variantOf",
    "owl:DatatypeProperty": """
        sift:name sift:description sift:category sift:brand sift:sku sift:mpn sift:gtin sift:price
        sift:currency sift:availability sift:vanished""",
}
_GOODRELATIONS = {
    "owl:Class": """
        Individual ProductOrServiceModel QuantitativeValue QuantitativeValueFloat QualitativeValue
        Brand Offering UnitPriceSpecification BusinessEntity""",
    "owl:ObjectProperty": """
        quantitativeProductOrServiceProperty qualitativeProductOrServiceProperty weight width height
        depth hasBrand isVariantOf includes offers hasBusinessFunction hasPriceSpecification
        hasInventoryLevel""",
    "owl:DatatypeProperty": """
        datatypeProductOrServiceProperty name description category color condition
        hasMPN hasStockKeepingUnit hasEAN_UCC-13 hasGTIN-8 hasGTIN-14 hasValueFloat hasMinValueFloat
        hasMaxValueFloat hasUnitOfMeasurement hasCurrency hasCurrencyValue""",
    "owl:NamedIndividual": "Sell",
}


def header(layout: Layout) -> Iterator[Node]:
    """The ontology's own node, whose IRI is the base, then the borrowed terms."""
    is_plain = layout.vocabulary == "plain"
    imports = [] if is_plain else [("owl:imports", PREFIXES["gr"].rstrip("#"), IRI)]
    yield ":", [(TYPE, "owl:Ontology", TERM), *imports]
    for prefix, kinds in ("", _COMMON), ("gr:", {} if is_plain else _GOODRELATIONS):
        for kind, names in kinds.items():
            yield from ((prefix + name, [(TYPE, kind, TERM)]) for name in names.split())


# Products beyond this many bytes wait on disk.
_IN_MEMORY = 8 * 2**20
_NAMED = 5
_INTERNAL = "A cost, margin, supplier or stock count. To publish it, give it a property."
_PLAIN_FIELDS = (*FIELD_TERMS, "brand", "gtin", "currency", "availability")


class _Thing(NamedTuple):
    """A product or one of its variants, whose `family` is that product."""

    name: str
    owl_class: str
    record: Product
    specs: list[tuple[str, Spec]]
    family: "_Thing | None" = None


class Ontology:
    """Iterating gives the declarations, then each thing's nodes; all records are read first."""

    def __init__(self, records: Iterable[Product | Failure], layout: Layout) -> None:
        self._records = PublicRecords(records, layout)
        self._layout = layout
        self._schema = Schema(layout)

    def __iter__(self) -> Iterator[list[Node]]:
        schema, layout, count = self._schema, self._layout, 0
        with tempfile.SpooledTemporaryFile(_IN_MEMORY) as spool:
            for thing in _surveyed(self._records, schema, layout):
                spool.write(pickle.dumps(thing))
                count += 1
            properties = schema.properties()
            yield [*header(layout), *schema.declarations(properties)]
            describer = _Describer(schema, properties, layout, for_queries=False)
            spool.seek(0)
            for _ in range(count):
                yield describer.nodes(pickle.load(spool))

    def remarks(self) -> list[str]:
        """Afterwards: lines on what was left out, and on the mapping's probable misspellings."""
        known = {
            *self._schema.met,
            *self._records.withheld,
            *self._layout.domain.attributes,
            *REMOVABLE,
        }
        strays = [key for key in self._layout.mapping.rules if key not in known]
        named = ", ".join(strays[:_NAMED]) + (", ..." if len(strays) > _NAMED else "")
        lines = [f"no product has these attributes of the mapping: {named}"] if strays else []
        return lines + self._records.remarks("--mapping")


class QueryGraph:
    """The ontology that queries see, which has comparable numbers and, if need be, facts' sources.

    Once all records have been read, any one of them can be described alone.
    """

    def __init__(self, records: Iterable[Product], layout: Layout, with_facts: bool) -> None:
        self._with_facts = with_facts
        self._layout = layout
        self._schema = schema = Schema(layout)
        for _ in _surveyed(records, schema, layout):
            pass
        #: While these stay the same, so does the description of a product that is unchanged.
        self.properties = schema.properties()
        self.declarations = [*header(layout), *schema.declarations(self.properties)]

    def nodes(self, product: Product) -> list[Node]:
        """One product and its variants, with all the named values that they have."""
        layout = self._layout
        describer = _Describer(
            self._schema, self.properties, layout, for_queries=True, with_facts=self._with_facts
        )
        things = _surveyed([product], Schema(layout), layout)
        return [node for thing in things for node in describer.nodes(thing)]


def write_mapping(
    records: Iterable[Product | Failure], stream: BinaryIO, layout: Layout
) -> list[str]:
    """Write the mapping that these products would get, with the user's choices kept."""
    schema, public = Schema(layout), PublicRecords(records, layout)
    for _ in _surveyed(public, schema, layout):
        pass
    internal = sorted(public.withheld.keys() - layout.mapping.rules.keys())
    rules = [*schema.rules(), *((name, None, _INTERNAL) for name in internal)]
    seen = {name.lower() for name in schema.classes}
    others = {key: name for key, name in layout.mapping.classes.items() if key not in seen}
    lines = mapping_lines(schema.classes | others, rules)
    stream.writelines(printable(line).encode() for line in lines)
    return []


def _surveyed(
    records: Iterable[Product | Failure], schema: Schema, layout: Layout
) -> Iterator[_Thing]:
    """Each product and variant, once the schema has seen it."""
    for product in things_of(records, layout):
        name, owl_class = f":product/{identity(product)}", schema.class_of(product)
        if layout.mapping.rules:
            sheets = (product.specs, *(variant.specs for variant in product.variants))
            schema.met.update(key_of(spec) for sheet in sheets for spec in sheet)
        specs = mapped_specs(product.specs, layout, axes=True)
        schema.see(specs, schema.is_plain(product))
        whole = _Thing(name, owl_class, replace(product, specs=(), variants=()), [])
        yield whole._replace(specs=specs)
        for variant in product.variants:
            own = mapped_specs(variant.specs, layout, axes=True)
            schema.see(own, schema.is_plain(product))
            stated = {key for key, _ in own}
            own += [(key, spec) for key, spec in specs if key not in stated]
            record = replace(
                as_product(variant, product), specs=(), brand=product.brand, url=product.url
            )
            mark = digest(variant.name, variant.sku, variant.gtin, variant.mpn)
            yield _Thing(f"{name}/variant/{mark}", owl_class, record, own, whole)


class _Describer:
    """Says all that is known of one thing after another."""

    def __init__(
        self,
        schema: Schema,
        properties: dict[str, Property],
        layout: Layout,
        for_queries: bool,
        with_facts: bool = False,
    ) -> None:
        self._schema = schema
        self._properties = properties
        self._layout = layout
        self._for_queries = for_queries
        self._with_facts = with_facts
        self._values = Values(layout.domain, for_queries)

    def nodes(self, thing: _Thing) -> list[Node]:
        name, record, values = thing.name, thing.record, self._values
        is_plain = self._schema.is_plain(record)
        nodes = values.nodes = []
        said = [INDIVIDUAL, (TYPE, thing.owl_class, TERM), *_origin(record)]
        said += _plain_fields(record) if is_plain else self._fields(record)
        if thing.family:
            models = self._layout.models and not is_plain
            said.append(("gr:isVariantOf" if models else "sift:variantOf", thing.family.name, TERM))
        for number, (key, spec) in enumerate(thing.specs, 1):
            to = self._properties[key]
            stated = values.said_plainly(to, spec) if is_plain else values.said(name, to, spec)
            said += stated
            if self._with_facts:
                nodes.append((f"{name}/fact/{number}", _fact(thing, spec, stated)))
        if not is_plain:
            nodes += list(offerings(name, record, values, self._for_queries))
        return [(name, list(dict.fromkeys(said))), *nodes]

    def _fields(self, record: Product) -> Iterator[Statement]:
        # Queries are answered without a reasoner, which would infer this.
        yield TYPE, "gr:ProductOrServiceModel" if self._layout.models else "gr:Individual", TERM
        for field, term in FIELD_TERMS.items():
            if text := getattr(record, field):
                yield term, text, TEXT
        if record.gtin:
            yield *gtin_term(record.gtin), TEXT
        if record.brand:
            yield self._values.brand(record.brand)


def _plain_fields(record: Product) -> Iterator[Statement]:
    yield from ((f"sift:{f}", text, TEXT) for f in _PLAIN_FIELDS if (text := getattr(record, f)))
    if price := amount_text(record.price):
        yield "sift:price", price, "xsd:decimal"


def _origin(record: Product) -> Iterator[Statement]:
    if record.name:
        yield "rdfs:label", record.name, TEXT
    for source in (isinstance(record, Merged) and record.sources) or [record]:
        yield "sift:source", source.source, TEXT
        if address := web_address(source.url):
            yield "foaf:page", address, IRI
    if picture := web_address(record.image):
        yield "foaf:depiction", picture, IRI
    if isinstance(record, Merged) and record.vanished_at:
        yield "sift:vanished", record.vanished_at.isoformat(timespec="seconds"), "xsd:dateTime"


def _fact(thing: _Thing, spec: Spec, stated: list[Statement]) -> list[Statement]:
    """Where a specification stands and in which words, beside what it became."""
    texts = {
        "sift:key": spec.key,
        "sift:text": spec.value,
        "sift:source": spec_source((thing.family or thing).record, spec),
        "sift:where": spec.where,
        "sift:sentence": spec.sentence,
    }
    return [
        ("sift:about", thing.name, TERM),
        ("sift:property", stated[0][0], TERM),
        *(("sift:value", value, kind) for _, value, kind in stated),
        *((term, text, TEXT) for term, text in texts.items() if text),
    ]
