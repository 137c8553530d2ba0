"""Typed values in another unit: converting, wording and comparing them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal

from msgspec.structs import replace

from specsift.errors import UsageError
from specsift.knowledge.units import Units, shipped_units
from specsift.records import Boolean, Dimensions, Items, Parsed, Quantity, Range, Spec

Measure = Quantity | Range | Dimensions
Number = int | float

# A conversion keeps one digit more than was printed, and enough to tell 3.5 lb from 1.6 kg.
_MIN_DIGITS = 4
# "1 kg" may be rounded from 3 lb, but nobody would call the two the same.
_MAX_ROUNDING = 0.02
_SHOWN = {"degC": "°C", "degF": "°F", "deg": "°", "um": "µm", "uohm": "µΩ", "floz": "fl oz"}
_SHOWN |= {"Ncm": "N·cm", "ozin": "oz·in", "kgfcm": "kgf·cm", "gcm2": "g·cm2", "mPas": "mPa·s"}
_PART = re.compile(r"[^/*^√]+")
_BOUND_SIGNS = {"<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_SPACING = re.compile(r"\s+|(?<=[^\W\d])-(?=[^\W\d])")
_POWERS = str.maketrans("23", "²³")


def measures_in(parsed: Parsed | str | None) -> Iterator[Measure]:
    """The value itself if it has numbers, or those of its items that do."""
    for item in parsed.items if isinstance(parsed, Items) else (parsed,):
        if isinstance(item, Measure):
            yield item


def numbers_of(measure: Measure) -> tuple[Number, ...]:
    """A quantity's number, a range's ends, or each of several dimensions."""
    if isinstance(measure, Quantity):
        return (measure.value,)
    return (measure.min, measure.max) if isinstance(measure, Range) else measure.values


def converted(parsed: Parsed, unit: str, units: Units) -> Parsed:
    """The value in `unit`, sensibly rounded. What measures something else stays as it is."""
    if isinstance(parsed, Items):
        return Items(
            tuple(_measured(i, unit, units) if isinstance(i, Measure) else i for i in parsed.items)
        )
    return _measured(parsed, unit, units) if isinstance(parsed, Measure) else parsed


def in_unit(measure: Measure, spelling: str) -> Measure:
    """The measure in the shipped unit that is so spelt, unrounded. Raises `UsageError`."""
    units, own = shipped_units(), measure.unit
    if not own:
        raise UsageError(f"{wording(measure)} has no unit, so it cannot be given in {spelling}")
    meaning = units.meaning(spelling)
    meant = [spelling, units.symbol(spelling), *(meaning.possible if meaning else ())]
    unit = next((u for u in meant if u and (u == own or _convertible(own, u, units))), None)
    if unit is None:
        choices = ", ".join(units.symbols(units.dimension(own) or "")) or own
        raise UsageError(f"{wording(measure)} cannot be given in {spelling}; give one of {choices}")
    exact = (n if unit == own else units.convert(n, own, unit) for n in numbers_of(measure))
    # Twelve digits hide the error of binary fractions, and nothing that a sheet prints.
    return _with_numbers(measure, [_plain(float(f"{number:.12g}")) for number in exact], unit)


def common_unit(
    printed: Iterable[Measure], units: Units, system: str | None = None, usual: str | None = None
) -> str | None:
    """The one unit in which to show these values; None if none of them has a unit.

    A unit that they all share is kept, unless it is foreign to the `system` asked for. Otherwise
    the attribute's `usual` unit is preferred, then those printed, then the system's own.
    """
    known = [(m.unit, m) for m in printed if m.unit and units.dimension(m.unit)]
    if not known:
        return None
    ((dimension, _),) = Counter(units.dimension(unit) or "" for unit, _ in known).most_common(1)
    known = [(unit, m) for unit, m in known if units.dimension(unit) == dimension]
    seen = {unit for unit, _ in known}
    own = units.everyday(dimension, system or "metric")
    other = units.everyday(dimension, "metric" if system == "imperial" else "imperial")
    foreign = set(other) - set(own)
    if len(seen) == 1 and not (system and seen & foreign):
        return seen.pop()
    suits = units.dimension(usual or "") == dimension and not (system and usual in foreign)
    if suits and (usual in seen or seen.isdisjoint(own)):
        return usual
    candidates = [unit for unit in own if unit in seen] or own

    def typical(candidate: str) -> float:
        sizes = sorted(abs(units.convert(max(numbers_of(m)), u, candidate)) for u, m in known)
        return sizes[(len(sizes) - 1) // 2]

    return next((unit for unit in reversed(candidates) if typical(unit) >= 1), candidates[0])


def wording(parsed: Parsed | str) -> str:
    """A typed value as plain English text, such as "1.5–13 mm"."""
    if isinstance(parsed, str):
        return parsed
    if isinstance(parsed, Boolean):
        return "yes" if parsed.value else "no"
    if isinstance(parsed, Items):
        return ", ".join(map(wording, parsed.items))
    numbers = numbers_of(parsed)
    dash = " to " if min(numbers) < 0 else "–"
    text = (dash if isinstance(parsed, Range) else " × ").join(map(number_text, numbers))
    text = f"{text} {unit_text(parsed.unit)}".replace(" °", "°", parsed.unit == "deg").rstrip()
    if isinstance(parsed, Quantity) and parsed.bound:
        text = f"{_BOUND_SIGNS[parsed.bound]} {text}"
    return f"{text} ({parsed.condition})" if parsed.condition else text


def exact_number(parsed: Parsed | None, unit: str | None) -> Number | None:
    """The number of a quantity in this very unit, unless it is only a bound."""
    is_exact = isinstance(parsed, Quantity) and parsed.unit == unit and not parsed.bound
    return parsed.value if is_exact and isinstance(parsed, Quantity) else None


def ends_of(measure: Quantity | Range) -> tuple[Number | None, Number | None]:
    """The least and the greatest that a value may be. A bound leaves one of them open."""
    if isinstance(measure, Range):
        return measure.min, measure.max
    side = (measure.bound or "=")[0]
    return None if side == "<" else measure.value, None if side == ">" else measure.value


def number_text(number: Number) -> str:
    """A number with a decimal point, no grouping and no exponent."""
    return f"{Decimal(repr(number)).normalize():f}" if isinstance(number, float) else str(number)


def unit_text(symbol: str | None) -> str:
    """A unit's symbol as it is printed: "°C" for `degC`, "m²" for `m2`."""
    return _PART.sub(_part_text, symbol or "").replace("*", "·").replace("^", "").translate(_POWERS)


