"""The part of a page around the product's name, where its price and stock are shown."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from specsift.document import Outline
from specsift.knowledge.folding import name_parts
from specsift.knowledge.words import Words

# A price or a buy box sometimes comes before the name, though never by more cells than this ...
_CELLS_BEFORE = 60
# ... and galleries and pickers put up to this many between the name and the buy button.
_CELLS_AFTER = 150
# With no name to start from, the offer may lie below the whole of a page's header.
_CELLS_UNANCHORED = 400
_UNSEEN = frozenset(("hidden", "elsewhere"))
_LOWER_WORD = re.compile("[a-z]+")
_STRUCK_TAGS = frozenset(("s", "del", "strike"))


class Vicinity:
    """The cells `start` up to `end` around `anchor`, the cell that shows the product's name."""

    def __init__(self, outline: Outline, anchor: int | None, words: Words) -> None:
        self.outline, self.words = outline, words
        self.anchored = anchor is not None
        self.anchor = anchor or 0
        self.start = max(self.anchor - _CELLS_BEFORE, 0)
        reach = _CELLS_AFTER if self.anchored else _CELLS_UNANCHORED
        self.end = min(self.anchor + reach, len(outline.texts))
        self._styles: dict[int, frozenset[str]] = {}
        self._wrappers: dict[int, list[int]] = {}

    def distance(self, cell: int) -> float:
        """How far a cell is from the name: 0 beside it, 1 at the vicinity's edges."""
        if not self.anchored:
            return cell / _CELLS_UNANCHORED
        gap = cell - self.anchor
        return gap / _CELLS_AFTER if gap >= 0 else 0.15 - gap / _CELLS_BEFORE

    def wrappers(self, cell: int) -> list[int]:
        """The elements around a cell, innermost first, short of the one that has the name too."""
        if (around := self._wrappers.get(cell)) is None:
            starts, ends, parents = self.outline.starts, self.outline.ends, self.outline.parents
            around = self._wrappers[cell] = []
            anchor, element = self.anchor, self.outline.owners[cell]
            while element and not starts[element] <= anchor < ends[element]:
                around.append(element)
                element = parents[element]
        return around

    def style(self, element: int) -> frozenset[str]:
        """The lists of the `styles` vocabulary that an element's tag and attributes hit."""
        if (style := self._styles.get(element)) is None:
            attr = self.outline.elements[element].attr
            style = _style_of(attr("class") or "", self.words)
            if name := attr("id") or attr("itemprop"):
                style |= _style_of(name, self.words)
            inline = attr("style")
            if (inline and "line-through" in inline) or self.outline.tags[element] in _STRUCK_TAGS:
                style |= {"struck"}
            if (inline and "display:none" in inline.replace(" ", "")) or attr("hidden") is not None:
                style |= {"hidden"}
            self._styles[element] = style
        return style

    def is_hidden(self, cell: int) -> bool:
        """Whether a cell is hidden, or set among other products."""
        return not all(map(_UNSEEN.isdisjoint, map(self.style, self.wrappers(cell))))

    def holder(self, cell: int, other: int) -> int:
        """The innermost element that holds both cells."""
        outline = self.outline
        element = outline.owners[cell]
        while element and not outline.starts[element] <= other < outline.ends[element]:
            element = outline.parents[element]
        return element

    def cells(self) -> Iterator[int]:
        """Every cell, roughly from the nearest to the furthest."""
        middle = min(self.anchor + _CELLS_BEFORE, self.end)
        before = reversed(range(self.start, self.anchor))
        return chain(range(self.anchor, middle), before, range(middle, self.end))


@lru_cache(maxsize=4096)
def _style_of(names: str, words: Words) -> frozenset[str]:
    # "hidden-xs" and "md:hidden" hide a thing on some screens only; "overflow-hidden" never does.
    whole = names.split()
    index = _style_words(words)
    parts = _LOWER_WORD.findall(names) if names.islower() else name_parts(names)
    kinds = {kind for part in index.keys() & parts for kind in index[part]}
    if not words.terms("offer", "styles", "invisible").isdisjoint(whole):
        kinds.add("hidden")
    return frozenset(kinds)


@lru_cache(maxsize=1)
def _style_words(words: Words) -> dict[str, list[str]]:
    kinds: dict[str, list[str]] = {}
    for kind, names in words.table("offer", "styles").items():
        for word in names if kind != "invisible" else ():
            kinds.setdefault(word, []).append(kind)
    return kinds
