"""Telling a table's captions, headings and rows of prices apart."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from specsift.document.table import SheetRow
from specsift.knowledge.words import Words
from specsift.readers.prices.context import is_labelled
from specsift.readers.prices.dictionaries import is_grade
from specsift.readers.prices.figures import kind_of
from specsift.readers.prices.headings import heading_of, is_heading

# A row of fewer rising numbers may be prices; one of more numbers the days or the years.
_NUMBERED = 3
_YEARS = range(1950, 2070)
_DAY = re.compile(r"^(1[0-2]|[1-9])\.([0-3]?\d)$")


class Top(NamedTuple):
    """The rows above a table's first price: captions, headings, and rows that lack a price."""

    captions: list[str]
    headings: list[list[str]]
    rows: list[SheetRow]


def texts_of(row: SheetRow) -> list[str]:
    """A row's cells, with a merged one's text in each of its columns."""
    cells = [row.cell(column) for column in range(len(row.cells))]
    for column in sorted(row.joined):
        cells[column] = cells[column - 1]
    return cells


def caption_of(cells: Sequence[str], words: Words) -> str | None:
    """The text of a row that is one cell, or that holds only notes such as "单位：元"."""
    filled = list(dict.fromkeys(filter(None, cells)))
    is_note = len(filled) > 1 and (is_labelled(filled[0]) or filled[0].endswith((":", "：")))
    if len(filled) == 1 or (is_note and "figure" not in (kind_of(text, words) for text in filled)):
        return " ".join(filled)
    return None


def has_prices(cells: Sequence[str], words: Words) -> bool:
    """Whether a row has figures that do not merely number days or years."""
    figures = [cell for cell in cells if kind_of(cell, words) == "figure"]
    if not figures or len(set(filter(None, cells))) < 2:
        return False
    if not all(map(str.isdecimal, figures)) or len(figures) < 2:
        return not _are_days(cells, words)
    return not _are_periods(figures)


def heads(first: Sequence[str], rest: Sequence[Sequence[str]], words: Words) -> bool:
    """Whether a first row with numbers, such as "Brand, 92, 95, Diesel", is one of headings."""
    over = [
        (cell, below)
        for cell, *cells in zip(first, *rest, strict=False)
        if (below := [text for text in cells if kind_of(text, words) == "figure"])
    ]
    numbers = [(cell, below) for cell, below in over if kind_of(cell, words) == "figure"]
    is_unlike = all(
        is_grade(cell) and not any(map(is_grade, below)) and not below[0].isdecimal()
        for cell, below in numbers
    )
    return len(over) > 1 and is_unlike and all(cell for cell, _ in over)


def with_dates(cells: list[str], day: date | None, words: Words) -> list[str]:
    """A row of headings, with the years or the days of `day`'s month that it numbers as dates."""
    if _are_days(cells, words):
        return [_DAY.sub(r"\1月\2日", cell) for cell in cells]
    numbers = [cell for cell in cells if cell.isdecimal()]
    if len(numbers) < 2 or not _are_periods(numbers):
        return cells
    pattern = "{}-01" if int(numbers[0]) in _YEARS else f"{day:%Y-%m}-{{}}" if day else "{}"
    return [pattern.format(cell) if cell.isdecimal() else cell for cell in cells]


def _are_days(cells: Sequence[str], words: Words) -> bool:
    """Whether a row is like "品名", "6.1", "6.2": a heading, and then days of a month."""
    if (
        cells[0].isascii()
        or heading_of(cells[0], words).field is None
        or not is_heading(cells[0], words)
    ):
        return False
    figures = [cell for cell in cells if kind_of(cell, words) == "figure"]
    return len(figures) > 1 and all(map(_DAY.match, figures))


def _are_periods(figures: list[str]) -> bool:
    numbers = list(map(int, figures))
    is_run = all(abs(b - a) == 1 for a, b in pairwise(numbers))
    return is_run and (numbers[0] in _YEARS or (numbers[0] == 1 and len(numbers) > _NUMBERED))


def is_total(cells: Sequence[str], words: Words) -> bool:
    """Whether a row sums up others."""
    return any(cell in words.phrases("prices", "cells", "total") for cell in cells)


def known_headings(cells: Sequence[str], words: Words) -> int:
    """How many different cells of a row are plainly headings."""
    return sum(is_heading(text, words) for text in set(cells))


def split_top(top: Sequence[SheetRow], first: Sequence[Sequence[str]], words: Words) -> Top:
    """Sort the rows above the `first` rows with prices."""
    top = [row for row in top if not _numbers_columns(texts_of(row))]
    rows = [texts_of(row) for row in top]
    figures = {
        n for cells in first for n, cell in enumerate(cells) if kind_of(cell, words) == "figure"
    }
    key = next(
        (n for n, cell in enumerate(first[0]) if kind_of(cell, words) in ("text", "date")), 0
    )
    over = [number for number, cells in enumerate(rows) if _heads(cells, figures, words)]
    if not over:
        rest = [row for row, cells in zip(top, rows, strict=True) if not caption_of(cells, words)]
        return Top(list(filter(None, (caption_of(each, words) for each in rows))), [], rest)
    start = end = max(
        reversed(over), key=lambda number: min(known_headings(rows[number], words), 2)
    )
    while start - 1 in over and _belong_together(rows[start - 1], rows[start], key, words):
        start -= 1
    while end + 1 in over and _belong_together(rows[end], rows[end + 1], key, words):
        end += 1
    captions = [" ".join(dict.fromkeys(filter(None, cells))) for cells in rows[:start]]
    headings = [cells for cells in rows[start : end + 1] if not _are_hashtags(cells)]
    upper = [_spread(cells, figures) for cells in headings[:-1]]
    return Top(captions, upper + headings[-1:], list(top[end + 1 :]))


def _numbers_columns(cells: Sequence[str]) -> bool:
    """Official tables have a row of 1, 2, 3 under their headings."""
    return len(cells) > _NUMBERED and all(c.strip("()") == str(n) for n, c in enumerate(cells, 1))


def _heads(cells: Sequence[str], figures: set[int], words: Words) -> bool:
    """Whether a row has words over the figures, and is not a caption across the table."""
    above = [
        cell for n, cell in enumerate(cells) if n in figures and kind_of(cell, words) != "blank"
    ]
    return bool(above) and (not cells[0] or not caption_of(cells, words))


def _belong_together(upper: Sequence[str], lower: Sequence[str], key: int, words: Words) -> bool:
    """The heading of the names spans both rows, or is missing in one."""
    above, below = ("".join(cells[key : key + 1]) for cells in (upper, lower))
    is_spanned = not above or not below or above == below or _are_hashtags(lower)
    has_groups = any(a == b for a, b in pairwise(upper) if a)
    return is_spanned or (
        heading_of(below, words).is_known and (has_groups or is_heading(above, words))
    )


def _are_hashtags(cells: Sequence[str]) -> bool:
    """Humanitarian data has a row of these under its headings."""
    return all(cell.startswith("#") for cell in cells if cell)


def _spread(cells: list[str], figures: set[int]) -> list[str]:
    """CSV has no merged cells: an upper heading stands over the first of its figures only."""
    spread = cells + [""] * (max(figures) + 1 - len(cells))
    for column in sorted(figures):
        if not spread[column] and column - 1 in figures:
            spread[column] = spread[column - 1]
    return spread
