"""Where a page's wide tables stand: between rules of one length, or under a line of titles."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from specsift.document.pdf import Ruling, rulings_within
from specsift.readers.datasheets.canvas import Canvas, lines_of
from specsift.readers.datasheets.runs import Run
from specsift.tables import traits as tr

# In points: a table is no narrower, and the ends of its rules differ by no more.
_NARROWEST, _SAME_END = 90, 7
# In points: the shaded cells of one row stand this near each other.
_CELL_GAP = 5
# In ems: an unruled table's rows are no further apart, and its titles no further from each other.
_NEXT_ROW, _NEXT_TITLE = 2.6, 22
# So many lines between two rules may be one row, whatever they say.
_ROW_LINES = 4
# A lone line that is so much larger than the rows is the title of another table.
_TITLE_SIZE = 1.12


@dataclass(frozen=True, slots=True)
class Region:
    """A part of a page, with its lines from top to bottom."""

    left: float
    right: float
    top: float
    bottom: float
    lines: list[list[Run]]


def ruled_regions(canvas: Canvas) -> list[Region]:
    """The regions that rules mark out, the widest first."""
    stacks: list[list[Ruling]] = []
    for rule in _whole_rules(canvas.across):
        stack = next((s for s in reversed(stacks) if _is_as_long(s[-1], rule)), None)
        if stack and _is_row(canvas, stack[-1], rule):
            stack.append(rule)
        else:
            stacks.append([rule])
    regions = [part for stack in stacks for part in _tables_between(canvas, stack)]
    return sorted(
        regions, key=lambda region: (-round((region.right - region.left) / 20), region.top)
    )


def titled_regions(canvas: Canvas, taken: set[Run]) -> Iterator[Region]:
    """The regions under lines of titles or keys. What is `taken` meanwhile is passed over."""
    seen: set[Run] = set()
    for first in canvas.runs:
        if first in seen or first in taken:
            continue
        line = [first]
        while (run := canvas.right_of(line[-1])) and run not in taken and run.size == first.size:
            if run.left - line[-1].right > _NEXT_TITLE * run.size:
                break
            line.append(run)
        if _is_titles(canvas, line) or _is_keys(canvas, line):
            seen.update(line)
            em, top = first.size, min(run.y for run in line) - first.size
            left, right = first.left - 2 * em, line[-1].right + 5 * em
            bottom = _floor(canvas, left, right, first.y + em / 2, first.size)
            yield _region(canvas, left, right, top, bottom)


def _region(canvas: Canvas, left: float, right: float, top: float, bottom: float) -> Region:
    runs = canvas.between(top, bottom + 6)
    within = [run for run in runs if left < run.centre < right and top < run.middle < bottom]
    return Region(left, right, top, bottom, lines_of(within))


def _whole_rules(rules: list[Ruling]) -> list[Ruling]:
    whole: list[Ruling] = []
    for rule in rules:
        if whole and whole[-1].at == rule.at and rule.start - whole[-1].end < _CELL_GAP:
            whole[-1] = Ruling(rule.at, whole[-1].start, rule.end)
        else:
            whole.append(rule)
    return [rule for rule in whole if rule.end - rule.start > _NARROWEST]


def _is_as_long(one: Ruling, other: Ruling) -> bool:
    return abs(one.start - other.start) < _SAME_END and abs(one.end - other.end) < _SAME_END


def _walls(canvas: Canvas, left: float, right: float, top: float, bottom: float) -> bool:
    """Whether an upright rule between `left` and `right` runs most of the way down."""
    slack = min((bottom - top) / 3, _SAME_END)
    near = rulings_within(canvas.down, left, right)
    return any(rule.start < top + slack and rule.end > bottom - slack for rule in near)


def _is_row(canvas: Canvas, upper: Ruling, lower: Ruling) -> bool:
    """Whether what lies between two rules belongs to a table."""
    left, right, top, bottom = upper.start, upper.end, upper.at, lower.at
    if bottom - top < _SAME_END or _walls(canvas, left + 8, right - 8, top, bottom):
        return True
    lines = _region(canvas, left, right, top, bottom).lines
    if not lines or any(line[0].left < left - 9 or line[-1].right > right + 9 for line in lines):
        return False
    if len(lines) <= _ROW_LINES:
        is_boxed = _walls(canvas, left - 3, left + 3, top, bottom)
        is_snug = bottom - top < (len(lines) + 1.3) * 1.5 * lines[0][0].size
        return is_snug and (is_boxed or len(lines) == 1 or any(len(line) > 1 for line in lines))
    inner = _whole_rules(rulings_within(canvas.across, top + 2, bottom - 2))
    is_crossed = any(
        rule.end < right - _SAME_END and rule.start < right and rule.end > left for rule in inner
    )
    return not is_crossed and 2 * sum(_has_figure(canvas, line) for line in lines) >= len(lines)


def _has_figure(canvas: Canvas, line: list[Run]) -> bool:
    return any(tr.traits_of(run.text, canvas.words)[tr.OPENS_FIGURE] for run in line[1:])


def _tables_between(canvas: Canvas, stack: list[Ruling]) -> Iterator[Region]:
    """The tables of a stack of rules. A new one begins at a title, or at titles of columns."""
    left, right = stack[0].start - 2, stack[0].end + 2
    bands = [_region(canvas, left, right, upper.at, lower.at) for upper, lower in pairwise(stack)]
    bands = [band for band in bands if band.lines]
    size = median([run.size for band in bands for line in band.lines for run in line] or [0])
    is_walled = [_walls(canvas, left - 3, right + 3, band.top, band.bottom) for band in bands]
    is_parted = [_walls(canvas, left + 10, right - 10, band.top, band.bottom) for band in bands]
    parts: list[list[Region]] = [[]]
    for band, has_walls, has_columns in zip(bands, is_walled, is_parted, strict=True):
        is_lone = max(map(len, band.lines)) == 1
        is_between = not has_walls and 4 * sum(is_walled) > 3 * len(bands) - 3 > 0
        if is_between or (is_lone and band.lines[0][0].size > _TITLE_SIZE * size):
            parts.append([])
            if is_lone or any(is_walled):
                continue
        is_ruled = 2 * sum(is_parted) > len(bands) or sum(len(b.lines) < 3 for b in parts[-1]) > 5
        if is_ruled and not has_columns and len(band.lines) > 2 * _ROW_LINES:
            parts += [[band], []]
            continue
        is_headed = any(_is_titles(canvas, line) for line in band.lines[:2])
        if is_headed and any(_has_figure(canvas, line) for b in parts[-1][1:] for line in b.lines):
            parts.append([])
        parts[-1].append(band)
    extents = [(part[0].top, part[-1].bottom) for part in parts if part]
    for top, bottom in extents or [(stack[0].at, stack[-1].at)]:
        if not _walls(canvas, left - 3, left + 5, top, bottom) or top == bottom:
            top = _ceiling(canvas, left, right, top)
            is_last = bottom >= stack[-1].at - _SAME_END
            bottom = _floor(canvas, left, right, bottom, size) if is_last else bottom
        yield _region(canvas, left, right, top, bottom)


def _ceiling(canvas: Canvas, left: float, right: float, top: float) -> float:
    """The top of the titles that stand over a table's first rule, if any do."""
    for line in reversed(_region(canvas, left, right, top - 40, top).lines):
        run = line[0]
        is_near = top - run.y < 1.1 * run.size and not canvas.rules_under(run, top - 2)
        if not is_near or len(line) < 2 or line[0].left < left - 9 or line[-1].right > right + 9:
            break
        top = min(run.y - 0.8 * run.size for run in line)
    return top


