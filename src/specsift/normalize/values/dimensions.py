"""Numbers joined by "by": the sides of a box or a screen."""

import re

from specsift.knowledge.units import Units
from specsift.knowledge.words import Words
from specsift.normalize.values.gaps import Gap, has_role
from specsift.normalize.values.keys import IDENTIFIER, measures, topics
from specsift.normalize.values.notation import Number
from specsift.normalize.values.scanned import ScannedValue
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


def read_dimensions(scan: ScannedValue) -> Dimensions | None:
    """The sides that a value begins with."""
    gaps = [scan.gap(0)]
    while gaps[-1].link == gaps[0].link:
        gaps.append(scan.gap(len(gaps)))
    if len(gaps) > _MOST_SIDES or scan.lead.sign or any(gap.sign for gap in gaps[:-1]):
        return None
    printed = [_side_unit(scan, at, gap) for at, gap in enumerate(gaps)]
    last = printed[-1] or (printed[0] if len(gaps) > 2 else None)
    if "" in printed or (not last and any(printed)):
        return None  # "10 mm x 2" is two of them
    last = last or scan.implied_unit() or _pixels(scan, len(gaps))
    if last and scan.units.dimension(last) not in _SIDE_DIMENSIONS:
        return None
    each = [unit or last for unit in printed]
    sides = [scan.number(at, unit) for at, unit in enumerate(each)]
    values, unit = scan.in_one_unit(sides, each)
    if not values or (len(values) == 2 and not printed[0] and _counts(scan, values[0])):
        return None
    sure = any(printed) or _are_sides(values, unit, scan.key, scan.words)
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


def names_sides(scan: ScannedValue) -> bool:
    """Whether "10/20/30" is a box, since "W/H/D" stands before it or in the key."""
    named = scan.count >= 3 and re.search(_THREE_LETTERS, f"{scan.key} {scan.parts[0]}")
    letters = named.groups() if named else ()
    return bool(letters) and all(has_role(each, "sides_short", scan.words) for each in letters)


def unit_after_side(scan: ScannedValue, at: int) -> str | None:
    """The unit at the end of "20W x 30D in."; "" if the side's name stands alone, else None."""
    text = scan.after(at)
    bracketed = text.lstrip()[:1] == "("
    name, _, spelling = text.replace("(", " ").replace(")", " ").strip().partition(" ")
    if not (has_role(name, "sides_short", scan.words) or has_role(name, "sides", scan.words)):
        return None
    if not (bracketed or has_role(scan.after(0).strip()[:1], "sides_short", scan.words)):
        return None
    return _length(spelling, scan.units) if spelling else ""


def _length(spelling: str, units: Units) -> str | None:
    unit = units.symbol(spelling)
    return unit if unit and units.dimension(unit) == "length" else None


def _side_unit(scan: ScannedValue, at: int, gap: Gap) -> str | None:
    """The unit of one side; None if it has none, and "" if it has one that no side has."""
    for symbol in gap.unit.possible if gap.unit else ():
        if scan.units.dimension(symbol) in _SIDE_DIMENSIONS:
            return symbol
    # "20W x 30H" names sides, but "2 x 5 W" is a pair of loudspeakers.
    if gap.link in ("by", "/"):
        return "" if gap.unit and not has_role(gap.letter, "sides_short", scan.words) else None
    if (unit := unit_after_side(scan, at)) is not None:
        return unit or None
    return "" if gap.unit else None


def _pixels(scan: ScannedValue, count: int) -> str | None:
    spoken = scan.topics
    if count != 2 or "pixel_density" in spoken:
        return None
    one, other = scan.digits(0), scan.digits(1)
    screens = scan.words.terms("values", "numbers", "screens")
    known = f"{one}x{other}" in screens or f"{other}x{one}" in screens
    return "px" if known or ("pixels" in spoken and (one[-3:] + other[-3:]).isdecimal()) else None


def _counts(scan: ScannedValue, first: Number) -> bool:
    """Whether the first of two numbers says how many there are, as in "2x 120 mm"."""
    if not isinstance(first, int) or first > _MOST_COPIES:
        return False
    sized = not scan.key or "length" in scan.topics
    return scan.after(0) in ("x ", "× ") or not sized


def _are_sides(values: list[Number], unit: str | None, key: str, words: Words) -> bool:
    """Whether numbers printed without a unit measure something."""
    spoken = topics(key, words)
    if IDENTIFIER in spoken:
        return False
    return bool(unit or "length" in spoken or values[2:] or min(values) >= _LEAST_PLAIN_SIDE)
