"""A region to a `Table`: its lines to rows, and each paragraph to the rows that it stands for."""

import re
from bisect import bisect
from collections import Counter
from dataclasses import dataclass, field
from statistics import median

from specsift.document.pdf import rulings_within
from specsift.document.table import SheetRow, Table
from specsift.readers.datasheets.canvas import Canvas, lines_of, text_of
from specsift.readers.datasheets.grid_columns import Columns
from specsift.readers.datasheets.regions import Region
from specsift.readers.datasheets.runs import Run
from specsift.tables import traits as tr

# In ems: the lines of one paragraph are no further apart, and a deeper indent begins a subkey.
_LEADING, _INDENT = 1.5, 0.45
# A cell is taken to span no more rows than this, unless rules show it.
_MOST_SPANNED = 8
# From so many keys, what lies between two rules is rows and no wrapped cell.
_UNRULED_KEYS = 4
_GOES_ON = re.compile(r"[(\[@]|[a-zß-ÿ]{2}|(?:At|To|Of|For|With|Per|On|And|In) ")
_OPEN_END = re.compile(r"(?:[,/&(+@-]| (?:at|to|of|for|with|per|on|and|in|or))$")


@dataclass(slots=True, eq=False)
class _Row:
    """`y` is the middle of the line that makes it a row. `band` counts the rules above."""

    y: float
    band: int
    cells: dict[tuple[int, int], list[Run]] = field(default_factory=dict)


def table_of(canvas: Canvas, region: Region, title: str | None) -> Table | None:
    """The region's table, unless it has fewer than three columns."""
    columns = Columns(canvas, region)
    if len(columns.edges) < 2:
        return None
    where = f"page {canvas.number}"
    return Table(
        where,
        None,
        iter(_Rows(canvas, region, columns).sheet_rows()),
        title=title,
        locate=lambda *_: where,
        exact_spans=columns.is_ruled,
    )


