"""What a name in a question stands for."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

#: What a name costs if the catalogue has nothing under it, or if it is only part of a name.
ABSENT, PARTIAL = 1.2, 1.1

Ids = frozenset[int]
_K = TypeVar("_K")
_V = TypeVar("_V")


class Named(NamedTuple):
    """The goods or places that a name means.

    `wider` is what it means as a class: all grapes for "grape", or a district for its town.
    """

    label: str
    ids: Ids
    wider: Ids = frozenset()


def grouped(pairs: Iterable[tuple[_K, _V]]) -> dict[_K, frozenset[_V]]:
    """The values that each key is paired with."""
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return {key: frozenset(values) for key, values in groups.items()}
