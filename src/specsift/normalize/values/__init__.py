"""Printed values to quantities, ranges, dimensions, yes or no, and lists."""

from collections.abc import Sequence

from specsift.knowledge.units import Units, shipped_units
from specsift.normalize.numbers import NUMBER, parse_number
from specsift.records import Boolean, Parsed, Quantity


def parse_values(
    pairs: Sequence[tuple[str, str]], language: str | None, units: Units
) -> list[Parsed | None]:
    """The typed value of each (key, value) pair of one page; None for plain text."""
    return [parse_value(value, key, language, units) for key, value in pairs]


def parse_value(
    value: str, key: str = "", language: str | None = None, units: Units | None = None
) -> Parsed | None:
    """The typed form of one value; None for plain text."""
    if value.lower() in ("yes", "no"):
        return Boolean(value.lower() == "yes")
    found = NUMBER.match(value)
    if not found or (number := parse_number(found[0])) is None or abs(number) >= 2**63:
        return None
    rest = value[found.end() :].strip()
    unit = (units or shipped_units()).symbol(rest)
    if rest and not unit:
        return None
    return Quantity(int(number) if number == int(number) else float(number), unit)
