"""One quantity, range or set of dimensions, with whatever may stand around it."""

import math
import re

from specsift.normalize.values.dimensions import names_sides, read_dimensions, unit_after_side
from specsift.normalize.values.gaps import Gap, Lead, read_gap, read_lead, split_numbers
from specsift.normalize.values.notation import Notation, Number, storable, tidy
from specsift.normalize.values.reading import YEARS, Reading
from specsift.normalize.values.remarks import is_aside, names_what_is_counted
from specsift.records import Dimensions, Quantity, Range

Measure = Quantity | Range | Dimensions
_NO_LEAD = Lead()
# No single measure is longer, even with its restatement in other units.
_LONGEST = 160
_PLAIN = re.compile(r"(\d{1,5}(?:[.,]\d\d?)?)( ?[^\W\d_]{2,12})")
_COMPOUNDS = (("lb", "oz"), ("ft", "in"), ("h", "min"), ("min", "s"), ("kg", "g"), ("m", "cm"))
# Makers round what they restate in other units: 60.5 cm is sold as 24 inches.
_ROUNDING = 0.06


def read_measure(
    value: str, key: str, notation: Notation, shared_unit: str | None = None, *, bare: bool = False
) -> Measure | None:
    """The measure that a value states; None if it states none, or more than one.

    `shared_unit` is the unit of numbers that have none, as the 8 in "8 or 16 GB". A `bare`
    measure has no words around it.
    """
    if len(value) > _LONGEST:
        return None
    if (plain := _PLAIN.fullmatch(value)) and (found := _plain_quantity(plain, notation)):
        return found
    parts = split_numbers(value)
    if len(parts) == 1 or (bare and len(parts[0]) > 1):
        return None
    if not (lead := read_lead(parts[0], notation.words) if parts[0] else _NO_LEAD):
        return None
    reading = Reading(parts, lead, key, notation, shared_unit)
    first = reading.gap(0)
    if first.link is not None and (joined := _joined(reading, first, bare)):
        return joined
    return None if first.link == "by" else _quantity(reading, first, bare)


def _plain_quantity(plain: re.Match[str], notation: Notation) -> Quantity | None:
    """A short cut for the commonest value: a small number, and a unit that no key could change."""
    gap = read_gap(plain[2], notation.units, notation.words, True)
    if not gap.unit or gap.letter or gap.remark or gap.scale != 1 or gap.unit.possible[1:]:
        return None
    unit = gap.unit.usual
    number = notation.number(plain[1], unit)
    return None if number is None or unit in (None, "year") else Quantity(number, unit)


def _joined(reading: Reading, first: Gap, bare: bool) -> Measure | None:
    """The measure made of the first number and those linked to it."""
    found: Measure | None
    if first.link == "by" or (first.link == "/" and names_sides(reading)):
        found = read_dimensions(reading)
        last = len(found.values) - 1 if found else 0
        ended = last + 1 == reading.count and unit_after_side(reading, last) is not None
        return found if found and (ended or _ends_well(reading, found, last, bare)) else None
    second = reading.gap(1)
    if first.link == "tolerance":
        found = _nominal(reading, first, second)
    elif first.link == "":
        found = _compound(reading, first, second)
    elif first.link == "to" or "-" in (first.sign, reading.lead.sign):
        found = _range(reading, first, second)
    else:
        return None
    return found if found and _ends_well(reading, found, 1, bare) else None


def _quantity(reading: Reading, gap: Gap, bare: bool) -> Quantity | None:
    unit = reading.unit(0, gap)
    if not unit:
        if reading.count > 1 and "(" not in gap.remark:
            return None  # other numbers may follow a bare one only in brackets
        noun = reading.after(0) if gap.unit else reading.rest(0)
        if noun and names_what_is_counted(noun, reading.key, reading.words):
            return None if bare else _count(reading, gap)
        if gap.unit:
            return None
        unit = reading.implied_unit()
        if not unit and gap.scale == 1 and reading.is_code(0):
            return None
    number = reading.number(0, unit, reading.lead.sign, gap.scale)
    if number is None or (unit in ("year", "s") and number in YEARS):
        return None
    if reading.lead is not _NO_LEAD and not _lead_fits(reading, unit):
        return None
    found = Quantity(number, unit)
    return (
        found if (gap.idle and reading.count == 1) or _ends_well(reading, found, 0, bare) else None
    )


def _count(reading: Reading, gap: Gap) -> Quantity | None:
    number = reading.number(0, None, scale=gap.scale, counts=True)
    if number is None or number % 1 or reading.lead.sign or not _lead_fits(reading, None):
        return None
    return Quantity(number)


