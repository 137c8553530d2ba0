"""Which of a column's candidates say the same."""

import math
from collections.abc import Sequence

from specsift.filling.candidates import Candidate
from specsift.knowledge.folding import folded_words
from specsift.records import CellValue

# Makers round what they restate in another unit: 60.5 cm is sold as 24 inches.
_ROUNDING = 0.025
# Below this, two whole numbers are two values however near they are.
_LARGE = 700


def group_of(candidates: Sequence[Candidate]) -> list[int]:
    """For each candidate, the place of the first that says the same."""
    return group_values([c.value for c in candidates], [*map(_exact_unit, candidates)])


def group_values(values: Sequence[CellValue], units: Sequence[str | None] = ()) -> list[int]:
    """For each value, the place of the first that says the same.

    Near numbers do, unless both were printed in the same one of their `units`.
    """
    units = units or [None] * len(values)
    firsts: dict[CellValue, int] = {}
    groups = []
    for at, (key, unit) in enumerate(zip(values, units, strict=True)):
        if isinstance(key, str):
            key = "".join(folded_words(key)) + "+" * key.count("+")
        if key not in firsts:
            near = (n for other, n in firsts.items() if _agree(key, other))
            firsts[key] = next((n for n in near if not unit or units[n] != unit), at)
        groups.append(firsts[key])
    return groups


def _exact_unit(candidate: Candidate) -> str | None:
    """A data sheet's unit for a number. There 59.1 V and 59.7 V are two values."""
    number, passage = candidate.number, candidate.passage
    if not number or not passage.document.is_pdf:
        return None
    return number.units[0] if number.units else passage.key_unit


def _agree(one: CellValue, other: CellValue) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        return False
    return math.isclose(one, other, rel_tol=_ROUNDING) and (
        one % 1 != 0 or other % 1 != 0 or one > _LARGE
    )
