"""WooCommerce's product CSV: a row for each product, and one for each of its variations."""

from collections.abc import Iterable, Iterator
from html import escape
from typing import BinaryIO

from specsift.normalize.cells import facts_of
from specsift.normalize.conversion import number_text
from specsift.publish.feeds.items import AXES, amount_of, measure_of
from specsift.publish.feeds.merchant_fields import web_address
from specsift.publish.feeds.report import Report
from specsift.publish.feeds.shop_products import (
    Row,
    ShopProduct,
    former_price,
    line,
    paragraphs,
    shop_products,
    write_rows,
)
from specsift.publish.layout import Layout
from specsift.records import Failure, Product

# WooCommerce sets no limit, but nobody would choose from more menus than these.
_MAX_OPTIONS = 8
_GTIN = "GTIN, UPC, EAN, or ISBN"
_DRAFT, _PUBLISHED = "-1", "1"
_STOCK = {"InStock": "1", "OutOfStock": "0", "PreOrder": "backorder"}
_ATTRIBUTE_PARTS = ("name", "value(s)", "visible", "global")


def write_products(
    records: Iterable[Product | Failure], stream: BinaryIO, layout: Layout
) -> list[str]:
    """Write the products as drafts, and return what they lack and what was changed."""
    report = Report()
    rows = _Rows(layout, report)
    own_columns = {name: unit for names, unit in rows.measures.values() for name in names[:1]}
    products = shop_products(records, layout, report, _MAX_OPTIONS, own_columns)
    write_rows((row for each in products for row in rows.of(each)), rows.headings, stream, report)
    return report.lines()


class _Rows:
    """Makes rows. `measures` has the attributes and the unit of each column of weight or size."""

    def __init__(self, layout: Layout, report: Report) -> None:
        self._layout, self._report = layout, report
        is_imperial = layout.system == "imperial"
        length, mass, shown = ("in", "lb", "lbs") if is_imperial else ("cm", "kg", "kg")
        self.measures: dict[str, tuple[tuple[str, ...], str]] = {
            f"Weight ({shown})": (("weight",), mass),
            **{f"{axis.title()} ({length})": (names, length) for axis, names in AXES.items()},
        }
        self._skus: set[str] = set()
        self._most_attributes = 0

    def headings(self) -> list[str]:
        numbers = range(1, self._most_attributes + 1)
        return [
            *("Type", "SKU", _GTIN, "Name", "Published", "Description", "In stock?"),
            *self.measures,
            *("Sale price", "Regular price", "Categories", "Images", "Parent", "Brands"),
            *(f"Attribute {n} {part}" for n in numbers for part in _ATTRIBUTE_PARTS),
        ]

    def of(self, shop: ShopProduct) -> Iterator[Row]:
        """A simple product's row, or a variable one's and then its variations'."""
        product, first = shop.product, shop.items[0]
        shown: list[tuple[str, Iterable[str]]] = [
            *((key, dict.fromkeys(values)) for key, values in shop.options.items()),
            *((each.label, [each.text]) for each in shop.attributes),
            *([("MPN", [product.mpn])] if product.mpn else []),
        ]
        row = {
            "Name": self._text(product.name or first.group or first.id),
            "Published": _DRAFT,
            "Description": paragraphs(product.description, self._report).replace("\\", "&#92;"),
            "Categories": _listed([self._text(product.category).replace("&gt;", ">")]),
            "Brands": _listed([self._text(product.brand)]),
            "Images": _image(product.image),
            **self._attributes(shown, is_shown=True),
        }
        if not first.group:
            yield row | {"Type": "simple", "SKU": self._sku(first.id)} | self._sold(product)
            return
        skus = [self._sku(item.id) for item in shop.items]
        parent = self._sku(first.group)
        yield row | {"Type": "variable", "SKU": parent}
        for place, (item, sku) in enumerate(zip(shop.items, skus, strict=True)):
            chosen = [(key, [values[place]]) for key, values in shop.options.items()]
            yield {
                "Type": "variation",
                "SKU": sku,
                "Name": self._text(item.product.name),
                "Published": _PUBLISHED,
                "Parent": parent,
                "Images": _image(item.product.image) * (item.product.image != product.image),
                **self._sold(item.product),
                **self._attributes(chosen, is_shown=False),
            }

    def _sold(self, product: Product) -> Row:
        price, former = amount_of(product), former_price(product, self._layout)
        facts = facts_of(product, self._layout.domain)
        measures = {h: measure_of(facts, *how, self._layout) for h, how in self.measures.items()}
        return {
            _GTIN: line(product.gtin, self._report),
            "In stock?": _STOCK.get(product.availability or "", ""),
            "Sale price": f"{price:f}" if former else "",
            "Regular price": "" if price is None else f"{former or price:f}",
            **{heading: number_text(number) for heading, number in measures.items() if number},
        }

    def _attributes(self, shown: Iterable[tuple[str, Iterable[str]]], is_shown: bool) -> Row:
        """Two attributes of one name would be one to WooCommerce, so their values are joined."""
        named: dict[str, tuple[str, list[str]]] = {}
        for key, values in shown:
            texts = named.setdefault(key.lower(), (key, []))[1]
            texts += (text for value in values if (text := self._value(value)) not in texts)
        self._most_attributes = max(self._most_attributes, len(named))
        return {
            f"Attribute {n} {part}": cell
            for n, (key, texts) in enumerate(named.values(), 1)
            for part, cell in zip(
                _ATTRIBUTE_PARTS,
                (self._text(key), _listed(texts), "1" * is_shown, "0"),
                strict=True,
            )
        }

    def _value(self, text: str) -> str:
        if "|" in text:
            self._report.say(
                "a bar in a value, at which WooCommerce would split it, became a slash"
            )
        return self._text(text.replace("|", "/"))

    def _sku(self, wanted: str) -> str:
        """A parent's SKU may be none of its variations', nor look like a reference by id."""
        sku = wanted.replace("id:", "id-")
        while sku.lower() in self._skus:
            sku += "-p"
        self._skus.add(sku.lower())
        return sku

    def _text(self, text: str | None) -> str:
        """WordPress shows names and values as HTML."""
        return escape(line(text, self._report), quote=False)


def _listed(values: Iterable[str]) -> str:
    """A backslash before a comma keeps it in its value, so none may end one."""
    return ", ".join(value.replace("\\", "&#92;").replace(",", "\\,") for value in values)


def _image(address: str | None) -> str:
    return web_address(address).replace(",", "%2C")
