"""Columns for a record's own fields, such as its name or price, which need no weighing."""

from specsift.filling.passages import Document
from specsift.filling.prices import price_kinds, stated_prices
from specsift.knowledge.words import Words
from specsift.normalize.cells import price_number
from specsift.normalize.headings import Column
from specsift.normalize.values.notation import tidy
from specsift.readers.spreadsheets.headings import currency_in, heading_of
from specsift.records import Alternative, CellValue, Evidence, Merged

FieldCell = tuple[Alternative | None, tuple[Alternative, ...]]

# Brands and codes are weighed with the pairs, since a sheet may state them too.
_FIELDS = frozenset(("name", "price", "currency", "availability", "image", "description", "url"))
# "Image (yes/no)" and "Link (USB | Wi-Fi)" ask for something else.
_FREE_TEXTS = frozenset(("name", "image", "description", "url"))


def own_field(column: Column, words: Words) -> str | None:
    """The record's field that a column asks for, if it asks for one."""
    field = heading_of(column.heading, words=words).field
    is_field = field in _FIELDS and not column.key and column.attribute not in ("model", "mpn")
    return field if is_field and (column.kind == "text" or field not in _FREE_TEXTS) else None


def field_cell(column: Column, document: Document) -> FieldCell | None:
    """The field's value, if any, and the doubtful ones; None if the column is to be weighed."""
    words = document.domain.words
    is_amount = not (column.key or column.unit or column.kind in ("boolean", "choice"))
    if is_amount and price_kinds(column.heading, words):
        return _other_price(column, document)
    return _own(field, column, document) if (field := own_field(column, words)) else None


def _own(field: str, column: Column, document: Document) -> FieldCell:
    words = document.domain.words
    product, variant = document.product, document.variant
    owner = variant if variant and getattr(variant, field, None) else product
    printed = getattr(owner, field)
    value: CellValue | None = printed
    is_doubtful = False
    if field == "price" and printed:
        currency = owner.currency or product.currency
        wanted = currency_in(column.heading, words)
        amount = price_number(printed) if not currency or wanted in (None, currency) else None
        value, printed = amount and tidy(amount), f"{printed} {currency or ''}".strip()
        is_doubtful = bool(wanted and not currency)
    elif field == "availability" and printed and column.kind != "text":
        value = printed == "InStock" if column.kind == "boolean" else None
    if value is None:
        return None, ()
    chance = 0.5 if is_doubtful else 1
    evidence = Evidence(key=field, value=printed, source=product.source, confidence=chance)
    found = Alternative(value, evidence)
    return (None, (found,)) if is_doubtful else (found, ())


def _other_price(column: Column, document: Document) -> FieldCell:
    """The amount that is called so. Failing that, a table's only price is its list price."""
    product, words = document.product, document.domain.words
    if found := stated_prices(column.heading, document):
        return (None, tuple(found)) if found[1:] else (found[0], ())
    if product.page_kind or document.is_pdf:
        return None, ()
    chosen, doubtful = _own("price", column, document)
    has_others = any(heading_of(spec.key, words=words).field == "price" for spec in product.specs)
    is_list = price_kinds(column.heading, words) == {"list"}
    if chosen and (has_others or not is_list or isinstance(product, Merged)):
        return None, (chosen,)
    return chosen, doubtful
