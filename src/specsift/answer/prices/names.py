"""What the names of goods and those of places share: their costs, and their grouping."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

#: What a name costs if the catalogue has nothing under it, or if it is only part of a name.
ABSENT, PARTIAL = 1.2, 1.1

_K = TypeVar("_K")
_V = TypeVar("_V")


def grouped(pairs: Iterable[tuple[_K, _V]]) -> dict[_K, frozenset[_V]]:
    """The values that each key is paired with."""
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return {key: frozenset(values) for key, values in groups.items()}
