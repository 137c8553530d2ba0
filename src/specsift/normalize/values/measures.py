"""One quantity, range or set of dimensions, with whatever may stand around it."""

import math
import re

from specsift.knowledge.units import Units
from specsift.knowledge.words import terms
from specsift.normalize.values.gaps import Gap, Lead, has_role, read_gap, read_lead, split_numbers
from specsift.normalize.values.keys import (
    CODED,
    IDENTIFIER,
    measures,
    topics,
    unit_in_key,
    unit_meant,
)
from specsift.normalize.values.notation import Notation, Number, storable, tidy
from specsift.normalize.values.remarks import is_aside, names_what_is_counted
from specsift.records import Dimensions, Quantity, Range

Measure = Quantity | Range | Dimensions
_NO_LEAD = Lead()
# No single measure is longer, even with its restatement in other units.
_LONGEST = 160
_MOST_SIDES = 4
_SIDE_DIMENSIONS = ("length", "pixels", "pixel_density", "angle")
_COMPOUNDS = {("lb", "oz"), ("ft", "in"), ("h", "min"), ("min", "s"), ("kg", "g"), ("m", "cm")}
# Makers round what they restate in other units: 60.5 cm is sold as 24 inches.
_ROUNDING = 0.06
_YEARS = range(1900, 2100)
# Under a key that says nothing, longer numbers are codes unless they are round.
_MOST_PLAIN_DIGITS = 4
_MOST_ROUND_DIGITS = 7
# Two smaller numbers under such a key are "2x2" antennas or a "4x4" drive.
_LEAST_PLAIN_SIDE = 20
# A larger number before "x" is a side, not how many there are.
_MOST_COPIES = 8
_RESOLUTION = re.compile(
    r"(?<![\w.,])(\d{3,4}) ?[x×х*] ?(\d{3,4})(?![\d.,]\d|\d| ?[x×х*] ?\d)", re.I
)


def read_measure(
    value: str, key: str, notation: Notation, shared_unit: str | None = None, *, bare: bool = False
) -> Measure | None:
    """The measure that a value states; None if it states none, or more than one.

    `shared_unit` is the unit of numbers that have none, as the 8 in "8 or 16 GB". A `bare`
    measure has no words around it.
    """
    if len(value) > _LONGEST:
        return None
    parts = split_numbers(value)
    if len(parts) == 1:
        return None
    lead = read_lead(parts[0]) if parts[0] else _NO_LEAD
    if bare and parts[0] and not (lead and lead.sign and len(parts[0]) == 1):
        return None
    found = lead and _Reading(parts, lead, key, notation, shared_unit, bare).measure()
    return found or (_resolution(value, key) if len(parts) > 3 and not bare else None)


