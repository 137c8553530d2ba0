"""Which specifications a business keeps to itself: costs, margins, suppliers and stock counts."""

import re
import unicodedata
from functools import cache, lru_cache

from specsift.knowledge.currencies import currencies_of
from specsift.knowledge.folding import UNSPACED_FROM, fold
from specsift.knowledge.words import Words
from specsift.records import Dimensions, Quantity, Range, Spec

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# A number, perhaps with a sign, a currency's code or a word for pieces beside it.
_FIGURE = re.compile(r"[^\w]*(?:[A-Z]{3} ?)?\d[\d\s.,'’]*[^\w]*(?:[^\W\d]{1,6}\.?)?")


def is_internal(spec: Spec, words: Words) -> bool:
    """Whether a specification tells of a cost, a margin, a supplier or a count of stock."""
    if spec.group and _is_only(spec.group, "always", "trade", words=words):
        return True
    if not (kinds := _kinds(spec.key, words)):
        return False
    if "always" in kinds:
        return True
    unit = spec.parsed.unit if isinstance(spec.parsed, Quantity | Range | Dimensions) else None
    is_measure = unit not in (None, "%")
    is_figure = not is_measure and _FIGURE.fullmatch(spec.value) is not None
    if "trade" in kinds and (
        is_figure or (not is_measure and _is_only(spec.key, "trade", words=words))
    ):
        return True
    if "%" in spec.value:  # "Skład: 100% len" is what a cloth is made of
        return False
    if "stock" in kinds and any(map(str.isdecimal, spec.value)):
        return is_figure or _is_only(spec.key, "stock", words=words)
    return is_figure and _is_only(spec.key, "count", words=words)


def is_internal_heading(key: str, group: str | None = None, *, words: Words) -> bool:
    """Whether a heading names a cost, a margin or a supplier, whatever stands under it."""
    is_grouped = group is not None and _is_only(group, "always", "trade", words=words)
    return is_grouped or "always" in _kinds(key, words) or _is_only(key, "trade", words=words)


@lru_cache(maxsize=4096)
def _kinds(heading: str, words: Words) -> frozenset[str]:
    """The lists that have a word of the heading."""
    text = _without(_spaced(heading), "public", words=words)
    kinds = ("always", "trade", "stock", "count")
    return frozenset(kind for kind in kinds if any(map(text.__contains__, _needles(kind, words))))


@lru_cache(maxsize=4096)
def _is_only(heading: str, *kinds: str, words: Words) -> bool:
    """Whether a heading has a word of these lists, and otherwise only qualifiers."""
    if _kinds(heading, words).isdisjoint(kinds):
        return False
    rest = _without(_spaced(heading), *kinds, "qualifiers", words=words).split()
    return all(word.isdecimal() or currencies_of(word.upper(), words=words) for word in rest)


def _without(text: str, *kinds: str, words: Words) -> str:
    """The text less every word that has a part in an entry of these lists."""
    for kind in kinds:
        for needle in filter(text.__contains__, _needles(kind, words)):
            before, after = (
                "" if edge == " " else "[a-zа-яα-ω]*" for edge in (needle[0], needle[-1])
            )
            text = re.sub(before + re.escape(needle) + after, " ", text)
    return text


def _spaced(heading: str) -> str:
    """The folded words, each with a space on either side."""
    text = unicodedata.normalize("NFC", fold(_HUMP.sub(" ", heading).replace("|", " ")))
    return f" {' '.join(text.split())} "


@cache
def _needles(kind: str, words: Words) -> list[str]:
    """A list's entries, the longest first, with a space at each end that must end a word."""
    entries = words.table("internal", "headings")[kind]
    folded = unicodedata.normalize("NFC", fold("|".join(entries))).split("|")
    needles = []
    for entry, text in zip(entries, map(str.strip, folded), strict=True):
        edge = "" if text[0] >= UNSPACED_FROM else " "
        needles.append(edge * (entry[0] != "*") + text + edge * (entry[-1] != "*"))
    return sorted(needles, key=len, reverse=True)
