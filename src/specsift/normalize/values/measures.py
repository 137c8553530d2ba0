"""One quantity, range or set of dimensions, with whatever may stand around it."""

import math
import re

from specsift.knowledge.units import Units
from specsift.knowledge.words import Words
from specsift.normalize.values.dimensions import names_sides, read_dimensions, unit_after_side
from specsift.normalize.values.gaps import (
    Gap,
    Lead,
    first_word,
    has_role,
    read_gap,
    read_lead,
    split_numbers,
)
from specsift.normalize.values.keys import COUNT, IDENTIFIER, topics
from specsift.normalize.values.notation import Notation, Number, storable, tidy
from specsift.normalize.values.scanned import YEARS, ScannedValue
from specsift.records import Dimensions, Quantity, Range

# Longer remarks are descriptions that happen to begin with a number.
_MAX_REMARK_WORDS = 4
_MAX_REMARK_LETTERS = 40
_MOST_NOUNS = 2
# The start that a noun shares with its key, whatever its ending: "Patas" and "4 patas".
_STEM = 4
# No noun is spelt as "dBuV" and "Mpps" are.
_HUMPED = re.compile(r"[a-zµμ]{1,2}[A-Z]|[kMG][b-df-hj-np-tv-xz]{3}$")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
# A number of its own, unlike the 4 of "DDR4".
_FREE_NUMBER = re.compile(r"(?<![A-Za-z\d.])\d|(?<![A-Za-z])[xX]\d|(?<![A-Z\d])\.\d")
# These three are rarely needed, and compiled only then.
_TEST_PERIOD = r"(?:1[ .,]?000 ?\w{1,7}|100 ?\w{4,7}|24 ?\w)\.?"
_MAINS = r"(?i)[,;/~ ]*[56]0(?: ?(?:hz)?[-/~ ]+[56]0)? ?(?:hz|гц)"
_CONDITION = r"(?:@|at |bei |при ) ?[\d.,]+ ?[^\s\d]+"
Measure = Quantity | Range | Dimensions
_NO_LEAD = Lead()
# No single measure is longer, even with its restatement in other units.
_MAX_CHARS = 160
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
    if len(value) > _MAX_CHARS:
        return None
    if (plain := _PLAIN.fullmatch(value)) and (found := _plain_quantity(plain, notation)):
        return found
    parts = split_numbers(value)
    if len(parts) == 1 or (bare and len(parts[0]) > 1):
        return None
    if not (lead := read_lead(parts[0], notation.words) if parts[0] else _NO_LEAD):
        return None
    scan = ScannedValue(parts, lead, key, notation, shared_unit)
    first = scan.gap(0)
    if first.link is not None and (joined := _joined(scan, first, bare)):
        return joined
    return None if first.link == "by" else _quantity(scan, first, bare)


def _plain_quantity(plain: re.Match[str], notation: Notation) -> Quantity | None:
    """A short cut for the commonest value: a small number, and a unit that no key could change."""
    gap = read_gap(plain[2], notation.units, notation.words, True)
    if not gap.unit or gap.letter or gap.remark or gap.scale != 1 or gap.unit.possible[1:]:
        return None
    unit = gap.unit.usual
    number = notation.number(plain[1], unit)
    return None if number is None or unit in (None, "year") else Quantity(number, unit)


def _joined(scan: ScannedValue, first: Gap, bare: bool) -> Measure | None:
    """The measure made of the first number and those linked to it."""
    found: Measure | None
    if first.link == "by" or (first.link == "/" and names_sides(scan)):
        found = read_dimensions(scan)
        last = len(found.values) - 1 if found else 0
        ended = last + 1 == scan.count and unit_after_side(scan, last) is not None
        return found if found and (ended or _ends_well(scan, found, last, bare)) else None
    second = scan.gap(1)
    if first.link == "tolerance":
        found = _nominal(scan, first, second)
    elif first.link == "" or (
        first.unit and first.unit.possible == ("ft",) and first.remark == "-"
    ):
        found = _compound(scan, first, second) or (
            _range(scan, first, second) if first.link else None
        )
    elif first.link == "to" or "-" in (first.sign, scan.lead.sign):
        found = _range(scan, first, second)
    else:
        return None
    return found if found and _ends_well(scan, found, 1, bare) else None


