"""Whether "1.400" is one and a bit or fourteen hundred, on one page."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property

from specsift.knowledge.currencies import customary_mark
from specsift.knowledge.units import Units
from specsift.knowledge.words import Words
from specsift.normalize.numbers import DecimalMark, decimal_mark_of, is_ambiguous, parse_number
from specsift.normalize.values.gaps import read_gap, split_numbers
from specsift.normalize.values.keys import CODED, IDENTIFIER, topics

Number = int | float
# What JSON writers and databases hold.
_LARGEST = 2**63 - 1
_FRACTION = r"(?:(\d+)[ -])?(\d+)([/⁄])(\d+)"
# A unit ends within this many characters of its number.
_UNIT_REACH = 30
# No product is rated for more degrees.
_HOTTEST = 4000
_ONE = Decimal(1)
_CODES = frozenset((IDENTIFIER, CODED))


class Notation:
    """The way that one page prints its numbers. If `literal`, its language alone decides."""

    def __init__(
        self,
        pairs: Sequence[tuple[str, str]],
        language: str | None,
        units: Units,
        words: Words,
        *,
        literal: bool = False,
    ) -> None:
        self.units = units
        self.words = words
        self.language = (language or "").lower().replace("_", "-")
        self._pairs = pairs
        self._literal = literal

    def number(self, text: str, unit: str | None, *, whole: bool = False) -> Number | None:
        """The value of a printed number; None if it is a code, too large or ambiguous.

        `whole` says that a number without a unit counts something.
        """
        if text.isdecimal():
            code = len(text) > 1 and int(text[0]) == 0
            return None if code or len(text) > 19 else storable(int(text))
        if "/" in text or "⁄" in text:
            return _fraction(text, unit, self.words)
        mark = None
        if is_ambiguous(text):
            decimal = self._has_decimals(text, unit, whole)
            if decimal is None:
                return None
            mark = _mark(text) if decimal else None
        number = parse_number(text, mark)
        if number is None or (text[0] == "0" and text[1] not in ".,"):
            return None
        if " " in text and unit in ("degC", "degF") and number > _HOTTEST:
            return None  # "25 125 °C" are the two ends of a range
        if text.count(",") > 1 and unit not in (None, "px") and text[-1] != "0" and "." not in text:
            return None  # "64,128,256 GB" is a list
        return storable(_plain(number))

    def _has_decimals(self, text: str, unit: str | None, whole: bool) -> bool | None:
        """Whether the lone mark before three digits is a decimal mark; None if that stays open."""
        mark, custom = _mark(text), self._customary_mark
        round_ = text.endswith("00")
        if self._literal:
            return mark == custom
        whole = whole or unit in self.words.terms("values", "numbers", "whole_units")
        if unit == "px" or (whole and text[-1] == "0" and custom not in (mark, None)):
            return False
        if len(self._marks_in_use) == 1:
            return mark in self._marks_in_use
        if whole:
            return mark == custom and text[-1] != "0"
        if unit in self.words.terms("values", "numbers", "small_units"):
            return None if custom not in (mark, None) and (mark == "," or round_) else True
        if self._marks_in_use:
            return None
        imperial = self.words.terms("values", "numbers", "imperial_units")
        if custom == "." or (custom is None and unit in imperial):
            return mark == "."
        # Pages in these languages often keep the point of a translated source: "0.42 Pfund".
        if custom == "," and (mark == "," or text.endswith("000")):
            return mark == ","
        return None

    @cached_property
    def _customary_mark(self) -> DecimalMark | None:
        return customary_mark(self.language)

    @cached_property
    def _marks_in_use(self) -> set[DecimalMark]:
        """The decimal marks of the page's measurements. Versions, as in "USB 3.0", do not count."""
        return {mark for key, value in self._pairs for mark in self._marks(key, value)}

    def _marks(self, key: str, value: str) -> Iterable[DecimalMark]:
        if "." not in value and "," not in value:
            return
        parts = split_numbers(value)
        for at in range(1, len(parts), 2):
            if mark := decimal_mark_of(parts[at]):
                after, is_last = parts[at + 1][:_UNIT_REACH], at + 2 == len(parts)
                gap = read_gap(after, self.units, self.words, is_last)
                alone = parts[at] == value.strip() and not topics(key, self.words) & _CODES
                if alone or (gap.unit and gap.unit.usual) or gap.link == "by":
                    yield mark


def storable(number: Number) -> Number | None:
    """The number, unless it is beyond 64 bits."""
    return number if abs(number) <= _LARGEST else None


def tidy(number: float) -> Number:
    """A computed number without the noise of floats, and as an int if it is whole."""
    number = float(f"{number:.13g}")
    return int(number) if number.is_integer() else number


def _plain(number: Decimal) -> Number:
    return int(number) if number.same_quantum(_ONE) else float(number)


def _mark(text: str) -> DecimalMark:
    return "." if text[-4] == "." else ","


def _fraction(text: str, unit: str | None, words: Words) -> Number | None:
    """The value of "1/2" in units such as inches. Elsewhere it means "one or two": None."""
    found = re.fullmatch(_FRACTION, text)
    if not found:
        return None
    whole, above, below = int(found[1] or 0), int(found[2]), int(found[4])
    if found[3] == "/":
        fractional = words.terms("values", "numbers", "fraction_units")
        halved = unit in fractional or (whole and " " in text)
        if not halved or above % 2 == 0 or (unit == "W" and above > 3):
            return None
    return tidy(whole + above / below) if 0 < above < below else None
