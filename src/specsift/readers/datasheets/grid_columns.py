"""The columns of a region, by its upright rules and its gutters, and those that each run spans."""

from bisect import bisect
from itertools import pairwise
from statistics import median

import numpy as np

from specsift.document.pdf import Ruling, rulings_within
from specsift.readers.datasheets.canvas import Canvas
from specsift.readers.datasheets.regions import Region
from specsift.readers.datasheets.runs import Run
from specsift.tables import traits as tr

# In points: upright rules this near each other are one.
_SAME_WALL = 4
# No table of properties has more columns.
_MOST_COLUMNS = 40


class Columns:
    """`edges` are the places between columns, and `spans` each run's first and last column."""

    def __init__(self, canvas: Canvas, region: Region) -> None:
        self._region, self._words = region, canvas.words
        self._walls = _walls(canvas, region)
        edges = sorted([*self._walls, *_gutters(region, [*self._walls])])[:_MOST_COLUMNS]
        start = min(line[0].centre for line in region.lines)
        self.edges = [edge for edge in edges if edge > start]
        self.is_ruled = 2 * len(self._walls) > len(self.edges)
        self.spans = {
            run: span
            for line in region.lines
            for run, span in zip(line, self._touched(line), strict=True)
        }
        self._centres, self._open = self._figure_columns()
        for line in region.lines:
            self._widen(line)

    def _touched(self, line: list[Run]) -> list[tuple[int, int]]:
        """The columns that each run reaches into, unless a neighbour is at home there."""
        homes = [bisect(self.edges, run.centre) for run in line]
        spans: list[tuple[int, int]] = []
        for n, run in enumerate(line):
            slack = min(0.6 * run.size, (run.right - run.left) / 2)
            first, last = (
                bisect(self.edges, run.left + slack),
                bisect(self.edges, run.right - slack),
            )
            first = max(first, min(spans[-1][1] + 1, homes[n])) if n else first
            last = min(last, max(homes[n + 1] - 1, homes[n])) if n + 1 < len(line) else last
            spans.append((first, last))
        return spans

    def _figure_columns(self) -> tuple[dict[int, float], set[int]]:
        """Each column's middle, and the columns of figures that are under no Min, Typ or Max."""
        cells: dict[int, list[Run]] = {}
        for run, (first, last) in self.spans.items():
            if first == last:
                cells.setdefault(first, []).append(run)
        centres = {n: median(run.centre for run in runs) for n, runs in cells.items()}
        traits = {n: [tr.traits_of(r.text, self._words) for r in runs] for n, runs in cells.items()}
        return centres, {
            n
            for n, own in traits.items()
            if n
            and 3 * sum(each[tr.OPENS_FIGURE] or each[tr.CODE] for each in own) >= len(own)
            and not any(each[tr.LIMIT] for each in own)
        }

    def _widen(self, line: list[Run]) -> None:
        """Let each run span the blank columns of its ruled cell, or those it is centred on."""
        y = line[0].middle
        standing = {
            at for at, pieces in self._walls.items() if any(p.start < y < p.end for p in pieces)
        }
        for n, run in enumerate(line):
            first, last = self.spans[run]
            low = self.spans[line[n - 1]][1] + 1 if n else 0
            high = self.spans[line[n + 1]][0] - 1 if n + 1 < len(line) else len(self.edges)
            start, end = first, last
            while start > low and self.edges[start - 1] not in standing:
                start -= 1
            while end < high and self.edges[end] not in standing:
                end += 1
            if (start, end) == (first, last):
                continue
            is_closed = (not start or self.edges[start - 1] in standing) and (
                end == len(self.edges) or self.edges[end] in standing
            )
            inner = self.edges[start:first] + self.edges[last:end]
            if standing and is_closed and all(edge in self._walls for edge in inner):
                self.spans[run] = start, end
            else:
                self.spans[run] = self._centred(run, start, end)

    def _centred(self, run: Run, low: int, high: int) -> tuple[int, int]:
        first, last = self.spans[run]
        centres, is_title = self._centres, run in self._region.lines[0]
        allowed = set(centres) - {0} if is_title else self._open
        spans = [
            (start, end)
            for start in range(low, first + 1)
            for end in range(last, high + 1)
            if start in allowed and end in allowed
            if abs((centres[start] + centres[end]) / 2 - run.centre) < 1.2 * run.size
        ]
        is_lone_title = is_title and len(self._region.lines[0]) > len(self.edges) / 2 + 1
        if not spans or is_lone_title:
            return first, last
        return max(spans, key=lambda span: span[1] - span[0])


def _walls(canvas: Canvas, region: Region) -> dict[float, list[Ruling]]:
    """The pieces of each inner upright rule that passes beside lines, and through few runs."""
    walls: dict[float, list[Ruling]] = {}
    at = -1e9
    for rule in rulings_within(canvas.down, region.left + 6, region.right - 6):
        if rule.start < region.bottom - 2 and rule.end > region.top + 2:
            at = rule.at if rule.at - at > _SAME_WALL else at
            walls.setdefault(at, []).append(rule)
    ys = [line[0].middle for line in region.lines]
    return {
        at: pieces
        for at, pieces in walls.items()
        if sum(any(p.start < y < p.end for p in pieces) for y in ys) >= min(2, len(ys) / 3)
    }


def _gutters(region: Region, walls: list[float]) -> list[float]:
    """Places that part neighbouring runs in more lines than they pass through runs."""
    origin, width = region.left - 10, int(region.right - region.left) + 21

    def place(x: float) -> int:
        return min(max(int(x - origin), 0), width - 1)

    crossed = np.zeros(width)
    gaps = []
    for line in region.lines:
        for run in line:
            crossed[place(run.left) + 1 : place(run.right)] += 1 if len(line) > 1 else 0.3
        for one, other in pairwise(line):
            if not any(one.right - 2 < wall < other.left + 2 for wall in walls):
                gaps.append((place(one.right), max(place(other.left), place(one.right)) + 1))
    gutters: list[float] = []
    while gaps and len(gutters) < _MOST_COLUMNS:
        parted = np.zeros(width)
        for start, end in gaps:
            parted[start:end] += 1
        worth = np.where(parted > 0, parted - 0.7 * crossed, -1)
        best = end = int(worth.argmax())
        if worth[best] <= 0:
            break
        while end + 1 < width and worth[end + 1] == worth[best]:
            end += 1
        middle = (best + end) // 2
        gutters.append(origin + middle + 0.5)
        gaps = [gap for gap in gaps if not gap[0] <= middle < gap[1]]
    return gutters
