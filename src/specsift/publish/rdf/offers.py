"""Prices as GoodRelations offerings, and published price rows as plain facts."""

from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from specsift.normalize.stock import stock_term
from specsift.publish.rdf.terms import (
    IRI,
    TERM,
    TEXT,
    TYPE,
    Node,
    Statement,
    safe_name,
    web_address,
)
from specsift.publish.rdf.things import amount_text
from specsift.publish.rdf.values import INDIVIDUAL, Values
from specsift.records import Merged, PriceRow, Product, Source

_ROW_TEXTS = "product variety category market region unit currency source where".split()


def offerings(subject: str, product: Product, values: Values, exact: bool) -> Iterator[Node]:
    """One offering for each seller that still has a price or says whether it is in stock.

    GoodRelations holds a price as a float, so `exact` adds it as a decimal.
    """
    sellers: list[Source | Product] = [product]
    if isinstance(product, Merged) and product.sources:
        sellers = [source for source in product.sources if not source.vanished_at]
    for seller in sellers:
        if not ((price := amount_text(seller.price)) or seller.availability):
            continue
        address = web_address(seller.url)
        site = urlsplit(address).hostname if address else None
        mark = safe_name(seller.id) if isinstance(seller, Source) else site
        offer = f"{subject}/offer/{mark}" if mark else f"{subject}/offer"
        said = [INDIVIDUAL, (TYPE, "gr:Offering", TERM), ("gr:includes", subject, TERM)]
        said += [("gr:hasBusinessFunction", "gr:Sell", TERM), ("sift:source", seller.source, TEXT)]
        if address:
            said.append(("foaf:page", address, IRI))
        if site:
            shop = values.named("seller", site.removeprefix("www."), "gr:BusinessEntity")
            yield shop, [("gr:offers", offer, TERM)]
        if price:
            said.append(("gr:hasPriceSpecification", f"{offer}/price", TERM))
            decimal = [("sift:amount", price, "xsd:decimal")] if exact else []
            yield f"{offer}/price", price_statements(price, seller.currency) + decimal
        if stock := stock_term(seller):
            said.append(("gr:hasInventoryLevel", f"{offer}/stock", TERM))
            yield f"{offer}/stock", stock_statements(stock)
        yield offer, said


def price_statements(price: str, currency: str | None) -> list[Statement]:
    """What a price specification says."""
    said = [(TYPE, "gr:UnitPriceSpecification", TERM), ("gr:hasCurrencyValue", price, "xsd:float")]
    return [*said, ("gr:hasCurrency", currency, TEXT)] if currency else said


def stock_statements(availability: str) -> list[Statement]:
    """What an inventory level says: at least one, or none. Its name tells a pre- or back order."""
    said = [(TYPE, "gr:QuantitativeValueFloat", TERM), ("gr:name", availability, TEXT)]
    if availability == "InStock":
        return [*said, ("gr:hasMinValueFloat", "1", "xsd:float")]
    return [*said, ("gr:hasValueFloat", "0", "xsd:float")]


def price_nodes(rows: Iterable[PriceRow]) -> Iterator[Node]:
    """Each row of a price bulletin, with a property for each of its fields."""
    for number, row in enumerate(rows, 1):
        said = [(TYPE, "sift:PriceRow", TERM)]
        said += [(f"sift:{f}", text, TEXT) for f in _ROW_TEXTS if (text := getattr(row, f))]
        for field in "price", "low", "high":
            if amount := amount_text(getattr(row, field)):
                said.append((f"sift:{field}", amount, "xsd:decimal"))
        if row.date:
            said.append(("sift:date", row.date, "xsd:date"))
        yield f":price/{number}", said
