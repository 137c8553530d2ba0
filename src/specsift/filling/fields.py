"""Columns for a record's own fields, such as its name or price, which need no weighing."""

from specsift.filling.passages import Document
from specsift.knowledge.words import Words
from specsift.normalize.cells import price_number
from specsift.normalize.headings import Column
from specsift.normalize.values.notation import tidy
from specsift.readers.spreadsheets.headings import heading_of
from specsift.records import Alternative, CellValue, Evidence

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
    field = own_field(column, words)
    if not field or (field == "price" and _is_other_price(column, document)):
        return None
    product, variant = document.product, document.variant
    owner = variant if variant and getattr(variant, field, None) else product
    printed = getattr(owner, field)
    value: CellValue | None = printed
    is_doubtful = False
    if field == "price" and printed:
        currency = owner.currency or product.currency
        wanted = heading_of(column.heading, words=words).currency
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


def _is_other_price(column: Column, document: Document) -> bool:
    """Whether a list or net price is asked for, and the record's price may not be that one.

    A page's price is what a buyer pays. A table's is the one asked for, unless it has several.
    """
    words = document.domain.words
    if not words.phrases("headings", "prices", "other").within(column.heading):
        return False
    keys = (spec.key for spec in document.product.specs)
    return document.is_page or any(heading_of(key, words=words).field == "price" for key in keys)
