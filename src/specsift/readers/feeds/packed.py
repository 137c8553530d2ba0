"""Several named values in one cell, as Magento, PrestaShop and Google pack them."""

import re
from collections.abc import Iterator

# Magento quotes no comma unless asked to, so only the next `code=` ends a value.
_ASSIGNMENT = re.compile(
    r'\s*([^\s=,"][^=,"]{0,99})=("(?:[^"]|"")*+"(?:\|"(?:[^"]|"")*+")*+(?=,|\Z)|.*?)'
    r"(?:,(?=\s*[\w-]{1,100}=)|\Z)",
    re.DOTALL,
)
_PART = re.compile(r'\s*(?:"((?:[^"]|"")*+)"\s*(?=[:,]|\Z)|([^:,]*+))([:,]|\Z)')
# A feature, its position, its flag for a custom value, and the separator that the user chose.
_FEATURE = re.compile(
    r"([^:]{1,200}):([^:]*+(?::[^:,;|]*+)*?):\d{0,4}(?::[01]?)?\s*(?:[,;|](?=[^:]{1,200}:)|[,;|]?\s*\Z)",
    re.DOTALL,
)
_NEXT_KEY = re.compile(r"[,;|](?=[^,;|:]{1,100}:)")
_AFTER_TEXT = re.compile(
    r"(?::(?:select|radio|color))?:\d*\s*(?:[,;|]|\Z)|:(?:select|radio|color)\b,?"
)


def unpacked(cell: str, form: str) -> Iterator[tuple[str, str, str]]:
    """The group, key and value of each pair that has a key and a value."""
    if "=" in form:
        found = (("", key, value) for key, value in assignments(cell))
    elif form.endswith("_"):
        found = (("", key, value) for key, value in _features(cell))
    else:
        found = (pair for pair in _details(cell, form.count(":") + 1))
    for group, key, value in found:
        if key.strip() and value.strip():
            yield group.strip(), key.strip(), value.strip()


def assignments(cell: str) -> Iterator[tuple[str, str]]:
    """The pairs of `color=Red,size=L`."""
    place = 0
    while place < len(cell) and (found := _ASSIGNMENT.match(cell, place)):
        place, value = found.end(), found[2]
        if len(value) > 1 and value[0] == value[-1] == '"':
            value = value[1:-1].replace('"|"', "|").replace('""', '"')
        yield found[1].strip(), value


def texts_in(cell: str) -> list[str]:
    """The texts of `Color:color:0, Size:select:1` or `Red:0, L:1`."""
    parts = _AFTER_TEXT.split(cell) if ":" in cell else cell.split(",")
    return list(filter(None, map(str.strip, parts)))


def _features(cell: str) -> Iterator[tuple[str, str]]:
    """The pairs of `Colour:red:0:1,Depth:1,5 cm:1`, whose positions may be left off."""
    place = 0
    while place < len(cell) and (found := _FEATURE.match(cell, place)):
        place = found.end()
        yield found[1], found[2]
    for part in _NEXT_KEY.split(cell[place:]):
        key, _, value = part.partition(":")
        yield key, value


def _details(cell: str, width: int) -> Iterator[tuple[str, str, str]]:
    """The pairs of `General:Ratio:"16:9",:Colour:red`. A comma left unquoted stays in its value."""
    records: list[list[str]] = [[]]
    for quoted, bare, end in _PART.findall(cell):
        records[-1].append(quoted.replace('""', '"') or bare)
        if not end:
            break
        if end == ",":
            records.append([])
    pairs: list[list[str]] = []
    for parts in records:
        if len(parts) > 1:
            heads = min(width, len(parts)) - 1
            pairs.append([*[""] * (2 - heads), *parts[:heads], ":".join(parts[heads:])])
        elif pairs:
            pairs[-1] += parts
    return ((group, key, ",".join(values)) for group, key, *values in pairs)
