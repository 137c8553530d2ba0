"""What a price is quoted in and for: "元/公斤", "Rs per quintal", "R$/saca de 60 kg"."""

import re
from functools import cache, lru_cache

from msgspec import Struct

from specsift.knowledge.markets import simplified
from specsift.knowledge.units import plain_marks, shipped_units
from specsift.knowledge.words import Words
from specsift.normalize.numbers import NUMBER, parse_number

# No unit takes so many characters, and seeking one in a long number takes quadratic time.
_LONGEST = 100
_MEASURED = ("mass", "volume", "energy")
_SIZED = re.compile(rf"({NUMBER.pattern})\s?-?([^\d()/,;]+)")
_PACKED = str.maketrans("", "", " .()（）")


class PriceUnit(Struct, frozen=True):
    """So much of a `base`: "kg", "l", "Wh", or a thing that is counted, such as "piece" or "box".

    Two prices can be compared if their bases are the same: divide each by its `size`.
    """

    base: str
    size: float


@lru_cache(maxsize=4096)
def price_unit(text: str, words: Words) -> PriceUnit | None:
    """The size of a unit such as "斤", "100 kg", "元/公斤" or "saca de 60 kg"; None if unknown."""
    if len(text) > _LONGEST:
        return None
    text = simplified(plain_marks(text)).rpartition("/")[2].strip()
    for sized in _SIZED.finditer(text):
        first_word = sized[2].split()[:1]
        unit = _named(sized[2], words) or _named("".join(first_word), words)
        if unit and (count := parse_number(sized[1])):
            return PriceUnit(unit.base, unit.size * float(count))
    return _named(text, words)


def convert_price(price: float, per: str, to: str, words: Words) -> float | None:
    """A price per one unit as a price per another; None if the two cannot be compared."""
    source, target = price_unit(per, words), price_unit(to, words)
    if source and target and source.base == target.base:
        return price / source.size * target.size
    return price if per == to else None


def _named(text: str, words: Words) -> PriceUnit | None:
    links = words.terms("markets", "quoting", "per")
    parts = text.lower().split()
    text = " ".join(parts[1:] if parts[1:] and parts[0] in links else parts)
    text = text[1:] if not text.isascii() and text[0] in links else text
    return _listed(words).get(text.translate(_PACKED)) or _measured(1, text)


def _measured(size: float, spelling: str) -> PriceUnit | None:
    units = shipped_units()
    symbol = units.symbol(spelling) or ("t" if spelling == "t" else None)
    if not symbol or units.dimension(symbol) not in _MEASURED:
        return None
    return PriceUnit(units.base(symbol), units.convert(size, symbol, units.base(symbol)))


@cache
def _listed(words: Words) -> dict[str, PriceUnit]:
    listed: dict[str, PriceUnit] = {}
    for definition, *spellings in words.table("markets", "units").values():
        size, base = definition.split()
        unit = _measured(float(size), base) or PriceUnit(base, float(size))
        listed |= {spelling.translate(_PACKED): unit for spelling in spellings}
    return listed
