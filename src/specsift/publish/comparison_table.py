"""A comparison on a terminal."""

from collections.abc import Iterator
from typing import BinaryIO

from rich import box
from rich.table import Table
from rich.text import Text

from specsift.publish.comparison import ABSENT, LEGEND, MARKS, sections, text_for_people
from specsift.publish.console import plain, show, width_of
from specsift.records import Cell, Comparison, Row

# Narrower columns than this break most values, so further products go to another table.
_MIN_COLUMN, _LABEL_COLUMN = 16, 26


def write_table(comparison: Comparison, stream: BinaryIO, trace: bool) -> None:
    """Write the products side by side, as many to a table as the width allows."""
    total = len(comparison.titles)
    most = max(2, (width_of(stream) - _LABEL_COLUMN) // _MIN_COLUMN)
    step = -(-total // -(-total // most)) if total else 1
    tables = (_table(comparison, slice(n, n + step), trace) for n in range(0, total, step))
    show([*tables, plain(LEGEND, "dim")], stream)


def _table(comparison: Comparison, products: slice, trace: bool) -> Table:
    table = Table(box=box.ROUNDED)
    table.add_column(overflow="fold", max_width=_LABEL_COLUMN)
    for title in comparison.titles[products]:
        table.add_column(plain(title), overflow="fold")
    for section, rows in sections(comparison):
        if section:
            table.add_row(plain(section, "bold magenta"))
        for row in rows:
            style = "yellow" if row.agreement == "differs" else ""
            label = plain(f"{MARKS[row.agreement]:1} ", style or "dim") + plain(row.label, "cyan")
            cells = (Text("\n").join(_lines(row, c, style, trace)) for c in row.cells[products])
            table.add_row(label, *cells)
        table.add_section()
    return table


def _lines(row: Row, cell: Cell | None, style: str, trace: bool) -> Iterator[Text]:
    yield plain(text_for_people(row, cell), style) if cell else plain(ABSENT, "dim")
    for spec in cell.specs if cell and trace else ():
        if spec.where:
            yield plain(f"{spec.key}: {spec.value}\n{spec.where}", "dim")