def _floor(canvas: Canvas, left: float, right: float, bottom: float, size: float) -> float:
    """How far rows go on below `bottom`. A few lone lines among them are titles or wrapped."""
    y, lone = bottom, 0
    for line in _region(canvas, left, right, bottom, bottom + 700).lines:
        run = line[0]
        size = size or run.size
        is_beyond = run.left < left - 9 or line[-1].right > right + 9 or run.size > 1.2 * size
        if is_beyond or run.y - y > _NEXT_ROW * size or (y > bottom and _is_titles(canvas, line)):
            break
        y, lone = run.y, (lone + 1) * (len(line) == 1)
        if lone > 2 or run.right - run.left > 0.7 * (right - left):
            break
        if not lone:
            bottom = y + 0.3 * size
    return bottom


def _is_titles(canvas: Canvas, line: list[Run]) -> bool:
    """Whether a line has titles such as "Symbol", "Min" and "Unit"."""
    traits = [tr.traits_of(run.text, canvas.words) for run in line]
    titled = sum(each[tr.LIMIT] or any(each[tr.KEY_TITLE : tr.OTHER_TITLE]) for each in traits)
    coded = sum(each[tr.CODE] for each in traits)
    return len(line) > 2 and titled > 0 and 2 * (titled + coded) > len(line) and titled + coded > 2


def _is_keys(canvas: Canvas, line: list[Run]) -> bool:
    traits = [tr.traits_of(run.text, canvas.words) for run in line]
    keys = sum(each[tr.LIKE_KEY] or each[tr.MODEL_TITLE] for each in traits)
    return len(line) > 2 and 3 * keys > 2 * len(line) and len({run.style for run in line}) == 1
