"""One value's numbers and gaps, with the key and the page's number format at hand."""

from collections.abc import Sequence

from specsift.normalize.values.gaps import Gap, Lead, read_gap
from specsift.normalize.values.keys import (
    CODED,
    COUNT,
    IDENTIFIER,
    measures,
    topics,
    unit_in_key,
    unit_meant,
)
from specsift.normalize.values.notation import Notation, Number, storable, tidy

YEARS = range(1900, 2100)
# Under a key that says nothing, longer numbers are codes unless they are round.
_MOST_PLAIN_DIGITS = 4
# Under any key, longer numbers are codes unless they are very round.
_MOST_DIGITS = 7
# Under "USB" or "Item", a longer number is no count.
_MOST_CODED_DIGITS = 2


class ScannedValue:
    """A value split into numbers and the gaps after them. `at` counts the numbers from 0."""

    __slots__ = ("count", "key", "lead", "notation", "parts", "shared_unit", "units", "words")

    def __init__(
        self, parts: list[str], lead: Lead, key: str, notation: Notation, shared_unit: str | None
    ) -> None:
        self.parts, self.lead, self.key, self.count = parts, lead, key, len(parts) // 2
        self.notation, self.units, self.shared_unit = notation, notation.units, shared_unit
        self.words = notation.words

    @property
    def topics(self) -> frozenset[str]:
        """The dimensions and kinds that the key speaks of."""
        return topics(self.key, self.words)

    def digits(self, at: int) -> str:
        """A number as printed."""
        return self.parts[2 * at + 1]

    def after(self, at: int) -> str:
        """The text between a number and the next."""
        return self.parts[2 * at + 2]

    def gap(self, at: int) -> Gap:
        """The unit, link or remark in the text after a number."""
        return read_gap(self.parts[2 * at + 2], self.units, self.words, at + 1 == self.count)

    def rest(self, at: int) -> str:
        """All that follows a number's unit."""
        return self.gap(at).remark + "".join(self.parts[2 * at + 3 :])

    def number(
        self, at: int, unit: str | None, sign: str = "", scale: int = 1, *, counts: bool = False
    ) -> Number | None:
        """A number's value; None if it is a code, too large or ambiguous."""
        text = self.parts[2 * at + 1]
        whole = counts or not (unit or text.isdecimal() or measures(self.key, self.words))
        number = self.notation.number(text, unit, whole=whole and scale == 1)
        if number and scale != 1:
            number = storable(tidy(number * scale))
        return -number if number and sign == "-" else number

    def unit(self, at: int, gap: Gap) -> str | None:
        """The unit printed after a number, unless the key shows it to be part of a code."""
        meaning = gap.unit
        if not meaning:
            return None
        if meaning.usual and len(meaning.possible) == 1:
            unit: str | None = meaning.usual
        elif (named := unit_in_key(self.key, self.units, self.words)) in meaning.possible:
            return named
        else:
            unit = unit_meant(meaning, self.key, self.units, self.words)
            if unit == "degC" and meaning.usual == "deg":
                # To an American, a bare degree sign is Fahrenheit.
                american = self.notation.language in ("en", "en-us")
                return named if named == "degF" else None if american else unit
        return None if unit and gap.letter and self._is_suffix(at, gap.letter, unit) else unit

    def implied_unit(self) -> str | None:
        """The unit of numbers that are printed without one."""
        return self.shared_unit or unit_in_key(self.key, self.units, self.words)

    def is_code(self, at: int) -> bool:
        """Whether a number without a unit is a name, a version or a year."""
        text, spoken = self.digits(at), self.topics
        if IDENTIFIER in spoken:
            return True
        if not text.isdecimal():
            # Under a key that says nothing, "109 004" and "192.168.100.200" are no amounts.
            grouped = " " in text and "/" not in text and "⁄" not in text
            grouped = grouped or text.count(".") > 2
            return CODED in spoken or (grouped and not spoken and not text.endswith("000"))
        if len(text) > _MOST_DIGITS and not text.endswith("0000"):
            return True
        if CODED in spoken:
            return len(text) > _MOST_CODED_DIGITS
        if spoken or text.endswith("00") or not self.key:
            return False
        return len(text) > _MOST_PLAIN_DIGITS or int(text) in YEARS

    def in_one_unit(
        self, numbers: Sequence[Number | None], each: Sequence[str | None]
    ) -> tuple[list[Number], str | None]:
        """The numbers in the smallest of their units; none if they do not go together."""
        read = [number for number in numbers if number is not None]
        if len(read) != len(each):
            return [], None
        if len(set(each)) == 1:
            return read, each[0]
        known = [unit for unit in each if unit]
        if len(known) != len(each) or len(set(map(self.units.dimension, known))) > 1:
            return [], None
        convert = self.units.convert
        unit = min(known, key=lambda symbol: convert(1, symbol, known[0]))
        read = [tidy(convert(number, own, unit)) for number, own in zip(read, known, strict=True)]
        return ([], None) if None in map(storable, read) else (read, unit)

    def _is_suffix(self, at: int, letter: str, unit: str) -> bool:
        """Whether a letter that could be a unit belongs to a name: model 12V, network 5g."""
        spoken, digits = self.topics, self.digits(at)
        if not spoken:
            return False
        if letter == "M" and (COUNT in spoken or IDENTIFIER in spoken):
            return True  # 16.7M colours
        if IDENTIFIER in spoken and len(digits) == 4 and digits[:2] in ("19", "20"):
            return True  # "2020 г."
        dimension = self.units.dimension(unit)
        if dimension in spoken or self.after(at)[0] == " ":
            return False
        if spoken == {"length"}:
            return letter.isupper() and dimension != "volume"  # sizes such as 34A and 32W
        return IDENTIFIER in spoken or (CODED in spoken and unit == "g")
