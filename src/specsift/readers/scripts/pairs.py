"""Keys and values in a list of like JSON records, whatever their fields are called."""

from collections import Counter
from typing import Any

from specsift.knowledge.folding import fold_key, name_parts
from specsift.knowledge.words import Words
from specsift.readers.markup.loose_json import plain_text

_Path = tuple[str, ...]
# Presentation layers wrap a text in up to this many objects.
_MAX_WRAPPING = 4
# Longer texts are not keys, and much longer ones are descriptions, not values.
_MAX_KEY, _MAX_VALUE = 60, 1000
# A list that is not called a sheet must show it by this share of known keys.
_KNOWN_SHARE = 0.5


def read_rows(
    records: list[dict[str, Any]], announced: bool, words: Words
) -> list[tuple[str, str]]:
    """The records' pairs, if they are a sheet's rows. `announced` lists are named as one.

    The field with the most known keys holds the keys, as in the pattern search on a page.
    """
    rows = [_leaves(record, words=words) for record in records]
    if (key_path := _key_path(rows, announced, words)) is None:
        return []
    rows = [row for row in rows if key_path in row]
    if (value_path := _value_path(rows, key_path, words)) is None:
        return []
    unit_path = next((p for row in rows for p in row if _is_called(p, "unit", words)), ())
    pairs = [
        (row[key_path], f"{row[value_path]} {row.get(unit_path, '')}".strip())
        for row in rows
        if value_path in row
    ]
    return sheet_pairs(pairs, announced, words)


def sheet_pairs(
    pairs: list[tuple[str, str]], announced: bool, words: Words
) -> list[tuple[str, str]]:
    """The pairs that a page could show, if together they look like a sheet."""
    worded = [
        (key.rstrip(":： "), value)
        for key, value in pairs
        if is_worded(key) and _is_value(value, words) and fold_key(key) not in words.non_spec_labels
    ]
    keys = {fold_key(key) for key, _ in worded}
    known = len(keys & words.known_keys)
    if 2 * len(worded) < len(pairs) or 2 * len(keys) <= len(worded):
        return []
    if announced:
        return worded if known else []
    return worded if known >= max(2, _KNOWN_SHARE * len(keys)) else []


def is_worded(key: str) -> bool:
    """Whether a key is written for people, unlike `itemWeight`, `color` or `NET_QTY`."""
    if not 0 < len(key) <= _MAX_KEY or "_" in key or key.endswith("?"):
        return False
    if " " in key or not key.isascii():
        return True
    return key[0].isupper() and (len(name_parts(key)) == 1 or not key.isalpha())


def text_value(value: Any) -> str:
    """A scalar's text, or a list's texts on a line each."""
    if type(value) is not list:
        return plain_text(value)
    return "\n".join(filter(None, (plain_text(_named(part)) for part in value)))


def _named(value: Any) -> Any:
    # An object with both a name and a value is a row of its own, not one of a row's values.
    if type(value) is dict and not ("name" in value and "value" in value):
        return next((value[f] for f in ("value", "name", "label", "text") if f in value), None)
    return value


def _is_value(value: str, words: Words) -> bool:
    if value.lower() in words.terms("markup", "values", "blank"):
        return False
    return 0 < len(value) <= _MAX_VALUE and not value.startswith(("http", "/", "{", "[", "#"))


def _leaves(record: dict[str, Any], path: _Path = (), *, words: Words) -> dict[_Path, str]:
    leaves: dict[_Path, str] = {}
    for field, value in record.items():
        if type(value) is dict:
            if len(path) < _MAX_WRAPPING:
                leaves |= _leaves(value, (*path, field), words=words)
        elif type(value) is bool and not _is_called((field,), "value", words):
            continue
        elif value is not None and (text := text_value(value)):
            leaves[*path, field] = text
    return leaves


def _key_path(rows: list[dict[_Path, str]], announced: bool, words: Words) -> _Path | None:
    known = words.known_keys
    support = Counter(
        path
        for row in rows
        for path, text in row.items()
        if is_worded(text) and fold_key(text) in known and (announced or len(rows) > 1)
    )
    return max(
        support, key=lambda path: (support[path], _is_called(path, "key", words)), default=None
    )


def _value_path(rows: list[dict[_Path, str]], key_path: _Path, words: Words) -> _Path | None:
    """Of the fields that are called a value, the best named, then the one that most rows fill."""
    filled = Counter(path for row in rows for path in row if row[path] != row[key_path])
    ranks = {
        path: ("value" in path[-1].lower(), count, "display" in path[-1].lower(), -len(path))
        for path, count in filled.items()
        if _is_called(path, "value", words) and 2 * count >= len(rows)
    }
    return max(ranks, key=ranks.__getitem__, default=None)


def _is_called(path: _Path, role: str, words: Words) -> bool:
    return not words.terms("pages", "data", role).isdisjoint(name_parts(path[-1])[-1:])
