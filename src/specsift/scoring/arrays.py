"""The array types that the specification reader passes around, and ways to build them.

A page's arrays are small, so NumPy's cost per call is what counts. Hence the reader makes few
calls, picks rows with `take`, and prefers an array's methods to the functions that wrap them.
"""

import struct
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Rows = list[NDArray[Any]]


def stack(rows: Rows) -> Floats:
    """One matrix from single rows and blocks of rows."""
    return np.concatenate([row if row.ndim == 2 else row[None] for row in rows], dtype=np.float32)


def integers(values: list[int]) -> Ints:
    """The values as a read-only array; packing them takes half as long as NumPy's own ways."""
    return np.frombuffer(struct.pack(f"{len(values)}q", *values), np.int64)


def columns(packed: list[bytes]) -> Floats:
    """A matrix with a column for each of some equally long byte strings."""
    return np.frombuffer(b"".join(packed), np.uint8).reshape(len(packed), -1).T.astype(np.float32)


def ordered(values: Ints) -> Ints:
    """The values, smallest first."""
    values = values.copy()
    values.sort()
    return values


def grouped(values: Ints) -> Ints:
    """A number below `len(values)` for each value, equal where the values are."""
    return ordered(values).searchsorted(values)


def numbered(values: Sequence[Hashable]) -> Ints:
    """As `grouped`, for texts."""
    numbers: dict[Hashable, int] = {}
    return integers([*map(numbers.setdefault, values, range(len(values)))])


def group_means(values: Floats, groups: Ints) -> tuple[Ints, Floats]:
    """For each column, the size of its group, and the group's mean of each row."""
    sizes = np.bincount(groups)
    slots = np.arange(0, len(values) * len(sizes), len(sizes))[:, None] + groups
    sizes = sizes[groups]
    return sizes, np.bincount(slots.ravel(), values.ravel())[slots] / sizes
