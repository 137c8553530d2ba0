"""Records as Parquet, in one schema whatever the records are."""

import json
from collections.abc import Iterable
from functools import cache
from operator import attrgetter
from typing import Any, BinaryIO

from msgspec import to_builtins
from msgspec.structs import astuple

from specsift.errors import UsageError
from specsift.normalize.cells import price_number
from specsift.publish.grid_rows import status_of
from specsift.publish.layout import Layout
from specsift.records import (
    Boolean,
    Confidence,
    Dimensions,
    Failure,
    Items,
    Parsed,
    Product,
    Quantity,
    Range,
    Spec,
    Variant,
)

try:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter
except ImportError as error:
    raise UsageError("Parquet needs pyarrow; run: pip install 'specsift[parquet]'") from error

# Raised when a column is added, removed or changed.
VERSION = 2
# A row group ends at so many records and specifications together, which bounds the memory used.
_GROUP_SIZE = 50_000

_Row = tuple[Any, ...]


def _strings(*names: str) -> list[tuple[str, Any]]:
    return [(name, pa.string()) for name in names]


_OFFER = ("name", "sku", "mpn", "gtin", "price", "currency")
_ABOUT = ("id", "url", "language", "kind", "brand", "availability", "category", "image")
_SPEC_TEXTS = (
    "key",
    "value",
    "group",
    "attribute",
    "origin",
    "where",
    "sentence",
    "rule",
    "condition",
    "symbol",
)
_VALUE = [
    *_strings("type", "unit"),
    *((name, pa.float64()) for name in ("value", "min", "max")),
    ("values", pa.list_(pa.float64())),
    ("boolean", pa.bool_()),
    *_strings("text", "bound", "condition"),
]
_PARSED = pa.struct([*_VALUE, ("items", pa.list_(pa.struct(_VALUE)))])
_SPEC = [*_strings(*_SPEC_TEXTS, "source_id"), ("confidence", pa.float64()), ("parsed", _PARSED)]
_SOLD = [*_strings(*_OFFER), ("amount", pa.float64()), ("specs", pa.list_(pa.struct(_SPEC)))]
_BACKORDER = ("backorder", pa.bool_())
SCHEMA = pa.schema(
    [
        *_strings("source", "status", "error", "extra"),
        *_strings(*_ABOUT, "description"),
        ("fetched_at", pa.timestamp("us", "UTC")),
        ("notes", pa.list_(pa.string())),
        *_SOLD,
        (
            "variants",
            pa.list_(
                pa.struct(
                    [*_SOLD, *_strings("availability"), _BACKORDER, *_strings("url", "image", "id")]
                )
            ),
        ),
        _BACKORDER,
        *_strings("page_kind"),
        ("wrapper_missed", pa.bool_()),
        ("confidence", pa.struct([(name, pa.float64()) for name in Confidence.__struct_fields__])),
        *_strings("product_type"),
    ],
    metadata={"specsift.schema_version": str(VERSION)},
)

_offer, _spec_texts = attrgetter(*_OFFER), attrgetter(*_SPEC_TEXTS)
_about = attrgetter(*_ABOUT, "description", "fetched_at", "notes")


def write_parquet(
    records: Iterable[Product | Failure], stream: BinaryIO, layout: Layout | None = None
) -> list[str]:
    """Write one row a record. The stream need not seek, and stays open. Nothing is left out."""
    rows: list[_Row] = []
    size = 0
    with ParquetWriter(stream, SCHEMA, compression="zstd") as writer:
        try:
            for record in records:
                rows.append(_row(record))
                size += 1 + _spec_count(record)
                if size >= _GROUP_SIZE:
                    full, rows, size = rows, [], 0
                    writer.write_batch(_batch(full))
        finally:  # the records before an interruption are written too
            if rows:
                writer.write_batch(_batch(rows))
    return []


def _spec_count(record: Product | Failure) -> int:
    if isinstance(record, Failure):
        return 0
    return len(record.specs) + sum(len(variant.specs) for variant in record.variants)


def _batch(rows: list[_Row]) -> Any:
    try:
        array = pa.array(rows, pa.struct(SCHEMA))
    except UnicodeEncodeError:  # a file name that is not UTF-8, or half an emoji in a script
        array = pa.array(_encodable(rows), pa.struct(SCHEMA))
    return pa.RecordBatch.from_struct_array(array)


def _encodable(value: Any) -> Any:
    if isinstance(value, str):
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return type(value)(map(_encodable, value)) if isinstance(value, list | tuple) else value


def _row(record: Product | Failure) -> _Row:
    error = record.error if isinstance(record, Failure) else None
    outcome = record.source, status_of(record), error, _extra(record)
    if isinstance(record, Failure):
        return *outcome, *[None] * (len(SCHEMA) - len(outcome))
    variants = [
        (*_sold(each), each.availability, each.backorder, each.url, each.image, each.id)
        for each in record.variants
    ]
    confidence = record.confidence and astuple(record.confidence)
    added = record.backorder, record.page_kind, record.wrapper_missed, confidence
    return *outcome, *_about(record), *_sold(record), variants, *added, record.product_type


def _extra(record: Product | Failure) -> str | None:
    """As JSON, the fields that only some commands' records have."""
    if not (names := _extra_names(type(record))):
        return None
    return json.dumps(
        to_builtins({name: getattr(record, name) for name in names}), ensure_ascii=False
    )


@cache
def _extra_names(kind: type[Product | Failure]) -> list[str]:
    return [name for name in kind.__struct_fields__ if name not in (*SCHEMA.names, "code")]


def _sold(owner: Product | Variant) -> _Row:
    amount = price_number(owner.price) if owner.price else None
    return *_offer(owner), amount, list(map(_spec, owner.specs))


def _spec(spec: Spec) -> _Row:
    parsed = spec.parsed
    items = list(map(_value, parsed.items)) if isinstance(parsed, Items) else None
    typed = parsed and (*_value(parsed), items)
    return *_spec_texts(spec), getattr(spec, "source_id", None), spec.confidence, typed


def _value(value: Parsed | str) -> _Row:
    """Arrow refuses an integer that a double cannot hold exactly, hence `float`."""
    match value:
        case Quantity(number, unit, bound, condition):
            return "quantity", unit, float(number), *[None] * 5, bound, condition
        case Boolean(answer):
            return "boolean", *[None] * 5, answer, None, None, None
        case Range(low, high, unit, condition):
            return "range", unit, None, float(low), float(high), *[None] * 4, condition
        case Dimensions(sides, unit, condition):
            return "dimensions", unit, *[None] * 3, [*map(float, sides)], *[None] * 3, condition
        case str():
            return "text", *[None] * 6, value, None, None
    return "list", *[None] * 9
