"""A table held whole, so that it can be read down or across."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from specsift.document.table import SheetRow


class Slot(Struct, frozen=True, gc=False, eq=False):
    """A cell's text and place. A cell that spans columns is the same object in each."""

    text: str
    number: int
    column: int


Line = Sequence[Slot]


def grid_from(rows: Iterable[SheetRow]) -> list[Line]:
    """The rows as `compacted` lines of one length."""
    gathered = list(rows)
    width = max((len(row.cells) for row in gathered), default=0)
    lines: list[Line] = []
    for row in gathered:
        line: list[Slot] = []
        for column in range(width):
            is_joined = column and column in row.joined
            line.append(line[-1] if is_joined else Slot(row.cell(column), row.number, column))
        lines.append(line)
    return compacted(lines)


def compacted(lines: Sequence[Line]) -> list[Line]:
    """The lines without blank columns, and those whose cells all span from the left."""
    columns = turned(lines)
    kept = [
        column
        for before, column in zip([None, *columns], columns, strict=False)
        if any(slot.text and (not before or slot is not before[n]) for n, slot in enumerate(column))
    ]
    return turned(kept) or [() for _ in lines]


def turned(lines: Sequence[Line]) -> list[Line]:
    """The rows as columns."""
    return list(zip(*lines, strict=True))


def own_cells(line: Line) -> list[Slot]:
    """A line's cells that are not blank, each once."""
    return [slot for slot in dict.fromkeys(line) if slot.text]
