"""One item of a feed to its record."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from functools import lru_cache
from html import unescape
from typing import Any, cast

from specsift.document.table import Exact
from specsift.knowledge.dialects import FIELDS, Dialect
from specsift.knowledge.words import Words
from specsift.normalize import format_amount, parse_gtin, parse_number
from specsift.normalize.marks import hint
from specsift.normalize.numbers import DecimalMark
from specsift.normalize.stock import BACKORDER, IN_STOCK, OUT_OF_STOCK
from specsift.readers.feeds.items import Cell, Item, Rule, lowered
from specsift.readers.spreadsheets.headings import Heading
from specsift.readers.spreadsheets.products import (
    HeadedCell,
    ProductCells,
    decimal_marks,
    read_field,
    remark_on,
    tidy_lines,
)
from specsift.records import Product, Spec

# These fields take any text.
_PLAIN = frozenset({"name", "brand", "sku", "mpn", "category", "url"})
# An amount that can be read only one way, which most are.
_AMOUNT = re.compile(r"((?:0|[1-9][0-9]{0,11})(?:\.[0-9]{2})?)(?: ([A-Z]{3}))?")
_ZERO = re.compile(r"0+(?:[.,]0+)?")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_SHORT_DATE = re.compile(r"(\d\d?)[./](\d\d?)[./](\d{4}|\d\d)\b")
_ENTITY = re.compile(r"&(?:#\d+|#x[0-9a-fA-F]+|[a-zA-Z]{2,8});")
# Shopify's `ean:4006381333931; upc:036000291452`.
_NEXT_CODE = re.compile(r"\s*(?:[;,|]|\b[a-z]+:)\s*")
_NEXT_IMAGE = re.compile(r"\s*,\s+|\s+!\s")
_NO = ("no", "0", "false")


class ItemReader:
    """Reads the items of one feed, whose number format a sample settles."""

    def __init__(self, dialect: Dialect, sample: Sequence[Item], words: Words) -> None:
        self.dialect, self._words = dialect, words
        self._mark = cast(DecimalMark | None, dialect.setting("decimal"))
        self._marks = decimal_marks(map(_figures, sample))
        self._zero_is_blank = lowered(dialect.feed["zero_is_blank"])
        self._has_escapes = dialect.setting("escapes") == "yes"
        self._lists = dialect.feed["lists"]
        self._today = date.today().isoformat()
        quick = dict.fromkeys(_PLAIN.difference(self._lists), _one_line) | _QUICK
        if self._has_escapes:
            del quick["description"]
        self._readers = [(field, quick.get(field)) for field in FIELDS]
        self._coded = lru_cache(maxsize=1024)(self._read_coded)

    def product(self, item: Item) -> Product:
        """The item's fields and specifications, its options first."""
        cells, fields, notes = item.cells, dict[str, Any](), list(item.notes)
        spare: list[Cell] = []
        for field, read in self._readers:
            if rivals := cells.get(field):
                if read and len(rivals) == 1 and (found := read(rivals[0].text)):
                    fields[field] = found
                elif len(rivals) == 1 and (more := self._read(field, rivals[0], fields)):
                    fields |= more
                else:
                    self._fill(field, rivals, fields, spare, notes)
        if "sale_price" in cells:
            self._sale(item, fields, spare)
        if "price_factor" in cells and "price" in fields:
            factor = parse_number(item.text("price_factor"), ".") or 1
            if factor != 1:
                fields["price"] = format_amount((Decimal(fields["price"]) * factor).normalize())
        if "price_unit" in cells and parse_number(item.text("price_unit"), ".") != 1:
            spare += cells["price_unit"][:1]
        if "name" not in fields and "model" in cells:
            parts = item.text("name_prefix"), fields.get("brand"), item.text("model")
            fields["name"] = _one_line(" ".join(filter(None, parts)))
        spare += cells.get("model", ())
        if "stock" in cells or "dispatch_days" in cells:
            self._stock(item, fields, spare)
        specs = tuple(filter(None, map(self._spec, (*item.options, *item.specs, *spare))))
        return Product(source=item.source, notes=tuple(notes), specs=specs, **fields)

    def _fill(
        self,
        field: str,
        rivals: list[Cell],
        fields: dict[str, Any],
        spare: list[Cell],
        notes: list[str],
    ) -> None:
        """The first text that fits fills the field. Other prices, and misfits, are specs."""
        remarks: list[str] = []
        for cell in rivals:
            if field in fields:
                spare += [cell] if cell.rule.is_kept else []
            elif found := self._read(field, cell, fields):
                fields |= found
            elif not (cell.rule.is_pair or _ZERO.fullmatch(cell.text)):
                spare.append(cell)
                remarks += remark_on(_heading(cell.rule), cell.text, self._mark_of(cell), False)
        notes += remarks if field not in fields else []

    def _read(self, field: str, cell: Cell, fields: dict[str, Any]) -> dict[str, Any]:
        text, words = cell.text, self._words
        if field in _PLAIN:
            return {field: _one_line(text.partition(",")[0] if field in self._lists else text)}
        if field in ("currency", "availability"):
            return self._coded(field, text)
        if field == "price":
            return self._price(cell, fields.get("currency"))
        heading = Heading(cell.rule.key, field=field)
        if field == "gtin" and not text.isdecimal():
            codes = (
                read_field(heading, code, None, words=words) for code in _NEXT_CODE.split(text)
            )
            return next(filter(None, codes), {})
        if field == "description":
            text = text.replace("\\n", "\n") if self._has_escapes else text
            text = unescape(text) if "&" in text and "<" not in text else text
        elif field == "image" and " " in text:
            text = _NEXT_IMAGE.split(text, maxsplit=1)[0]
        return read_field(heading, text, None, words=words)

    def _read_coded(self, field: str, text: str) -> dict[str, Any]:
        text = self.dialect.codes.get(field, {}).get(text.lower(), text)
        return read_field(Heading(field, field=field), text, None, words=self._words)

    def _price(self, cell: Cell, currency: str | None) -> dict[str, Any]:
        if (plain := _AMOUNT.fullmatch(cell.text)) and not cell.rule.currency:
            amount, code = plain.groups()
            if not code:
                return {"price": amount}
            if named := self._coded("currency", code):
                return {"price": amount, **named}
        heading = Heading(cell.rule.key, field="price", currency=cell.rule.currency)
        mark = self._marks.by_key.get(cell.rule.key) or self._mark or self._mark_of(cell)
        found = read_field(heading, cell.text, mark, currency, words=self._words)
        return found or read_field(heading, cell.text, None, currency, words=self._words)

    def _sale(self, item: Item, fields: dict[str, Any], spare: list[Cell]) -> None:
        """A sale price is the price while its dates last, and the other is then a specification."""
        cell = item.cells["sale_price"][0]
        sale = self._price(cell, fields.get("currency"))
        if not sale or not Decimal(sale["price"]):
            return
        if "price" in fields and Decimal(sale["price"]) >= Decimal(fields["price"]):
            return
        start, _, end = item.text("sale_period").partition("/")
        starts, ends = _days(start or item.text("sale_start")), _days(end or item.text("sale_end"))
        if min(starts, default="") > self._today or max(ends, default="9") < self._today:
            spare.append(Cell(Rule("Sale price"), cell.text, cell.where))
            return
        for regular in item.cells.get("price", ())[:1]:
            spare.append(Cell(Rule("Regular price"), regular.text, regular.where))
        fields |= sale

    def _stock(self, item: Item, fields: dict[str, Any], spare: list[Cell]) -> None:
        """A count is a specification, and settles the availability if nothing else does."""
        cells = item.cells
        if "dispatch_days" in cells:
            spare += cells["dispatch_days"][:1]
            if item.text("dispatch_days") == "0" and "availability" not in fields:
                fields |= IN_STOCK._asdict()
        if "stock" not in cells:
            return
        stock = self._coded("availability", text := item.text("stock"))
        if stock.get("availability") != IN_STOCK.availability:
            if item.text("tracked").lower() in _NO:
                return
            allowed = item.text("backorders").lower()
            if self.dialect.codes.get("backorders", {}).get(allowed, allowed) in ("yes", "true"):
                stock = BACKORDER._asdict()
            elif text.startswith("-"):
                stock = OUT_OF_STOCK._asdict()
        spare += cells["stock"][:1]
        if "availability" not in fields:
            fields |= stock

    def _spec(self, cell: Cell) -> Spec | None:
        rule, text = cell.rule, cell.text
        if text[0] == "0" and _ZERO.fullmatch(text) and rule.key.lower() in self._zero_is_blank:
            return None
        parsed = hint(text, self._mark_of(cell)) if "." in text or "," in text else None
        value = tidy_lines(_unescaped(text) if "&" in text else text)
        return Spec(key=rule.key, value=value, group=rule.group, parsed=parsed, where=cell.where)

    def _mark_of(self, cell: Cell) -> DecimalMark | None:
        if type(cell.text) is Exact:
            return "."
        return self._marks.by_key.get(cell.rule.key) or self._marks.overall or self._mark


