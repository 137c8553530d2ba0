"""A table's extent: its columns of values, and all the lines of its keys and values."""

from collections import Counter
from dataclasses import dataclass
from statistics import median

from specsift.readers.datasheets.canvas import Canvas
from specsift.readers.datasheets.runs import Run
from specsift.readers.datasheets.seeds import Link

# A further column has a cell in this share of the rows, and this share of its cells line up.
_FILLED, _ALIGNED = 0.2, 0.6
# In ems: how far the first and the last value may reach beyond their keys.
_OVER, _UNDER = 8, 30
# No table of models is wider.
_MOST_COLUMNS = 24


@dataclass(frozen=True, slots=True)
class Column:
    """A column's extent, and a cell that shows how its text is aligned."""

    left: float
    right: float
    sample: Run


@dataclass(frozen=True, slots=True)
class Frame:
    """A table's links and columns, and the runs on either side of its gutter, top to bottom."""

    links: list[Link]
    columns: list[Column]
    labels: list[Run]
    cells: list[Run]


def frames_of(canvas: Canvas, chains: list[list[Link]]) -> list[Frame]:
    """One frame for each table. Chains that share their values' column are one table."""
    tables = _merged(chains)
    keys = {link.key for table in tables for link in table}
    linked = keys | {link.value for table in tables for link in table}
    frames = (_frame(canvas, table, keys, linked) for table in tables)
    return [frame for frame in frames if frame.links]


def _merged(chains: list[list[Link]]) -> list[list[Link]]:
    tables: list[list[Link]] = []
    for chain in sorted(chains, key=lambda chain: chain[0].key.y):
        table = next((table for table in tables if _interleaved(table, chain)), None)
        if table is None:
            tables.append(list(chain))
        else:
            table[:] = sorted([*table, *chain], key=lambda link: link.key.y)
    return tables


def _interleaved(table: list[Link], chain: list[Link]) -> bool:
    first = chain[0]
    if first.key.y > table[-1].key.y + 3 * first.key.size:
        return False
    within = first.key.y < table[-1].key.y
    return any(
        first.value.lines_up(link.value) or (within and first.key.left == link.key.left)
        for link in table
    )


def _frame(canvas: Canvas, links: list[Link], keys: set[Run], linked: set[Run]) -> Frame:
    columns = _columns(canvas, links, keys)
    start, end = columns[0].left, columns[-1].right
    links = [link for link in links if link.value.left < end or _ruled_together(canvas, link)]
    if not links:
        return Frame([], columns, [], [])
    own_keys, own_values = {link.key for link in links}, {link.value for link in links}
    size, margin = links[0].key.size, min(key.left for key in own_keys)
    gutter = min(start, median(key.right for key in own_keys))
    labels, cells = [], []
    for run in canvas.between(links[0].key.y - _OVER * size, links[-1].key.y + _UNDER * size):
        if run in own_keys or (run not in own_values and run.overlaps(margin, gutter - size)):
            labels.append(run)
        elif run in own_values or run.overlaps(start, end):
            (labels if run in linked and run not in own_values else cells).append(run)
        elif run.overlaps(margin, start):
            labels.append(run)
    return Frame(links, columns, labels, cells)


def _ruled_together(canvas: Canvas, link: Link) -> bool:
    band = canvas.band(link.key)
    return band is not None and min(band[0].end, band[1].end) > link.value.centre


def _columns(canvas: Canvas, links: list[Link], keys: set[Run]) -> list[Column]:
    """The columns that the fullest rows show, as far as they line up."""
    rows = [_rightwards(canvas, link.value, keys) for link in links]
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
    return [Column(min(v.left for v in near), max(v.right for v in near), sample.sample)]


def _rightwards(canvas: Canvas, first: Run, keys: set[Run]) -> list[Run]:
    row = [first]
    while (run := canvas.right_of(row[-1])) and run not in keys and len(row) < _MOST_COLUMNS:
        if abs(run.size - first.size) > 0.3 * first.size:
            break
        row.append(run)
    return row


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


def _column(cells: list[Run]) -> Column:
    return Column(min(cell.left for cell in cells), max(cell.right for cell in cells), cells[0])
