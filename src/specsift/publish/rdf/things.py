"""Records as the things that RDF and markup describe, with the user's mapping applied."""

from collections.abc import Iterable, Iterator
from decimal import Decimal, InvalidOperation
from typing import TypeVar

from msgspec.structs import replace

from specsift.normalize.axes import axes_of
from specsift.normalize.conversion import converted
from specsift.publish.layout import Layout
from specsift.publish.rdf.terms import digest, safe_name
from specsift.records import Dimensions, Failure, Merged, Product, Source, Spec, Variant

_Part = TypeVar("_Part", Product, Variant, Source)

#: GoodRelations' property for each of a record's plain fields.
FIELD_TERMS = {
    "name": "gr:name",
    "description": "gr:description",
    "category": "gr:category",
    "sku": "gr:hasStockKeepingUnit",
    "mpn": "gr:hasMPN",
}
#: The fields that a mapping can leave out.
REMOVABLE = (*FIELD_TERMS, "brand", "gtin", "price", "availability", "image", "url")
_GTIN_TERMS = {8: "gr:hasGTIN-8", 12: "gr:hasEAN_UCC-13", 13: "gr:hasEAN_UCC-13"}
# No price has more digits before or after its point.
_MAX_DIGITS = 30


def things_of(records: Iterable[Product | Failure], layout: Layout) -> Iterator[Product]:
    """The records that describe something, which a failure or an error page does not.

    The fields that the mapping leaves out are emptied.
    """
    gone = {field for field in REMOVABLE if layout.mapping.rules.get(field, True) is None}
    for record in records:
        if isinstance(record, Product) and (
            record.name
            or record.specs
            or record.variants
            or record.sku
            or record.gtin
            or record.mpn
        ):
            yield _without(record, gone) if gone else record


def _without(product: Product, gone: set[str]) -> Product:
    def emptied(part: _Part) -> _Part:
        return replace(part, **{f: None for f in part.__struct_fields__ if f in gone})

    if isinstance(product, Merged):
        product = replace(product, sources=tuple(map(emptied, product.sources)))
    return replace(emptied(product), variants=tuple(map(emptied, product.variants)))


def identity(product: Product) -> str:
    """What tells a product from all others in each export: its id, or else its place and name."""
    if product.id:
        return safe_name(product.id)
    # A row that has its own number is the same product wherever it moves in its file.
    place = product.source.partition("#row=")[0] if product.sku or product.gtin else product.source
    return digest(product.url or place, product.sku, product.gtin, product.mpn, product.name)


def as_product(variant: Variant, family: Product) -> Product:
    """One model, with its own identifiers, price and specifications."""
    own = {field: getattr(variant, field) for field in Variant.__struct_fields__}
    return Product(source=family.source, kind=family.kind, **own)


def key_of(spec: Spec) -> str:
    """The name under which a mapping lists a specification's attribute."""
    return safe_name((spec.attribute or spec.key).lower())


def mapped_specs(specs: tuple[Spec, ...], layout: Layout, axes: bool) -> list[tuple[str, Spec]]:
    """The specifications that the mapping keeps, in its units, each with its `key_of`.

    With `axes`, dimensions also give the width, height and depth that are not stated apart.
    """
    keyed = [(key_of(spec), spec) for spec in specs if spec.value]
    rules = layout.mapping.rules
    if axes:
        wholes = [s for key, s in keyed if type(s.parsed) is Dimensions and rules.get(key, True)]
        parts = [(key_of(axis), axis) for s in wholes for axis in axes_of(s, layout.domain)]
        stated = {key for key, _ in keyed} if parts else ()
        keyed += [(key, axis) for key, axis in parts if key not in stated]
    if not rules:
        return keyed
    kept = []
    for key, spec in keyed:
        if (rule := rules.get(key)) and rule.unit and spec.parsed:
            spec = replace(spec, parsed=converted(spec.parsed, rule.unit, layout.domain.units))
        if rule or key not in rules:
            kept.append((key, spec))
    return kept


def gtin_term(gtin: str) -> tuple[str, str]:
    """GoodRelations' property for a GTIN, and the digits for it. A UPC gains a leading zero."""
    return _GTIN_TERMS.get(len(gtin), "gr:hasGTIN-14"), f"0{gtin}" if len(gtin) == 12 else gtin


def amount_text(price: str | None) -> str | None:
    """A price as XML Schema writes a number; None if it is no number."""
    try:
        amount = Decimal(price or "")
    except InvalidOperation:
        return None
    return f"{amount:f}" if amount.is_finite() and abs(amount.adjusted()) < _MAX_DIGITS else None
