"""A list of headings, a JSON Schema, a dataclass or a Pydantic model as the columns to fill."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from specsift.errors import UsageError
from specsift.filling.sheet import UserSheet, pinned
from specsift.knowledge.domain import Domain
from specsift.knowledge.folding import name_parts
from specsift.normalize.headings import Heading, Kind, read_columns
from specsift.normalize.values import unit_in_key

Schema = Sequence[str] | Mapping[str, Any] | type

_KINDS: dict[str, Kind] = {"number": "number", "boolean": "boolean", "string": "text"}


def schema_sheet(schema: Schema, domain: Domain, pins: Mapping[str, str]) -> UserSheet:
    """A sheet without rows, whose values go by the schema's own names. Raises `UsageError`."""
    if isinstance(schema, Sequence):
        if not all(isinstance(text, str) for text in schema):
            raise UsageError("the columns are not all text; give a list of headings")
        names, headings = list(schema), [*map(Heading, schema)]
    else:
        root = schema if isinstance(schema, Mapping) else _json_schema(schema)
        properties = _resolved(root, root).get("properties", {})
        names = list(properties)
        headings = [_heading(name, _resolved(properties[name], root), domain) for name in names]
    if not names:
        raise UsageError("no column is named; give headings, or a schema with properties")
    texts = {name: heading.text for name, heading in zip(names, headings, strict=True)}
    pins = {texts.get(name, name): key for name, key in pins.items()}
    columns = read_columns(pinned(headings, pins), domain)
    return UserSheet(names=dict(enumerate(names)), columns=columns, places=tuple(range(len(names))))


def _json_schema(model: type) -> Mapping[str, Any]:
    try:
        return getattr(model, "model_json_schema", lambda: msgspec.json.schema(model))()
    except TypeError as error:
        raise UsageError(f"{model.__name__} is no dataclass or Pydantic model ({error})") from None


def _resolved(node: Mapping[str, Any], root: Mapping[str, Any]) -> Mapping[str, Any]:
    """A schema with what it refers to, and as the one type that it allows besides null."""
    options = [
        o
        for key in ("anyOf", "oneOf", "allOf")
        for o in node.get(key, ())
        if o.get("type") != "null"
    ]
    if options:
        node = {**options[0], **node}
    if reference := node.get("$ref"):
        section, _, name = reference.removeprefix("#/").partition("/")
        target = root.get(section, {}).get(name, {})
        return {**target, "title": None, "description": None, **node}
    return node


def _heading(name: str, node: Mapping[str, Any], domain: Domain) -> Heading:
    types = node.get("type", [])
    kind = next((t for t in ([types] if isinstance(types, str) else types) if t != "null"), None)
    if kind in ("array", "object"):
        raise UsageError(f"the property {name!r} is an {kind}; a cell holds one value")
    text = " ".join(name_parts(name)) if name.isalpha() and name.isascii() else name
    title = node.get("title")
    text = title if title and title.lower() != name.replace("_", " ").lower() else text
    described = node.get("description") or ""
    unit = node.get("unit") or unit_in_key(described.rstrip("."), domain.units, domain.words)
    if unit and kind in ("number", "integer") and not unit_in_key(text, domain.units, domain.words):
        text = f"{text} ({unit})"
    if allowed := tuple(str(value) for value in node.get("enum", ()) if value is not None):
        return (
            Heading(text, allowed, "choice")
            if kind in ("string", None)
            else Heading(text, kind="number")
        )
    if kind == "integer":
        is_measured = unit_in_key(text, domain.units, domain.words)
        return Heading(text, kind="number" if is_measured else "count")
    return Heading(text, kind=_KINDS.get(kind or ""))
