"""Pairs outside tables: lines such as `Weight: 2 kg`, and keys with their values beneath."""

import re
from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from specsift.document.pdf import Style
from specsift.knowledge.words import Words
from specsift.readers.datasheets.blocks import Block, heading_over, heading_text, spec_of
from specsift.readers.datasheets.canvas import LEADING, Canvas, text_of
from specsift.readers.datasheets.runs import Run
from specsift.tables import texts as reading

_FIGURE = re.compile(r" (?=[-+±<>≤≥~]? ?\d)")
_NEXT_PAIR = re.compile(r"[|;\uff1b] ?")
_DASH = re.compile(r" [\u2013\u2014=-] ")
# In ems: the items of one list are no further apart, even across a heading.
_NEXT_ITEM = 5
# In ems: no column of a page is narrower.
_COLUMN = 16
# A key and its value score as in tables: 1.3 for any phrase with a figure, less for few items.
_ENOUGH, _ENOUGH_IF_ALIKE, _CHANCE = 1.1, 0.55, 0.7
# More lines or words than this under a title are a paragraph.
_MOST_LINES, _MOST_WORDS = 8, 45
# Titles over short texts are keys if there are this many of one style, and this share is known.
_FEWEST_STACKED, _KNOWN_SHARE = 4, 0.4


@dataclass(slots=True)
class _Item:
    key: str
    value: str
    lines: list[Run]


def read_lists(canvas: Canvas, taken: set[Run]) -> list[Block]:
    """The lists of pairs among the runs that no table has taken."""
    items = [
        item for run in canvas.runs if run not in taken and (item := _item(canvas, run, taken))
    ]
    lists = _accepted(_lists(items), canvas.words)
    taken = taken | {run for members in lists for item in members for run in item.lines}
    return [_block(canvas, members) for members in (*lists, *_stacked(canvas, taken))]


def _split(run: Run, words: Words) -> tuple[str, str] | None:
    """A line's key and value. Without a colon, the key must be known."""
    text = run.text
    if pair := reading.split_at_colon(text):
        return pair
    dash = _DASH.search(text)
    start, end = dash.span() if dash else (run.lead, run.lead)
    if (dash or run.style.bold) and start and reading.keyness(text[:start], words) >= 0.8:
        return text[:start], text[end:].strip()
    figure = _FIGURE.search(text)
    if figure and text[0].isupper() and reading.keyness(key := text[: figure.start()], words) == 1:
        value = text[figure.end() :]
        return (key, value) if reading.has_measure(value) and reading.length(value) < 7 else None
    return None


def _item(canvas: Canvas, run: Run, taken: set[Run]) -> _Item | None:
    if run.text[0] in "*†" or not (pair := _split(run, canvas.words)):
        return None
    key, value = pair
    lines = [run]
    beside = canvas.right_of(run)
    if not value and beside and beside not in taken and beside.left - run.right < 4 * run.size:
        lines.append(beside)
    while (below := canvas.below(lines[-1])) and below not in taken and len(lines) < _MOST_LINES:
        if not _wraps(canvas, lines, below, bool(value) or len(lines) > 1):
            break
        lines.append(below)
    value = "\n".join(filter(None, (value, text_of(lines[1:]))))
    return _Item(key, value, lines) if value else None


def _wraps(canvas: Canvas, lines: list[Run], run: Run, begun: bool) -> bool:
    """Whether `run` is a further line of an item's value."""
    first, last = lines[0], lines[-1]
    if _split(run, canvas.words) or canvas.ruled_off(last, run) or run.left < first.left - 1:
        return False
    if abs(run.size - first.size) > 0.1 * first.size or run.style.bold:
        return False
    if not begun or first.text.endswith((":", "\uff1a")):
        return True
    if run.bulleted:
        return False
    hanging = run.left > first.left + 0.5 * run.size or first.bulleted
    unfinished = last.text[-1] in ",/&(-+;\uff0c、" or run.text[0].islower() or run.text[0] == "("
    return hanging or unfinished or _is_full(canvas, last, run)


def _is_full(canvas: Canvas, line: Run, run: Run) -> bool:
    """Whether a long line had no room left in its column for the first word of `run`."""
    near = canvas.between(line.y - 2 * _NEXT_ITEM * line.size, line.y + 2 * _NEXT_ITEM * line.size)
    margin = max(other.right for other in near if abs(other.left - line.left) < 1)
    long = line.right - line.left > _COLUMN * line.size
    return long and line.right + run.first_word_width > margin and not line.text.endswith(".")