def _quantity(scan: ScannedValue, gap: Gap, bare: bool) -> Quantity | None:
    unit = scan.unit(0, gap)
    if not unit:
        if scan.count > 1 and "(" not in gap.remark:
            return None  # other numbers may follow a bare one only in brackets
        noun = scan.after(0) if gap.unit else scan.rest(0)
        if noun and _names_what_is_counted(noun, scan.key, scan.words):
            return None if bare else _count(scan, gap)
        if gap.unit:
            return None
        unit = scan.implied_unit()
        if not unit and gap.scale == 1 and scan.is_code(0):
            return None
    number = scan.number(0, unit, scan.lead.sign, gap.scale)
    if scan.lead.sign == "-" and " " in scan.digits(0) and "/" not in scan.digits(0):
        return None  # "-65 150" are two limits
    if number is None or (unit in ("year", "s") and number in YEARS):
        return None
    if scan.lead is not _NO_LEAD and not _lead_fits(scan, unit):
        return None
    found = Quantity(number, unit)
    return found if (gap.idle and scan.count == 1) or _ends_well(scan, found, 0, bare) else None


def _count(scan: ScannedValue, gap: Gap) -> Quantity | None:
    number = scan.number(0, None, scale=gap.scale, counts=True)
    if number is None or number % 1 or scan.lead.sign or not _lead_fits(scan, None):
        return None
    return Quantity(number)


def _nominal(scan: ScannedValue, first: Gap, second: Gap) -> Quantity | None:
    """The 24 mm of "24 ± 2 mm". In "400 ± 10 %" the per cent is the tolerance's."""
    unit = scan.unit(0, first) if first.unit else scan.unit(1, second)
    if not first.unit and (not unit or (unit == "%" and "percent" not in scan.topics)):
        unit = scan.implied_unit()
    number = scan.number(0, unit, scan.lead.sign)
    if number is None or (first.unit and not unit) or not _lead_fits(scan, unit):
        return None
    return Quantity(number, unit)


def _compound(scan: ScannedValue, first: Gap, second: Gap) -> Quantity | None:
    """The sum of "2 lbs 3 oz" in its smaller unit, where it is exact."""
    if not first.unit or not second.unit or scan.lead.sign or scan.lead.lettered:
        return None
    for large, small in _COMPOUNDS:
        if large in first.unit.possible and small in second.unit.possible:
            many, few = scan.number(0, large), scan.number(1, small)
            ratio = scan.units.convert(1, large, small)
            if not isinstance(many, int) or few is None or few >= ratio:
                return None
            total = storable(tidy(many * ratio + few))
            return None if total is None else Quantity(total, small)
    return None


def _range(scan: ScannedValue, first: Gap, second: Gap) -> Range | None:
    unit = scan.unit(1, second)
    if (second.unit and not unit) or scan.lead.lettered or first.scale != second.scale:
        return None
    # In "32° to 95° F" the first sign is short for the second.
    shared = not first.unit or unit in first.unit.possible
    shared = shared or (unit == "degF" and first.unit is not None and first.unit.usual == "deg")
    if not (first.unit or unit):
        unit = scan.implied_unit()
        if not unit and (scan.is_code(0) or scan.is_code(1)):
            return None
    low_unit = unit if shared else scan.unit(0, first) or ""
    low = scan.number(0, low_unit, scan.lead.sign, first.scale)
    high = scan.number(1, unit, first.sign, second.scale)
    ends, unit = scan.in_one_unit((low, high), (low_unit, unit))
    if not ends or (unit == "year" and low in YEARS):
        return None
    # '61 cm - 24"' says one thing twice, and "20-5" is no range, though "+20/-5" is.
    if (not shared and _close(*ends)) or ends[0] >= ends[1] >= 0:
        return None
    return Range(min(ends), max(ends), unit)