class _Reading:
    """A value's numbers, as far as one kind of link joins them, and the rest of its text."""

    def __init__(
        self,
        parts: list[str],
        lead: Lead,
        key: str,
        notation: Notation,
        shared_unit: str | None,
        bare: bool,
    ) -> None:
        self.parts, self.lead, self.key, self.notation = parts, lead, key, notation
        self.units, self.shared_unit, self.bare = notation.units, shared_unit, bare

    def measure(self) -> Measure | None:
        first = self._gap(2)
        if first.link is None or len(self.parts) == 3:
            return self._quantity(first)
        if first.link == "by":
            return self._dimensions(first)
        second = self._gap(4)
        if first.link == "tolerance":
            return self._toleranced(first, second)
        if first.link == "":
            return self._compound(first, second) or self._quantity(first)
        if first.link == "to" or "-" in (first.sign, self.lead.sign):
            return self._range(first, second) or self._quantity(first)
        return self._quantity(first)

    def _gap(self, at: int) -> Gap:
        return read_gap(self.parts[at], self.units, at + 1 == len(self.parts))

    def _quantity(self, gap: Gap) -> Quantity | None:
        unit = self._unit(gap)
        counted = False
        if not unit:
            rest = self.parts[2].strip() if gap.unit else gap.remark
            counted = bool(rest) and names_what_is_counted(rest, self.key)
            if gap.unit and not counted:
                return None
            unit = None if counted else self._implied_unit()
        number = self._number(1, self.lead.sign, unit, gap.scale, counted=counted)
        if number is None or not self._lead_fits(unit):
            return None
        if counted:
            whole = isinstance(number, int) or number.is_integer()
            return Quantity(number) if whole and len(self.parts) == 3 and not self.bare else None
        if (not unit and gap.scale == 1 and self._is_code(1)) or (
            unit == "year" and number in _YEARS
        ):
            return None
        found = Quantity(number, unit)
        return found if self._ends_well(found, gap, 2) else None

    def _toleranced(self, first: Gap, second: Gap) -> Quantity | None:
        """The nominal value of "24 ± 2 mm". In "400 ± 10 %" the per cent is the tolerance's."""
        unit = self._unit(first)
        if not unit and not first.unit:
            unit = self._unit(second)
            if unit is None or (unit == "%" and "percent" not in topics(self.key)):
                unit = self._implied_unit()
        number = self._number(1, self.lead.sign, unit)
        if number is None or (first.unit and not unit) or not (second.unit or second.idle):
            return None
        found = Quantity(number, unit)
        return found if self._lead_fits(unit) and self._ends_well(found, second, 4) else None

    def _compound(self, first: Gap, second: Gap) -> Quantity | None:
        """ "2 lbs 3 oz", in its smaller unit, where the sum is exact."""
        if not first.unit or not second.unit or self.lead.sign or self.lead.lettered:
            return None
        for large, small in _COMPOUNDS:
            if large in first.unit.possible and small in second.unit.possible:
                many, few = self._number(1, "", large), self._number(3, "", small)
                ratio = self.units.convert(1, large, small)
                if isinstance(many, int) and few is not None and few < ratio:
                    total = storable(tidy(many * ratio + few))
                    found = None if total is None else Quantity(total, small)
                    return found if found and self._ends_well(found, second, 4) else None
        return None

    def _range(self, first: Gap, second: Gap) -> Range | None:
        unit = self._unit(second)
        if second.unit and not unit:
            return None
        # In "32° to 95° F" the first sign is short for the second.
        short = not first.unit or unit in first.unit.possible
        short = short or (unit == "degF" and first.unit and first.unit.usual == "deg")
        low_unit = unit if short else self._unit(first) or ""
        if low_unit is None and unit is None:
            low_unit = unit = self._implied_unit()
            if not unit and (self._is_code(1) or self._is_code(3)):
                return None
        low = self._number(1, self.lead.sign, low_unit, first.scale)
        high = self._number(3, first.sign, unit, second.scale)
        if low is None or high is None or self.lead.lettered or first.scale != second.scale:
            return None
        ends, unit = self._in_one_unit([low, high], [low_unit, unit])
        if not ends or (unit == "year" and low in _YEARS):
            return None
        if not short and _close(*ends):
            return None  # '61 cm - 24"' says one thing twice
        if ends[0] >= ends[1] and ends[1] >= 0:
            return None
        found = Range(min(ends), max(ends), unit)
        return found if self._ends_well(found, second, 4) else None

    def _dimensions(self, first: Gap) -> Dimensions | None:
        parts, gaps = self.parts, [first]
        while gaps[-1].link == "by" and 2 * len(gaps) + 1 < len(parts):
            gaps.append(self._gap(2 * len(gaps) + 2))
        if len(gaps) > _MOST_SIDES or self.lead.sign or any(gap.sign for gap in gaps[:-1]):
            return None
        printed = [self._side_unit(2 * at + 2, gap) for at, gap in enumerate(gaps)]
        if "" in printed:
            return None
        last = printed[-1] or (printed[0] if len(gaps) > 2 else None)
        if not last and any(printed):
            return None  # "10 mm x 2" is two of them
        last = last or self._implied_unit() or self._pixels(len(gaps))
        if last and self.units.dimension(last) not in _SIDE_DIMENSIONS:
            return None
        each = [unit or last for unit in printed]
        sides = [self._number(2 * at + 1, "", unit) for at, unit in enumerate(each)]
        values, unit = self._in_one_unit([side for side in sides if side is not None], each)
        if len(values) < len(gaps) or not (any(printed) or self._are_sides(values, unit)):
            return None
        if len(gaps) == 2 and not printed[0] and self._is_multiplier(values[0]):
            return None
        found = Dimensions(tuple(values), unit)
        ended = (
            len(parts) == 2 * len(gaps) + 1 and _unit_after_side(parts[-1], self.units) is not None
        )
        ended = ended and has_role(parts[2].strip()[:1], "sides_short")
        return found if ended or self._ends_well(found, gaps[-1], 2 * len(gaps)) else None

    def _side_unit(self, at: int, gap: Gap) -> str | None:
        """The unit of one side; None if it has none, and "" if it has one that cannot be."""
        for symbol in gap.unit.possible if gap.unit else ():
            if self.units.dimension(symbol) in _SIDE_DIMENSIONS:
                return symbol
        # "20W x 30H" names sides, but "2 x 5 W" is a pair of loudspeakers.
        if gap.link == "by" and (not gap.unit or has_role(gap.letter, "sides_short")):
            return None
        named = has_role(self.parts[2].strip()[:1], "sides_short")
        if named and (unit := _unit_after_side(self.parts[at], self.units)) is not None:
            return unit or None
        return "" if gap.unit else None

    def _is_multiplier(self, first: Number) -> bool:
        """Whether the first of two numbers says how many there are, as in "2x 120 mm"."""
        if not isinstance(first, int) or first > _MOST_COPIES:
            return False
        spoken = topics(self.key)
        sized = "length" in spoken or not (spoken or self.key)
        return self.parts[2] in ("x ", "× ") or not sized

    def _pixels(self, count: int) -> str | None:
        spoken = topics(self.key)
        if count != 2 or "pixel_density" in spoken:
            return None
        one, other = self.parts[1], self.parts[3]
        screens = terms("values", "numbers", "screens")
        known = f"{one}x{other}" in screens or f"{other}x{one}" in screens
        large = all(len(side) > 1 and side[-3:].isdecimal() for side in (one, other))
        return "px" if known or ("pixels" in spoken and large) else None

    def _are_sides(self, values: list[Number], unit: str | None) -> bool:
        """Whether numbers printed without a unit measure something."""
        spoken = topics(self.key)
        if IDENTIFIER in spoken:
            return False
        return bool(unit or "length" in spoken or values[2:] or min(values) >= _LEAST_PLAIN_SIDE)

    def _unit(self, gap: Gap) -> str | None:
        """The unit printed in a gap, as far as the key lets it be believed."""
        meaning = gap.unit
        if not meaning:
            return None
        if len(meaning.possible) == 1 and meaning.usual and not gap.letter:
            return meaning.usual
        named = unit_in_key(self.key, self.units) if meaning.usual is None else None
        unit = named if named in meaning.possible else unit_meant(meaning, self.key, self.units)
        if unit == "degC" and meaning.usual == "deg":
            named = unit_in_key(self.key, self.units)
            american = self.notation.language in ("en", "en-us")
            return named if named in ("degC", "degF") else None if american else unit
        if not unit and not self.key and gap.letter in meaning.possible:
            return gap.letter
        return unit if unit and not (gap.letter and self._is_suffix(unit, gap)) else None

    def _is_suffix(self, unit: str, gap: Gap) -> bool:
        """Whether a letter that could be a unit belongs to a name: model 12V, network 5g."""
        spoken, dimension = topics(self.key), self.units.dimension(unit)
        if self.parts[1].isdecimal() and IDENTIFIER in spoken and int(self.parts[1]) in _YEARS:
            return True
        if dimension in spoken or self.parts[2][:1] == " ":
            return False
        if IDENTIFIER in spoken:
            return True
        if spoken == {"length"}:
            return dimension in ("current", "power", "time") and gap.letter.isupper()
        return CODED in spoken and unit == "g"

    def _implied_unit(self) -> str | None:
        return self.shared_unit or unit_in_key(self.key, self.units)

    def _number(
        self, at: int, sign: str, unit: str | None, scale: int = 1, *, counted: bool = False
    ) -> Number | None:
        text = self.parts[at]
        whole = counted or (not unit and not text.isdecimal() and not measures(self.key))
        number = self.notation.number(text, unit, whole=whole and scale == 1)
        if number is None:
            return None
        if scale != 1:
            number = storable(tidy(number * scale))
        return -number if number and sign == "-" else number

    def _lead_fits(self, unit: str | None) -> bool:
        """Whether what precedes a lone number leaves it the value."""
        lead = self.lead
        if lead is _NO_LEAD:
            return True
        dimension = self.units.dimension(unit) if unit else None
        if lead.loose and dimension != "temperature":
            return False
        if lead.side:
            return dimension == "length" and not lead.lettered
        return bool(unit) or not (lead.opens or lead.qualified) or self.parts[0][-1] in " ~<>≤≥"

    def _is_code(self, at: int) -> bool:
        """Whether a number without a unit is a name, a version or a year."""
        text, spoken = self.parts[at], topics(self.key)
        if IDENTIFIER in spoken:
            return True
        if not text.isdecimal():
            return CODED in spoken and "/" not in text
        if len(text) > _MOST_ROUND_DIGITS and not text.endswith("0000"):
            return True
        if CODED in spoken:
            return len(text) > 2
        if spoken or text.endswith("00"):
            return False
        return len(text) > _MOST_PLAIN_DIGITS or int(text) in _YEARS

    def _in_one_unit(
        self, numbers: list[Number], each: list[str | None]
    ) -> tuple[list[Number], str | None]:
        """The numbers in the smallest of their units; none if these do not go together."""
        if len(set(each)) == 1:
            return numbers, each[0]
        known = [unit for unit in each if unit]
        if len(known) != len(each) or len(numbers) != len(each):
            return [], None
        if len(set(map(self.units.dimension, known))) > 1:
            return [], None
        convert = self.units.convert
        unit = min(known, key=lambda symbol: convert(1, symbol, known[0]))
        converted = [tidy(convert(n, own, unit)) for n, own in zip(numbers, known, strict=True)]
        return (converted, unit) if storable(max(map(abs, converted))) is not None else ([], None)

    def _ends_well(self, found: Measure, gap: Gap, at: int) -> bool:
        """Whether the text after a measure, from the gap `parts[at]` on, leaves it the value."""
        more = len(self.parts) > at + 1
        if gap.idle and not more:
            return True
        if self.bare:
            return False
        rest = gap.remark + "".join(self.parts[at + 1 :])
        dimension = self.units.dimension(found.unit) if found.unit else None
        if is_aside(rest, found, dimension, self.key, self.units):
            return True
        return more and bool(gap.unit) and self._restates(rest, found)

    def _restates(self, rest: str, found: Measure) -> bool:
        """Whether the rest says the same in another unit, or adds a box's weight."""
        other = read_measure(rest.lstrip("/|,;=-– "), self.key, self.notation)
        if not other or not other.unit or not found.unit or other.unit == found.unit:
            return False
        dimension = self.units.dimension(other.unit)
        if isinstance(found, Dimensions) and dimension == "mass":
            return True
        if type(other) is not type(found) or dimension != self.units.dimension(found.unit):
            return False
        ours = sorted(_numbers(found))
        theirs = sorted(self.units.convert(n, other.unit, found.unit) for n in _numbers(other))
        slack = 1 if dimension == "temperature" or isinstance(found, Dimensions) else 0
        return len(ours) == len(theirs) and all(
            _close(one, two) or abs(one - two) <= slack
            for one, two in zip(ours, theirs, strict=True)
        )


def _resolution(value: str, key: str) -> Dimensions | None:
    """The one size in pixels that a value such as "Full HD (1920 x 1080) at 60 Hz" holds."""
    sizes = _RESOLUTION.findall(value)
    if len(sizes) != 1 or measures(key) - {"length"} != {"pixels"}:
        return None
    lowered = value.lower()
    if any(word in lowered for word in ("dpi", "mm", "mp", "mega")):
        return None
    return Dimensions((int(sizes[0][0]), int(sizes[0][1])), "px")


def _unit_after_side(text: str, units: Units) -> str | None:
    """The unit in "D in."; "" if a side's letter stands alone, and None if this is neither."""
    letter, _, spelling = text.strip().partition(" ")
    if not has_role(letter, "sides_short"):
        return None
    unit = units.symbol(spelling)
    return "" if not spelling else unit if unit and units.dimension(unit) == "length" else None


def _numbers(measure: Measure) -> tuple[Number, ...]:
    if isinstance(measure, Dimensions):
        return measure.values
    return (measure.min, measure.max) if isinstance(measure, Range) else (measure.value,)


def _close(one: Number, other: Number) -> bool:
    return math.isclose(one, other, rel_tol=_ROUNDING)
