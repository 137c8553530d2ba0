"""An item in the terms of Google Merchant Center's product data specification."""

import re
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from yarl import URL

from specsift.knowledge.words import Words
from specsift.normalize.cells import Facts, cell_of, facts_of
from specsift.normalize.conversion import number_text
from specsift.normalize.identifiers import is_restricted_gtin, parse_gtin
from specsift.normalize.stock import stock_term
from specsift.publish.feeds.items import (
    AXES,
    FORMER_PRICES,
    FeedItem,
    chosen_facts,
    measure_of,
    money_of,
)
from specsift.publish.feeds.report import Report, clean, one_line
from specsift.publish.layout import Layout
from specsift.records import Listed, Product, Spec
from specsift.sources.http.addresses import without_credentials

# A line should not end in a tab, so the last columns are required ones.
COLUMNS = (
    *("id", "title", "description", "availability", "price", "brand", "gtin", "mpn", "condition"),
    *("item_group_id", "product_type", "color", "material", "pattern", "size"),
    *("product_length", "product_width", "product_height", "product_weight"),
    *("product_detail", "image_link", "link"),
)

# Google's limits. Prose is cut to fit; a cut code or address would be a wrong one.
_PROSE = {"title": 150, "description": 5000, "brand": 70, "product_type": 750}
_LOOKS = {"color": 40, "material": 200, "pattern": 100, "size": 100}
_MAX_MPN, _MAX_LINK = 70, 2000
_MAX_DETAILS, _MAX_DETAIL_NAME, _MAX_DETAIL_VALUE = 100, 140, 1000
_LENGTHS, _WEIGHTS = (1, 3000), (0, 2000)

_REQUIRED = ("title", "description", "link", "image_link", "availability", "price", "brand")
_AVAILABILITY = {
    "InStock": "in_stock",
    "OutOfStock": "out_of_stock",
    "PreOrder": "preorder",
    "BackOrder": "backorder",
}
_ADDRESS = re.compile(r"https?://[\w\-.~:/?#\[\]@!$&'()*+,;=%]+", re.ASCII)
_CENT = Decimal("0.01")


class Detail(NamedTuple):
    """One `product_detail`, under Google's names for its parts."""

    section_name: str
    attribute_name: str
    attribute_value: str


def fields_of(
    item: FeedItem, layout: Layout, report: Report
) -> tuple[dict[str, str], list[Detail]]:
    """The attributes that the item has, and its details. What it lacks or loses is reported."""
    product = item.product
    facts = facts_of(product, layout.domain)
    prose = zip(
        _PROSE.items(),
        (product.name, product.description, product.brand, product.category),
        strict=True,
    )
    fields = {
        "id": item.id,
        "item_group_id": item.group or "",
        **{n: report.cut(one_line(clean(text, report), " "), most, n) for (n, most), text in prose},
        "link": web_address(product.url)
        or web_address(None if isinstance(product, Listed) else product.source),
        "image_link": web_address(product.image),
        "availability": _AVAILABILITY.get(stock_term(product) or "", ""),
        "price": _price(product, report),
        "condition": _condition(product, facts, layout.domain.words),
        **_identifiers(product, report),
        **dict(_looks(facts, report)),
        **dict(_measures(facts, layout)),
    }
    _say_gaps(fields, report)
    return fields, _details(product, fields, layout, report)


def _say_gaps(fields: dict[str, str], report: Report) -> None:
    for name in _REQUIRED:
        if not fields[name]:
            report.say(f"required {name} is missing")
    if not (fields["gtin"] or fields["mpn"]):
        report.say("required gtin or mpn is missing")
    if fields["availability"] in ("preorder", "backorder"):
        report.say(f"required availability_date of a {fields['availability']} is missing")


def web_address(address: str | None) -> str:
    """The address as RFC 3986 writes it; empty unless it is a whole web address that fits."""
    address = address and without_credentials(address)
    if address and not _ADDRESS.fullmatch(address):
        try:
            address = str(URL(f"https:{address}" if address.startswith("//") else address))
        except ValueError:
            return ""
    return address if address and _ADDRESS.fullmatch(address) and len(address) <= _MAX_LINK else ""


