"""A JSON object to the record that it stands for, however little of it is filled in."""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct

from specsift.errors import InputError
from specsift.knowledge.words import Words
from specsift.normalize import format_amount, parse_money
from specsift.normalize.marks import hint
from specsift.records import (
    Failure,
    Found,
    Listed,
    Missing,
    Parsed,
    Product,
    Query,
    Spec,
    Variant,
)

_DECIMAL = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
# A number with a larger exponent is no measure, and written out it would fill memory.
_MAX_EXPONENT = 40
_FOREIGN = "This JSON object has none of a product record's fields, such as name and specs."
_NUMBERS = msgspec.json.Encoder(decimal_format="number")
_PARSED = msgspec.json.Decoder(Parsed)

_Fields = dict[str, Any]


def read_record(data: object, place: str, words: Words) -> Product | Failure:
    """The record for decoded JSON whose fractions are `Decimal`s. Unknown fields are dropped.

    `place` names it in errors, and is its `source` if it has none. Raises `InputError`.
    """
    if not isinstance(data, dict):
        raise InputError(place, "bad_row", 'this is no JSON object; write it as {"name": ...}')
    kind = _kind_of(data)
    fields = _fields(data, kind)
    if data and data.keys().isdisjoint(kind.__struct_fields__):
        fields["notes"] = [_FOREIGN]
    fields["source"] = fields.get("source") or place
    if "query" in fields:
        fields["query"] = _query(fields["query"])
    if issubclass(kind, Failure):
        fields.setdefault("code", "bad_row")
        fields.setdefault("error", f"{fields['source']}: {fields['code']}")
    else:
        _complete_product(fields, kind, words)
    try:
        return msgspec.convert(fields, kind, strict=False)
    except msgspec.ValidationError as error:
        cause = f"this is no product record ({error!s:.200}); correct or remove that field"
        raise InputError(place, "bad_row", cause) from None


def _kind_of(data: _Fields) -> type[Product] | type[Failure]:
    asked = isinstance(data.get("query"), dict)
    if data.get("error"):
        return Missing if asked else Failure
    if asked:
        return Found
    return Listed if "next_page" in data or "where" in data else Product


def _complete_product(fields: _Fields, kind: type[Product], words: Words) -> None:
    _complete_offer(fields, words)
    if kind is Found:
        fields.setdefault("matched", "")
    if isinstance(notes := fields.get("notes"), str):
        fields["notes"] = [notes] if notes else []
    if isinstance(stock := fields.get("availability"), str):
        fields["availability"] = stock.rpartition("schema.org/")[2] or None
    if isinstance(variants := fields.get("variants"), list):
        fields["variants"] = [_variant(data, words) for data in variants]


def _variant(data: object, words: Words) -> object:
    if not isinstance(data, dict):
        return data
    fields = {"name": "", **_fields(data, Variant)}
    _complete_offer(fields, words)
    return fields


def _complete_offer(fields: _Fields, words: Words) -> None:
    """What products and variants share: a price as a decimal string, and specs."""
    price, unpriced = fields.get("price"), []
    if isinstance(price, str) and not _DECIMAL.fullmatch(price):
        money = parse_money(price, words)
        fields["price"] = format_amount(money.amount) if money else None
        if money is None and price.strip():  # "on request", which only a spec can hold
            unpriced = [{"key": "price", "value": price}]
        if money and money.currency:
            fields.setdefault("currency", money.currency)
    specs = fields.get("specs", [])
    if isinstance(specs, dict):
        specs = [{"key": key, "value": value} for key, value in specs.items()]
    if isinstance(specs, list):
        fields["specs"] = [_spec(spec) for spec in (*specs, *unpriced) if spec is not None]


def _spec(data: object) -> object:
    if not isinstance(data, dict):
        return data
    fields = {"key": "", "value": "", **_fields(data, Spec)}
    if isinstance(lines := fields["value"], list):
        fields["value"] = "\n".join(str(_text(line)) for line in lines if line is not None)
    if "parsed" in fields:
        fields["parsed"] = _parsed(fields["parsed"])
    if isinstance(data.get("value"), Decimal):
        fields["parsed"] = hint(fields["value"], ".")
    return fields


def _parsed(data: object) -> object:
    """It can be worked out again from the value, so a malformed one fails nothing."""
    try:
        return _PARSED.decode(_NUMBERS.encode(data))
    except msgspec.ValidationError:
        return None


def _query(data: _Fields) -> _Fields:
    fields = {"producer": "", "product": "", **_fields(data, Query)}
    if isinstance(columns := fields.get("columns"), dict):
        fields["columns"] = {name: "" if v is None else _text(v) for name, v in columns.items()}
    return fields


def _fields(data: _Fields, kind: type[Struct]) -> _Fields:
    """The known fields that are not null, with text wherever text belongs."""
    textual = _is_textual(kind)
    return {
        name: _text(value) if textual[name] else float(value) if type(value) is Decimal else value
        for name, value in data.items()
        if value is not None and name in textual
    }


@cache
def _is_textual(kind: type[Struct]) -> Mapping[str, bool]:
    return {field.name: field.type in (str, str | None) for field in msgspec.structs.fields(kind)}


def _text(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Decimal) and abs(value.adjusted()) <= _MAX_EXPONENT:
        return f"{value:f}"
    return str(value) if isinstance(value, int | Decimal) else value
