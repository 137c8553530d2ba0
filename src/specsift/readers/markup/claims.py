"""What markup says of a product, before it is checked against the page."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache

from msgspec import Struct, structs

from specsift.document import Element
from specsift.knowledge.unit_codes import ONE, unit_symbols
from specsift.knowledge.words import Words
from specsift.normalize import format_amount, parse_gtin, parse_number
from specsift.normalize.conversion import unit_text
from specsift.normalize.stock import OUT_OF_STOCK
from specsift.readers.markup.items import Item
from specsift.readers.markup.offers import (
    MAX_HELD,
    currency_code,
    currency_of,
    offers_of,
    price_of,
    read_amount,
    selected_by,
    selected_offer,
    stock_named,
    stock_of,
)
from specsift.records import Availability, Spec, Variant

_GTINS = "gtin13", "gtin", "gtin12", "gtin14", "gtin8", "isbn", "ean", "upc"
_GOODRELATIONS_GTINS = "hasean_ucc-13", "hasgtin-14", "hasgtin-8"
_PROPERTIES = (
    *("additionalproperty", "additionalproperties"),
    *("quantitativeproductorserviceproperty", "qualitativeproductorserviceproperty"),
)
_MEASURES = "color", "material", "pattern", "size", "weight", "width", "height", "depth"
# Markup is written for machines, so a pair is rarely misread, but it is sometimes stale.
_CONFIDENCE = 0.9
# The longest sheets have a few hundred lines.
_MAX_SPECS = 2000


class Claim(Struct, frozen=True, kw_only=True):
    """One source's account of a product. `prices` has each offer's, those in stock first.

    `possible_prices` read a text such as "1,299" as thousands, and need the page to show them.
    `specs` are the pairs that the source names itself. `measures` are the vocabulary's own
    properties, such as weight and colour, whose keys are therefore in English. A claim that
    `is_verbatim` is a record as specsift published it, and holds no stray pairs or numbers.
    """

    name: str | None = None
    brand: str | None = None
    sku: str | None = None
    product_id: str | None = None
    mpn: str | None = None
    gtin: str | None = None
    prices: tuple[Decimal, ...] = ()
    possible_prices: tuple[Decimal, ...] = ()
    currency: str | None = None
    availability: Availability | None = None
    backorder: bool = False
    category: str | None = None
    image: str | None = None
    description: str | None = None
    variants: tuple[Variant, ...] = ()
    specs: tuple[Spec, ...] = ()
    measures: tuple[Spec, ...] = ()
    is_verbatim: bool = False

    def filled_from(self, other: "Claim") -> "Claim":
        """This claim with its gaps filled from another, and the prices of both."""
        gaps = {f: getattr(other, f) for f in self.__struct_fields__ if not getattr(self, f)}
        gaps["backorder"] = self.backorder if self.availability else other.backorder
        return structs.replace(self, **gaps | {"prices": self.prices + other.prices})


def claim_of_item(product: Item, address: str | None = None, *, words: Words) -> Claim:
    """The claim of a schema.org or GoodRelations product, or of a group of variants.

    If the page's `address` selects a variant or an offer, the numbers, price and stock are its.
    """
    models = product.items("hasvariant")[:MAX_HELD]
    own = offers_of(product, words)
    lent = (
        []
        if product.is_verbatim
        else [offer for model in models for offer in offers_of(model, words)]
    )
    offers = own + lent[:MAX_HELD]
    # An offer's identifiers are the product's only when there is no other offer.
    holders = [product, *own[1:]] if len(own) == 2 else [product]
    address = None if product.is_verbatim else address
    if chosen := selected_by(address, models, words) or selected_offer(address, product, words):
        offers = offers_of(chosen, words)
        holders = [*offers[:2], *chosen.items("itemoffered")[:1]]
        holders += [] if _first(holders, "sku", words=words) else [product]
    by_stock = sorted(offers, key=lambda offer: stock_of([offer], words) == OUT_OF_STOCK)
    readings = [price_of(offer, words) for offer in by_stock]
    return Claim(
        name=product.text("name"),
        brand=_name_in(
            product, "brand", "manufacturer", "hasbrand", "hasmanufacturer", words=words
        ),
        sku=_first(holders, "sku", "hasstockkeepingunit", words=words),
        product_id=_first(holders, "productid", "productgroupid", "asin", words=words),
        mpn=_first(holders, "mpn", "hasmpn", words=words),
        gtin=_gtin(holders),
        prices=tuple(dict.fromkeys(price.sure for price in readings if price.sure)),
        possible_prices=tuple(price.possible for price in readings if price.possible),
        currency=currency_of(offers, words) or currency_of(own, words),
        **stock_of(offers, words)._asdict(),
        category=_name_in(product, "category", words=words),
        image=_image(product) or next(filter(None, map(_image, models)), None),
        description=product.text("description"),
        variants=tuple(filter(None, (_variant(each, words) for each in models))),
        specs=_specs(product, _MAX_SPECS, words),
        measures=_measures(product, words),
        is_verbatim=product.is_verbatim,
    )


def claim_of_meta(meta: dict[str, str], words: Words) -> Claim:
    """The claim of OpenGraph and other `meta` elements."""

    def first(*names: str) -> str | None:
        keys = (f"{prefix}:{name}" for name in names for prefix in ("product", "og"))
        return next((meta[key] for key in keys if key in meta), None)

    currency = currency_code(first("sale_price:currency", "price:currency"), words)
    price = read_amount(first("sale_price:amount", "price:amount"), currency, words=words)
    return Claim(
        brand=_name(first("brand"), words),
        product_id=_identifier(first("retailer_item_id", "sku", "retailer_part_no"), words),
        mpn=_identifier(first("mfr_part_no"), words),
        gtin=parse_gtin(first("ean", "upc", "gtin", "isbn") or ""),
        prices=(price.sure,) if price.sure else (),
        possible_prices=(price.possible,) if price.possible else (),
        currency=currency,
        **stock_named(first("availability"), words)._asdict(),
        category=_name(first("category"), words),
        image=first("image", "image:url", "image:secure_url") or meta.get("twitter:image"),
        description=first("description") or meta.get("description"),
    )


def _first(holders: list[Item], *names: str, words: Words) -> str | None:
    texts = ((holder.is_verbatim, holder.text(*names)) for holder in holders)
    return next(
        filter(None, (text if exact else _identifier(text, words) for exact, text in texts)), None
    )


def _identifier(text: str | None, words: Words) -> str | None:
    """An identifier without the scheme or label that some put before it, as in `sku:1234`."""
    code = (text or "").rpartition(":")[2].strip()
    return code if code and not _is_blank(code, words) else None


def _name_in(product: Item, *names: str, words: Words) -> str | None:
    return product.text(*names) if product.is_verbatim else _name(product.text(*names), words)


def _name(text: str | None, words: Words) -> str | None:
    """A text that names something, which an address or a database's number does not."""
    if (
        not text
        or text.isdecimal()
        or text.startswith(("http", "/", "#"))
        or _is_blank(text, words)
    ):
        return None
    return text


