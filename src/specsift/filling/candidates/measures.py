"""The numbers of a passage that are in a column's unit, or can be converted to it."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache

from specsift.catalog.implied import METRES_A_BAR
from specsift.filling.candidates.candidate import Candidate
from specsift.filling.numbers import Number
from specsift.filling.passages import SIDE_LETTERS, Passage
from specsift.knowledge.currencies import currencies_of
from specsift.knowledge.units import Units
from specsift.knowledge.words import Words
from specsift.normalize.axes import axes_named
from specsift.normalize.conversion import number_text, unit_text
from specsift.normalize.headings import Column
from specsift.normalize.headings.terms import NO_TERMS, Terms
from specsift.normalize.money import find_money
from specsift.normalize.values.notation import tidy
from specsift.records import CellValue, Quantity

# Words further than this from a number, in characters, are about something else.
_REACH = 60
# A conversion keeps this many digits, unless more were printed.
_DIGITS = 4
# Makers round what they restate in another unit by up to this share.
_RESTATED = 0.035
# Nobody asks in megohms for what is a few ohms.
_TINY, _TINY_IMAGE = 1e-4, 0.05
_SHORT_RANGE, _FEWEST_PIXELS = 16, 100
_FIGURES = re.compile(r"^[\d,~–…±]+")
# A unit that stands before its number: "AWG26", "DN600".
_CODED = re.compile(r"\b([A-Z]{2,3})(\d{1,4})\b")
_LETTER_BEFORE = re.compile(r"(?<![^\W\d])([WHDLB])[ .:)]{0,2}$")
_LETTER_AFTER = re.compile(r"\.? ?\(?([WHDL])(?![^\W\dx])")
_NEXT_WORD = re.compile(r"\.? \(?([^\W\d]{3,})")
# A bare number of these is as likely in inches or pounds.
_TWO_SYSTEMS = ("length", "mass", "volume", "area")
_DIFFERENCES = frozenset(("ris", "differenc", "accurac", "hysteresi"))
_PER = re.compile(r"\b(?:per|pro|je|par|por|pour) (\d+|\w+)", re.IGNORECASE)
_IDENTIFIERS = ("sku", "mpn", "gtin")
_TIMES = ("x", "×", "X", "*")
# What stands between a number and the same again in another unit.
_RESTATING = ("(", "", "[")


def measures(passage: Passage, column: Column) -> Iterator[Candidate]:
    """Each number of the column's dimension. A lone bare one is taken to be in its unit."""
    if column.printed_unit and _is_currency(column.printed_unit, passage.document.domain.words):
        yield from _prices(passage, column)
        return
    if not column.dimension:
        yield from plain_numbers(passage, column)
        return
    if not passage.numbers or _is_per_other(passage, column):
        return
    if not column.unit and _is_keyed(passage, column):  # "Max displays" may ask for no length
        yield from plain_numbers(passage, column)
    if column.unit and column.dimension == "length" and "waterproof" in column.name.all:
        yield from _depths(passage, column)
    whole, units = passage.spec.parsed, passage.document.domain.units
    found = [*_of_dimension(passage, column)]
    if (
        isinstance(whole, Quantity)
        and whole.unit
        and units.dimension(whole.unit) == column.dimension
    ):
        is_summed = not any(number.value == whole.value for number, _, _ in found)  # "2 lb 3 oz"
        if is_summed:
            yield Candidate(
                _converted(whole.value, whole.unit, passage, column), passage, passage.text, 2
            )
            return
    peers = [number for number, _, _ in found]
    if "accurac" not in column.name.all:
        found = [each for each in found if each[0].before != "tolerance"]
    least = _TINY_IMAGE if column.dimension == "pixels" else _TINY
    for number, unit, directness in found:
        if not _is_restated(number, unit, found, column, units):
            value = _converted(number.value, unit, passage, column)
            if not isinstance(value, str) and directness < 3 and 0 < abs(value) < least:
                continue
            near, role = _near(number, peers, passage), _role(number, passage, column)
            yield Candidate(value, passage, near, directness, role, number)


