"""The wrapper, and the JSON text in which it is kept. See docs/reference/wrappers.md."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from specsift.document.xpath import PathError, check_path
from specsift.errors import FormatError, UsageError

VERSION = 1
_MARK = "specsift_wrapper"
# Enough keys for a template that serves a whole shop, and still a file that can be read.
_MOST_REMEMBERED = 1000

NonEmpty = Annotated[str, Meta(min_length=1)]
Part = Literal["name", "brand", "sku", "mpn", "gtin", "price", "category", "description"]
Role = Literal[
    "product", "variety", "category", "market", "region", "date", "unit", "currency",
    "origin", "quantity", "price", "low", "high", "other",
]  # fmt: skip


class _StrictStruct(
    Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True
):
    """A misspelt field is a mistake to report, and a default is not worth a line."""


class WrapperBlock(_StrictStruct, frozen=True, kw_only=True):
    """Rows that each hold a key and its value. `keys` are those that it gave before, folded."""

    row: NonEmpty
    key: NonEmpty | None = None
    separator: NonEmpty | None = None
    value: NonEmpty | None = None
    heading: NonEmpty | None = None
    skip: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()


class FieldRule(_StrictStruct, frozen=True, kw_only=True):
    """One way to a field's value: by XPath, as the `step`th text from a label, or by both."""

    label: NonEmpty | None = None
    step: int = 1
    path: NonEmpty | None = None
    after: NonEmpty | None = None
    before: NonEmpty | None = None
    weight: Annotated[float, Meta(gt=0)] = 1.0


class Field(_StrictStruct, frozen=True, kw_only=True):
    """One value a page, for which its rules vote: the spec `key`, or a `part` of the record."""

    key: NonEmpty | None = None
    part: Part | None = None
    optional: bool = False
    examples: tuple[str, ...] = ()
    quorum: Annotated[float, Meta(ge=0)] = 0.0
    rules: Annotated[tuple[FieldRule, ...], Meta(min_length=1)]

    @property
    def name(self) -> str:
        """How messages refer to this field."""
        return self.key or self.part or ""


class KeyPath(_StrictStruct, frozen=True, kw_only=True):
    """Rows of a price bulletin, and what each of their columns holds."""

    row: NonEmpty
    columns: tuple[Role, ...] = ()


class Wrapper(_StrictStruct, frozen=True, kw_only=True):
    """How to read the pages of one template.

    `selective` says that the blocks are meant to be only a part of the sheet. `elsewhere` holds
    the labels that the template has outside them, which are no sign of a missed block.
    `models` says that its pages tabulate several models, which only automatic extraction reads.
    One that `adds` puts its blocks' rows after the sheet that is read without it.
    """

    learnt: str | None = None
    blocks: tuple[WrapperBlock, ...] = ()
    fields: tuple[Field, ...] = ()
    prices: tuple[KeyPath, ...] = ()
    selective: bool = False
    adds: bool = False
    models: bool = False
    elsewhere: tuple[str, ...] = ()


def capped_keys(*keys: Iterable[str]) -> tuple[str, ...]:
    """The keys that a block's `keys` or a wrapper's `elsewhere` has room for, each once."""
    return tuple(dict.fromkeys(chain(*keys)))[:_MOST_REMEMBERED]


def wrapper_to_text(wrapper: Wrapper) -> str:
    """The wrapper as JSON for people: each rule and each list of words on one line."""
    return _laid_out({_MARK: VERSION, **msgspec.to_builtins(wrapper)}, "") + "\n"


def wrapper_from_text(text: str, file: str) -> Wrapper:
    """The wrapper that `text` holds. A `UsageError` names `file` and the line or field at fault."""
    content = _parse_json(text, file)
    version = content.pop(_MARK, None) if isinstance(content, dict) else None
    if type(version) is not int or version < 1:
        cause = f'it lacks "{_MARK}": {VERSION}; make one with `specsift learn wrapper`'
        raise UsageError(f"{file} is no wrapper: {cause}")
    if version > VERSION:
        cause = f"this specsift reads version {VERSION}; upgrade specsift"
        raise UsageError(f"{file} is a wrapper of version {version}, and {cause}")
    try:
        wrapper = msgspec.convert(content, Wrapper)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$.")
        raise _mistake(file, place.rstrip("`"), cause[0].lower() + cause[1:]) from None
    for place, cause in _faults(wrapper):
        raise _mistake(file, place, cause)
    return wrapper


def _parse_json(text: str, file: str) -> object:
    """The value in a JSON text that a user wrote. Raises `FormatError` with the line at fault."""
    try:
        content = json.loads(text)
        msgspec.json.encode(content)  # refuses half a surrogate pair, which no output could hold
    except json.JSONDecodeError as error:
        cause = f"it is not JSON at column {error.colno} ({error.msg}); check quotes and commas"
        raise FormatError(file, error.lineno, cause) from None
    except (RecursionError, ValueError):
        cause = "it nests too deep, or has a broken escape or number; write it as plain JSON"
        raise FormatError(file, 1, cause) from None
    return content


def _mistake(file: str, place: str, cause: str) -> UsageError:
    return UsageError(f"{file}{place and ', '}{place}: {cause}; correct it, or learn it again")


def _faults(wrapper: Wrapper) -> Iterator[tuple[str, str]]:
    for number, path in enumerate(wrapper.prices):
        yield from _path_fault(f"prices[{number}].row", path.row)
    if not (wrapper.blocks or wrapper.fields or wrapper.prices):
        yield "", 'it has neither "blocks" nor "fields"'
    for number, block in enumerate(wrapper.blocks):
        place = f"blocks[{number}]"
        if block.separator and (block.key or block.value):
            yield place, '"separator" cannot go with "key" or "value"'
        for name in ("row", "key", "value", "heading"):
            yield from _path_fault(f"{place}.{name}", getattr(block, name))
    for number, field in enumerate(wrapper.fields):
        if bool(field.key) == bool(field.part):
            yield f"fields[{number}]", 'it needs either a "key" or a "part"'
        for count, rule in enumerate(field.rules):
            place = f"fields[{number}].rules[{count}]"
            if not rule.label and not rule.path:
                yield place, 'it needs a "label" or a "path"'
            yield from _path_fault(f"{place}.path", rule.path)


def _path_fault(place: str, path: str | None) -> Iterator[tuple[str, str]]:
    try:
        check_path(path or ".")
    except PathError as error:
        yield place, f"the XPath is faulty ({error})"


def _laid_out(value: object, indent: str) -> str:
    inner = indent + "  "
    if isinstance(value, dict) and ("row" in value or tuple in map(type, value.values())):
        lines = [f"{inner}{json.dumps(name)}: {_laid_out(v, inner)}" for name, v in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, tuple) and isinstance(value[0], dict):
        return "[\n" + ",\n".join(inner + _laid_out(v, inner) for v in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)
