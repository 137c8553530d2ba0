"""The words of a key, without the units and axes that it may state."""

import re

from specsift.knowledge.folding import folded_words
from specsift.knowledge.units import Units

# Longer texts are sentences, not keys; only their beginning is read.
MAX_KEY = 200
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})|(?<=[A-Z]{3})(?=[A-Z][a-z]{2})")
_BRACKET = re.compile(r"[(\[（【]([^()\[\]（）【】]*)(?:[)\]）】]|$)")
# "L x W x H" in any alphabet, with or without spaces.
_AXES = re.compile(
    r"(?<![^\W\d])(?:[^\W\d]\.? ?[x×х*/] ?[^\W\d]\.?(?: ?[x×х*/] ?[^\W\d]\b\.?)"
    r"|[^\W\d] [x×х*] [^\W\d]\b|[A-ZА-Я][x×х*][A-ZА-Я]\b)",
    re.IGNORECASE,
)
# These lead to a unit: "in cm", "en kg", "w mm", "в кг".
_BEFORE_UNIT = frozenset({"in", "en", "em", "w", "v", "в", "у", "i"})


def readings(key: str, units: Units) -> tuple[list[str], list[str]]:
    """The folded words of a key, and those of them that stand outside brackets."""
    key = _HUMP.sub(" ", key[:MAX_KEY])
    if len(key) > len("WxH") and any(map(key.__contains__, "xX×хХ*/")):
        key = _AXES.sub(" ", key) if _AXES.search(key, 1) else key
    outside = _BRACKET.sub(" ", key)
    if outside is key or outside == key:
        words = _without_unit(key, units)
        return words, words
    said = _BRACKET.sub(lambda match: " " if _is_unit(match[1], units) else f" {match[1]} ", key)
    return _without_unit(said, units) or folded_words(key), _without_unit(outside, units)


def _is_unit(text: str, units: Units) -> bool:
    """Whether a text states nothing but units, as "in mm" and "kg/lbs" do."""
    if units.meaning(text):
        return True
    parts = re.split("[ /,]+", text.strip())
    return all(part.lower() in _BEFORE_UNIT or units.meaning(part) for part in parts)


def _without_unit(text: str, units: Units) -> list[str]:
    text = text.strip(" :\uff1a")
    head, comma, tail = text.rpartition(",")
    if comma and head and _is_unit(tail, units):
        return folded_words(head)
    *before, last = text.replace("_", " ").split() or [""]
    led = len(before) > 1 and before[-1].lower() in _BEFORE_UNIT
    symbol = units.symbol(last) if before else None
    # With nothing to set it off, a unit may be part of the name: "USB A", "HDMI in", "Life hours".
    if symbol and (
        led or (len(last) > 1 and last.lower() != "in" and units.dimension(symbol) != "time")
    ):
        return folded_words(" ".join(before[:-1] if led else before))
    return folded_words(text)
