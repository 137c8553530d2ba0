"""Records as JSON, and the schema that describes them."""

import json
import re
from collections.abc import Iterable
from typing import Any, BinaryIO

import msgspec

from specsift.records import Failure, Found, Missing, Product

_SURROGATE = re.compile(r"[\ud800-\udfff]")


def to_json(record: Product | Failure) -> str:
    """The record as one line of JSON, as the command prints it."""
    return _encode(record).decode()


def to_dict(record: Product | Failure) -> dict[str, Any]:
    """The record as the plain dicts, lists and strings of its JSON."""
    return msgspec.json.decode(_encode(record), type=dict[str, Any])


def write_lines(records: Iterable[Product | Failure], stream: BinaryIO) -> None:
    """Write JSON Lines, each as soon as it is known."""
    for record in records:
        stream.write(_encode(record) + b"\n")
        stream.flush()


def write_array(records: Iterable[Product | Failure], stream: BinaryIO) -> None:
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


def record_schema() -> dict[str, Any]:
    """The JSON Schema of one record: a product or a failure, from `extract` or `find`."""
    kinds, definitions = msgspec.json.schema_components([Product, Failure, Found, Missing])
    for definition in definitions.values():
        definition["required"] = list(definition["properties"])  # defaults are written out too
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "specsift record",
        "anyOf": list(kinds),
        "$defs": definitions,
    }


def _encode(record: Product | Failure) -> bytes:
    try:
        return msgspec.json.encode(record)
    except UnicodeEncodeError:  # a file name that is not UTF-8, or half an emoji in a script
        text = json.dumps(msgspec.to_builtins(record), ensure_ascii=False, separators=(",", ":"))
        return _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text).encode()