def _part_text(part: re.Match[str]) -> str:
    return _SHOWN.get(part[0]) or re.sub(r"^u(?=[A-Zgls])", "µ", part[0]).replace("ohm", "Ω")


def agree(one: Spec, other: Spec, units: Units) -> bool:
    """Whether two specifications state the same value, as 1 kg and 2.2 lb do."""
    return _same(one.parsed or one.value, other.parsed or other.value, units)


def _same(one: Parsed | str, other: Parsed | str, units: Units) -> bool:
    if isinstance(one, str) and isinstance(other, str):
        return _SPACING.sub("", one.casefold()) == _SPACING.sub("", other.casefold())
    if isinstance(one, Items) and isinstance(other, Items):
        first, second = sorted(one.items, key=_rank), sorted(other.items, key=_rank)
        return len(first) == len(second) and all(
            _same(a, b, units) for a, b in zip(first, second, strict=True)
        )
    if isinstance(one, Measure) and isinstance(other, Measure) and type(one) is type(other):
        return _same_measure(one, other, units)
    return one == other


def _rank(item: Parsed | str) -> tuple[str, Number, str]:
    if isinstance(item, Measure):
        return type(item).__name__, numbers_of(item)[0], ""
    return "", 0, wording(item).casefold()


def _same_measure(one: Measure, other: Measure, units: Units) -> bool:
    mine, theirs = numbers_of(one), numbers_of(other)
    if getattr(one, "bound", None) != getattr(other, "bound", None):
        return False
    if one.unit == other.unit or not one.unit or not other.unit:
        return mine == theirs
    if not _convertible(one.unit, other.unit, units):
        return False
    size = abs(units.convert(1, other.unit, one.unit) - units.convert(0, other.unit, one.unit))
    is_decimal = math.isclose(math.log10(size), round(math.log10(size)), abs_tol=1e-9)
    for a, b in zip(mine, theirs, strict=False):
        rounding = 0 if is_decimal else max(_last_place(a), _last_place(b) * size) / 2
        slack = min(rounding, _MAX_ROUNDING * abs(a))
        if not math.isclose(a, units.convert(b, other.unit, one.unit), abs_tol=slack):
            return False
    return len(mine) == len(theirs)


def _convertible(one: str, other: str, units: Units) -> bool:
    return units.dimension(one) is not None and units.dimension(one) == units.dimension(other)


def _last_place(number: Number) -> float:
    return 10.0 ** -len(number_text(number).partition(".")[2])


def _measured(measure: Measure, unit: str, units: Units) -> Measure:
    if not measure.unit or measure.unit == unit or not _convertible(measure.unit, unit, units):
        return measure
    numbers = [_rounded(units.convert(n, measure.unit, unit), n) for n in numbers_of(measure)]
    return _with_numbers(measure, numbers, unit)


def _with_numbers(measure: Measure, numbers: list[Number], unit: str) -> Measure:
    if isinstance(measure, Quantity):
        return replace(measure, value=numbers[0], unit=unit)
    if isinstance(measure, Range):
        return replace(measure, min=numbers[0], max=numbers[1], unit=unit)
    return replace(measure, values=tuple(numbers), unit=unit)


def _rounded(exact: float, printed: Number) -> Number:
    digits = len(number_text(printed).replace(".", "").lstrip("-0")) + 1
    return _plain(float(f"{exact:.{max(digits, _MIN_DIGITS, len(str(int(abs(exact)))))}g}"))


def _plain(number: float) -> Number:
    return int(number) if number.is_integer() and abs(number) < 2**53 else number
