"""A product's specifications by attribute, and each attribute as one cell of a table."""

import math
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import words_of
from specsift.knowledge.units import Units
from specsift.knowledge.words import Words
from specsift.normalize.axes import axes_of
from specsift.normalize.conversion import (
    Measure,
    agree,
    common_unit,
    converted,
    measures_in,
    wording,
)
from specsift.normalize.money import amount_of
from specsift.normalize.values import parse_value
from specsift.records import (
    Cell,
    Failure,
    Items,
    Merged,
    Product,
    Quantity,
    SourcedSpec,
    Spec,
    Variant,
)

Facts = dict[str, list[Spec]]

_OWN_FIELDS = ("sku", "mpn", "gtin", "price")
# Past this many different values of one attribute, only identical ones are merged.
_MAX_COMPARED = 20
_LATER_MEASURE = re.compile(r"(?<=[\s(/])\d[\d.,]* ?[^\d\s()/,;]+")
# A page that restates a measure in another unit rounds it by less than this.
_ROUNDING = 0.02


def models_of(product: Product) -> Iterator[Product]:
    """The things that a record describes, one for each row of a table."""
    if stands_alone(product):
        yield replace(product, variants=()) if product.variants else product
    yield from variants_of(product)


def stands_alone(product: Product) -> bool:
    """Whether the product counts by itself: its variants, if any, are described but not sold."""
    return not product.variants or (_is_sold(product) and not any(map(_is_sold, product.variants)))


def variants_of(product: Product) -> Iterator[Product]:
    """Each variant with what is common to all. A name such as "XL" follows the product's."""
    is_stocked_apart = any(variant.availability for variant in product.variants)
    for variant in product.variants:
        own = {spec.attribute for spec in variant.specs}
        specs = (*variant.specs, *(spec for spec in product.specs if spec.attribute not in own))
        fields = {field: getattr(variant, field) for field in _OWN_FIELDS}
        fields |= {"url": variant.url or product.url, "image": variant.image or product.image}
        if is_stocked_apart:
            fields |= {"availability": variant.availability, "backorder": variant.backorder}
        name, currency = variant.name, variant.currency or product.currency
        if product.name and set(words_of(name)).isdisjoint(words_of(product.name)):
            name = f"{product.name} - {name}"
        yield replace(product, name=name, currency=currency, variants=(), specs=specs, **fields)


def _is_sold(thing: Product | Variant) -> bool:
    return any(getattr(thing, field) for field in _OWN_FIELDS)


def spec_source(product: Product, spec: Spec) -> str:
    """The page or file that states a specification. A catalogue's product may have several."""
    if isinstance(product, Merged) and isinstance(spec, SourcedSpec):
        return next((s.source for s in product.sources if s.id == spec.source_id), product.source)
    return product.source


def facts_of(product: Product, domain: Domain) -> Facts:
    """The specifications under each attribute. Dimensions also give the axes not stated apart."""
    facts: Facts = {}
    for spec in product.specs:
        facts.setdefault(spec.attribute or spec.key, []).append(spec)
    stated = set(facts)
    for spec in product.specs:
        for axis in axes_of(spec, domain):
            if axis.attribute and axis.attribute not in stated:
                facts.setdefault(axis.attribute, []).append(axis)
    return facts


def field_of(record: Product | Failure, field: str) -> str | None:
    """A field's text. `offers` has a line for each seller of a catalogue's product."""
    if field != "offers":
        return getattr(record, field, None)
    sources = record.sources if isinstance(record, Merged) else ()
    offers = (
        " ".join(filter(None, (f"{s.site or s.source}:", s.price, s.currency, s.availability)))
        for s in sources
        if s.price and not s.vanished_at
    )
    return "\n".join(offers) or None


def field_spec(product: Product, field: str) -> Spec | None:
    """One of the product's own fields, such as its brand, in the form of a specification."""
    value = field_of(product, field)
    if not value:
        return None
    if field == "price" and (amount := price_number(value)) is not None:
        parsed = Quantity(amount, product.currency)
        value = f"{value} {product.currency or ''}".strip()
        return Spec(key=field, value=value, attribute=field, parsed=parsed)
    return Spec(key=field, value=value, attribute=field)


