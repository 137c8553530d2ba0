"""A product in schema.org's terms."""

from collections.abc import Iterator

from msgspec.structs import replace

from specsift.normalize.conversion import ends_of, number_text, unit_text
from specsift.normalize.stock import stock_term
from specsift.publish.layout import Layout
from specsift.publish.markup.scope import Scope, texts
from specsift.publish.markup.sheets import main_colour, main_measures, stated_specs
from specsift.publish.rdf.terms import IRI, TEXT, Statement, web_address
from specsift.publish.rdf.things import amount_text, as_product
from specsift.publish.rdf.values import unit_code
from specsift.records import Product, Quantity, Range, Spec

NAMESPACE = "https://schema.org/"
#: The kind of an object that JSON writes without quotes.
NUMBER = "xsd:decimal"

_FIELDS = "name", "description", "sku", "mpn", "gtin", "category"


def scopes(product: Product, layout: Layout) -> Iterator[Scope]:
    """The product with its offer, or the group with its variants and their offers."""
    kind = "ProductModel" if layout.models else "Product"
    said = texts({f"schema:{field}": getattr(product, field) for field in _FIELDS})
    links = {"schema:url": web_address(product.url), "schema:image": web_address(product.image)}
    said += texts(links, IRI) + texts({"schema:color": main_colour(product, layout)})
    held = []
    if product.brand:
        held.append(
            ("schema:brand", Scope("schema:Brand", texts({"schema:name": product.brand}), []))
        )
    if not product.variants and (offer := _offer(product)):
        held.append(("schema:offers", Scope("schema:Offer", offer, [])))
    for name, spec in main_measures(product, layout).items():
        held.append((f"schema:{name}", Scope("schema:QuantitativeValue", _value(spec, layout), [])))
    for spec in stated_specs(product, layout):
        named = texts({"schema:name": spec.key, "schema:propertyID": spec.attribute})
        value = Scope("schema:PropertyValue", named + _value(spec, layout), [])
        held.append(("schema:additionalProperty", value))
    for model in _models(product):
        held += [("schema:hasVariant", scope) for scope in scopes(model, layout)]
    yield Scope(f"schema:{'ProductGroup' if product.variants else kind}", said, held)


def _models(group: Product) -> Iterator[Product]:
    """The members of a group, which is not for sale itself. Its stock holds if none has its own.

    If only the page's product has a price, that product is a member too: whose price it is, the
    page does not say.
    """
    if group.variants and group.price and not any(variant.price for variant in group.variants):
        yield replace(group, variants=(), specs=(), description=None, category=None)
    is_stocked_apart = any(variant.availability for variant in group.variants)
    for variant in group.variants:
        model = as_product(variant, group)
        if model.price and not is_stocked_apart:
            model = replace(model, availability=group.availability, backorder=group.backorder)
        yield replace(model, currency=model.currency or group.currency)


def _offer(product: Product) -> list[Statement]:
    price = amount_text(product.price)
    stock = (term := stock_term(product)) and NAMESPACE + term
    said = texts({"schema:price": price, "schema:priceCurrency": price and product.currency})
    return said + texts({"schema:availability": stock}, IRI)


def _value(spec: Spec, layout: Layout) -> list[Statement]:
    """Numbers with their unit and the printed words, or else only those words."""
    measure = spec.parsed
    if isinstance(measure, Quantity) and not measure.bound:
        numbers = {"schema:value": measure.value}
    elif isinstance(measure, Quantity | Range):
        ends = zip(("schema:minValue", "schema:maxValue"), ends_of(measure), strict=True)
        numbers = {term: end for term, end in ends if end is not None}
    else:
        return [("schema:value", spec.value, TEXT)]
    words = {
        "schema:unitCode": unit_code(measure, spec, layout.domain),
        "schema:unitText": unit_text(measure.unit),
        "schema:description": spec.value,
    }
    return [(term, number_text(n), NUMBER) for term, n in numbers.items()] + texts(words)
