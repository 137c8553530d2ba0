"""A page as a run of phrases, with the strength of each boundary between them.

A phrase is a text cell, or the part of one before or after a separator. Any key and any value is
a range of phrases, so that what is known of ranges comes from running totals, not from the DOM.
"""

from functools import cached_property
from itertools import repeat

import numpy as np

from specsift.document import LINE, PARAGRAPH, Outline, tidy
from specsift.knowledge.words import Words
from specsift.readers.specs import separators
from specsift.scoring.arrays import Floats, Ints, integers

# Tags that play alike share a number; 0 is any other tag.
TAG_KINDS = (
    "",
    "div section article",
    "span font",
    "td",
    "th",
    "tr",
    "table tbody thead",
    "dt",
    "dd",
    "dl",
    "li",
    "ul ol",
    "p",
    "b strong",
    "h1",
    "h2 h3",
    "h4 h5 h6 caption legend summary",
    "a",
    "button",
    "label",
    "em i u small sup sub",
    "img",
    "input",
    "form",
)
TAG = {tag: kind for kind, tags in enumerate(TAG_KINDS) for tag in tags.split()}
# In place of a tag, where a text stands bare among its siblings.
BARE = len(TAG_KINDS)

# The columns of `Phrases.totals`: characters by class, then facts about whole phrases.
OTHER, SPACES, SMALL, CAPITALS, WIDE, DIGITS, CURRENCY, STOPS, COMMAS, MARKS = range(10)
LENGTH, PHRASES, LINES, COLONS, LINKED, IMAGES, LINKS, INPUTS, BUTTONS, HEADINGS = range(10, 20)
COLUMNS = 20
# Counting takes some 30 bytes a character.
_CHARACTERS_AT_ONCE = 2**20

# The rows of `Phrases.inside`.
ENCLOSING = ("a", "button", "b", "h1", "h2", "h4")
IN_LINK, IN_BUTTON, IN_BOLD, IN_TITLE, IN_HEADING, IN_SUBHEADING = range(len(ENCLOSING))

# Boundaries in one element, from the strongest: empty line, line, inline tag, list mark, colon.
RANKS = 8
_INLINE_RANK = 2
_CUT_RANK = {separators.NEWLINE: 1, separators.LIST: 3, separators.COLON: 4, separators.DASH: 4}
_GAP_RANK = np.array([_INLINE_RANK, _INLINE_RANK, 1, 0])


def _character_classes() -> Ints:
    """The class of each code point up to the Han ideographs, the last standing for all above."""
    characters = np.arange(0x3042, dtype=np.uint32).view("U1")
    classes = np.where(np.strings.isalpha(characters), SMALL, OTHER)
    classes[np.strings.isupper(characters)] = CAPITALS
    classes[np.strings.isdigit(characters)] = DIGITS
    classes[-1] = WIDE
    marks = {SPACES: " \n", CURRENCY: "$€£¥₽₹₺₴₸₩", STOPS: ".。", COMMAS: ",;、", MARKS: "!?"}
    for kind, members in marks.items():
        classes[list(map(ord, members))] = kind
    return classes


_CLASSES = _character_classes()
_ENCLOSING_ROW = np.full(BARE, len(ENCLOSING))
_ENCLOSING_ROW[[TAG[tag] for tag in ENCLOSING]] = range(len(ENCLOSING))
# Elements of other kinds are counted under `PHRASES`, which is written over.
_COUNTING_COLUMN = np.full(BARE, PHRASES)
_COUNTING_COLUMN[[TAG["img"], TAG["a"], TAG["input"]]] = IMAGES, LINKS, INPUTS


def one_hot(tags: str) -> Floats:
    """A row for each of the tags (`text` for bare text), with 1 in the column of its kind."""
    return np.eye(BARE + 1, dtype=np.float32)[[TAG.get(tag, BARE) for tag in tags.split()]]


