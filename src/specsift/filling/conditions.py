"""Whether a value holds under the condition that a heading states, such as "at 25 °C"."""

import math
import re
from functools import lru_cache

from specsift.filling.candidates import Candidate
from specsift.filling.numbers import numbers_in
from specsift.knowledge.domain import Domain
from specsift.knowledge.units import plain_marks
from specsift.normalize.headings import Column
from specsift.normalize.values.notation import Notation

# In °C: where no temperature is asked for, a value is wanted at that of a room.
_ROOM = 20, 27
_AT = re.compile(r"(?:@|=|\bat\b).*")


def compare_conditions(candidate: Candidate, column: Column) -> tuple[int, bool]:
    """How many more of a heading's measures are met than contradicted, and whether the value
    holds at an unusual temperature that was not asked for."""
    spec, domain = candidate.passage.spec, candidate.passage.document.domain
    beside = _AT.search(candidate.near)
    stated = _measures(f"{spec.key}; {spec.condition or ''}; {beside[0] if beside else ''}", domain)
    if not stated:
        return 0, False
    asked = _measures(column.heading, domain) if column.figures else {}
    met = sum(
        1
        if any(math.isclose(abs(a), abs(b), rel_tol=0.01) for a in own for b in stated[kind])
        else -1
        for kind, own in asked.items()
        if kind in stated
    )
    low, high = (domain.units.convert(t, "degC", domain.units.base("degC")) for t in _ROOM)
    degrees = stated.get("temperature", ()) if "temperature" not in asked else ()
    return met, bool(degrees) and not any(low <= each <= high for each in degrees)


@lru_cache(maxsize=4096)
def _measures(text: str, domain: Domain) -> dict[str, list[float]]:
    """A text's numbers in their base units, by dimension."""
    found: dict[str, list[float]] = {}
    if any(map(str.isdecimal, text)):
        units = domain.units
        for number in numbers_in(plain_marks(text), "", _notation(domain)):
            for unit in number.units[:1]:
                value = units.convert(number.value, unit, units.base(unit))
                found.setdefault(units.dimension(unit) or "", []).append(value)
    return found


@lru_cache(maxsize=8)
def _notation(domain: Domain) -> Notation:
    return Notation([], None, domain.units, domain.words)
