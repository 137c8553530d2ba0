"""Dimensions taken apart into width, height and depth, where the page says which is which."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from msgspec.structs import replace

from specsift.knowledge.domain import Domain
from specsift.knowledge.words import Words
from specsift.normalize.attributes import attribute_of
from specsift.records import Dimensions, Quantity, Spec

_WHOLE = "dimensions"
AXES = frozenset({"length", "width", "height", "depth", "thickness"})
_BY = re.compile(r"\s[xх]\s|[×*/]")
_BARE_BY = re.compile(r"[xх×*/]")
_SIGN = re.compile(r"(?<!\w)[ø⌀](?!\w| ?\d)")
_WORD = re.compile(r"[^\W\d_]+")
# Nobody names three axes at greater length.
_MAX_CHARS = 200


def axes_of(spec: Spec, domain: Domain) -> list[Spec]:
    """One specification for each measure of "W x H x D: 12 x 31 x 18 cm"; none if in doubt."""
    measure, attribute = spec.parsed, spec.attribute or ""
    if not isinstance(measure, Dimensions) or not attribute.endswith(_WHOLE):
        return []
    count = len(measure.values)
    axes = axes_named(spec.value, count, domain) or axes_named(spec.key, count, domain)
    names = [attribute.removesuffix(_WHOLE) + axis for axis in axes]
    if not names or not all(name in domain.attributes for name in names):
        return []
    return [
        replace(
            spec, attribute=name, parsed=Quantity(number, measure.unit, None, measure.condition)
        )
        for name, number in zip(names, measure.values, strict=True)
    ]


def axes_named(text: str, count: int, domain: Domain) -> tuple[str, ...]:
    """The `count` sides that a text such as "W x H x D" names, in its order; or else none."""
    if len(text) <= _MAX_CHARS:
        for names in _candidates(_SIGN.sub("diameter", text.lower()), count):
            if letters := _letters(domain.words).get(frozenset(names)):
                axes = tuple(letters[word] for word in names)
            else:
                spelt = (
                    "height" if word == "h" and "diameter" in names else word for word in names
                )
                axes = tuple(attribute_of(word, domain, dimension="length") for word in spelt)
            # In "width/diameter x height" the stroke is no "by".
            known = AXES if "/" in text else AXES | {"diameter"}
            if len(known.intersection(axes)) == count:
                return axes
    return ()


@lru_cache(maxsize=1024)
def _candidates(text: str, count: int) -> tuple[tuple[str, ...], ...]:
    return tuple(
        words for by in (_BY, _BARE_BY) for words in _runs(by.split(text), count) if all(words)
    )


def _runs(parts: list[str], count: int) -> Iterator[tuple[str, ...]]:
    """A word from each of `count` neighbouring parts: those at the signs, first or last ones."""
    words = [_WORD.findall(part) or [""] for part in parts]
    for start in range(len(words) - count + 1):
        first, *middle, last = words[start : start + count]
        yield first[-1], *(part[0] for part in middle), last[0]
        yield first[-1], *(part[-1] for part in middle), last[-1]


@cache
def _letters(words: Words) -> dict[frozenset[str], dict[str, str]]:
    sets = (
        dict(p.split("=") for p in entry.split())
        for entry in words.table("axes", "axes")["letters"]
    )
    return {frozenset(letters): letters for letters in sets}