def _is_per_other(passage: Passage, column: Column) -> bool:
    """Whether a heading asks "per 100 g", and a key gives a figure per something else."""
    asked = _PER.search(column.heading) if column.figures else None
    said = asked and asked[1].isdecimal() and _PER.search(passage.spec.key)
    return bool(asked and said and asked[1] != said[1])


@lru_cache(maxsize=256)
def _is_currency(unit: str, words: Words) -> bool:
    return currencies_of(unit, words=words) == (unit,)


def _prices(passage: Passage, column: Column) -> Iterator[Candidate]:
    """The amounts in the column's currency."""
    document = passage.document
    for money in find_money(passage.text, words=document.domain.words) if passage.numbers else ():
        if document.currency_of(money) == column.printed_unit:
            start, end = passage.clause_at(money.start)
            yield Candidate(tidy(float(money.amount)), passage, passage.text[start:end], 3)


def _depths(passage: Passage, column: Column) -> Iterator[Candidate]:
    """The depths of water that a watch's bars or atmospheres stand for."""
    for number in passage.numbers:
        if number.units[:1] in (("atm",), ("bar",)):
            depth = _converted(number.value * METRES_A_BAR, "m", passage, column)
            yield Candidate(depth, passage, _near(number, [number], passage), 1, number=number)


def _is_restated(
    number: Number, unit: str, found: list[tuple[Number, str, int]], column: Column, units: Units
) -> bool:
    """Whether the passage says the same in the column's own system, as 15 m does of 50 ft."""
    if len(found) < 2 or not column.unit or _is_decimal(unit, column.unit, units):
        return False
    return any(
        _is_decimal(own, column.unit, units)
        and math.isclose(units.convert(number.value, unit, own), other.value, rel_tol=_RESTATED)
        for other, own, _ in found
    )


@lru_cache(maxsize=1024)
def _is_decimal(unit: str, other: str, units: Units) -> bool:
    """Whether one unit is the other times a power of ten."""
    power = math.log10(abs(units.convert(1, unit, other)))
    return math.isclose(power, round(power), abs_tol=1e-6)


def plain_numbers(passage: Passage, column: Column) -> Iterator[Candidate]:
    """Numbers without a unit, or with the one that the heading prints."""
    if passage.spec.attribute in _IDENTIFIERS:
        return
    wanted = _squeezed(column.printed_unit or "")
    counted = passage.document.reader.terms(column.printed_unit or "")
    is_in_key = len(wanted) > 1 and (
        wanted in _squeezed(passage.spec.key) or NO_TERMS < counted <= passage.key.all
    )
    found: list[tuple[Number, int]] = []
    for number in passage.numbers:
        printed = _squeezed(number.printed)
        is_measure = number.units or number.sides or (passage.key_unit and not is_in_key)
        if (wanted and wanted in (printed, f"{printed}s", printed.removesuffix("rms"))) or (
            (len(wanted) > 2 or wanted == ":1") and _runs_on(number, passage).startswith(wanted)
        ):
            found.append((number, 3))
        elif not (
            is_measure or _is_code(number, passage) or (wanted and re.search("[/%°]", printed))
        ):
            found.append((number, 2 if is_in_key or not wanted else 0))
    peers = [number for number, _ in found]
    for number, directness in found:
        near, role = _near(number, peers, passage), _role(number, passage, column)
        yield Candidate(tidy(number.value), passage, near, directness, role, number)
    for code in _CODED.finditer(passage.text) if wanted else ():
        if _squeezed(code[1]) == wanted:
            start, end = passage.clause_at(code.start())
            yield Candidate(int(code[2]), passage, passage.text[start:end], 3)