class PagePhrases:
    """Phrase `p` lies between boundaries `p` and `p + 1`; all arrays go by boundary.

    - `offset`: its place in the outline's plain text; `cell`: the cell that follows it.
    - `level`: the lower, the more it separates. The page's two ends have -1.
    - `gap`, `separator`: the white space and the punctuation at it.
    - `parent`: the element that holds both sides; `left` and `right`: its children on either
      side, or -1 for bare text.
    - `sibling_start`, `sibling_end`: the nearest boundary at least as strong, before and after.
    - `row_end`: the next stronger boundary.
    - `totals`: running totals of each column; `inside`: the tags around the phrase that follows.
    """

    def __init__(self, outline: Outline, words: Words) -> None:
        self.outline, self.words = outline, words
        self.starts, self.ends, self.parents, self.depths = map(
            integers, (outline.starts, outline.ends, outline.parents, outline.depths)
        )
        # The last entry serves index -1, which stands for bare text.
        kinds = bytes(map(TAG.get, outline.tags, repeat(0))) + bytes([BARE])
        self.kinds = np.frombuffer(kinds, np.uint8).astype(np.int64)
        self.owners = integers([*outline.owners, 0])
        (
            self.offset,
            self.cell,
            self.level,
            self.gap,
            self.separator,
            self.parent,
            self.left,
            self.right,
        ) = self._cut(self._cell_boundaries())
        self.count = len(self.offset) - 1
        self.owner = self.owners[self.cell]
        # The boundary at or after the start of each cell.
        self.boundary_of = self.cell.searchsorted(np.arange(len(self.owners)))
        self.sibling_start, self.sibling_end, self.row_end = _siblings(self.level.tolist())
        self.inside = self._inside()
        self.totals = self._totals()

    @cached_property
    def title(self) -> str:
        """The text of the page's first `h1`."""
        outline = self.outline
        return outline.content(outline.tags.index("h1")) if "h1" in outline.tags else ""

    def extent(self, element: int) -> tuple[int, int]:
        """The boundaries before and after the element's phrases."""
        outline, boundary = self.outline, self.boundary_of
        return boundary.item(outline.starts[element]), boundary.item(outline.ends[element])

    def text(self, start: int, end: int) -> str:
        """Phrases `start` up to `end`, lines joined by newlines."""
        return tidy(self.outline.plain[self.offset.item(start) : self.offset.item(end)])

    def holder(self, start: int, end: int) -> int:
        """The element that begins at `start` and holds the phrases, or the one around them."""
        outline, last_cell = self.outline, self.cell.item(end - 1)
        element: int = self.right.item(start)
        if element < 0:
            element = self.parent.item(start)
        while outline.ends[element] <= last_cell:
            element = outline.parents[element]
        return element

    def sums(self, starts: Ints, ends: Ints) -> Floats:
        """Each column's sum over each range of phrases, a column to a row."""
        totals = self.totals
        return (totals.take(ends, 0) - totals.take(starts, 0)).T.astype(np.float32, order="C")

    def _cell_boundaries(self) -> Ints:
        cells = len(self.owners)
        # Innermost first, so that the outermost element at each boundary is assigned last.
        filled = (self.ends > self.starts).nonzero()[0][:0:-1]
        left, right = np.zeros((2, cells), np.int64) - 1
        left[self.ends[filled]] = filled
        right[self.starts[filled]] = filled
        parent = np.where(right < 0, self.owners, self.parents[right])
        gap = integers([*self.outline.gaps, PARAGRAPH]).copy()
        level = self.depths[parent] * RANKS + _GAP_RANK[gap]
        level[0] = level[-1] = -1
        gap[0] = PARAGRAPH
        offset = integers(self.outline.offsets)
        return np.array([offset, np.arange(cells), level, gap, 0 * gap, parent, left, right])

    def _cut(self, table: Ints) -> Ints:
        """The cells' boundaries and those at separators, each separator staying with its key."""
        offset, _, level, _, separator, *_ = table
        outline = self.outline
        plain, offsets = outline.plain, outline.offsets
        cuts, merged = [], []
        for cell, at, reason in separators.find_cuts(outline):
            trailing = offsets[cell + 1] - at < 2 and not plain[at : offsets[cell + 1]].strip()
            leading = cell and at - offsets[cell] < 6 and len(plain[offsets[cell] : at].strip()) < 2
            if reason == separators.COLON and trailing:
                if leading and cell + 1 < len(outline.texts):
                    merged.append(cell)
                    if level[cell] < level[cell + 1]:
                        table[2:, cell + 1] = table[2:, cell]
                    table[6, cell + 1] = table[6, cell]
                separator[cell + 1] = reason
            elif reason == separators.COLON and leading:
                offset[cell], separator[cell] = at, reason
            else:
                owner = outline.owners[cell]
                strength = outline.depths[owner] * RANKS + _CUT_RANK[reason]
                gap = LINE if reason == separators.NEWLINE else 0
                cuts.append((at, cell, strength, gap, reason, owner, -1, -1))
        if merged:
            table = np.delete(table, merged, axis=1)
        if cuts:
            table = np.concatenate([table, np.array(cuts).T], axis=1)
            table = table.take(table[0].argsort(kind="stable"), 1)
        return table

    def _inside(self) -> Ints:
        cells, rows = len(self.owners), len(ENCLOSING) + 1
        row = _ENCLOSING_ROW[self.kinds[:-1]] * cells
        opened = np.bincount(row + self.starts, minlength=rows * cells)
        opened -= np.bincount(row + self.ends, minlength=rows * cells)
        inside: Ints = np.minimum(opened.cumsum().reshape(rows, cells)[:-1].take(self.cell, 1), 1)
        return inside

    def _totals(self) -> Ints:
        size = self.count + 1
        plain, lengths = self.outline.plain, self.offset[1:] - self.offset[:-1]
        counted = (self.boundary_of[self.starts] + 1) * COLUMNS + _COUNTING_COLUMN[self.kinds[:-1]]
        table = np.bincount(counted, minlength=size * COLUMNS)[: size * COLUMNS]
        for start in range(0, len(plain), _CHARACTERS_AT_ONCE):
            text = plain[start : start + _CHARACTERS_AT_ONCE]
            within = np.minimum(np.maximum(self.offset - start, 0), len(text))
            slots = np.arange(COLUMNS, len(table), COLUMNS).repeat(within[1:] - within[:-1])
            points = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
            slots += _CLASSES.take(points, mode="clip")
            table += np.bincount(slots, minlength=len(table))
        table = table.reshape(size, COLUMNS)
        own, inside = table[1:], self.inside[:, :-1]
        own[:, LENGTH] = lengths - own[:, SPACES]
        own[:, PHRASES] = 1
        own[:, LINES] = self.gap[1:] >= LINE
        own[:, COLONS] = self.separator[1:] == separators.COLON
        own[:, LINKED] = own[:, LENGTH] * inside[IN_LINK]
        own[:, BUTTONS] = inside[IN_BUTTON]
        own[:, HEADINGS] = inside[IN_TITLE] | inside[IN_HEADING] | inside[IN_SUBHEADING]
        return table.cumsum(axis=0)


def _siblings(levels: list[int]) -> Ints:
    """For each boundary: the last and the next whose level is at most its own; the next below."""
    count = len(levels)
    before, at_most, below = [0] * count, [count - 1] * count, [count - 1] * count
    for boundary in range(count - 2, 0, -1):
        level, after = levels[boundary], boundary + 1
        while levels[after] > level:
            before[after] = boundary
            after = below[after]
        at_most[boundary] = after
        if levels[after] == level:
            before[after] = boundary
            after = below[after]
        below[boundary] = after
    return integers(before + at_most + below).reshape(3, count)