def _lists(items: list[_Item]) -> list[list[_Item]]:
    lists: list[list[_Item]] = []
    for item in items:
        run = item.lines[0]
        for members in reversed(lists[-8:]):
            last = members[-1].lines
            near = run.y - last[-1].y < _NEXT_ITEM * run.size and run.size == last[0].size
            if near and abs(run.left - last[0].left) < 2 * run.size:
                members.append(item)
                break
        else:
            lists.append([item])
    return lists


def _accepted(lists: list[list[_Item]], words: Words) -> list[list[_Item]]:
    """The lists that read as pairs, and with less proof those that are set as one of them is."""
    sure = [items for items in lists if _score(items, words) >= _ENOUGH]
    settings = {_setting(items) for items in sure if len(items) > 2}
    return [
        items
        for items in lists
        if items in sure
        or (_setting(items) in settings and _score(items, words) >= _ENOUGH_IF_ALIKE)
    ]


def _setting(items: list[_Item]) -> tuple[Style, bool]:
    return items[0].lines[0].style, items[0].lines[0].bulleted


def _score(items: list[_Item], words: Words) -> float:
    scores = sorted(
        reading.keyness(item.key, words) + reading.valueness(item.value, words) for item in items
    )
    return fmean(max(score, 0) for score in scores[len(scores) // 5 :]) - _CHANCE / len(items)


def _stacked(canvas: Canvas, taken: set[Run]) -> list[list[_Item]]:
    """Bold or coloured keys, each over the lines of its value."""
    styles: defaultdict[Style, list[_Item]] = defaultdict(list)
    for run in canvas.runs:
        below = canvas.below(run, 2.2)
        if run in taken or run.lead or below is None or below in taken or below.style == run.style:
            continue
        placed = run.lines_up(below) or 0 < below.left - run.left < 3 * run.size
        if not placed or not 0.7 < run.size / below.size < 1.4:
            continue
        lines = [below]
        while (more := canvas.below(lines[-1], LEADING)) and more.style == below.style:
            if more in taken or len(lines) > _MOST_LINES:
                break
            lines.append(more)
        styles[run.style].append(_Item(run.text, text_of(lines), [run, *lines]))
    kept = (_terse(items, canvas.words) for items in styles.values())
    return [items for items in kept if len(items) >= _FEWEST_STACKED]


def _terse(items: list[_Item], words: Words) -> list[_Item]:
    """The items that are no paragraphs, if as a whole they read as keys and values."""
    terse = [
        item
        for item in items
        if len(item.lines) <= _MOST_LINES and reading.length(item.value) <= _MOST_WORDS
    ]
    known = sum(reading.is_known(item.key, words) for item in terse)
    figures = sum(reading.has_digit(item.value) for item in terse)
    sentences = sum(item.value[-1] in ".。!" for item in terse)
    if min(known, 2 * figures) < _KNOWN_SHARE * len(items) or 2 * sentences > len(terse):
        return []
    return sorted(terse, key=lambda item: (item.lines[0].left // 100, item.lines[0].y))


def _block(canvas: Canvas, items: list[_Item]) -> Block:
    first = items[0].lines[0]
    block = Block(first)
    group = heading_over(canvas, first, max(item.lines[0].right for item in items))
    own = {run for item in items for run in item.lines}
    for item in items:
        over = canvas.above(item.lines[0], _NEXT_ITEM)
        if over and over not in own:
            group = heading_text(over, item.lines[0], canvas.words) or group
        if (
            reading.keyness(item.key, canvas.words) > -0.4
            and reading.length(item.value) <= _MOST_WORDS
        ):
            for key, value in _pairs(item, canvas.words):
                block.specs += spec_of(canvas, key, value, group)
    return block


def _pairs(item: _Item, words: Words) -> list[tuple[str, str]]:
    """An item's pair, or each of several as in `Length: 20 mm | Width: 30 mm`."""
    first, *rest = _NEXT_PAIR.split(item.value)
    more = [pair for part in rest if (pair := reading.split_at_colon(part))]
    several = len(more) == len(rest) and all(reading.is_known(key, words) for key, _ in more)
    return [(item.key, first), *more] if several and ":" not in first else [(item.key, item.value)]