def _lead_fits(scan: ScannedValue, unit: str | None) -> bool:
    """Whether what precedes a lone number leaves it the value."""
    lead = scan.lead
    dimension = scan.units.dimension(unit) if unit else None
    if lead.loose and dimension != "temperature":
        return False
    if lead.side:
        return dimension == "length" and not lead.lettered
    # Without a unit, "AC1200" is a name.
    return bool(unit) or not scan.parts[0][-1:].isalpha()


def _ends_well(scan: ScannedValue, found: Measure, at: int, bare: bool) -> bool:
    """Whether the text after a measure's last number leaves the measure the value."""
    gap, more = scan.gap(at), at + 1 < scan.count
    if gap.idle and not more:
        return True
    if bare:
        return False
    rest = scan.rest(at)
    printed = found.unit if gap.unit or isinstance(found, Dimensions) else None
    dimension = scan.units.dimension(printed) if printed else None
    if _is_remark(rest, found, dimension, scan.key, scan.units, scan.words):
        return True
    return more and bool(gap.unit) and _restates(scan, rest, found)


def _restates(scan: ScannedValue, rest: str, found: Measure) -> bool:
    """Whether the rest says the same in another unit, or adds a box's weight."""
    units, rest = scan.units, rest.lstrip("/|,;= ").removeprefix("- ").removeprefix("– ")
    other = read_measure(rest, scan.key, scan.notation)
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


def _is_remark(
    rest: str,
    found: Quantity | Range | Dimensions,
    dimension: str | None,
    key: str,
    units: Units,
    words: Words,
) -> bool:
    """Whether the rest of a value only remarks on the measure before it."""
    if "(" in rest or "[" in rest:
        rest = _BRACKETED.sub(" ", rest)
    rest = rest.strip(" .*;,")
    if not rest:
        return True
    if dimension is None:
        is_bare_range = isinstance(found, Range) and not found.unit
        return is_bare_range and _names_what_is_counted(rest, key, words)
    if dimension == "voltage" and re.fullmatch(_MAINS, rest):
        return True
    word = first_word(rest)
    if has_role(word, "per", words):
        period = rest[len(word) :].strip().lower()
        tested = dimension == "energy" and bool(re.fullmatch(_TEST_PERIOD, period))
        return tested or period in words.terms("values", "around", "periods")
    if _FREE_NUMBER.search(rest):
        return bool(re.fullmatch(_CONDITION, rest)) and dimension in topics(key, words)
    if len(rest) > _MAX_REMARK_LETTERS or len(rest.split()) > _MAX_REMARK_WORDS or word in "+:":
        return False
    gap = read_gap(rest, units, words)
    if gap.idle and (not gap.unit or isinstance(found, Dimensions)):
        return True
    if gap.unit and gap.unit.usual and not gap.remark:
        return False  # "5 kg cm" is a unit that we do not know
    if not isinstance(found, Quantity):
        return True
    spoken = topics(key, words)
    return dimension in spoken or (dimension in topics(rest, words) and IDENTIFIER not in spoken)


def _names_what_is_counted(rest: str, key: str, words: Words) -> bool:
    """Whether the words after a number are the things that it counts: "6 pcs", "3 channels"."""
    noun = (_BRACKETED.sub("", rest) if "(" in rest else rest).strip(" .-;,")
    shouted, is_symbol, noun = noun.isupper(), bool(_HUMPED.match(noun)), noun.lower()
    if noun in words.terms("values", "around", "counted"):
        return True
    parts = noun.split()
    if not parts or len(parts) > _MOST_NOUNS or not "".join(parts).replace("-", "").isalpha():
        return False
    if IDENTIFIER in topics(key, words) or is_symbol:
        return False
    if COUNT in topics(key, words) or parts[-1] in words.terms("values", "around", "counted"):
        return noun == "x" or len(parts[0]) > 2
    if len(parts) > 1 or len(noun) < _STEM or rest[0] == "." or "-" in noun:
        return False
    if noun[:_STEM] in words.terms("values", "around", "prefixes"):
        return False
    # Where the key speaks of a dimension, an unknown word is more likely an unknown unit.
    return noun[:_STEM] in key.lower() or (bool(key) and not (shouted or topics(key, words)))
