"""Identifiers and the brand, where the page prints them after a label."""

import re
from collections.abc import Iterable
from functools import cache

from specsift.knowledge.words import packed, table
from specsift.normalize import parse_gtin
from specsift.readers.offer.scene import Scene
from specsift.records import Spec

_LONGEST_CELL, _LONGEST_BRAND = 90, 40
# Cells are picked out by this many first characters before any pattern is tried on them.
_PREFIX = 2
_OPENING = "([〈（【#| "
_CODE = re.compile(r"(?=\S*\d)[A-Za-z\d\u0400-\u04ff][\w./+-]{1,38}[^\W_](?![^\s|,;)\]〉）】])")
_LABELLED = re.compile(r"(\D{1,40}?)\s?(?:[:\uff1a#]+\s?|\s(?=\S*\d)|(?<=\.)(?=\d)|$)(.*)", re.DOTALL)


@cache
def _fields() -> dict[str, str]:
    lists = table("offer", "labels").items()
    return {packed(label): field for field, labels in lists for label in labels}


@cache
def _prefixes() -> frozenset[str]:
    return frozenset(label[:_PREFIX] for labels in table("offer", "labels").values() for label in labels)


def find_labelled(scene: Scene, specs: Iterable[Spec]) -> dict[str, str]:
    """The first value under each kind of label, by the name and then in the sheet."""
    found: dict[str, str] = {}
    prefixes, texts = _prefixes(), scene.outline.texts
    for cell, text in scene.nearby:
        if len(text) > _LONGEST_CELL or text.lstrip(_OPENING)[:_PREFIX].lower() not in prefixes:
            continue
        for part in text.lstrip(_OPENING).split("|"):
            match = _LABELLED.match(part.strip())
            field = _fields().get(packed(match[1])) if match else None
            if match and field and field not in found:
                following = (t.strip(" \n\t\xa0:#") for t in texts[cell + 1 : cell + 3])
                value = match[2].strip() or next(filter(None, following), "")
                announced = bool(match[2]) or ":" in text or field not in ("brand", "maker")
                if announced and (value := _checked(field, value)) and not scene.is_elsewhere(cell):
                    found[field] = value
    for spec in specs:
        field = _fields().get(packed(spec.key)) if spec.key[:_PREFIX].lower() in prefixes else None
        if field and field not in found and (value := _checked(field, spec.value)):
            found[field] = value
    return found


def _checked(field: str, value: str) -> str:
    if field in ("brand", "maker"):
        return value if len(value) <= _LONGEST_BRAND and "\n" not in value and ":" not in value else ""
    code = _CODE.match(value)
    if field == "gtin":
        return parse_gtin(value) or (code and parse_gtin(code[0])) or ""
    return code[0] if code else ""
