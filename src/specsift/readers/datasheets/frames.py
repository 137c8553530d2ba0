"""A table's extent: its columns of values, and all the lines of its keys and values."""

from collections import Counter
from dataclasses import dataclass
from statistics import median

from specsift.readers.datasheets.canvas import Canvas
from specsift.readers.datasheets.key_columns import RunPair, is_ruled
from specsift.readers.datasheets.runs import Run

# A further column has a cell in this share of the rows, and this share of its cells line up.
_FILLED, _ALIGNED = 0.1, 0.6
# In ems: how far the first and the last value may reach beyond their keys.
_OVER, _UNDER = 8, 30
# In ems: the headings, notes and last lines of a table stand this near its keys.
_BESIDE = 6
# No table of models is wider.
_MOST_COLUMNS = 24


@dataclass(frozen=True, slots=True)
class ColumnExtent:
    """A column's extent, and a cell that shows how its text is aligned."""

    left: float
    right: float
    sample: Run


@dataclass(frozen=True, slots=True)
class Frame:
    """A table's links and columns, and the runs on either side of its gutter, top to bottom."""

    links: list[RunPair]
    columns: list[ColumnExtent]
    labels: list[Run]
    cells: list[Run]
    # Those of the labels that are keys, values or groups of other tables.
    foreign: frozenset[Run] = frozenset()


def frames_of(canvas: Canvas, chains: list[list[RunPair]]) -> list[Frame]:
    """One frame for each table. Chains that share their values' column are one table."""
    tables = _merged(chains)
    linked = {run for table in tables for link in table for run in link}
    frames = (_frame(canvas, table, _Fence(table, tables), linked) for table in tables)
    return [frame for frame in frames if frame.links]


class _Fence:
    """Where the tables to the right of a table begin."""

    def __init__(self, table: list[RunPair], tables: list[list[RunPair]]) -> None:
        start = median(link.value.left for link in table)
        self._posts = [
            (left - size, other[0].key.y - _BESIDE * size, other[-1].key.y + _BESIDE * size)
            for other in tables
            if (left := min(link.key.left for link in other)) > start + (size := other[0].key.size)
        ]

    def bars(self, run: Run) -> bool:
        """Whether the run stands in another table's column of the page."""
        return any(run.left > left and top < run.y < bottom for left, top, bottom in self._posts)


def _merged(chains: list[list[RunPair]]) -> list[list[RunPair]]:
    tables: list[list[RunPair]] = []
    for chain in sorted(chains, key=lambda chain: chain[0].key.y):
        table = next((table for table in tables if _interleaved(table, chain)), None)
        if table is None:
            tables.append(list(chain))
        else:
            table[:] = sorted([*table, *chain], key=lambda link: link.key.y)
    return tables


def _interleaved(table: list[RunPair], chain: list[RunPair]) -> bool:
    first = chain[0]
    if first.key.y > table[-1].key.y + 3 * first.key.size:
        return False
    within = first.key.y < table[-1].key.y
    return any(
        first.value.lines_up(link.value) or (within and first.key.left == link.key.left)
        for link in table
    )


def _frame(canvas: Canvas, links: list[RunPair], fence: _Fence, linked: set[Run]) -> Frame:
    linked = linked.difference(*links)
    links = [link for link in links if not fence.bars(link.value)]
    if not links:
        return Frame([], [], [], [])
    columns = _columns(canvas, links, fence)
    start, end = columns[0].left, columns[-1].right
    links = [link for link in links if link.value.left < end or is_ruled(canvas, link)]
    keys, values = {link.key for link in links}, {link.value for link in links}
    size, margin = links[0].key.size, min(key.left for key in keys)
    gutter = min(start, median(key.right for key in keys))
    labels, cells = [], []
    for run in canvas.between(links[0].key.y - _OVER * size, links[-1].key.y + _UNDER * size):
        if run in keys or (run not in values and run.overlaps(margin, gutter - size)):
            labels.append(run)
        elif run in values or (run.overlaps(start, end) and not (run in linked or fence.bars(run))):
            cells.append(run)
        elif run.overlaps(margin, start):
            labels.append(run)
    foreign = (
        run
        for run in labels
        if run in linked
        or (
            run not in keys and (at := canvas.right_of(run)) and at in linked and not fence.bars(at)
        )
    )
    return Frame(links, columns, labels, cells, frozenset(foreign))


def _columns(canvas: Canvas, links: list[RunPair], fence: _Fence) -> list[ColumnExtent]:
    """The columns that the fullest rows show, as far as they line up."""
    rows = [_rightwards(canvas, link.value, fence) for link in links]
    counts = Counter(map(len, rows))
    fewest = min(len(rows), max(2, _FILLED * len(rows)))
    for width in range(max(counts), 1, -1):
        full = [row for row in rows if len(row) >= width]
        if len(full) < fewest:
            continue
        found = [_aligned([row[n] for row in full]) for n in range(width)]
        if all(len(cells) >= max(_ALIGNED * len(full), fewest) for cells in found):
            return [_column(cells) for cells in found]
    values = [link.value for link in links]
    sample = _column(_aligned(values))
    near = [value for value in values if value.overlaps(sample.left, sample.right)]
    return [ColumnExtent(min(v.left for v in near), max(v.right for v in near), sample.sample)]


def _rightwards(canvas: Canvas, first: Run, fence: _Fence) -> list[Run]:
    row = [first]
    while (run := canvas.right_of(row[-1])) and not fence.bars(run) and len(row) < _MOST_COLUMNS:
        if abs(run.size - first.size) > 0.3 * first.size or _past_edge(canvas, row[-1], run):
            break
        row.append(run)
    return row


def _past_edge(canvas: Canvas, cell: Run, run: Run) -> bool:
    """Whether the rule under a cell ends before `run`, which has none in line with it."""
    reach = cell.y + 4 * cell.size
    under = canvas.rules_under(cell, reach)[:1]
    if not under or (canvas.band(run) and canvas.walls(run, cell.right, run.left)):
        return False
    return all(abs(rule.at - under[0].at) > 1 for rule in canvas.rules_under(run, reach))


def _aligned(cells: list[Run]) -> list[Run]:
    """The most cells that line up with one of them, that one first."""
    tried = cells[:: len(cells) // 12 + 1]
    sample = max(tried, key=lambda one: sum(map(one.lines_up, cells)))
    slack = sample.size  # Cells that were centred with spaces are a little off.
    return [sample] + [
        cell
        for cell in cells
        if cell is not sample
        and (cell.lines_up(sample) or abs(cell.centre - sample.centre) < slack)
    ]


def _column(cells: list[Run]) -> ColumnExtent:
    return ColumnExtent(
        min(cell.left for cell in cells), max(cell.right for cell in cells), cells[0]
    )
