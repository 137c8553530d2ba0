"""Tables that are more than keys beside values: of several models, of other products, or across."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from specsift.document import Outline
from specsift.knowledge.folding import words_of
from specsift.normalize import lexicon
from specsift.readers.specs import phrases as ph
from specsift.readers.specs.choice import Pair
from specsift.readers.specs.layouts import GridLayout, Line, layout_of, link_elsewhere
from specsift.readers.specs.naming import Naming, purpose_mask
from specsift.readers.specs.phrases import TAG, PagePhrases
from specsift.records import Spec, Variant
from specsift.tables.wording import clean_key, clean_value

# These tables are read by rule; the figure only ranks them below the judge's surest pairs.
_CONFIDENCE = 0.9
# Anything longer at the head of a line is a sentence.
_LONGEST_NAME = 80
# Two rows of three.
_FEWEST_CELLS = 6
_UNRELATED = purpose_mask("reviews", "others", "comparison")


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


def read_tables(phrases: PagePhrases, names: Naming) -> WideTables:
    """Read every grid of three or more columns that has its keys along one edge."""
    found, outline = WideTables(), phrases.outline
    for container in _grids(phrases):
        if (layout := layout_of(outline, container, phrases.words)) is None:
            continue
        start, end = phrases.extent(container)
        found.claimed.append((start, end))
        purposes = names.around(container).near
        if layout.is_size_chart(phrases.words) or layout.is_muddled():
            continue
        if layout.named is None:
            found.specs += [(start, spec) for spec in _specs(outline, layout, layout.values)]
        elif not _compares(
            phrases, [line[layout.named] for line in layout.values], start, purposes
        ):
            found.variants += _variants(outline, layout, layout.named)
    return found


def _grids(phrases: PagePhrases) -> list[int]:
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
            terse = sums[ph.LENGTH] < _LONGEST_NAME / 3 * sums[ph.PHRASES]
            wanted = terse and sums[ph.DIGITS] and not sums[ph.CURRENCY] and not sums[ph.LINKS]
        if wanted:
            grids.append(grid)
    return grids


def _compares(phrases: PagePhrases, heads: Line, start: int, purposes: int) -> bool:
    """Whether the heads are other products or a forum's, and not models of this page's."""
    forum = phrases.words.phrases("sheets", "columns", "forum")
    if link_elsewhere(phrases.outline, heads) or any(head.text in forum for head in heads):
        return True
    first_words = {(words_of(head.text) or [""])[0] for head in heads}
    if len(first_words) == 1:
        return False
    title = words_of(phrases.title[:_LONGEST_NAME])
    # The page's own product stands beside others that its title does not mention.
    rivals = bool(title) and title[0].isalpha() and title[0] in first_words - {""}
    above = (phrases.text(n, n + 1) for n in range(max(start - 2, 0), start + 1))
    return (
        (rivals and not first_words <= set(title))
        or bool(purposes & _UNRELATED)
        or any(lexicon.describe(text, phrases.words)[lexicon.NON_SPEC_HEADING] for text in above)
    )


def _variants(outline: Outline, layout: GridLayout, named: int) -> Iterator[Variant]:
    for line in layout.values:
        name = " ".join(line[named].text.split())
        if (
            0 < len(name) < _LONGEST_NAME
            and len(set(line)) > 1
            and (specs := tuple(_specs(outline, layout, [line])))
        ):
            yield Variant(name=name, specs=specs)


def _specs(outline: Outline, layout: GridLayout, lines: list[Line]) -> Iterator[Spec]:
    """Each key with its cells in `lines`. A key that spans them is a heading."""
    group = None
    for place, key in enumerate(layout.keys):
        cells = [cell for cell in dict.fromkeys(line[place] for line in lines) if cell.text]
        name, value = clean_key(key.text), clean_value("\n".join(cell.text for cell in cells))
        if cells == [key]:
            group = name
        elif name and value and place != layout.named:
            unit = layout.units[place] if layout.units else key
            if unit != key and unit not in cells and value[-1].isdigit():
                value = f"{value} {clean_value(unit.text)}".strip()
            where = outline.xpath(cells[0].element)
            yield Spec(key=name, value=value, group=group, where=where, confidence=_CONFIDENCE)