class _Rows:
    def __init__(self, canvas: Canvas, region: Region, columns: Columns) -> None:
        self._spans, self._width = columns.spans, len(columns.edges) + 1
        self._traits = {run: tr.traits_of(run.text, canvas.words) for run in self._spans}
        self._rules = [
            rule
            for rule in rulings_within(canvas.across, region.top + 2, region.bottom - 2)
            if min(rule.end, region.right) - max(rule.start, region.left) > 8
            if not _underlines(rule.at, rule.start, rule.end, canvas)
        ]
        self._levels = sorted({rule.at for rule in self._rules})
        self._figured = self._figure_columns()
        self._key = self._key_column()
        self._rows = self._find_rows()

    def sheet_rows(self) -> list[SheetRow]:
        """The rows, in each of which a cell that spans several has its text."""
        for (first, top, bottom), runs in self._ruled_cells().items():
            rows = [row for row in self._rows if top <= row.band <= bottom]
            span = first, max(self._spans[run][1] for run in runs)
            if rows:
                self._share(runs, span, rows)
        ordered = sorted(self._rows, key=lambda row: row.y)
        return [self._sheet_row(n, row) for n, row in enumerate(ordered, 1) if row.cells]

    def _band(self, run: Run) -> int:
        return bisect(self._levels, run.middle)

    def _figure_columns(self) -> set[int]:
        cells, figures = Counter[int](), Counter[int]()
        for run, (first, _) in self._spans.items():
            cells[first] += 1
            figures[first] += self._is_figure(run)
        return {n for n in cells if n and 5 * figures[n] >= 2 * cells[n]}

    def _key_column(self) -> int:
        """The first column, unless symbols or numbers stand before the words."""
        worded = Counter(
            first for run, (first, _) in self._spans.items() if self._traits[run][tr.PHRASE]
        )
        return int(worded[1] > 3 * worded[0])

    def _is_figure(self, run: Run) -> bool:
        traits = self._traits[run]
        is_short = traits[tr.OPENS_FIGURE] and len(run.text) < 16 and not traits[tr.EQUATION]
        return bool(traits[tr.FIGURE] or traits[tr.DASH] or is_short)

    def _find_rows(self) -> list[_Row]:
        """A row between any two rules, or several where figures or keys stand on several lines."""
        bands: dict[int, list[Run]] = {}
        for run in self._spans:
            bands.setdefault(self._band(run), []).append(run)
        lines = {band: lines_of(runs) for band, runs in sorted(bands.items())}
        is_ruled = len(lines) > 2 and median(map(len, lines.values())) <= 3
        rows = []
        for band, own in lines.items():
            anchors = [line for line in own if any(map(self._is_value, line))]
            keyed = [line for line in own if self._is_keyed(line) or self._is_titles(line)]
            if not is_ruled or len(keyed) >= _UNRULED_KEYS:
                anchors = [line for line in own if line in anchors or line in keyed]
            elif anchors and self._is_titles(own[0]) and own[0] is not anchors[0]:
                anchors.insert(0, own[0])
            ys = _apart([max(line, key=self._is_value) for line in anchors])
            rows += [_Row(y, band) for y in ys or [median(run.middle for run in bands[band])]]
        return rows

    def _is_value(self, run: Run) -> bool:
        first, last = self._spans[run]
        is_opening = not run.text.startswith("(") and self._is_figure(run)
        return is_opening and first > 0 and not self._figured.isdisjoint(range(first, last + 1))

    def _is_keyed(self, line: list[Run]) -> bool:
        return (
            len(line) > 1
            and self._spans[line[0]][0] <= self._key
            and not _GOES_ON.match(line[0].text)
        )

    def _is_titles(self, line: list[Run]) -> bool:
        return sum(self._traits[run][tr.LIMIT] or self._traits[run][tr.CODE] for run in line) > 1

    def _ruled_cells(self) -> dict[tuple[int, int, int], list[Run]]:
        """The runs that begin in one column between the same rules, by it and by their bands."""
        cells: dict[tuple[int, int, int], list[Run]] = {}
        for run, (first, _) in self._spans.items():
            x, y = min(run.centre, run.left + 3 * run.size), run.middle
            passing = [rule.at for rule in self._rules if rule.start < x < rule.end]
            at = bisect(passing, y)
            top = bisect(self._levels, passing[at - 1]) if at else 0
            bottom = self._levels.index(passing[at]) if at < len(passing) else len(self._levels)
            cells.setdefault((first, top, bottom), []).append(run)
        return cells

    def _share(self, runs: list[Run], span: tuple[int, int], rows: list[_Row]) -> None:
        """Give the paragraphs of one ruled cell to its rows."""
        if len(rows) == 1:
            self._put(rows, runs)
            return
        paragraphs = self._paragraphs(lines_of(runs), rows, is_key=span[0] == self._key)
        is_merged = rows[0].band != rows[-1].band
        if len(paragraphs) == 1 and self._spans_all(runs, rows, is_merged):
            self._put(rows, runs)
            return
        parents: list[list[Run]] = []
        for paragraph, following in zip(paragraphs, [*paragraphs[1:], None], strict=True):
            first = paragraph[0]
            level = [row for row in rows if _is_beside(row, paragraph)]
            if span[0] == self._key:
                parents = [each for each in parents if _is_indented(first, each[0])]
                is_parent = following is not None and _is_indented(following[0], first)
                if not level and (not is_parent or _is_section(first, following)):
                    level = self._section_or_nearest(paragraph, following, rows)
                    is_parent = False
                self._put(level, [run for each in (*parents, paragraph) for run in each], span)
                parents += [paragraph] * is_parent
            else:
                self._put(level or _nearest(paragraph, rows), paragraph)

    def _section_or_nearest(
        self, paragraph: list[Run], following: list[Run] | None, rows: list[_Row]
    ) -> list[_Row]:
        nearest, first = _nearest(paragraph, rows), paragraph[0]
        if abs(nearest[0].y - first.middle) < 0.9 * first.size and not _is_section(
            first, following
        ):
            return nearest
        self._rows.append(_Row(first.middle, -1))
        return self._rows[-1:]

    def _spans_all(self, runs: list[Run], rows: list[_Row], is_merged: bool) -> bool:
        is_level = any(_is_beside(row, runs) for row in rows)
        centre = (runs[0].middle + runs[-1].middle) / 2
        is_centred = abs(centre - (rows[0].y + rows[-1].y) / 2) < 0.8 * runs[0].size
        if self._is_figure(runs[0]):
            return (is_merged and is_centred) or (not is_level and is_centred)
        is_first = _is_beside(rows[0], runs) or runs[0].middle < rows[0].y
        is_unit_or_key = self._traits[runs[0]][tr.UNIT] or self._spans[runs[0]][0] <= self._key
        return (len(rows) <= _MOST_SPANNED or is_merged) and (
            is_centred or (is_first and (is_merged or bool(is_unit_or_key) or len(rows) < 4))
        )

    def _paragraphs(
        self, lines: list[list[Run]], rows: list[_Row], is_key: bool
    ) -> list[list[Run]]:
        """Lines that go on from each other by their words, or else for want of a row."""
        worded = [list(lines[0])]
        for line in lines[1:]:
            last, run = worded[-1][-1], line[0]
            goes_on = _GOES_ON.match(run.text) or _OPEN_END.search(last.text)
            has_rows = all(any(_is_beside(r, runs) for r in rows) for runs in (worded[-1], line))
            is_own = has_rows and (not is_key or self._traits[run][tr.EQUATION])
            is_subkey = (
                is_key and _is_indented(run, worded[-1][0]) and self._traits[run][tr.EQUATION]
            )
            if goes_on and not (is_own or is_subkey) and run.y - last.y < _LEADING * run.size:
                worded[-1] += line
            else:
                worded.append(list(line))
        paragraphs = worded[:1]
        for before, own, after in zip(worded, worded[1:], [*worded[2:], None], strict=False):
            run, step = own[0], own[0].y - before[-1].y
            has_row, had_row = (any(_is_beside(r, p) for r in rows) for p in (own, paragraphs[-1]))
            is_wrapped = step < _LEADING * run.size and run.style == before[-1].style
            heads_next = (
                is_key
                and after is not None
                and (_is_indented(after[0], run) or _is_section(run, after))
            )
            is_nearer_next = after is not None and after[0].y - own[-1].y < 0.9 * step
            if has_row:
                is_apart = had_row or (
                    is_key and (_is_indented(run, before[0]) or _is_section(before[0], own))
                )
            else:
                is_apart = heads_next or (is_nearer_next and had_row)
            if is_wrapped and not is_apart:
                paragraphs[-1] = paragraphs[-1] + own
            else:
                paragraphs.append(own)
        return paragraphs

    def _put(self, rows: list[_Row], runs: list[Run], span: tuple[int, int] | None = None) -> None:
        first = span[0] if span else min(self._spans[run][0] for run in runs)
        last = self._spans[runs[-1]][1] if span else max(self._spans[run][1] for run in runs)
        for row in rows:
            row.cells.setdefault((first, last), []).extend(runs)

    def _sheet_row(self, number: int, row: _Row) -> SheetRow:
        runs: dict[int, list[Run]] = {}
        covered: set[int] = set()
        for (first, last), own in row.cells.items():
            runs.setdefault(first, []).extend(own)
            covered.update(range(first + 1, last + 1))
        cells = [text_of(dict.fromkeys(runs.get(n, ()))) for n in range(self._width)]
        joined = covered - runs.keys()
        for first, last in row.cells:  # titles that stand close enough to be one run
            parts = cells[first].split(" ")
            if len(parts) == last + 1 - first > 1 and all(map(tr.is_name_code, parts)):
                cells[first : last + 1] = parts
                joined -= set(range(first, last + 1))
        return SheetRow(number, cells, frozenset(joined))