def price_number(price: str) -> float | None:
    """A record's price as a number, if it is the decimal string that it should be."""
    amount = amount_of(price)
    return None if amount is None else float(amount)


def unit_for(
    attribute: str, measures: Sequence[Measure], domain: Domain, system: str | None
) -> str | None:
    """The one unit for an attribute's values. Prices have one only if they share a currency."""
    if attribute == "price":
        currencies = {measure.unit for measure in measures}
        return currencies.pop() if len(currencies) == 1 else None
    known = domain.attributes.get(attribute)
    return common_unit(measures, domain.units, system, known.unit if known else None)


def cell_of(specs: Sequence[Spec], unit: str | None, units: Units, words: Words) -> Cell:
    """The specifications of one attribute in `unit`. Those that disagree each get a line."""
    distinct = _distinct(specs, unit, units, words)
    cells = [_shown(spec, unit, units, words) for spec in distinct]
    if len(cells) == 1:
        return replace(cells[0], specs=tuple(specs))
    lines = (label + cell.text for label, cell in zip(_labels(distinct), cells, strict=True))
    return Cell(text="\n".join(lines), specs=tuple(specs))


def _distinct(specs: Sequence[Spec], unit: str | None, units: Units, words: Words) -> list[Spec]:
    """One of each group that agrees: the one printed in `unit`, if there is such."""
    kept: list[Spec] = []
    for spec in {(spec.value, spec.parsed): spec for spec in specs}.values():
        twins = (
            n
            for n, other in enumerate(kept[:_MAX_COMPARED])
            if agree(spec, other, units) or _are_restated_alike(spec, other, units, words)
        )
        if (twin := next(twins, None)) is None:
            kept.append(spec)
        elif any(measure.unit == unit for measure in measures_in(spec.parsed)):
            kept[twin] = spec
    return kept


def _are_restated_alike(one: Spec, other: Spec, units: Units, words: Words) -> bool:
    """Whether two differ only as '49.5 cm (19.5")' and '49.41 cm (19.5")' do, by rounding."""
    first, second = one.parsed, other.parsed
    if not (isinstance(first, Quantity) and isinstance(second, Quantity)):
        return False
    level = converted(second, first.unit, units) if first.unit else second
    if (
        not (isinstance(level, Quantity) and _is_rounding(level, first))
        or level.bound != first.bound
    ):
        return False
    shared = {first, *_later_measures(one, words)} & {second, *_later_measures(other, words)}
    return any(units.dimension(m.unit or "") == units.dimension(first.unit or "") for m in shared)


def _labels(specs: list[Spec]) -> list[str]:
    """What tells several values apart: their keys, else their conditions or sections."""
    for field in "key", "condition", "group":
        names = [getattr(spec, field) for spec in specs]
        if len(set(names)) > 1:
            return [f"{name}: " if name else "" for name in names]
    return [""] * len(specs)


def _shown(spec: Spec, unit: str | None, units: Units, words: Words) -> Cell:
    if spec.parsed is None:
        return Cell(text=spec.value)
    parsed = converted(spec.parsed, unit, units) if unit else spec.parsed
    if isinstance(parsed, Quantity) and parsed != spec.parsed:
        parsed = _as_restated(parsed, spec, words)
    if spec.attribute == "price" or (isinstance(parsed, Items) and not any(measures_in(parsed))):
        return Cell(text=spec.value, parsed=parsed)
    if isinstance(parsed, Items) and "\n" in spec.value:
        return Cell(text="\n".join(map(wording, parsed.items)), parsed=parsed)
    return Cell(text=wording(parsed), parsed=parsed)


def _as_restated(exact: Quantity, spec: Spec, words: Words) -> Quantity:
    """The 27 in of '68.6 cm (27")', and not the 27.01 that converting gives."""
    near = (printed for printed in _later_measures(spec, words) if _is_rounding(printed, exact))
    return replace(exact, value=next(near, exact).value)


def _later_measures(spec: Spec, words: Words) -> Iterator[Quantity]:
    parsed = (
        parse_value(text, spec.key, words=words) for text in _LATER_MEASURE.findall(spec.value)
    )
    return (measure for measure in parsed if isinstance(measure, Quantity))


def _is_rounding(one: Quantity, other: Quantity) -> bool:
    return one.unit == other.unit and math.isclose(one.value, other.value, rel_tol=_ROUNDING)
