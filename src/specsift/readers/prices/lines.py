"""Rows of plain text: "回龙观市场 牛肉 52.00", "Tomato: Rs 40-50 per kg"."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from specsift.document import LINE, Outline
from specsift.knowledge.words import Words
from specsift.normalize.dates import find_dates
from specsift.readers.prices.blocks import (
    PriceBlock,
    free_runs,
    is_priced,
    key_path,
    with_labels_lifted,
)
from specsift.readers.prices.context import LONGEST_CAPTION
from specsift.readers.prices.figures import kind_of
from specsift.readers.prices.header import known_headings
from specsift.readers.prices.headings import is_heading
from specsift.readers.prices.quoting import is_unit

HEADLINES = frozenset(("h1", "h2", "h3", "h4", "caption"))
_HAN = "\u4e00-\u9fff"
_NUMBERING = re.compile(r"^\s*(?:\d{1,3}[、)）]|\d{1,3}\.(?!\d)|[-–•·*●◆])\s*")
_ITEMS = re.compile(r"[;；，、。]|,\s")
_COLUMNS = re.compile(r"[\t|\u3000;；，、。]|[\s\xa0]{2,}|\.{3,}|…+|(?<!\d)[:：=]|：|,\s")
_BEFORE_FIGURE = re.compile(rf"(?<=[{_HAN})）])(?<![年月至到每涨跌])(?=[\d¥￥])")
# A name of two characters is spaced out to the width of longer ones.
_SPACED_OUT = re.compile(rf"(?<!\S)([{_HAN}])\s+([{_HAN}])(?!\S)")
# "Rs 40 - Rs 50 per kg" has as many words as a figure gets.
_LONGEST_FIGURE = 7
# In bytes, so that Chinese counts by its greater weight. A longer name is a sentence.
_LONGEST_NAME = 60
# The paper's M1: fewer lines of one shape are a coincidence.
_LEAST_LINES = 3


class Line(NamedTuple):
    """A line as written, over the outline's texts `start` up to `end`."""

    text: str
    start: int
    end: int


def lines_of(outline: Outline, taken: bytearray) -> list[Line]:
    """The lines not `taken`, with their runs of spaces. Only `pre` has breaks of its own."""
    lines, has_pre = [], "pre" in outline.tags
    for start, end in _spans(outline, taken):
        around = outline.ancestry(outline.owners[start])
        is_kept = has_pre and any(outline.tags[element] == "pre" for element in around)
        text = "".join(" " * bool(outline.gaps[c]) + outline.texts[c] for c in range(start, end))
        parts = text.splitlines() if is_kept else [" ".join(map(str.strip, text.split("\n")))]
        lines += [Line(part.strip(), start, end) for part in parts if any(map(str.isalnum, part))]
    return lines


def _spans(outline: Outline, taken: bytearray) -> Iterator[tuple[int, int]]:
    for run in free_runs(taken):
        starts = [cell for cell in run if outline.gaps[cell] >= LINE or cell == run[0]]
        yield from pairwise([*starts, run.stop])


def text_blocks(outline: Outline, lines: list[Line], words: Words) -> Iterator[PriceBlock]:
    """Each run of lines that have a name and then figures, most of them in one shape."""
    is_free = (outline.tags[outline.owners[line.start]] not in HEADLINES for line in lines)
    parsed = [
        (n, rows_in(n.text, words) if free else []) for n, free in zip(lines, is_free, strict=True)
    ]
    runs = [list(run) for _, run in groupby(parsed, lambda each: bool(each[1]))]
    paths = {n: key_path(outline, outline.owners[n.start]) for n, rows in parsed if rows}
    shapes = Counter((paths[n], _shape(row, words)) for n, rows in parsed for row in rows)
    for before, run in zip([[], *runs], runs, strict=False):
        rows = [(line, row) for line, own in run for row in own]
        likes = [(paths[line], _shape(row, words)) for line, row in rows]
        path, shape = max(likes, key=shapes.__getitem__, default=("", ()))
        kept = [(line, row) for line, row in rows if _shape(row, words) == shape]
        if shapes[path, shape] < _LEAST_LINES or 2 * len(kept) <= len(rows):
            continue
        width = Counter(len(row) for _, row in kept).most_common(1)[0][0]
        kept = [(line, row) for line, row in rows if _shape(row, words)[:2] == shape[:2]]
        headings, cells = with_labels_lifted(
            [_fitted(row, shape, width, words) for _, row in kept], words
        )
        elements = [outline.owners[line.start] for line, _ in kept]
        block = PriceBlock(
            cells, elements, kept[0][0].start, kept[-1][0].end, path, headings=headings
        )
        above = [line.text for line, _ in before[-_LEAST_LINES:] if line.end > block.start]
        if before and not headings and (header := _header(before[-1][0].text, width, words)):
            block.headings, block.start, above = [header], before[-1][0].start, above[:-1]
        block.headings[:0] = [[text] for text in above]  # a `pre` holds its own captions
        yield block


