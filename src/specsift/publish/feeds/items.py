"""The things that a shop lists: each product or variant, under an id that does not change."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from hashlib import blake2s
from typing import NamedTuple

from specsift.normalize.cells import Facts, cell_of, facts_of, stands_alone, variants_of
from specsift.normalize.conversion import converted, exact_number
from specsift.publish.feeds.report import Report
from specsift.publish.internal import PublicRecords
from specsift.publish.layout import Layout
from specsift.records import Failure, Product, Quantity

# Google takes 50 characters and Akeneo no comma or semicolon. One id serves both.
_ID = re.compile(r'\w[^,;"]{0,49}')
# With 48 bits, the odds that two of a million products share a digest are 1 in 500.
_DIGEST_BYTES = 6
_STEM_CHARS = 30
_AMOUNT = re.compile(r"[0-9]{1,15}(\.[0-9]+)?")
_CURRENCY = re.compile(r"[A-Z]{3}")
#: Under these keys the readers of exports keep the price from before a sale.
FORMER_PRICES = ("Regular price", "Compare-at price")
#: The sizes that shops know, and our attributes for each.
AXES = {"length": ("length", "depth"), "width": ("width",), "height": ("height",)}


class FeedItem(NamedTuple):
    """One line of a feed. The variants of a page share their `group`."""

    id: str
    group: str | None
    product: Product


def items_of(
    records: Iterable[Product | Failure], layout: Layout, report: Report
) -> Iterator[FeedItem]:
    """The items of the records that are products. The report follows them as they are given."""
    for _, items in items_by_record(records, layout, report):
        yield from items


def items_by_record(
    records: Iterable[Product | Failure], layout: Layout, report: Report
) -> Iterator[tuple[Product, Iterator[FeedItem]]]:
    """Each product, without its internal specifications, and its items."""
    taken: Counter[str] = Counter()
    groups: Counter[str] = Counter()

    def items(record: Product) -> Iterator[FeedItem]:
        own = _stated_id(record.sku, record.id, record.gtin) or digest(*_identity(record))
        group = _unique(own, record, groups) if record.variants else None
        if stands_alone(record):
            yield _item(own, None, record, taken, report)
        for variant, model in zip(record.variants, variants_of(record), strict=True):
            wanted = _stated_id(variant.sku, variant.gtin) or _derived(own, variant.name)
            yield _item(wanted, group, model, taken, report)

    public = PublicRecords(records, layout)
    for record in public:
        if isinstance(record, Failure):
            report.left_out["failures"] += 1
        elif record.kind:
            report.left_out[f"no products (kind {record.kind})"] += 1
        else:
            yield record, items(record)
    report.general += public.remarks("--columns")


def chosen_facts(product: Product, layout: Layout, report: Report) -> Facts:
    """The specifications of each of the user's columns, by attribute. Gaps are noted."""
    facts, chosen = facts_of(product, layout.domain), {}
    for column in layout.columns:
        if specs := column.specs(product, facts, layout.domain):
            chosen[column.attribute] = specs
        else:
            report.say(f"{column.name} is missing")
    return chosen


def measure_of(facts: Facts, names: Iterable[str], unit: str, layout: Layout) -> float | None:
    """The first of these attributes as a number in `unit`, if it is one quantity of that kind."""
    specs, units = next(filter(None, map(facts.get, names)), []), layout.domain.units
    parsed = specs[0].parsed if specs else None
    if len(specs) > 1:
        parsed = cell_of(specs, unit, units, layout.domain.words).parsed
    value = converted(parsed, unit, units) if isinstance(parsed, Quantity) else None
    return exact_number(value, unit)


def money_of(product: Product) -> tuple[Decimal, str] | None:
    """The price and its ISO 4217 code, if the product has both."""
    amount, currency = amount_of(product), product.currency or ""
    return (amount, currency) if amount is not None and _CURRENCY.fullmatch(currency) else None


def amount_of(product: Product) -> Decimal | None:
    """The price, in whatever currency."""
    return Decimal(product.price) if product.price and _AMOUNT.fullmatch(product.price) else None


def digest(*parts: str | None) -> str:
    """A short code that is the same for the same parts, on every machine and in every run."""
    text = "\n".join(part or "" for part in parts).encode(errors="replace")
    # A leading letter keeps a spreadsheet from reading "123e45" as a number.
    return f"s{blake2s(text, digest_size=_DIGEST_BYTES).hexdigest()}"


def _item(
    wanted: str, group: str | None, product: Product, taken: Counter[str], report: Report
) -> FeedItem:
    given = _unique(wanted, product, taken)
    report.begin(f"{given} {product.name or product.source}")
    if given != wanted:
        report.say("the id was taken by an earlier product and got a suffix")
    elif product.sku and given != product.sku:
        report.say("another id stands for a SKU that is too long or has unfit characters")
    return FeedItem(given, group, product)


def _stated_id(*codes: str | None) -> str | None:
    fit = (c for c in codes if c and _ID.fullmatch(c) and c.isprintable() and c == c.rstrip())
    return next(fit, None)


def _identity(product: Product) -> tuple[str | None, ...]:
    """What tells a product without identifiers from others, wherever its file is kept."""
    if product.url:
        return (product.url,)
    names = product.brand, product.sku, product.mpn, product.name
    return names if any(names[1:]) else (product.source,)


def _derived(stem: str, *parts: str | None) -> str:
    return f"{stem[:_STEM_CHARS]}-{digest(stem, *parts)}"


def _unique(wanted: str, product: Product, taken: Counter[str]) -> str:
    """The id, or one made from it. Google warns against ids that differ only in case."""
    given = wanted
    while earlier := taken[given.casefold()]:
        taken[given.casefold()] += 1
        # Only among products that are alike in all of this does the suffix depend on their order.
        parts = (
            (product.url or product.source, product.name) if given == wanted else (str(earlier),)
        )
        given = _derived(given, *parts)
    taken[given.casefold()] = 1
    return given
