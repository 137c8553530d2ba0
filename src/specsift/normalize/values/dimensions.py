"""Numbers joined by "by": the sides of a box or a screen."""

import re

from specsift.knowledge.units import Units
from specsift.knowledge.words import Words
from specsift.normalize.values.gaps import Gap, has_role
from specsift.normalize.values.keys import IDENTIFIER, measures, topics
from specsift.normalize.values.notation import Number
from specsift.normalize.values.reading import Reading
from specsift.records import Dimensions

_MOST_SIDES = 4
_SIDE_DIMENSIONS = ("length", "pixels", "pixel_density", "angle")
# Two smaller numbers under a key that says nothing are "2x2" antennas or a "4x4" drive.
_LEAST_PLAIN_SIDE = 20
# A larger number before "x" is a side, not how many there are.
_MOST_COPIES = 8
_RESOLUTION = re.compile(r"(?<![\w.,])(\d{3,4}) ?x ?(\d{3,4})(?![.,]?\d| ?x ?\d)")
# A value that goes on for longer lists modes, and has no one resolution.
_LONGEST_RESOLUTION = 120
_THREE_LETTERS = r"\b(\w) ?/ ?(\w) ?/ ?(\w)\b"
_NOT_PIXELS = ("dpi", "ppp", "mm", "mp", "mega")


def read_dimensions(reading: Reading) -> Dimensions | None:
    """The sides that a value begins with."""
    gaps = [reading.gap(0)]
    while gaps[-1].link == gaps[0].link:
        gaps.append(reading.gap(len(gaps)))
    if len(gaps) > _MOST_SIDES or reading.lead.sign or any(gap.sign for gap in gaps[:-1]):
        return None
    printed = [_side_unit(reading, at, gap) for at, gap in enumerate(gaps)]
    last = printed[-1] or (printed[0] if len(gaps) > 2 else None)
    if "" in printed or (not last and any(printed)):
        return None  # "10 mm x 2" is two of them
    last = last or reading.implied_unit() or _pixels(reading, len(gaps))
    if last and reading.units.dimension(last) not in _SIDE_DIMENSIONS:
        return None
    each = [unit or last for unit in printed]
    sides = [reading.number(at, unit) for at, unit in enumerate(each)]
    values, unit = reading.in_one_unit(sides, each)
    if not values or (len(values) == 2 and not printed[0] and _counts(reading, values[0])):
        return None
    sure = any(printed) or _are_sides(values, unit, reading.key, reading.words)
    return Dimensions(tuple(values), unit) if sure else None


def find_resolution(value: str, key: str, words: Words) -> Dimensions | None:
    """The one size in pixels that a value such as "Full HD (1920 x 1080) at 60 Hz" holds."""
    text = value.lower().replace("×", "x").replace("х", "x").replace("*", "x")
    if len(text) > _LONGEST_RESOLUTION or "x" not in text:
        return None
    sizes = _RESOLUTION.findall(text)
    if len(sizes) != 1 or measures(key, words) - {"length"} != {"pixels"}:
        return None
    if any(map(text.__contains__, _NOT_PIXELS)):
        return None
    return Dimensions((int(sizes[0][0]), int(sizes[0][1])), "px")


def names_sides(reading: Reading) -> bool:
    """Whether "10/20/30" is a box, since "W/H/D" stands before it or in the key."""
    named = reading.count >= 3 and re.search(_THREE_LETTERS, f"{reading.key} {reading.parts[0]}")
    return bool(
        named and all(has_role(letter, "sides_short", reading.words) for letter in named.groups())
    )


def unit_after_side(reading: Reading, at: int) -> str | None:
    """The unit at the end of "20W x 30D in."; "" if the side's name stands alone, else None."""
    text = reading.after(at)
    bracketed = text.lstrip()[:1] == "("
    name, _, spelling = text.replace("(", " ").replace(")", " ").strip().partition(" ")
    if not (has_role(name, "sides_short", reading.words) or has_role(name, "sides", reading.words)):
        return None
    if not (bracketed or has_role(reading.after(0).strip()[:1], "sides_short", reading.words)):
        return None
    return _length(spelling, reading.units) if spelling else ""


def _length(spelling: str, units: Units) -> str | None:
    unit = units.symbol(spelling)
    return unit if unit and units.dimension(unit) == "length" else None


def _side_unit(reading: Reading, at: int, gap: Gap) -> str | None:
    """The unit of one side; None if it has none, and "" if it has one that no side has."""
    for symbol in gap.unit.possible if gap.unit else ():
        if reading.units.dimension(symbol) in _SIDE_DIMENSIONS:
            return symbol
    # "20W x 30H" names sides, but "2 x 5 W" is a pair of loudspeakers.
    if gap.link in ("by", "/"):
        return "" if gap.unit and not has_role(gap.letter, "sides_short", reading.words) else None
    if (unit := unit_after_side(reading, at)) is not None:
        return unit or None
    return "" if gap.unit else None


def _pixels(reading: Reading, count: int) -> str | None:
    spoken = reading.topics
    if count != 2 or "pixel_density" in spoken:
        return None
    one, other = reading.digits(0), reading.digits(1)
    known = not reading.words.terms("values", "numbers", "screens").isdisjoint(
        (f"{one}x{other}", f"{other}x{one}")
    )
    return "px" if known or ("pixels" in spoken and (one[-3:] + other[-3:]).isdecimal()) else None


def _counts(reading: Reading, first: Number) -> bool:
    """Whether the first of two numbers says how many there are, as in "2x 120 mm"."""
    if not isinstance(first, int) or first > _MOST_COPIES:
        return False
    sized = not reading.key or "length" in reading.topics
    return reading.after(0) in ("x ", "× ") or not sized


def _are_sides(values: list[Number], unit: str | None, key: str, words: Words) -> bool:
    """Whether numbers printed without a unit measure something."""
    spoken = topics(key, words)
    if IDENTIFIER in spoken:
        return False
    return bool(unit or "length" in spoken or values[2:] or min(values) >= _LEAST_PLAIN_SIDE)
