"""Columns that only say something of another column: its unit, or its key."""

from collections.abc import Sequence
from itertools import pairwise

from specsift.knowledge.folding import fold_key, packed
from specsift.knowledge.words import Words
from specsift.readers.spreadsheets.headings import Heading, field_of


def unit_columns(headings: Sequence[Heading], words: Words) -> dict[int, int]:
    """For each column such as `Weight unit`, the column of the numbers that it measures."""
    keys = [packed(fold_key(heading.key)) for heading in headings]
    units = [packed(unit) for unit in words.table("spreadsheets", "parts")["unit"]]
    named = {
        name: column
        for column, key in enumerate(keys)
        for unit in units
        for name in (key + unit, unit + key, f"{key}s{unit}")
        if key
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