def _nominal(reading: Reading, first: Gap, second: Gap) -> Quantity | None:
    """The 24 mm of "24 ± 2 mm". In "400 ± 10 %" the per cent is the tolerance's."""
    unit = reading.unit(0, first) if first.unit else reading.unit(1, second)
    if not first.unit and (not unit or (unit == "%" and "percent" not in reading.topics)):
        unit = reading.implied_unit()
    number = reading.number(0, unit, reading.lead.sign)
    if number is None or (first.unit and not unit) or not _lead_fits(reading, unit):
        return None
    return Quantity(number, unit)


def _compound(reading: Reading, first: Gap, second: Gap) -> Quantity | None:
    """The sum of "2 lbs 3 oz" in its smaller unit, where it is exact."""
    if not first.unit or not second.unit or reading.lead.sign or reading.lead.lettered:
        return None
    for large, small in _COMPOUNDS:
        if large in first.unit.possible and small in second.unit.possible:
            many, few = reading.number(0, large), reading.number(1, small)
            ratio = reading.units.convert(1, large, small)
            if not isinstance(many, int) or few is None or few >= ratio:
                return None
            total = storable(tidy(many * ratio + few))
            return None if total is None else Quantity(total, small)
    return None


def _range(reading: Reading, first: Gap, second: Gap) -> Range | None:
    unit = reading.unit(1, second)
    if (second.unit and not unit) or reading.lead.lettered or first.scale != second.scale:
        return None
    # In "32° to 95° F" the first sign is short for the second.
    shared = not first.unit or unit in first.unit.possible
    shared = shared or (unit == "degF" and first.unit is not None and first.unit.usual == "deg")
    if not (first.unit or unit):
        unit = reading.implied_unit()
        if not unit and (reading.is_code(0) or reading.is_code(1)):
            return None
    low_unit = unit if shared else reading.unit(0, first) or ""
    low = reading.number(0, low_unit, reading.lead.sign, first.scale)
    high = reading.number(1, unit, first.sign, second.scale)
    ends, unit = reading.in_one_unit((low, high), (low_unit, unit))
    if not ends or (unit == "year" and low in YEARS):
        return None
    # '61 cm - 24"' says one thing twice, and "20-5" is no range, though "+20/-5" is.
    if (not shared and _close(*ends)) or ends[0] >= ends[1] >= 0:
        return None
    return Range(min(ends), max(ends), unit)


def _lead_fits(reading: Reading, unit: str | None) -> bool:
    """Whether what precedes a lone number leaves it the value."""
    lead = reading.lead
    dimension = reading.units.dimension(unit) if unit else None
    if lead.loose and dimension != "temperature":
        return False
    if lead.side:
        return dimension == "length" and not lead.lettered
    # Without a unit, "AC1200" is a name.
    return bool(unit) or not reading.parts[0][-1:].isalpha()


def _ends_well(reading: Reading, found: Measure, at: int, bare: bool) -> bool:
    """Whether the text after a measure's last number leaves the measure the value."""
    gap, more = reading.gap(at), at + 1 < reading.count
    if gap.idle and not more:
        return True
    if bare:
        return False
    rest = reading.rest(at)
    printed = found.unit if gap.unit or isinstance(found, Dimensions) else None
    dimension = reading.units.dimension(printed) if printed else None
    if is_aside(rest, found, dimension, reading.key, reading.units, reading.words):
        return True
    return more and bool(gap.unit) and _restates(reading, rest, found)


def _restates(reading: Reading, rest: str, found: Measure) -> bool:
    """Whether the rest says the same in another unit, or adds a box's weight."""
    units, rest = reading.units, rest.lstrip("/|,;= ").removeprefix("- ").removeprefix("– ")
    other = read_measure(rest, reading.key, reading.notation)
    if not other or not other.unit or not found.unit or other.unit == found.unit:
        return False
    dimension = units.dimension(other.unit)
    if isinstance(found, Dimensions) and dimension == "mass":
        return True
    if type(other) is not type(found) or dimension != units.dimension(found.unit):
        return False
    ours = sorted(_numbers(found))
    theirs = sorted(units.convert(number, other.unit, found.unit) for number in _numbers(other))
    # Near zero degrees, a share of the reading is no measure of rounding.
    slack = 1 if dimension == "temperature" else 0
    return len(ours) == len(theirs) and all(
        _close(one, two, slack) for one, two in zip(ours, theirs, strict=True)
    )


def _numbers(measure: Measure) -> tuple[Number, ...]:
    if isinstance(measure, Dimensions):
        return measure.values
    return (measure.min, measure.max) if isinstance(measure, Range) else (measure.value,)


def _close(one: Number, other: Number, slack: Number = 0) -> bool:
    return math.isclose(one, other, rel_tol=_ROUNDING, abs_tol=slack)
