"""The models of columns whose titles name none."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from specsift.tables.grid import Slot
from specsift.tables.titles import Title, repeats_of

_FIGURES = re.compile(r"[\d.,\s+±/-]+")
_RATING = re.compile(r"\d{2,4}(?:\.0)? ?[^\W\d]{0,3}")
# Columns are alike if this share of their cells say the same but for the figures.
_ALIKE = 0.6


def with_models(
    titles: list[Title], rows: Sequence[Sequence[Slot]], earlier: Sequence[Title]
) -> list[Title]:
    """The titles, with the names of models if columns that are alike have equal titles.

    They are those of the table before, if it has as many, or else the ratings in the first row,
    by which makers call their panels and pumps. A table with no titles goes on from that before.
    """
    if len(titles) < 2 or not rows or any(title.model for title in titles):
        return titles
    is_untitled = all(title == Title() for title in titles)
    if is_untitled and len(earlier) == len(titles) and _go_on(earlier, rows):
        return list(earlier)
    repeats = repeats_of(titles)
    firsts = [repeats.index(n) for n in range(max(repeats) + 1)]
    if len(firsts) < 2 or not are_alike(rows, firsts):
        return titles
    names = [*dict.fromkeys(title.model for title in earlier if title.model)]
    if len(names) != len(firsts):
        ratings = ([row[n].text for n in firsts] for row in rows[:2])
        names = next(filter(_are_ratings, ratings), [])
    if not names:
        return titles
    return [replace(title, model=names[n]) for title, n in zip(titles, repeats, strict=True)]


def _go_on(earlier: Sequence[Title], rows: Sequence[Sequence[Slot]]) -> bool:
    """Whether columns suit the titles of an earlier table: limits are figures."""
    if not any(title.limit for title in earlier):
        return are_alike(rows, range(len(earlier)))
    cells = [slot.text for row in rows for slot in row if slot.text]
    return 2 * sum(bool(_FIGURES.fullmatch(text)) for text in cells) > len(cells)


def are_alike(rows: Sequence[Sequence[Slot]], columns: Sequence[int]) -> bool:
    """Whether most rows say the same in these columns, but for the figures."""
    cells = ([row[n].text for n in columns if row[n].text] for row in rows)
    kinds = [len({_FIGURES.sub("", text) for text in row}) for row in cells if len(row) > 1]
    return bool(kinds) and kinds.count(1) >= _ALIKE * len(kinds)


def _are_ratings(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) and all(map(_RATING.fullmatch, cells))
