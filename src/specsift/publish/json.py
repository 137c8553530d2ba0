"""Records as JSON, and the schema that describes them."""

import json
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, BinaryIO

import msgspec
from msgspec.structs import asdict

from specsift.records import (
    Answer,
    Change,
    Comparison,
    Failure,
    Found,
    Linked,
    Listed,
    Merged,
    Missing,
    PriceRow,
    Product,
)

if TYPE_CHECKING:
    from specsift.publish.grids import Grid

_SURROGATE = re.compile(r"[\ud800-\udfff]")


def to_json(record: Product | Failure | Comparison) -> str:
    """The record as one line of JSON, as the command prints it."""
    return _encode(record).decode()


def to_dict(record: Product | Failure | Comparison) -> dict[str, Any]:
    """The record as the plain dicts, lists and strings of its JSON."""
    return msgspec.json.decode(_encode(record), type=dict[str, Any])


def write_lines(records: Iterable[object], stream: BinaryIO) -> None:
    """Write JSON Lines, each as soon as it is known."""
    for record in records:
        stream.write(_encode(record) + b"\n")
        stream.flush()


def write_array(records: Iterable[object], stream: BinaryIO) -> None:
    """Write one indented JSON array, which is closed even if the run is interrupted."""
    stream.write(b"[")
    try:
        for number, record in enumerate(records):
            text = b"\n" + msgspec.json.format(_encode(record), indent=2)
            stream.write((b"," if number else b"") + text.replace(b"\n", b"\n  "))
            if stream.isatty():
                stream.flush()
    finally:
        stream.write(b"\n]\n")
        stream.flush()


def write_row_lines(grid: "Grid", stream: BinaryIO) -> None:
    """Write each row of a grid as a flat object on its own line."""
    write_lines((dict(zip(grid.headings, row, strict=True)) for row in grid.rows), stream)


def write_row_array(grid: "Grid", stream: BinaryIO) -> None:
    """Write the rows of a grid as an array of flat objects."""
    write_array((dict(zip(grid.headings, row, strict=True)) for row in grid.rows), stream)


def write_compared(comparison: Comparison, stream: BinaryIO, trace: bool) -> None:
    """Write a line for each row of a comparison, its cells naming their products, then failures."""
    named = [
        {"product": title, "source": product.source}
        for title, product in zip(comparison.titles, comparison.products, strict=True)
    ]
    for row in comparison.rows:
        cells = [c and n | asdict(c) for n, c in zip(named, row.cells, strict=True)]
        write_lines([asdict(row) | {"cells": cells}], stream)
    write_lines(comparison.failures, stream)


def write_comparison(comparison: Comparison, stream: BinaryIO, trace: bool) -> None:
    """Write a comparison as one indented object."""
    stream.write(msgspec.json.format(_encode(comparison), indent=2) + b"\n")


def record_schema() -> dict[str, Any]:
    """The JSON Schema of one record, from any command."""
    records = [Product, Failure, Found, Missing, Listed, Linked, Merged, Change, PriceRow, Answer]
    kinds, definitions = msgspec.json.schema_components(records)
    for definition in definitions.values():
        definition["required"] = list(definition["properties"])  # defaults are written out too
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "specsift record",
        "anyOf": list(kinds),
        "$defs": definitions,
    }


def _encode(record: object) -> bytes:
    try:
        return msgspec.json.encode(record)
    except UnicodeEncodeError:  # a file name that is not UTF-8, or half an emoji in a script
        text = json.dumps(msgspec.to_builtins(record), ensure_ascii=False, separators=(",", ":"))
        return _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text).encode()
