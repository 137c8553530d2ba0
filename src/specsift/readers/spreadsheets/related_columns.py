"""Columns that are read together: a number and its unit, a key and its value, or a block."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from specsift.knowledge.folding import fold_key, packed
from specsift.knowledge.words import Words
from specsift.readers.spreadsheets.headings import IDENTITY, Heading, field_of


def unit_columns(headings: Sequence[Heading], words: Words) -> dict[int, int]:
    """For each column such as `Weight unit`, the column of the numbers that it measures."""
    keys = [packed(fold_key(heading.key)) for heading in headings]
    units = [packed(unit) for unit in words.table("spreadsheets", "parts")["unit"]]
    named = {
        name: column
        for column, key in enumerate(keys)
        for unit in units
        for name in (key + unit, unit + key, f"{key}s{unit}")
        if key and headings[column].field != "price"
    }
    return {column: named[key] for column, key in enumerate(keys) if key in named}


def key_columns(headings: Sequence[Heading], words: Words) -> dict[int, int]:
    """For each column such as `Attribute 1 name`, the next one if it is `Attribute 1 value`."""
    return {
        column: column + 1
        for column, (left, right) in enumerate(pairwise(headings))
        if _numbers(left)
        and _numbers(left) == _numbers(right)
        and _last_field(left, words) in ("key", "name")
        and _last_field(right, words) == "value"
    }


def _numbers(heading: Heading) -> list[str]:
    return list(filter(str.isdecimal, heading.key))


def _last_field(heading: Heading, words: Words) -> str | None:
    letters = "".join(char if char.isalpha() else " " for char in fold_key(heading.key)).split()
    return field_of(letters[-1], words) if letters else None


def blocks_of(headings: Sequence[Heading]) -> list[range]:
    """The columns of each list, if several stand side by side under the same headings.

    A column that only one has belongs to the list that it stands before.
    """
    counts = Counter(h.key.lower() for h in headings if h.field in (*IDENTITY, "price"))
    repeated = [n for n, h in enumerate(headings) if counts[h.key.lower()] > 1]
    fields = {headings[n].field for n in repeated}
    if "price" not in fields or fields.isdisjoint(IDENTITY):
        return []
    starts = [n for n in repeated if headings[n].key.lower() == headings[repeated[0]].key.lower()]
    keys = Counter(heading.key.lower() for heading in headings)
    shared = [n for n, heading in enumerate(headings) if keys[heading.key.lower()] > 1]
    lead = sum(n < starts[0] for n in shared)  # such as a running number before each name
    ends = [shared[shared.index(start) - lead - 1] + 1 for start in starts[1:]]
    return [range(*sides) for sides in pairwise([0, *ends, len(headings)])]