def _figures(item: Item) -> ProductCells:
    cells = (*item.cells.get("price", ()), *item.cells.get("sale_price", ()), *item.specs)
    headed = [HeadedCell(Heading(cell.rule.key), cell.text, "") for cell in (*cells, *item.options)]
    return ProductCells(item.source, headed)


def _heading(rule: Rule) -> Heading:
    return Heading(rule.key, field=rule.role)


def _one_line(text: str) -> str:
    if "&" not in text and "  " not in text and text.isprintable():
        return str(text)
    return " ".join(_unescaped(text).split())


def _plain_text(text: str) -> str | None:
    return None if "<" in text or "&" in text or "\r" in text else str(text)


def _lone_address(text: str) -> str | None:
    return str(text) if text.count("://") == 1 and " " not in text else None


# These read a field's usual form at once, and leave any other to the full reading.
_QUICK: dict[str, Callable[[str], str | None]] = {
    "gtin": parse_gtin,
    "description": _plain_text,
    "image": _lone_address,
}


def _unescaped(text: str) -> str:
    """Shop systems store HTML, and so export `Salt &amp; pepper`."""
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text)


def _days(text: str) -> list[str]:
    """Each day that a date may stand for, as YYYY-MM-DD. Magento writes its user's short form."""
    if found := _ISO_DATE.match(text := text.strip()):
        return [found[0]] if not found[0].startswith("0000") else []
    if not (found := _SHORT_DATE.match(text)):
        return []
    one, other, year = map(int, found.groups())
    year += 2000 * (year < 100)
    return [f"{year}-{m:02}-{d:02}" for m, d in ((one, other), (other, one)) if m <= 12]
