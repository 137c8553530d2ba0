"""Which of a table's columns each cell of a row belongs to."""

from specsift.readers.datasheets.canvas import Canvas
from specsift.readers.datasheets.frames import ColumnExtent
from specsift.readers.datasheets.runs import Run


def slots_of(canvas: Canvas, columns: list[ColumnExtent], runs: list[Run]) -> list[list[Run]]:
    """The runs in each column. A cell that spans several is the same list in all of them."""
    cells = _cells(columns, runs)
    slots: list[list[Run]] = [[] for _ in columns]
    free = 0
    for n, (first, last, cell) in enumerate(cells):
        limit = cells[n + 1][0] if n + 1 < len(cells) else len(columns)
        first, last = _span(canvas, columns, cell, range(min(free, first), limit), first, last)
        slots[first : last + 1] = [cell] * (last + 1 - first)
        free = last + 1
    return slots


def _cells(columns: list[ColumnExtent], runs: list[Run]) -> list[tuple[int, int, list[Run]]]:
    """The runs that touch the same columns, with the first and the last of those."""
    cells: list[tuple[int, int, list[Run]]] = []
    for first, last, run in sorted(((*_touched(columns, r), r) for r in runs), key=lambda c: c[:2]):
        if cells and first <= cells[-1][1]:
            cells[-1] = cells[-1][0], max(last, cells[-1][1]), [*cells[-1][2], run]
        else:
            cells.append((first, last, [run]))
    return cells


def _touched(columns: list[ColumnExtent], run: Run) -> tuple[int, int]:
    touched = [n for n, column in enumerate(columns) if run.overlaps(column.left, column.right)]
    nearest = min(range(len(columns)), key=lambda n: abs(columns[n].sample.centre - run.centre))
    return (touched[0], touched[-1]) if touched else (nearest, nearest)


def _span(
    canvas: Canvas, columns: list[ColumnExtent], cell: list[Run], room: range, first: int, last: int
) -> tuple[int, int]:
    """The columns within `room` that a cell covers, by the rules around it or by its centre."""
    run, centres = cell[0], [(column.left + column.right) / 2 for column in columns]
    if len(columns) > 1 and canvas.walls(columns[0].sample, centres[0], centres[1]):
        reached = [n for n in room if not canvas.walls(run, *sorted((run.centre, centres[n])))]
        return (reached[0], reached[-1]) if reached else (first, last)
    centred = [
        (start, end)
        for start in range(room.start, first + 1)
        for end in range(last, room.stop)
        if abs((centres[start] + centres[end]) / 2 - run.centre) < 1.5 * run.size
    ]
    flush = abs(run.left - columns[first].left) < 1 and abs(run.centre - centres[first]) > 1
    if centred and not (flush and first == last):
        return max(centred, key=lambda span: span[1] - span[0])
    return (first, room.stop - 1) if last > first else (first, last)