def _price(product: Product, report: Report) -> str:
    money = money_of(product)
    if not money or not (amount := money[0].quantize(_CENT, ROUND_HALF_UP)):
        if product.price:
            report.say("a price that is zero or has no currency was left out")
        return ""
    if amount != money[0]:
        report.say("price was rounded to two decimals")
    return f"{amount} {money[1]}"


def _condition(product: Product, facts: Facts, words: Words) -> str:
    """As the product states it. Google takes one that does not for new."""
    stated = [spec.value for spec in facts.get("condition", ())]
    for condition in "refurbished", "used", "new":  # "used, like new" is used
        if any(map(words.phrases("feeds", "conditions", condition).within, stated)):
            return condition
    is_named = words.phrases("feeds", "conditions", "refurbished").within(product.name or "")
    return "refurbished" if is_named else ""


def _identifiers(product: Product, report: Report) -> dict[str, str]:
    gtin, mpn = parse_gtin(product.gtin or ""), one_line(clean(product.mpn, report), " ")
    if product.gtin and not gtin:
        report.say("a gtin with a wrong length or check digit was left out")
    elif gtin and is_restricted_gtin(gtin):
        report.say("an in-store or coupon gtin, which Google refuses, was left out")
        gtin = None
    if len(mpn) > _MAX_MPN:
        report.say(f"an mpn of more than {_MAX_MPN} characters was left out")
        mpn = ""
    return {"gtin": gtin or "", "mpn": mpn}


def _looks(facts: Facts, report: Report) -> Iterator[tuple[str, str]]:
    """What is stated once, briefly, and as one value. Anything else stays a detail."""
    for name, limit in _LOOKS.items():
        if len(values := {spec.value for spec in facts.get(name, ())}) == 1:
            value = clean(values.pop(), report)
            if len(value) <= limit and value.isprintable() and "," not in value:
                yield name, value


def _measures(facts: Facts, layout: Layout) -> Iterator[tuple[str, str]]:
    """Sizes in one unit, and the weight, where each is one quantity in Google's range."""
    length, mass = ("in", "lb") if layout.system == "imperial" else ("cm", "kg")
    wanted = [(axis, names, length, _LENGTHS) for axis, names in AXES.items()]
    for field, names, unit, (least, most) in *wanted, ("weight", ("weight",), mass, _WEIGHTS):
        number = measure_of(facts, names, unit, layout)
        if number and least <= number <= most:
            yield f"product_{field}", f"{number_text(number)} {unit}"


def _details(
    product: Product, fields: dict[str, str], layout: Layout, report: Report
) -> list[Detail]:
    details: dict[Detail, None] = {}
    for spec in _chosen(product, layout, report) if layout.columns else product.specs:
        if fields.get(spec.attribute or "") == spec.value:  # Google asks not to repeat these
            continue
        if spec.attribute == "condition" and fields["condition"] == spec.value.lower():
            continue
        if spec.attribute == "price" or spec.key in FORMER_PRICES:
            report.say("a price among the specifications, which Google forbids, was left out")
            continue
        section = one_line(clean(spec.group, report), " ")
        name, value = one_line(clean(spec.key, report), " "), one_line(clean(spec.value, report))
        if not (name and value):
            report.say("a product_detail without a name or a value was left out")
            continue
        detail = Detail(
            report.cut(section, _MAX_DETAIL_NAME, "a product_detail's section"),
            report.cut(name, _MAX_DETAIL_NAME, "a product_detail's name"),
            report.cut(value, _MAX_DETAIL_VALUE, "a product_detail's value"),
        )
        details[detail] = None
    if len(details) > _MAX_DETAILS:
        report.say(f"product_detail keeps the first {_MAX_DETAILS} (choose with --columns)")
    return list(details)[:_MAX_DETAILS]


def _chosen(product: Product, layout: Layout, report: Report) -> Iterator[Spec]:
    """The user's columns, under the user's words and in the user's units."""
    facts = chosen_facts(product, layout, report)
    for column in layout.columns:
        if specs := facts.get(column.attribute):
            text = cell_of(specs, column.unit, layout.domain.units, layout.domain.words).text
            yield Spec(key=column.name, value=text, group=specs[0].group)
