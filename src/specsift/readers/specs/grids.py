"""Where a page has grids of three or more columns, and what they turn out to give."""

import numpy as np
from msgspec import Struct

from specsift.readers.specs import phrases as ph
from specsift.readers.specs.choice import Pair
from specsift.readers.specs.phrases import TAG, PagePhrases
from specsift.records import Spec, Variant

#: Anything longer in a cell is a sentence.
LONGEST_NAME = 80
# Two rows of three.
_FEWEST_CELLS = 6


class WideTables(Struct):
    """What such tables give, and the ranges of phrases from which no other pair may be taken."""

    specs: list[tuple[int, Spec]] = []
    variants: list[Variant] = []
    claimed: list[tuple[int, int]] = []

    def unclaimed(self, pairs: list[Pair]) -> list[Pair]:
        """The pairs that begin in none of these tables and hold none."""
        if not self.claimed:
            return pairs
        taken = {place for start, end in self.claimed for place in range(start, end)}
        return [pair for pair in pairs if taken.isdisjoint(range(pair.start, pair.end))]


def find_grids(phrases: PagePhrases) -> list[int]:
    """Innermost tables with wide rows, and other elements whose children line up as rows do."""
    kinds, parents, elements = phrases.kinds[:-1], phrases.parents, phrases.outline.elements
    widths = np.bincount(parents[1:], minlength=len(parents))
    rows = (widths > 2).nonzero()[0]
    in_table = kinds[rows] == TAG["tr"]
    tables = set(parents[parents[rows[in_table]]].tolist())
    rows = rows[~in_table & (rows > 0)]
    holders = parents[rows]
    slots = np.bincount(holders, widths[rows])[holders]
    texts = (phrases.ends - phrases.starts)[holders]
    even = (widths[holders] > 1) & (slots == widths[holders] * widths[rows])
    lined_up = set(holders[even & (4 * texts > 3 * slots) & (texts < 2 * slots)].tolist())
    grids = []
    for grid in sorted(tables | lined_up):
        start, end = phrases.extent(grid)
        sums = (phrases.totals[end] - phrases.totals[start]).tolist()
        if sums[ph.PHRASES] < _FEWEST_CELLS or 4 * sums[ph.LINKED] > 3 * sums[ph.LENGTH]:
            continue
        if grid in tables:
            wanted = elements[grid].select_one("table") is None
        else:  # Rows of other elements are more often product tiles or prose than tables.
            terse = sums[ph.LENGTH] < LONGEST_NAME / 3 * sums[ph.PHRASES]
            wanted = terse and sums[ph.DIGITS] and not sums[ph.CURRENCY] and not sums[ph.LINKS]
        if wanted:
            grids.append(grid)
    return grids
