"""Telling a product's sheet from the rest of an application's state."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from specsift.document import Page
from specsift.knowledge.words import name_parts, table, terms
from specsift.readers.markup.loose_json import MAX_DEPTH, plain_text
from specsift.readers.scripts.payloads import payloads
from specsift.readers.specs.lexicon import FOREIGN, KNOWN, describe, reads_as_key
from specsift.readers.specs.wording import clean_key
from specsift.records import Spec

# A sheet has this many known keys, and this share of keys that read as such.
_FEWEST_KNOWN, _KEY_SHARE = 3, 0.3
_LONGEST_KEY, _LONGEST_VALUE = 80, 1000
# Embedded data is seldom misread, but the page may not show all of it.
_CONFIDENCE = 0.8

_Path = tuple[str, ...]
_Pair = tuple[str, str, str | None]


def read_script_specs(page: Page, is_own: Callable[[str], bool]) -> tuple[Spec, ...]:
    """The sheets in embedded JSON, but for those under a product whose name `is_own` denies."""
    specs: dict[str, Spec] = {}
    for script, value in payloads(page):
        for pairs in _Search(value, is_own).sheets():
            where = script.xpath_path()
            for key, text, group in pairs:
                spec = Spec(key=key, value=text, group=group, origin="script", where=where, confidence=_CONFIDENCE)
                specs.setdefault(f"{key}\n{text}".casefold(), spec)
    return tuple(specs.values())


@lru_cache(maxsize=8192)
def _roles(field: str) -> frozenset[str]:
    """The lists of data words that a field's name draws on: any of its words, or for some its last."""
    parts = name_parts(field[:60])
    return frozenset(
        role
        for role, words in table("pages", "data").items()
        if any(part in words for part in (parts if role in ("skipped", "sheet") else parts[-1:]))
    )


class _Search:
    """Collects the pairs in one JSON value by the path of field names that leads to them."""

    def __init__(self, value: Any, is_own: Callable[[str], bool]) -> None:
        self._is_own = is_own
        self._found: dict[_Path, list[_Pair]] = defaultdict(list)
        if type(value) in (dict, list):
            self._visit(value, (), None)

    def sheets(self) -> list[list[_Pair]]:
        return [pairs for pairs in self._found.values() if _is_sheet(pairs)]

    def _visit(self, node: Any, path: _Path, group: str | None) -> None:
        if len(path) > MAX_DEPTH:
            return
        if type(node) is list:
            self._visit_rows(node, path, group)
            return
        for field, held in node.items():
            if (type(held) is dict or type(held) is list) and held:
                roles = _roles(field)
                if "skipped" in roles:
                    continue
                if "sheet" in roles and type(held) is dict:
                    self._found[(*path, field)] += _mapped(held, group)
                self._visit(held, (*path, field), group)

    def _visit_rows(self, rows: list[Any], path: _Path, group: str | None) -> None:
        products = 0
        for row in rows:
            if type(row) is list:
                self._visit(row, (*path, ""), group)
            elif type(row) is not dict:
                return
            elif pair := _pair(row):
                self._found[path].append((*pair, group))
            else:
                title = _field(row, "key") or _field(row, "group")
                if title and any("product" in _roles(field) for field in row):
                    products += self._is_own(title)
                    # Further products of the same name are its other sizes and colours.
                    if products == 1 and self._is_own(title):
                        self._visit(row, path, None)
                else:
                    self._visit(row, path, clean_key(title[:_LONGEST_KEY]) or group)


def _field(row: dict[str, Any], role: str) -> str:
    """The text of the row's field with that role, preferring the one that is meant for display."""
    texts = [held for field, held in row.items() if type(held) is str and role in _roles(field)]
    return plain_text(min(texts, key=lambda text: (not text, "_" in text, text.islower()))) if texts else ""


def _pair(row: dict[str, Any]) -> tuple[str, str] | None:
    if len(row) > 12:
        return None
    key, value = _field(row, "key"), ""
    if key:
        texts = (_text(held) for field, held in row.items() if "value" in _roles(field))
        value = next(filter(None, texts), "")
        unit = _field(row, "unit") if value[-1:].isdigit() else ""
        value = f"{value} {unit}".strip()
    elif type(cells := row.get("value", row)) is dict:
        # Pages laid out by the server give a row's cells numbered fields: `label_0`, `label_1`.
        first = next((f for f in cells if f[-1:] == "0" and "key" in _roles(f)), None)
        if first and first[:-1] + "1" in cells:
            key, value = _text(cells[first]), _text(cells[first[:-1] + "1"])
    return _checked(key, value)


def _mapped(fields: dict[str, Any], group: str | None) -> list[_Pair]:
    """The entries of a mapping whose field names are written for people."""
    pairs = (_checked(key, _text(held)) for key, held in fields.items() if not key[:1].islower() and "_" not in key)
    return [(*pair, group) for pair in pairs if pair]


def _text(held: Any, depth: int = 0) -> str:
    if type(held) is list:
        lines = [_text(item, depth + 1) for item in held[:50]] if depth < 3 else []
        return "\n".join(lines) if all(lines) else ""
    if type(held) is dict:
        # What has both a name and a value is a pair of its own.
        named = _field(held, "key")
        inner = (_text(v, depth + 1) for f, v in held.items() if depth < 3 and "value" in _roles(f))
        text = next(filter(None, inner), "")
        return "" if named and text and named != text else text or named
    return plain_text(held)


def _checked(key: str, value: str) -> tuple[str, str] | None:
    if not 0 < len(key) <= _LONGEST_KEY or not 0 < len(value) <= _LONGEST_VALUE or key == value:
        return None
    if value.startswith(("http", "/", "{")) or value.lower() in terms("markup", "values", "blank"):
        return None
    key = clean_key(key)
    return (key, value) if key and "_" not in key else None


def _is_sheet(pairs: list[_Pair]) -> bool:
    if len(pairs) < _FEWEST_KNOWN:
        return False
    keys = {key for key, _, _ in pairs}
    known = sum(describe(key)[KNOWN] for key in keys)
    foreign = sum(describe(key)[FOREIGN] for key in keys)
    # Many values under few keys are a shop's filters, or many products' sheets.
    distinct = len({pair[:2] for pair in pairs}) < 1.5 * len(keys)
    keylike = sum(map(reads_as_key, keys)) >= _KEY_SHARE * len(keys)
    return known >= _FEWEST_KNOWN and known > 2 * foreign and distinct and keylike