def _underlines(y: float, start: float, end: float, canvas: Canvas) -> bool:
    """Whether a rule only underlines a text, or is a bar over it or a fraction's."""
    near = canvas.between(y - 4, y + 10)
    return end - start < 150 and any(abs(r.left - start) + abs(r.right - end) < 3 for r in near)


def _apart(anchors: list[Run]) -> list[float]:
    """The middles of the runs, less those that stand between two lines and span both."""
    ys = [run.middle for run in anchors]
    near = 0.8 * anchors[0].size if anchors else 0
    return [
        y
        for n, y in enumerate(ys)
        if not (0 < n < len(ys) - 1 and y - ys[n - 1] < near and ys[n + 1] - y < near)
        if not (n and y - ys[n - 1] < near / 1.5)
    ]


def _is_beside(row: _Row, runs: list[Run]) -> bool:
    reach = 0.42 * runs[0].size
    return runs[0].middle - reach < row.y < runs[-1].middle + reach


def _nearest(runs: list[Run], rows: list[_Row]) -> list[_Row]:
    """The row nearest to a paragraph, or the two that it stands midway between."""
    centre = (runs[0].middle + runs[-1].middle) / 2
    first, second = sorted(rows, key=lambda row: abs(row.y - centre))[:2]
    is_midway = abs(first.y + second.y - 2 * centre) < 0.4 * runs[0].size
    return [first, second] if is_midway and abs(first.y - centre) < runs[0].size else [first]


def _is_indented(run: Run, parent: Run) -> bool:
    """Whether a line narrows the key above, by its place or as a remark in brackets."""
    indent = (run.left - parent.left) / run.size
    is_remark = run.text[0] in "([@" and parent.text[0] not in "([@" and indent > -_INDENT
    return is_remark or (_INDENT < indent < 4 and abs(run.centre - parent.centre) > 1.5)


def _is_section(run: Run, following: list[Run] | None) -> bool:
    """Whether a line is set as a title over the next."""
    if following is None:
        return False
    is_capitals = run.text.isupper() and len(run.text) > 4 and not following[0].text.isupper()
    return is_capitals or run.style.bold > following[0].style.bold
