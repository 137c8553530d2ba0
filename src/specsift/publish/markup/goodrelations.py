"""A product in GoodRelations' terms alone, with no class or property of the user's."""

from collections.abc import Iterator

from specsift.normalize.stock import stock_term
from specsift.publish.layout import Layout
from specsift.publish.markup.scope import Scope, texts
from specsift.publish.markup.sheets import main_colour, main_measures, stated_specs
from specsift.publish.rdf.offers import price_statements, stock_statements
from specsift.publish.rdf.terms import IRI, PREFIXES, TEXT, web_address
from specsift.publish.rdf.things import FIELD_TERMS, amount_text, as_product, gtin_term, identity
from specsift.publish.rdf.values import float_statements, unit_code
from specsift.records import Product, Quantity, Range, Spec


def scopes(product: Product, layout: Layout) -> Iterator[Scope]:
    """The product, then each variant. One that is for sale stands inside its offering."""
    if not product.variants:
        yield _offered(product, _product(product, layout, layout.models))
        return
    # Only a model can be a variant, or have any.
    iri = f"#product-{identity(product)}"
    yield _offered(product, _product(product, layout, True)._replace(iri=iri))
    for variant in product.variants:
        model = as_product(variant, product)
        scope = _product(model, layout, True)
        scope.said.append(("gr:isVariantOf", iri, IRI))
        yield _offered(model, scope)


def _product(product: Product, layout: Layout, is_model: bool) -> Scope:
    said = texts({term: getattr(product, field) for field, term in FIELD_TERMS.items()})
    said += [(*gtin_term(product.gtin), TEXT)] if product.gtin else []
    said += texts({"gr:color": main_colour(product, layout)})
    said += texts({"foaf:depiction": web_address(product.image)}, IRI)
    held = []
    if product.brand:
        held.append(("gr:hasBrand", Scope("gr:Brand", texts({"gr:name": product.brand}), [])))
    for name, spec in main_measures(product, layout).items():
        held.append((f"gr:{name}", _value(spec, layout)[1]))
    held += [_value(spec, layout) for spec in stated_specs(product, layout)]
    return Scope("gr:ProductOrServiceModel" if is_model else "gr:Individual", said, held)


def _value(spec: Spec, layout: Layout) -> tuple[str, Scope]:
    said = texts({"gr:name": spec.key, "gr:description": spec.value})
    measure = spec.parsed
    if isinstance(measure, Quantity | Range) and (code := unit_code(measure, spec, layout.domain)):
        said += [*float_statements(measure), ("gr:hasUnitOfMeasurement", code, TEXT)]
        return "gr:quantitativeProductOrServiceProperty", Scope(
            "gr:QuantitativeValueFloat", said, []
        )
    return "gr:qualitativeProductOrServiceProperty", Scope("gr:QualitativeValue", said, [])


def _offered(product: Product, scope: Scope) -> Scope:
    held = []
    if price := amount_text(product.price):
        held.append(
            ("gr:hasPriceSpecification", Scope.of(price_statements(price, product.currency)))
        )
    if stock := stock_term(product):
        held.append(("gr:hasInventoryLevel", Scope.of(stock_statements(stock))))
    selling = "gr:hasBusinessFunction", f"{PREFIXES['gr']}Sell", IRI
    return Scope("gr:Offering", [selling], [*held, ("gr:includes", scope)]) if held else scope
