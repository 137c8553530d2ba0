"""Reading a block: each of its rows as a key and a value."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from specsift.document import LINE, Element, Page, ligature_word
from specsift.document.xpath import elements_at
from specsift.knowledge.folding import fold_key
from specsift.knowledge.words import Words
from specsift.readers.specs.separators import LONGEST_KEY
from specsift.readers.wrappers.format import WrapperBlock
from specsift.tables.wording import clean_key, clean_value, is_column_heading

# A colon parts a key from its value, but not in 16:9 or http://.
COLON = re.compile(r"(?<!\d):(?!//)|:(?![\d/])|\uff1a")


class BlockRow(NamedTuple):
    """A pair in the outline's cells `start` up to `end`. `holder` is the value's element."""

    key: str
    value: str
    folded: str
    start: int
    end: int
    holder: int
    group: str | None = None


class BlockReader:
    """Reads blocks from one page. What the outline leaves out, such as menus, has no rows."""

    def __init__(self, page: Page) -> None:
        self.outline = outline = page.outline
        self._root, self._words = page.root, page.words
        self._pairs: dict[tuple[object, ...], BlockRow | None] = {}
        self._numbers = dict(zip(outline.elements, range(len(outline.elements)), strict=True))

    def numbers(self, path: str, context: Element | None = None) -> list[int]:
        """The outline's elements that `path` selects and that have any text."""
        starts, ends = self.outline.starts, self.outline.ends
        found = map(
            self._numbers.get, elements_at(path, self._root if context is None else context)
        )
        return [number for number in found if number is not None and ends[number] > starts[number]]

    def all_of(self, block: WrapperBlock) -> list[BlockRow]:
        """Every pair of the block, be it a specification or not. Raises `PathError`."""
        return self.pairs_in(block, self.numbers(block.row))

    def pairs_in(self, block: WrapperBlock, elements: list[int]) -> list[BlockRow]:
        """The pairs in these elements, each read as one of the block's rows."""
        if block.separator:
            rows = [row for element in elements for row in self._lines(element, block.separator)]
        else:
            stops = [*(self.outline.starts[e] for e in elements[1:]), len(self.outline.texts)]
            pairs = (
                self._known_pair(block, e, stop) for e, stop in zip(elements, stops, strict=False)
            )
            rows = list(filter(None, pairs))
        return self._under_headings(rows, block.heading) if block.heading else rows

    def _known_pair(self, block: WrapperBlock, row: int, next_row: int) -> BlockRow | None:
        """Clusters overlap, and so do a site's wrappers, so one row is asked for many times."""
        ends_at_next = block.key == "." and not block.value
        mark = row, block.key, block.value, ends_at_next and next_row
        if mark not in self._pairs:
            self._pairs[mark] = self._pair(block, row, next_row)
        return self._pairs[mark]

    def _pair(self, block: WrapperBlock, row: int, next_row: int) -> BlockRow | None:
        outline = self.outline
        starts, ends, element = outline.starts, outline.ends, outline.elements[row]
        start, middle, end, within = starts[row], starts[row] + 1, ends[row], row
        if block.key == ".":
            within = outline.parents[row]
            middle, end = end, min(next_row, ends[within])
        elif block.key:
            if not (keys := self.numbers(block.key, element)):
                return None
            start, middle = starts[keys[0]], ends[keys[0]]
        key = outline.text(start, self._before_button(start, middle))
        if block.value:
            if not (values := self.numbers(block.value, element)):
                return None
            middle, end = starts[values[0]], ends[values[-1]]
            value = "\n".join(map(outline.content, values))
        elif middle < end:
            end = self._before_action(middle, end)
            value = outline.text(middle, end)
        else:
            return None
        owner = holder = outline.owners[middle]
        while holder != within and (
            ends[holder] < end or starts[outline.parents[holder]] >= middle
        ):
            if holder == (holder := outline.parents[holder]):
                break
        value = ligature_word(value, outline.elements[owner]) or value
        return _row(key, value, min(start, middle), max(start + 1, end), holder)

    def _before_button(self, start: int, end: int) -> int:
        """Where a key ends, less a button such as "Info" that opens its explanation."""
        outline = self.outline
        if end - start < 2:
            return end
        around = takewhile(
            lambda e: outline.starts[e] > start, outline.ancestry(outline.owners[end - 1])
        )
        return next((outline.starts[e] for e in around if outline.tags[e] == "button"), end)

    def _before_action(self, start: int, end: int) -> int:
        """Where a value ends, less a closing link such as "Learn more"."""
        outline = self.outline
        clickable = end - start > 1 and outline.tags[outline.owners[end - 1]] in ("a", "button")
        actions = self._words.phrases("sheets", "values", "action") if clickable else None
        return end - bool(actions and actions.within(outline.texts[end - 1]))

    def _lines(self, row: int, separator: str) -> Iterator[BlockRow]:
        """A pair for each line that has the separator. A lone pair takes the lines below too."""
        outline = self.outline
        start, end = outline.starts[row], outline.ends[row]
        breaks = [cell for cell in range(start + 1, end) if outline.gaps[cell] >= LINE]
        lines = [
            (first, last, *_split(line, separator))
            for first, last in zip([start, *breaks], [*breaks, end], strict=True)
            for line in outline.text(first, last).split("\n")
        ]
        if lines[0][3] is not None and all(line[3] is None for line in lines[1:]):
            lines = [(start, end, *_split(outline.content(row), separator))]
        for first, last, key, value in lines:
            if value and (pair := _row(key, value, first, last, row)):
                yield pair

    def _under_headings(self, rows: list[BlockRow], path: str) -> list[BlockRow]:
        outline, headings = self.outline, self.numbers(path)
        ends = [outline.ends[heading] for heading in headings]
        titles = [None, *(clean_key(outline.content(heading)) for heading in headings)]
        return [BlockRow(*row[:-1], titles[bisect_right(ends, row.start)]) for row in rows]


def spec_rows(rows: Iterable[BlockRow], block: WrapperBlock, words: Words) -> list[BlockRow]:
    """The rows less those that the block skips, prices, ratings and the columns' titles."""
    unwanted = words.non_spec_labels
    skipped = set(map(fold_key, block.skip))
    return [
        row
        for row in rows
        if row.folded not in skipped
        and (row.folded not in unwanted or row.folded in block.keys)
        and not is_column_heading(row.key, row.value, words)
    ]


def _split(line: str, separator: str) -> tuple[str, str | None]:
    if separator == ":":
        key, *value = COLON.split(line, maxsplit=1)
    else:
        key, *value = line.split(separator, 1)
    return key, value[0] if value else None


def _row(key: str, value: str, start: int, end: int, holder: int) -> BlockRow | None:
    key, value = clean_key(key), clean_value(value)
    usable = value and len(key) <= LONGEST_KEY and any(map(str.isalpha, key))
    return BlockRow(key, value, fold_key(key), start, end, holder) if usable else None
