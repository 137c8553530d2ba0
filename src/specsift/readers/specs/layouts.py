"""Which way a grid reads: where its keys stand, and what its other lines are."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from msgspec import Struct

from specsift.document import Outline, grid_of
from specsift.knowledge.words import Words
from specsift.normalize import lexicon
from specsift.normalize.codes import is_model_code
from specsift.tables.wording import is_column_heading

# A row or column holds keys if the pool recognises this share of it.
_KEY_SHARE = 0.4
# Cells enough to tell what a row or column holds.
_SAMPLE = 30
# One letter or word of a size chart may be chance; this many are not.
_SIZE_WORDS = 3
# A row or column is of one sort if this share of it is.
_MOST = 0.7
# From this many rows and columns of figures, a table is no list of pairs.
_MATRIX = 4
# A text that begins with a word, and one that begins a number.
_WORDS = re.compile(r"[^\W\d]{2}[^\d]*$|[^\W\dA-Z]{2}|.[a-z]{2}")
_FIGURE = re.compile(r"[\W±]{0,2}\d")


class GridCell(Struct, frozen=True, gc=False):
    """A grid's cell: its element (-1 for none) and text."""

    element: int
    text: str


Line = Sequence[GridCell]


class GridLayout(Struct, frozen=True):
    """A line of keys, and parallel lines of values and perhaps of units.

    If each line of values is a model, its name is at place `named`; else they are one product's.
    """

    keys: Line
    values: list[Line]
    named: int | None = None
    units: Line | None = None

    def is_muddled(self) -> bool:
        """Whether many keys or names recur, as when a table has further titles inside it."""
        names = [line[self.named] for line in self.values] if self.named is not None else []
        for line in (self.keys, names):
            texts = [cell.text for cell in line if cell.text]
            if len(set(texts)) < _MOST * len(texts):
                return True
        return False

    def is_size_chart(self, words: Words) -> bool:
        """Whether the edges name clothing sizes and parts of the body."""
        body = words.phrases("sheets", "columns", "body")
        edges = {cell.text for cell in (*self.keys, *(line[0] for line in self.values))}
        found = sum(body.within(text) if len(text) > len("xxl") else text in body for text in edges)
        return found >= _SIZE_WORDS


def layout_of(outline: Outline, container: int, words: Words) -> GridLayout | None:
    """The grid's layout, or None if it is plain pairs or no table of properties at all."""
    rows = _trimmed(outline, grid_of(outline, container))
    if len(rows) < 2 or len(rows[0]) < 3:
        return None
    columns = _turned(rows)
    return (
        _titled_columns(columns, words)
        or _many_pairs_across(rows, columns, words)
        or _model_columns(outline, _with_joined_keys(columns), words)
        or _keys_above(_with_joined_keys(rows), words)
        or _matrix(rows, columns)
    )


def _turned(lines: list[Line]) -> list[Line]:
    return list(zip(*lines, strict=True))


def _with_joined_keys(lines: list[Line]) -> list[Line]:
    """The lines, with those that the corner spans made one: "Size" over "Width" is "Size Width"."""
    depth = next((n for n, line in enumerate(lines) if line[0] != lines[0][0]), 1)
    if depth == 1:
        return lines
    keys = [dict.fromkeys(cell for cell in stack if cell.text) for stack in _turned(lines[:depth])]
    joined = [
        GridCell(
            min((cell.element for cell in key), default=-1), " ".join(cell.text for cell in key)
        )
        if len(key) != 1
        else next(iter(key))
        for key in keys
    ]
    return [joined, *lines[depth:]]


def link_elsewhere(outline: Outline, heads: Line) -> bool:
    """Whether at least half of the cells link to other pages."""
    cells = (outline.elements[head.element] for head in heads if head.text)
    links = sum(cell.select_one('a[href]:not([href^="#"])') is not None for cell in cells)
    return 2 * links >= len(heads)


def _trimmed(outline: Outline, grid: list[list[int]]) -> list[Line]:
    """The grid's cells, without its titles above, and without empty rows and columns."""
    cells = {-1: GridCell(-1, "")}
    for element in {element for row in grid for element in row} - {-1}:
        cells[element] = GridCell(element, outline.content(element))
    rows = [[cells[element] for element in row] for row in grid]
    rows = [row for row in rows if any(cell.text for cell in row)]
    first = next((n for n, row in enumerate(rows) if len({c for c in row if c.text}) > 1), 0)
    columns = dict.fromkeys(zip(*rows[first:], strict=True))
    return list(zip(*(column for column in columns if any(c.text for c in column)), strict=True))


def _titled_columns(columns: list[Line], words: Words) -> GridLayout | None:
    """One product's table whose titles tell the values from their units and from remarks."""
    values = [
        n for n, column in enumerate(columns) if n and _titled(column[0], "value", words=words)
    ]
    units = [column for column in columns if _titled(column[0], "unit", words=words)]
    rest = [
        column
        for column in columns
        if not _titled(column[0], "unit", "remark", "number", words=words)
    ]
    if not values or len(rest) != 2 or rest[1] is not columns[values[-1]]:
        return None
    return GridLayout(rest[0][1:], [rest[1][1:]], units=units[0][1:] if units else None)


