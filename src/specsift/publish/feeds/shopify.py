"""Shopify's product CSV: a row for each variant, and a metafield for each specification."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from typing import BinaryIO

from anyascii import anyascii

from specsift.normalize.cells import facts_of
from specsift.publish.feeds.items import FeedItem, amount_of, digest, measure_of
from specsift.publish.feeds.merchant_fields import web_address
from specsift.publish.feeds.report import Report
from specsift.publish.feeds.shop_products import (
    Row,
    ShopAttribute,
    ShopProduct,
    former_price,
    line,
    paragraphs,
    shop_products,
    write_rows,
)
from specsift.publish.layout import Layout
from specsift.publish.sheet import MAX_ATTRIBUTE_COLUMNS
from specsift.records import Failure, Product

# Shopify's limits.
_MAX_OPTIONS, _MAX_VARIANTS, _MAX_TEXT = 3, 2048, 255
# A metafield's key has up to 64 characters, which leaves room for a digest.
_KEY_CHARS, _HANDLE_CHARS = 48, 180

_MPN = "Google Shopping / Manufacturer part number (MPN)"
_HEADINGS = (
    *("Title", "URL handle", "Description", "Vendor", "Type", "Status", "SKU", "Barcode"),
    *(f"Option{n} {part}" for n in range(1, _MAX_OPTIONS + 1) for part in ("name", "value")),
    *("Price", "Compare-at price", "Inventory tracker", "Inventory quantity"),
    *("Continue selling when out of stock", "Weight value (grams)", "Weight unit for display"),
    *("Fulfillment service", "Product image URL", "Variant image URL", _MPN),
)


def write_products(
    records: Iterable[Product | Failure], stream: BinaryIO, layout: Layout
) -> list[str]:
    """Write the products as drafts, and return what they lack and what was changed."""
    report = Report()
    rows = _Rows(layout, report)
    products = shop_products(records, layout, report, _MAX_OPTIONS, {"weight": "g"})
    write_rows((row for each in products for row in rows.of(each)), rows.headings, stream, report)
    if (rare := len(rows.uses) - MAX_ATTRIBUTE_COLUMNS) > 0:
        what = f"specifications beyond the commonest {MAX_ATTRIBUTE_COLUMNS} were left out"
        report.general.append(f"{what}: {rare}; choose with --columns")
    return report.lines()


class _Rows:
    """Makes rows, and counts the products that have each metafield."""

    def __init__(self, layout: Layout, report: Report) -> None:
        self._layout, self._report = layout, report
        self._handles: set[str] = set()
        self._metafields: dict[str, str] = {}
        self.uses: Counter[str] = Counter()

    def headings(self) -> list[str]:
        common = dict(self.uses.most_common(MAX_ATTRIBUTE_COLUMNS))
        return [*_HEADINGS, *filter(common.__contains__, self.uses)]

    def of(self, shop: ShopProduct) -> Iterator[Row]:
        """What holds for the whole product stands in its first row alone."""
        product, report = shop.product, self._report
        own_id = shop.items[0].group or shop.items[0].id
        handle = self._handle(product.name or "", own_id)
        options = shop.options or {"Title": ["Default Title"]}
        if len(shop.items) > _MAX_VARIANTS:
            report.say(f"variants beyond Shopify's {_MAX_VARIANTS} were left out")
        row = {
            "Title": self._text(product.name or own_id, "the title"),
            "Description": paragraphs(product.description, report),
            "Vendor": self._text(product.brand, "the vendor"),
            "Type": self._text(product.category, "the type"),
            "Status": "draft",
            "Product image URL": web_address(product.image),
            _MPN: "" if shop.options else line(product.mpn, report),
            **{f"Option{n} name": self._text(key, "an option") for n, key in enumerate(options, 1)},
            **{self._metafield(each): each.text for each in shop.attributes},
        }
        for place, item in enumerate(shop.items[:_MAX_VARIANTS]):
            for n, values in enumerate(options.values(), 1):
                row[f"Option{n} value"] = self._text(values[place], "an option's value")
            yield row | {"URL handle": handle} | self._sold(item, product)
            row = {}

    def _sold(self, item: FeedItem, parent: Product) -> Row:
        """No count of stock is published, so only what cannot be sent at once is tracked."""
        product, layout = item.product, self._layout
        price, former = amount_of(product), former_price(product, layout)
        grams = measure_of(facts_of(product, layout.domain), ("weight",), "g", layout)
        is_lacking = product.availability in ("OutOfStock", "PreOrder")
        is_sold_ahead = product.availability == "PreOrder"
        return {
            "SKU": line(product.sku, self._report) or item.id,
            "Barcode": line(product.gtin, self._report),
            "Price": "" if price is None else f"{price:f}",
            "Compare-at price": f"{former:f}" if former else "",
            "Inventory tracker": "shopify" * is_lacking,
            "Inventory quantity": "0" * is_lacking,
            "Continue selling when out of stock": "continue" if is_sold_ahead else "deny",
            "Weight value (grams)": str(round(grams)) if grams else "",
            "Weight unit for display": "lb" if layout.system == "imperial" else "kg",
            "Fulfillment service": "manual",
            "Variant image URL": web_address(
                product.image if product.image != parent.image else ""
            ),
        }

    def _handle(self, name: str, own_id: str) -> str:
        """The name as Shopify would write it in an address, and more if that is taken."""
        stem = _slug(name, "-")[:_HANDLE_CHARS].rstrip("-") or digest(own_id)
        longer = f"{stem}-{_slug(own_id, '-')}".rstrip("-")
        numbered = (f"{longer}-{number}" for number in count(2))
        handle = next(h for hs in ((stem, longer), numbered) for h in hs if h not in self._handles)
        self._handles.add(handle)
        return handle

    def _metafield(self, attribute: ShopAttribute) -> str:
        if attribute.name not in self._metafields:
            key = _slug(attribute.name, "_")[:_KEY_CHARS]
            if key != attribute.name or len(key) < 3:
                key = f"{key}_{digest(attribute.name)}"
            known = not self._layout.columns and self._layout.domain.attributes.get(attribute.name)
            label = (known.label if known else attribute.label).replace("(", "[").replace(")", "]")
            self._metafields[attribute.name] = f"{label} (product.metafields.specs.{key})"
        self.uses[heading := self._metafields[attribute.name]] += 1
        return heading

    def _text(self, text: str | None, what: str) -> str:
        return self._report.cut(line(text, self._report), _MAX_TEXT, what)


def _slug(text: str, joint: str) -> str:
    return joint.join(re.findall("[a-z0-9]+", anyascii(text).lower()))
