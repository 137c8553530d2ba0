"""Several sources' cells for one row and column, as one."""

from collections import Counter
from collections.abc import Sequence

from specsift.filling.agreement import group_values
from specsift.filling.cells import FilledCell


def merged(cells: Sequence[FilledCell], own: int) -> FilledCell:
    """The value of the first of the row's `own` sources that has one, or else of most others.

    Where the others are evenly divided, the cell stays empty. Each value that differs is doubtful.
    """
    if len(cells) == 1:
        return cells[0]
    stated = [cell.chosen for cell in cells if cell.chosen]
    unsure = [other for cell in cells for other in cell.doubtful]
    groups = group_values([each.value for each in (*stated, *unsure)])
    votes = [*Counter(groups[: len(stated)]).most_common(2), (-1, 0), (-1, 0)]
    if any(cell.chosen for cell in cells[:own]):
        winner = 0
    else:
        winner = votes[0][0] if votes[0][1] > votes[1][1] else -1
    firsts = (at for at, group in enumerate(groups) if at == group != winner)
    return FilledCell(
        stated[winner] if winner >= 0 else None, tuple([*stated, *unsure][at] for at in firsts)
    )