def _many_pairs_across(rows: list[Line], columns: list[Line], words: Words) -> GridLayout | None:
    """Three or more pairs a row. The judges read up to two, and would miss those in the middle."""
    if len(columns) < 2 * 3 or not _has_keys_between(columns[1:]):
        return None
    rows = [row for row in rows if not is_column_heading(row[0].text, row[1].text, words)]
    keys, values = ([cell for row in rows for cell in row[side::2]] for side in (0, 1))
    return (
        GridLayout(keys, [values]) if _key_share(keys, words) > _key_share(values, words) else None
    )


def _model_columns(outline: Outline, columns: list[Line], words: Words) -> GridLayout | None:
    units = [column for column in columns[1:] if _titled(column[0], "unit", words=words)]
    keys, *models = (column for column in columns if column not in units)
    corner, heads = keys[0], [model[0] for model in models]
    if len({head for head in heads if head.text}) < 2:
        return None
    # One key-like text may be chance, so two are the least.
    enough = max(_KEY_SHARE, 1.5 / len(keys[1:_SAMPLE]))
    coded = _share(is_model_code, heads) == 1 and _share(_WORDS.match, keys[1:]) >= _MOST
    if not coded and _key_share(keys[1:], words) < enough and not link_elsewhere(outline, heads):
        return None
    others = [head for head in heads if not _titled(head, "bound", words=words)]
    headed = (
        coded
        or not corner.text
        or _titled(corner, "key", "model", words=words)
        or all(head.element >= 0 and outline.tags[head.element] == "th" for head in heads)
    )
    if (
        not headed
        or len(others) < len(heads) - 1  # One "Max" or "Standard" among names is a name too.
        or any(
            _titled(head, "key", "value", "remark", words=words) or _known(head, words)
            for head in others
        )
        or any(_key_share(model[1:], words) >= _KEY_SHARE for model in models[:-1])
        or _has_keys_between(models)
    ):
        return None
    return GridLayout(keys, models, named=0, units=units[0] if units else None)


def _has_keys_between(columns: list[Line]) -> bool:
    """Whether columns of words alone stand between columns with figures, as further keys do."""
    return (
        len(columns) % 2 == 1
        and all(_share(_WORDS.match, column) == 1 for column in columns[1::2])
        and all(_share(_FIGURE.match, column) > 0 for column in columns[::2])
    )


def _keys_above(rows: list[Line], words: Words) -> GridLayout | None:
    keys, *lines = rows
    names = [line[0] for line in lines]
    # A title may run down the side of all rows.
    sides = set(keys) & set(lines[0])
    heads = [head for head in dict.fromkeys(keys) if head not in sides]
    if len(heads) < 3 or any(
        _titled(h, "value", words=words) and not _titled(h, "model", words=words) for h in heads[1:]
    ):
        return None
    named = next((n for n, key in enumerate(keys) if _names_models(key, words)), None)
    share = _key_share(heads, words) + (named == 0) / len(heads)
    values = [cell.text for line in lines[:_SAMPLE] for cell in line if cell.text]
    if (
        len(lines) > 1
        and _share(is_model_code, names) >= _MOST
        and _share(_WORDS.match, heads) >= _MOST
    ):
        return GridLayout(keys, lines, named=0)
    if (
        share < _KEY_SHARE
        or not _key_share(heads[1::2], words)  # Keys and values in turn.
        or _key_share([cell for cell in names if cell not in sides], words) >= _KEY_SHARE
        or _key_share([cell for cell in lines[0] if cell not in sides], words) > share / 2
        or 3 * sum(any(map(str.isdigit, text)) for text in values) < len(values)
    ):
        return None
    one_product = len(lines) == 1 or keys[0] == lines[-1][0]
    return GridLayout(keys, lines, named=None if one_product else named or 0)


def _matrix(rows: list[Line], columns: list[Line]) -> GridLayout | None:
    """Figures under titles that say too little. No pair can be trusted, so none is given."""
    if len(rows) < _MATRIX or len(columns) < _MATRIX:
        return None
    figures = [_share(_FIGURE.match, column[1:]) >= _MOST for column in columns[1:]]
    distinct = all(len(set(row)) > len(row) / 2 for row in rows[-2:])
    # Figures in every other column are values, each beside its key.
    together = any(one and other for one, other in pairwise(figures))
    numeric = together and sum(figures) >= max(_MATRIX - 1, len(figures) / 2)
    return GridLayout([], []) if distinct and numeric else None


def _share(fits: Callable[[str], object], line: Line) -> float:
    texts = [cell.text for cell in line[:_SAMPLE] if cell.text]
    return sum(bool(fits(text)) for text in texts) / max(len(texts), 1)


def _key_share(line: Line, words: Words) -> float:
    texts = {cell.text for cell in line[:_SAMPLE] if cell.text}
    return sum(lexicon.reads_as_key(text, words) for text in texts) / max(len(texts), 1)


def _titled(cell: GridCell, *lists: str, words: Words) -> bool:
    return cell.text in words.phrases("sheets", "columns", *lists)


def _known(cell: GridCell, words: Words) -> bool:
    return bool(lexicon.describe(cell.text, words)[lexicon.KNOWN])


def _names_models(cell: GridCell, words: Words) -> bool:
    """Whether a title is a word such as "Model", or begins with one and is no other key."""
    first_word = GridCell(-1, cell.text.partition(" ")[0])
    return _titled(cell, "model", words=words) or (
        _titled(first_word, "model", words=words) and not _known(cell, words)
    )
