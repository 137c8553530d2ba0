"""Columns for a record's own fields, such as its name or price, which need no weighing."""

from specsift.filling.passages import Document
from specsift.knowledge.words import Words
from specsift.normalize.cells import price_number
from specsift.normalize.headings import Column
from specsift.normalize.values.notation import tidy
from specsift.readers.spreadsheets.headings import heading_of
from specsift.records import Alternative, CellValue, Evidence

# Brands and codes are weighed with the pairs, since a sheet may state them too.
_FIELDS = frozenset(("name", "price", "currency", "availability", "image", "description", "url"))


def own_field(column: Column, words: Words) -> str | None:
    """The record's field that a column asks for, if it asks for one."""
    field = heading_of(column.heading, words=words).field
    is_field = field in _FIELDS and not column.key and column.attribute not in ("model", "mpn")
    return field if is_field else None


def field_cell(column: Column, document: Document) -> tuple[Alternative | None] | None:
    """The field's value, or no value, in a tuple; None if the column is for no such field."""
    words = document.domain.words
    if not (field := own_field(column, words)):
        return None
    product, variant = document.product, document.variant
    owner = variant if variant and getattr(variant, field, None) else product
    printed = getattr(owner, field)
    value: CellValue | None = printed
    if field == "price" and printed:
        currency = owner.currency or product.currency
        wanted = heading_of(column.heading, words=words).currency
        amount = price_number(printed) if wanted in (None, currency) else None
        value, printed = amount and tidy(amount), f"{printed} {currency or ''}".strip()
    elif field == "availability" and printed and column.kind != "text":
        value = printed == "InStock" if column.kind == "boolean" else None
    if value is None:
        return (None,)
    evidence = Evidence(key=field, value=printed, source=product.source, confidence=1)
    return (Alternative(value, evidence),)