def rows_in(line: str, words: Words) -> list[list[str]]:
    """The rows of a line: none, one, or one for each item of a list."""
    if not any(map(str.isdecimal, line)):
        return []
    line = _NUMBERING.sub("", line)
    items = [item for item in _ITEMS.split(line) if item.strip()]
    if items[1:] and all(len(item) <= LONGEST_CAPTION for item in items):
        rows = [cells_of(item, words) for item in items]
        rows[0] = rows[0][-len(rows[1]) :]  # it may open with a category
        if all(
            _is_row(row, words) and len(row) == len(rows[0]) and not is_heading(row[0], words)
            for row in rows
        ):
            return rows
    row = cells_of(line, words) if len(line) <= LONGEST_CAPTION else []
    return [row] if _is_row(row, words) else []


def cells_of(line: str, words: Words) -> list[str]:
    """A line's names, dates and figures. Only in Chinese does a single space part two names."""
    cells: list[str] = []
    for part in _COLUMNS.split(_SPACED_OUT.sub(r"\1\2", line)):
        tokens, is_open = _BEFORE_FIGURE.sub(" ", part).split(), False
        while tokens:
            length = _figure_length(tokens, words)
            text, tokens = " ".join(tokens[: length or 1]), tokens[length or 1 :]
            if is_open and not length and not re.search(f"[{_HAN}]", cells[-1][-1] + text[0]):
                cells[-1] += f" {text}"
            elif length or any(map(str.isalnum, text)):
                cells.append(text)
            is_open = bool(cells) and not length
    return [cell.rstrip(" -–—") for cell in cells]


def _figure_length(tokens: list[str], words: Words) -> int:
    """How many of the first tokens make a figure, a change or a date. "25 kg" is none."""
    first = tokens[:_LONGEST_FIGURE]
    if first[0] in "-–—" or not any(map(str.isdecimal, "".join(first[:2]))):
        return 0
    for length in range(len(first), 0, -1):
        text = " ".join(first[:length])
        if re.search(r"[\d%] \d", text):
            continue
        kind = kind_of(text, words)
        if length > 1 and kind == "text" and is_unit(text, words):
            return 0
        if (
            kind == "figure"
            or (kind == "change" and length == 1)
            or (kind == "date" and _is_date(text, words))
        ):
            return length
    return 0


def _is_date(text: str, words: Words) -> bool:
    found = find_dates(text, words=words)
    return bool(found) and found[0].end - found[0].start == len(text)


def _is_row(cells: list[str], words: Words) -> bool:
    is_short = all(len(cell.encode()) <= _LONGEST_NAME for cell in cells)
    return (
        is_short
        and is_priced(cells, words)
        and not all(is_heading(cell, words) or kind_of(cell, words) != "text" for cell in cells)
    )


def _shape(cells: list[str], words: Words) -> tuple[str, ...]:
    """The kinds of a row's cells, with several names in a row as one."""
    kinds = [kind_of(cell, words) for cell in cells]
    return tuple(b for a, b in zip(["", *kinds], kinds, strict=False) if not a == b == "text")


def _fitted(cells: list[str], shape: tuple[str, ...], width: int, words: Words) -> list[str]:
    """A row with as many names as the others: its first are joined, or blanks follow the first."""
    if "text" not in shape:
        return (cells + [""] * width)[:width]
    at = shape.index("text")
    extra = len(cells) - len(_shape(cells, words)) - (width - len(shape))
    if extra > 0 and all(kind_of(cell, words) == "text" for cell in cells[at : at + extra + 1]):
        cells = [*cells[:at], " ".join(cells[at : at + extra + 1]), *cells[at + extra + 1 :]]
    elif extra < 0:
        cells = [*cells[: at + 1], *[""] * -extra, *cells[at + 1 :]]
    return (cells + [""] * width)[:width]


def _header(line: str, width: int, words: Words) -> list[str] | None:
    line = _SPACED_OUT.sub(r"\1\2", line)
    splits = ([part.strip() for part in _COLUMNS.split(line) if part.strip()], line.split())
    return next(
        (cells for cells in splits if len(cells) == width and known_headings(cells, words)), None
    )