def _is_blank(text: str, words: Words) -> bool:
    return text.lower() in words.terms("markup", "values", "blank") or "{{" in text


def _gtin(holders: list[Item]) -> str | None:
    texts = (text for holder in holders for text in holder.texts(*_GTINS, *_GOODRELATIONS_GTINS))
    return next(filter(None, map(parse_gtin, texts)), None)


def _image(product: Item) -> str | None:
    pictures = (picture.text("contenturl", "url") for picture in product.items("image"))
    address = next(filter(None, pictures), None) or product.text("image", "depiction")
    return address if address and "/" in address and not address.startswith("data:") else None


def _variant(model: Item, words: Words) -> Variant | None:
    sku = _first([model], "sku", "hasstockkeepingunit", words=words)
    if not (name := model.text("name") or sku):
        return None
    offers = offers_of(model, words)
    price = next(filter(None, (price_of(offer, words).sure for offer in offers)), None)
    return Variant(
        name=name,
        sku=sku,
        mpn=_first([model], "mpn", "hasmpn", words=words),
        gtin=_gtin([model]),
        price=format_amount(price) if price else None,
        currency=currency_of(offers, words) if price else None,
        **stock_of(offers, words)._asdict(),
        specs=_specs(model, MAX_HELD, words) + _measures(model, words),
    )


def _specs(product: Item, limit: int, words: Words) -> tuple[Spec, ...]:
    held = product.items(*_PROPERTIES)[:limit]
    return _as_specs([(p.text("name", "propertyid"), _stated(p, words), p.element) for p in held])


def _stated(pair: Item, words: Words) -> str | None:
    """A value in its printed words, where those are given beside the numbers or in their place."""
    if pair.is_verbatim or "qualitativevalue" in pair.types:
        return next(pair.texts("description", "value"), None)
    return value if (value := _quantity(pair)) and not _is_blank(value, words) else None


def _measures(product: Item, words: Words) -> tuple[Spec, ...]:
    if product.is_verbatim:  # they only repeat its specifications
        return ()
    pairs = []
    for name in filter(product.properties.__contains__, _MEASURES):
        held = product.items(name)
        value = (_quantity(held[0]) if held else None) or product.text(name)
        # A weight or width without its unit says nothing.
        if (
            value
            and not _is_blank(value, words)
            and (name == "size" or parse_number(value) is None)
        ):
            pairs.append((name.capitalize(), value, product.element))
    return _as_specs(pairs)


def _as_specs(pairs: Sequence[tuple[str | None, str | None, Element]]) -> tuple[Spec, ...]:
    places = {element: element.xpath_path() for element in {pair[2] for pair in pairs}}
    return tuple(
        Spec(
            key=key.rstrip(":： "),
            value=value,
            origin="markup",
            where=places[element],
            confidence=_CONFIDENCE,
        )
        for key, value, element in pairs
        if key and value
    )


def _quantity(holder: Item) -> str | None:
    """A PropertyValue's or QuantitativeValue's value or range, with its unit."""
    holder = next(iter(holder.items("value")), holder)
    ends = filter(None, (holder.text(*_forms(end)) for end in ("minvalue", "maxvalue")))
    value = "\n".join(holder.texts(*_forms("value"))) or "–".join(ends)
    unit = holder.text("unittext") or _unit_symbol(holder.text("unitcode", "hasunitofmeasurement"))
    if not value or (unit and parse_number(value) == 0):
        return None
    return f"{value} {unit}" if unit and not value.endswith(unit) else value


def _unit_symbol(code: str | None) -> str | None:
    if not code or code == ONE:
        return None
    return unit_text(unit_symbols().get(code)) or code


@cache
def _forms(name: str) -> tuple[str, ...]:
    """A property of schema.org's, and those of GoodRelations that mean the same."""
    return name, f"has{name}", f"has{name}float", f"has{name}integer"
