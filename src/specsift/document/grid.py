"""Rows and columns, with each spanning cell in every slot that it covers."""

from specsift.document.outline import Outline
from specsift.document.table import SheetRow, Table

# No table of products is wider, and spans beyond it would only fill memory.
MAX_COLUMNS = 100

_SECTIONS = ("thead", "tbody", "tfoot")


def grid_of(outline: Outline, container: int) -> list[list[int]]:
    """The cell elements of a table, or of any element whose children are rows of children.

    All rows are equally long; -1 stands where a row has no cell.
    """
    rows = _rows(outline, container)
    if outline.elements[container].select_one("[colspan], [rowspan]"):
        rows = _spread(outline, rows)
    width = min(max(map(len, rows), default=0), MAX_COLUMNS)
    return [row[:width] + [-1] * (width - len(row)) for row in rows]


def table_of(outline: Outline, container: int, source: str = "") -> tuple[Table, list[list[int]]]:
    """An element's `Table`, whose places are XPaths, and its `grid_of`. Rows count from 0."""
    grid = grid_of(outline, container)
    texts = {cell: outline.content(cell) for cell in {c for row in grid for c in row} - {-1}}
    rows = []
    for number, row in enumerate(grid):
        joined = frozenset(n for n in range(1, len(row)) if row[n] == row[n - 1] != -1)
        cells = ["" if n in joined else texts.get(cell, "") for n, cell in enumerate(row)]
        if any(cells):
            rows.append(SheetRow(number, cells, joined))
    return Table(source, None, iter(rows), locate=lambda n, at: outline.xpath(grid[n][at])), grid


def _spread(outline: Outline, written: list[list[int]]) -> list[list[int]]:
    rows: list[list[int]] = []
    spanning: dict[int, tuple[int, int]] = {}  # By column: the cell, and its last row.
    for number, cells in enumerate(written):
        row = {column: cell for column, (cell, last) in spanning.items() if last >= number}
        column = 0
        for cell in cells:
            while column in row:
                column += 1
            across, down = _span(outline, cell, "colspan"), _span(outline, cell, "rowspan")
            for slot in range(column, min(column + across, MAX_COLUMNS)):
                row[slot] = cell
                spanning[slot] = cell, number + down - 1
        rows.append([row.get(slot, -1) for slot in range(max(row, default=-1) + 1)])
    return rows


def _rows(outline: Outline, container: int) -> list[list[int]]:
    parents, tags = outline.parents, outline.tags
    holders = {container}
    rows: dict[int, list[int]] = {}
    for element in range(container + 1, len(parents)):
        parent = parents[element]
        if parent < container:
            break
        if parent in rows:
            rows[parent].append(element)
        elif parent in holders and tags[element] in _SECTIONS:
            holders.add(element)
        elif parent in holders and tags[element] not in ("caption", "colgroup"):
            rows[element] = []
    return list(rows.values())


def _span(outline: Outline, cell: int, name: str) -> int:
    span = (outline.elements[cell].attr(name) or "").strip()
    return max(int(span), 1) if span.isdecimal() and len(span) < 6 else 1
