"""What a cell becomes in a spreadsheet."""

from specsift.publish.grids import Value
from specsift.records import Cell, Quantity


def cell_value(cell: Cell | None, unit: str | None) -> Value:
    """A bare number if the cell is one quantity in `unit`; else its text, which names its unit."""
    if cell is None:
        return None
    parsed = cell.parsed
    return parsed.value if isinstance(parsed, Quantity) and parsed.unit == unit else cell.text
