"""What each column right of the keys holds: values, one model's values, units or remarks."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from specsift.knowledge.words import Words
from specsift.readers.datasheets import text_scores as reading

# A column is of one sort if this share of its cells is.
_MOST = 0.6
_FIGURES = re.compile(r"[\d.,\s+±/-]+")
# Anything longer over a column is no model's name.
_LONGEST_NAME = 60


@dataclass(frozen=True, slots=True)
class Roles:
    """The places of the columns of values and of units. With `models`, each is another model's."""

    values: list[int]
    unit: int | None
    models: bool


def roles_of(titles: Sequence[str], columns: Sequence[Sequence[str]], words: Words) -> Roles:
    """The roles of columns, from their titles, which may be empty, and from their cells."""
    places = range(len(columns))
    units = (
        n
        for n in places
        if reading.titles(titles[n], "unit", words=words)
        or _share(reading.is_like_unit, columns[n]) >= _MOST
    )
    unit = next(units, None) if len(columns) > 1 else None
    rest = [n for n in places if n != unit and not _is_remark(titles[n], columns[n], words)]
    rest = rest or [n for n in places if n != unit]
    if titled := [n for n in rest if reading.titles(titles[n], "value", words=words)]:
        return Roles(
            [max(titled, key=lambda n: _share(reading.has_digit, columns[n]))], unit, False
        )
    bounds = [n for n in rest if reading.titles(titles[n], "bound", words=words)]
    if len(bounds) > 1:
        return Roles(bounds, unit, False)
    alike = [n for n in rest if _alike(columns[rest[0]], columns[n])]
    if len(rest) > 1 and are_names([titles[n] for n in rest]) and len(alike) > 1:
        return Roles(rest, unit, True)
    measured = all(_share(reading.has_measure, columns[n]) >= _MOST for n in rest)
    if len(rest) == 2 and len(alike) == 1 and measured:  # Metric and imperial.
        return Roles(rest, unit, False)
    return Roles(alike, unit, len(alike) > 1)


def are_names(titles: Sequence[str]) -> bool:
    """Whether these may be the names of different models."""
    return len(set(titles)) == len(titles) and all(0 < len(t) < _LONGEST_NAME for t in titles)


def _is_remark(title: str, cells: Sequence[str], words: Words) -> bool:
    """Whether a column gives conditions, the standards of tests, or symbols."""
    if _share(reading.is_standard, cells) >= _MOST:
        return True
    if title:
        return reading.titles(title, "remark", words=words) and not reading.titles(
            title, "bound", words=words
        )
    lettered = _share(lambda text: len(text) < 6 and text.isalpha(), cells)
    return lettered > _MOST > _share(lambda text: reading.valueness(text, words) == 1, cells)


def _alike(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two columns say the same things but for the figures."""
    pairs = [(a, b) for a, b in zip(one, other, strict=True) if a and b]
    same = sum(_FIGURES.sub("", a) == _FIGURES.sub("", b) for a, b in pairs)
    return one is other or (bool(pairs) and same >= 0.4 * len(pairs))


def _share(test: Callable[[str], bool], cells: Sequence[str]) -> float:
    filled = [cell for cell in cells if cell.strip("-\u2013\u2014/ ")]
    return sum(map(test, filled)) / max(len(filled), 1)