def _runs_on(number: Number, passage: Passage) -> str:
    """What follows a number's figures, where a unit of several words may stand."""
    return _FIGURES.sub("", _squeezed(passage.text[number.start : number.start + _REACH // 2]))


def _of_dimension(passage: Passage, column: Column) -> Iterator[tuple[Number, str, int]]:
    dimension_of, key_unit = passage.document.domain.units.dimension, passage.key_unit
    for number in passage.numbers:
        if number.printed == "G" and column.name.all.isdisjoint(passage.key.all):
            continue  # a network's generation
        possible = number.units or (
            (key_unit,) if key_unit and not _is_code(number, passage) else ()
        )
        if unit := next((u for u in possible if dimension_of(u) == column.dimension), None):
            is_sure = number.is_sure or not number.units
            yield number, unit, (3 if unit == column.unit else 2) if is_sure else 1
        elif column.unit == "px" and _is_resolution(number):
            yield number, "px", 2
        elif column.unit and not possible and _is_alone(number, passage, column):
            yield number, column.unit, 0


def _is_alone(number: Number, passage: Passage, column: Column) -> bool:
    """Whether a bare number or range is all that stands under a key with a word of the heading."""
    if "count" in passage.key.all or column.dimension in _TWO_SYSTEMS:
        return False
    is_whole = len(passage.numbers) == 1 + ("to" in (number.before, number.after))
    is_plain = number.printed.upper() in ("", "AC", "DC") or number.after == "to"
    is_short = len(passage.text) <= _SHORT_RANGE and not _is_code(number, passage)
    return is_whole and is_plain and is_short and _is_keyed(passage, column)


def _is_keyed(passage: Passage, column: Column) -> bool:
    return not passage.document.lists.telling(column.name.all).isdisjoint(passage.key.all)


def _is_resolution(number: Number) -> bool:
    sides = number.sides or ()
    is_bare = number.units in ((), ("px",))
    return is_bare and len(sides) == 2 and all(s.value >= _FEWEST_PIXELS for s in sides)


def _converted(number: float, unit: str, passage: Passage, column: Column) -> CellValue:
    if not column.unit:
        return f"{number_text(tidy(number))} {unit_text(unit)}"
    units = passage.document.domain.units
    if column.dimension == "temperature" and not _DIFFERENCES.isdisjoint(column.name.all):
        number += units.convert(0, column.unit, unit)  # a rise of 80 °C is one of 80 K
    return in_unit(number, unit, column.unit, units)


def in_unit(number: float, unit: str, wanted: str, units: Units) -> CellValue:
    """A number in another unit of its dimension, to as many digits as a cell keeps."""
    if (unit, wanted) == ("day", "month") and number % 30 == 0:  # as sellers count them
        return tidy(number / 30)
    exact = units.convert(number, unit, wanted)
    digits = max(_DIGITS, len(number_text(tidy(number)).strip("-0.")), len(str(int(abs(exact)))))
    return tidy(float(f"{exact:.{digits}g}"))


@lru_cache(maxsize=4096)
def _squeezed(unit: str) -> str:
    return re.sub(r"[\s.·⋅*-]", "", unit).lower().replace("×", "x").replace("μ", "u")


def _is_code(number: Number, passage: Passage) -> bool:
    """Whether letters run on from a number, as in "5500U", or it is one side of a ratio."""
    following, before = passage.text[number.end : number.end + 2], passage.text[: number.start][-2:]
    is_run_on = following[:1].isalpha() and following.isascii() and len(number.printed) < 4
    is_ratio = re.match(r":\d", following) or re.fullmatch(r"\d:", before)
    return bool(is_ratio) or (is_run_on and number.printed not in _TIMES)


def _near(number: Number, peers: list[Number], passage: Passage) -> str:
    """A number's clause, or its share of one that has other such numbers."""
    start, end = passage.clause_at(number.start)
    text = passage.text
    first = last = peers.index(number) if len(peers) > 1 else 0
    while first and peers[first].before and peers[first - 1].start >= start:
        first -= 1
    while last + 1 < len(peers) and peers[last].after and peers[last + 1].start < end:
        last += 1
    left, right = peers[first].start, max(peers[last].end, number.end)
    # Words between two numbers go with the second if the clause begins with words.
    leading = next(peer for peer in peers if peer.start >= start)
    words_lead = any(map(str.isalpha, text[start : leading.start]))

    def cut(after: int, before: int) -> int | None:
        gap = text[after:before]
        if gap.strip(" ./") in _RESTATING:
            return None
        return after + gap.rfind(")") + 1 if words_lead or ")" in gap or "(" in gap else before

    if first and (previous := peers[first - 1].end) > start:
        start = cut(previous, left) or start
    if last + 1 < len(peers) and (following := peers[last + 1].start) < end:
        end = cut(right, following) or end
    return text[max(start, left - _REACH) : min(max(end, right), right + _REACH)].strip()


def _role(number: Number, passage: Passage, column: Column) -> Terms:
    """What a number is by its place: an end of a range, a tolerance, or a named side."""
    text, lists = passage.text, passage.document.lists
    if number.before == "tolerance" or text[: number.start].rstrip().endswith(("±", "+/-")):
        # A lone ±20 V is a limit both ways, where no accuracy is spoken of.
        is_limit = number.before != "tolerance" and column.dimension in ("voltage", "current")
        is_limit = is_limit and "accurac" not in column.name.all | passage.key.all
        return lists.of_english("max" if is_limit else "accuracy")
    roles = set()
    if "to" in (number.before, number.after):
        at = passage.numbers.index(number) + (1 if number.after == "to" else -1)
        other = passage.numbers[at : at + 1] or [number]
        # A part that runs on negative volts has its maximum furthest from zero.
        is_electric = number.units[:1] in (("V",), ("A",)) and max(number.value, other[0].value) < 0
        ends = (0, 0) if is_electric else _in_one_unit(number, other[0], passage)
        own, theirs = zip(ends, (number.start, other[0].start), strict=True)
        roles.add("min" if own < theirs else "max")
        if number.units == ("V",) and -1 < min(number.value, other[0].value) < 0:
            roles |= lists.of_english("absolute")  # what a pin survives, a diode's drop below 0
    if column.unit == "px" and number.sides and _is_resolution(number):
        roles |= {"width", "horizontal"} if number is number.sides[0] else {"height", "vertical"}
    elif side := _side(number, passage):
        sizes = [other.value for other in number.sides or ()]
        is_thin = len(sizes) == 3 and number.value == min(sizes) < sorted(sizes)[1] / 2
        roles |= {side, "thickness"} if is_thin else {side}
    elif "thickness" in column.name.all and passage is passage.document.thinnest:
        roles.add("thickness")
    return frozenset(roles)


def _in_one_unit(number: Number, other: Number, passage: Passage) -> tuple[float, float]:
    """The ends of a range such as "50 Hz to 20 kHz", so that they can be compared."""
    units = passage.document.domain.units
    for own, theirs in zip(number.units[:1], other.units[:1], strict=False):
        if units.dimension(own) == units.dimension(theirs):
            return number.value, units.convert(other.value, theirs, own)
    return number.value, other.value


def _side(number: Number, passage: Passage) -> str | None:
    text, document = passage.text, passage.document
    before = text[passage.clause_at(number.start)[0] : number.start].rstrip()
    if before.endswith("Ø") and not any(map(str.isalpha, before[:-1])):  # and no "hole Ø 8"
        return "diameter"
    letter = _LETTER_BEFORE.search(text, max(number.start - 4, 0), number.start)
    if sides := number.sides:
        word = _NEXT_WORD.match(text, number.end)
        named = document.reader.terms(word[1]) & document.lists.opposites["side"] if word else ()
        if len(named) == 1 and (number is not sides[-1] or _NEXT_WORD.match(text, sides[0].end)):
            return min(named)
        start, end = passage.clause_at(number.start)
        for label in text[start:end], passage.spec.key, text, passage.spec.group or "":
            if axes := axes_named(label, len(sides), document.domain):
                return axes[[side is number for side in sides].index(True)]
    letter = letter or _LETTER_AFTER.match(text, number.end)
    return SIDE_LETTERS[letter[1]] if letter else None
