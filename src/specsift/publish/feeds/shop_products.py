"""Products as a shop system holds them: attributes that all variants share, and options."""

import codecs
import csv
import pickle
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from html import escape
from typing import BinaryIO, NamedTuple

from specsift.normalize import parse_money, parse_number
from specsift.normalize.cells import cell_of, facts_of
from specsift.normalize.columns import FIELDS
from specsift.normalize.conversion import common_unit, measures_in
from specsift.publish.feeds.items import (
    FORMER_PRICES,
    FeedItem,
    amount_of,
    chosen_facts,
    items_by_record,
    measure_of,
)
from specsift.publish.feeds.report import Report, clean, inert, one_line
from specsift.publish.layout import Layout
from specsift.records import Failure, Product, Spec

Row = dict[str, str]

# The option of variants that nothing but their names tells apart.
_MODEL = "Model"
# These are options even if the variants' names do not show them.
_USUAL_OPTIONS = ("color", "size", "material", "pattern")
_PRICES = (*FORMER_PRICES, "Sale price")


class ShopAttribute(NamedTuple):
    """A property with its value as a shopper reads it. `name` is the same for every product."""

    name: str
    label: str
    text: str


class ShopProduct(NamedTuple):
    """A product and what is sold of it. `options` has each option's value for each item."""

    product: Product
    items: Sequence[FeedItem]
    options: Mapping[str, Sequence[str]]
    attributes: Sequence[ShopAttribute]


def shop_products(
    records: Iterable[Product | Failure],
    layout: Layout,
    report: Report,
    most_options: int,
    own_columns: Mapping[str, str],
) -> Iterator[ShopProduct]:
    """The products. `own_columns` has the unit of each attribute that a variant has a cell for."""
    currency: str | None = None
    for record, found in items_by_record(records, layout, report):
        items, attributes = [], []
        for item in found:
            items.append(item)
            attributes.append(list(_attributes(item.product, layout, report, own_columns)))
            currency = currency or (item.product.currency if item.product.price else None)
            if item is items[0] or items[0].group:
                _say_gaps(item.product, currency, report)
        if items[0].group is None:
            if items[1:]:
                report.say("variants with no price or code of their own were left out")
            yield ShopProduct(record, items[:1], {}, attributes[0])
        else:
            options = _options(record, items, most_options)
            shared = _shared(record, attributes, options, report)
            yield ShopProduct(record, items, options, shared)


def _say_gaps(product: Product, currency: str | None, report: Report) -> None:
    if not product.name:
        report.say("required name is missing")
    if amount_of(product) is None:
        report.say("price is missing")
    elif product.currency not in (None, currency):
        report.say(f"the file names no currency, and the price is not in {currency} like the first")


def _attributes(
    product: Product, layout: Layout, report: Report, own_columns: Mapping[str, str]
) -> Iterator[ShopAttribute]:
    domain, columns = layout.domain, {column.attribute: column for column in layout.columns}
    facts = chosen_facts(product, layout, report) if columns else facts_of(product, domain)
    for name, specs in facts.items():
        if name in columns:
            label, unit = columns[name].name, columns[name].unit
        elif _has_own_column(product, name, specs) or (
            name in own_columns and measure_of(facts, (name,), own_columns[name], layout)
        ):
            continue
        else:
            label, unit = specs[0].key, None
        if layout.system and not unit:
            measures = [measure for spec in specs for measure in measures_in(spec.parsed)]
            unit = common_unit(measures, domain.units, layout.system)
        is_as_printed = not unit and len(specs) == 1 and "(" not in label
        text = (
            specs[0].value
            if is_as_printed
            else cell_of(specs, unit, domain.units, domain.words).text
        )
        if not columns and text != specs[0].value and name in domain.attributes:
            label = domain.attributes[name].label  # the key may name another unit
        yield ShopAttribute(name, line(label, report), one_line(clean(text, report)))


def _has_own_column(product: Product, name: str, specs: list[Spec]) -> bool:
    if name == "price" or specs[0].key in _PRICES:
        return True
    return name in FIELDS and all(spec.value == getattr(product, name) for spec in specs)


def _options(record: Product, items: list[FeedItem], most: int) -> dict[str, list[str]]:
    """The specifications that name the variants, if those tell all apart; else their names."""
    stated = [{s.key: s for s in reversed(variant.specs)} for variant in record.variants]
    options: dict[str, list[str]] = {}
    for key in dict.fromkeys(spec.key for spec in record.variants[0].specs):
        specs = [own[key] for own in stated if key in own]
        is_named = all(
            spec.attribute in _USUAL_OPTIONS or spec.value.lower() in variant.name.lower()
            for spec, variant in zip(specs, record.variants, strict=False)
        )
        if is_named and len(specs) == len(items) and key not in _PRICES:
            options[key] = [spec.value for spec in specs]
    choices = {tuple(map(str.lower, values)) for values in zip(*options.values(), strict=True)}
    if len(options) <= most and len(choices) == len(items):
        return options
    names = Counter(variant.name.lower() for variant in record.variants)
    return {
        _MODEL: [
            variant.name
            if variant.name and names[variant.name.lower()] == 1
            else f"{variant.name} {item.id}".strip()
            for variant, item in zip(record.variants, items, strict=True)
        ]
    }


def _shared(
    record: Product,
    attributes: list[list[ShopAttribute]],
    options: Mapping[str, Sequence[str]],
    report: Report,
) -> list[ShopAttribute]:
    optional = {s.attribute or s.key for v in record.variants for s in v.specs if s.key in options}
    counts = Counter(each for own in attributes for each in own if each.name not in optional)
    if any(count < len(attributes) for count in counts.values()):
        report.say("specifications that differ between variants, and are no options, were left out")
    return [each for each, count in counts.items() if count == len(attributes)]


def former_price(product: Product, layout: Layout) -> Decimal | None:
    """The price from before a sale, if the product's source gave one."""
    price = amount_of(product)
    for text in (spec.value for spec in product.specs if spec.key in FORMER_PRICES):
        money = parse_money(text, layout.domain.words)
        amount = parse_number(text) or (money.amount if money else None)
        if amount and price is not None and amount > price:
            return amount
    return None


def line(text: str | None, report: Report) -> str:
    """A text on one line."""
    return one_line(clean(text, report), " ")


def paragraphs(text: str | None, report: Report) -> str:
    """A description as the HTML that shops expect, in which none of it is markup."""
    lines = filter(None, map(str.strip, clean(text, report).splitlines()))
    return "".join(f"<p>{escape(each, quote=False)}</p>" for each in lines)


def write_rows(
    rows: Iterable[Row], headings: Callable[[], Sequence[str]], stream: BinaryIO, report: Report
) -> None:
    """Write UTF-8 CSV under `headings`, which are asked for after the last row."""
    count = 0
    with tempfile.TemporaryFile() as spool:
        try:
            for row in rows:
                spool.write(pickle.dumps({name: inert(cell, report) for name, cell in row.items()}))
                count += 1
        finally:  # the products before an interruption are written too
            spool.seek(0)
            names = headings()
            writer = csv.writer(codecs.getwriter("utf-8")(stream), lineterminator="\n")
            writer.writerow(inert(name, report) for name in names)
            for _ in range(count):
                row = pickle.load(spool)
                writer.writerow(row.get(name, "") for name in names)
