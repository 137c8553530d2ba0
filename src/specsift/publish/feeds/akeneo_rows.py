"""Items as the cells of Akeneo's product import, and the attributes that those cells need."""

from collections import Counter

from specsift.normalize.cells import Facts, cell_of, facts_of
from specsift.normalize.conversion import common_unit, converted, number_text
from specsift.normalize.stock import stock_term
from specsift.publish.feeds.akeneo_attributes import Definition, code_of, defined, families
from specsift.publish.feeds.items import FeedItem, chosen_facts, money_of
from specsift.publish.feeds.report import Report, clean, inert, one_line
from specsift.publish.layout import Layout
from specsift.records import Boolean, Parsed, Product, Quantity, Range, Spec

Row = dict[str, str]

# Akeneo's limits on a text and on a text area.
MAX_TEXT, MAX_TEXTAREA = 255, 65_535

IDENTIFIER = Definition("sku", "SKU", "identifier")
_PRICE = Definition("price", "Price", "price_collection")
_GROUP = Definition("variant_of", "Variant of", "text")
# Each field's attribute. Akeneo keeps "category" for itself, and an "image" is a file to it.
_FIELDS = {
    "name": Definition("name", "Name", "text"),
    "brand": Definition("brand", "Brand", "text"),
    "mpn": Definition("mpn", "MPN", "text"),
    "gtin": Definition("gtin", "GTIN", "text"),
    "availability": Definition("availability", "Availability", "text"),
    "category": Definition("category_path", "Category", "textarea"),
    "description": Definition("description", "Description", "textarea"),
    "url": Definition("product_url", "Product address", "textarea"),
    "image": Definition("image_url", "Image address", "textarea"),
    "source": Definition("source", "Source", "textarea"),
}
REST = Definition("other__specifications", "Other specifications", "textarea")
_FIXED = _FIELDS | {d.code: d for d in (IDENTIFIER, _PRICE, _GROUP, *_FIELDS.values())}


class Rows:
    """Makes rows. `columns` gathers each heading's attribute, `strangers` those of no domain."""

    def __init__(self, layout: Layout, report: Report) -> None:
        self.columns: dict[str, Definition] = {IDENTIFIER.code: IDENTIFIER}
        self.strangers: Counter[str] = Counter()
        self._layout, self._report = layout, report
        self._units = layout.domain.units
        self._asked = {column.attribute: column.unit for column in layout.columns}
        self._row: Row = {}

    def row(self, item: FeedItem) -> Row:
        """The item's cells, by heading."""
        product, layout = item.product, self._layout
        self._row = {IDENTIFIER.code: item.id}
        for field, definition in _FIELDS.items():
            text = stock_term(product) if field == "availability" else getattr(product, field)
            self._text(definition, text)
        self._text(_GROUP, item.group)
        self._text(IDENTIFIER, product.sku)
        self._price(product)
        facts: Facts = (
            chosen_facts(product, layout, self._report)
            if layout.columns
            else facts_of(product, layout.domain)
        )
        for name, specs in facts.items():
            self._fact(name, specs)
        return self._row

    def _price(self, product: Product) -> None:
        if money := money_of(product):
            self._put(_PRICE, f"{money[0]:f}", f"-{money[1]}")
        elif product.price:
            self._report.say("a price without a currency went to price__text")
            self._text(_PRICE, product.price)

    def _fact(self, name: str, specs: list[Spec]) -> None:
        if name == "price" and self._asked.keys() & {name}:  # it has its column already
            return
        parsed, text = specs[0].parsed, specs[0].value
        if len(specs) > 1:
            cell = cell_of(specs, None, self._units, self._layout.domain.words)
            parsed, text = cell.parsed, text if cell.parsed else cell.text
        if name in _FIXED:
            self._text(_FIXED[name], text)
        elif attribute := self._layout.domain.attributes.get(name):
            definition = defined(attribute, self._units, self._asked.get(name))
            if not self._typed(definition, parsed, self._asked.get(name)):
                self._text(definition, text)
        else:
            definition = Definition(code_of(name), specs[0].key, "text")
            if heading := self._text(definition, text):
                self.strangers[heading] += 1

    def _typed(self, definition: Definition, parsed: Parsed | None, asked: str | None) -> bool:
        """Write the value if it is of the attribute's type, and tell whether it was."""
        if definition.kind == "boolean" and isinstance(parsed, Boolean):
            self._put(definition, "1" if parsed.value else "0")
            return True
        if definition.kind not in ("metric", "number") or not isinstance(parsed, Quantity | Range):
            return False
        if (parsed.unit and (self._units.dimension(parsed.unit) or "?")) != definition.dimension:
            return False
        unit = self._unit(definition, parsed, asked)
        value = converted(parsed, unit, self._units) if unit else parsed
        if isinstance(value, Range):
            self._number(definition.beside("min"), value.min, unit)
            self._number(definition.beside("max"), value.max, unit)
        elif isinstance(value, Quantity) and value.bound:
            self._number(
                definition.beside("max" if "<" in value.bound else "min"), value.value, unit
            )
        elif isinstance(value, Quantity):
            self._number(definition, value.value, unit)
        return True

    def _unit(
        self, definition: Definition, value: Quantity | Range, asked: str | None
    ) -> str | None:
        """A measurement has a unit in each row: the one asked for or printed, if Akeneo has it."""
        if definition.kind == "number":
            return definition.unit
        system = self._layout.system
        unit = asked or (system and common_unit([value], self._units, system)) or value.unit
        return unit if unit in families()[definition.dimension or ""].codes else definition.unit

    def _number(self, definition: Definition, number: float, unit: str | None) -> None:
        self._put(definition, number_text(number))
        if definition.kind == "metric":
            self._put(definition, families()[definition.dimension or ""].codes[unit or ""], "-unit")

    def _text(self, definition: Definition, text: str | None) -> str | None:
        """Write text under its attribute or, if that cannot take it, beside it. Gives the code."""
        text = inert(clean(text, self._report), self._report)
        line = text if definition.kind == "textarea" else one_line(text)
        held = self._row.get(definition.code)
        if not text or held == line:
            return None
        fits = definition.kind == "textarea" or (
            definition.kind == "text" and len(line) <= MAX_TEXT
        )
        if held or not fits:
            definition = definition.beside("text")
            held = self._row.get(definition.code)
            line = f"{held}\n{text}" if held and held != text else text
        self._put(definition, self._report.cut(line, MAX_TEXTAREA, definition.code))
        return definition.code

    def _put(self, definition: Definition, cell: str, suffix: str = "") -> None:
        self._row[definition.code + suffix] = cell
        self.columns.setdefault(definition.code + suffix, definition)


def fixed_order() -> list[str]:
    """The codes that come before those of specifications."""
    return [IDENTIFIER.code, *(d.code for d in _FIELDS.values()), _PRICE.code, _GROUP.code]
