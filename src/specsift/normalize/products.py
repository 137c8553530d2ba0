"""A product with every spec typed and given its attribute."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from specsift.knowledge.domain import Domain
from specsift.knowledge.units import Units
from specsift.normalize.attributes import Key, type_and_attributes, type_of
from specsift.normalize.values import parse_values
from specsift.records import Boolean, Dimensions, Items, Parsed, Product, Quantity, Spec

# A value that stays text may still show sizes: three numbers joined by "x", or two long ones.
_BY = r"[^\dx×*]{0,12}[x×*][^\dx×*]{0,8}"
_SIZES = re.compile(rf"\d{_BY}\d[\d.,/ ]{{0,8}}{_BY}\d|\d{{3}} ?[x×] ?\d{{3}}", re.IGNORECASE)
_IP_CODE = re.compile(r"IP ?[\dX]{2}")
# Sizes that a value is about come at its start.
_SIZES_WITHIN = 60


def typed(product: Product, domain: Domain) -> Product:
    """The product with its type, and `parsed` and `attribute` for all specs and variants."""
    sheets = [product.specs, *(variant.specs for variant in product.variants)]
    pairs = [(spec.key, spec.value) for specs in sheets for spec in specs]
    if not pairs:
        return replace(product, product_type=type_of(product, domain))
    # All values are read together, since each helps to settle the page's number format.
    values = iter(parse_values(pairs, product.language, domain.units, domain.words))
    read = []
    for specs in sheets:
        found, own = _typed_specs(
            specs, [next(values) or _spelt(s) for s in specs], product, domain
        )
        if found and not (product.product_type or product.kind):
            product = replace(product, product_type=found)
        read.append(own)
    variants = [replace(v, specs=own) for v, own in zip(product.variants, read[1:], strict=True)]
    return replace(product, specs=read[0], variants=tuple(variants))


def _spelt(spec: Spec) -> Parsed | None:
    """Sentences spell numbers out, and their reader has typed those already."""
    return spec.parsed if spec.origin == "prose" else None


def _typed_specs(
    specs: Sequence[Spec], values: Sequence[Parsed | None], product: Product, domain: Domain
) -> tuple[str | None, tuple[Spec, ...]]:
    keys = [
        Key(spec.key, spec.group, _measures(value, domain.units) if value else _shape(spec.value))
        for spec, value in zip(specs, values, strict=True)
    ]
    found, names = type_and_attributes(product, keys, domain)
    return found, tuple(
        replace(spec, attribute=name, parsed=value and _fitting(value, name, domain))
        for spec, name, value in zip(specs, names, values, strict=True)
    )


def _shape(text: str) -> str | None:
    if _IP_CODE.match(text):
        return "ip_code"
    return "dimensions" if _SIZES.search(text, 0, _SIZES_WITHIN) else None


def _measures(value: Parsed, units: Units) -> str | None:
    """The dimension or shape of a value, which a list has if all its items do."""
    if isinstance(value, Boolean):
        return "boolean"
    if isinstance(value, Items):
        found = {None if isinstance(item, str) else _measures(item, units) for item in value.items}
        return found.pop() if len(found) == 1 else None
    dimension = units.dimension(value.unit) if value.unit else None
    if isinstance(value, Dimensions) and dimension in (None, "length", "pixels"):
        return "dimensions"
    return dimension or ("count" if isinstance(value, Quantity) else None)


def _fitting(value: Parsed, name: str, domain: Domain) -> Parsed | None:
    """The value, unless it makes a number of an identifier."""
    attribute = domain.attributes.get(name)
    if not attribute or attribute.kind != "identifier" or isinstance(value, Boolean):
        return value
    textual = isinstance(value, Items) and all(isinstance(item, str) for item in value.items)
    return value if textual else None
