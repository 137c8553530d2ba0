"""A subtree flattened into text cells, so that readers work on lists and not on the DOM."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, compress

from turbohtml import Element, Text

from specsift.document.boilerplate import SITE_MENU_DEPTH, is_boilerplate, is_site_menu, suspects
from specsift.document.hidden import hidden_cells
from specsift.document.icons import icon_word

# The parser flattens a tree at about 512 levels, after which cells come back empty.
MAX_DEPTH = 500

# What lies before a cell: nothing, a space, a line break, or an empty line or rule.
GLUED, SPACE, LINE, PARAGRAPH = range(4)
_GAP_TEXT = ("", " ", "\n", "\n")

_INLINE, _BLOCK, _LEAF, _BREAK, _SKIPPED = range(5)
_ROLES = {
    **dict.fromkeys(
        "address article aside blockquote caption center dd details div dl dt fieldset figcaption "
        "figure footer form h1 h2 h3 h4 h5 h6 header legend li main nav ol p pre section summary "
        "table tbody td tfoot th thead tr ul".split(),
        _BLOCK,
    ),
    **dict.fromkeys(("img", "input", "svg"), _LEAF),
    **dict.fromkeys(("br", "hr"), _BREAK),
    **dict.fromkeys(
        "script style select textarea template iframe meta link source path title".split(),
        _SKIPPED,
    ),
}
_VALUE_CELLS = frozenset(("td", "dd"))
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ue000-\uf8ff]")
# Lines of a text that style sheets show with its own breaks: each begins with a label.
_LABELLED_LINE = re.compile(r"\n[^\n:\uff1a]{1,80}[:\uff1a]")
_SUPERSCRIPTS = str.maketrans("0123456789-+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺")


class TooDeep(ValueError):
    """The elements nest deeper than `MAX_DEPTH`."""


class Outline:
    """The non-blank text nodes ("cells") under an element, and the elements around them.

    Cell `c` has the raw text `texts[c]`, lies directly in element `owners[c]`, and follows a gap
    of kind `gaps[c]`. Element `e` is `elements[e]`, with `tags[e]`, `parents[e]` and `depths[e]`,
    and holds cells `starts[e]` up to `ends[e]`. Elements are numbered in document order; the root
    is 0 and its own parent. Menus, footers, tooltips, footnote marks and what is hidden inside a
    text are left out, and a tick or cross that stands for a value is a cell saying `yes` or `no`.
    """

    def __init__(self, root: Element) -> None:
        self.texts: list[str] = []
        self.owners: list[int] = []
        self.gaps: list[int] = []
        self.elements = [root]
        self.tags = [root.tag]
        self.parents = [0]
        self.depths = [0]
        self.starts = [0]
        self.ends = [0]
        self._paths: dict[Element, tuple[str, int]] = {}
        self._flatten(root)
        joined = {cell for cell, gap in enumerate(self.gaps) if gap < LINE and cell}
        if len(self.texts) > 1 and (hidden := hidden_cells(self, joined)):
            self._remove(hidden)

    def _remove(self, cells: list[int]) -> None:
        """Take out these cells, which are in order. Their elements stay, without text."""
        kept, gaps = [1] * len(self.texts), self.gaps
        for cell in cells:
            if cell + 1 < len(gaps):  # a block that is not shown breaks no line
                is_block = self.tags[owner := self.owners[cell]] == "div"
                is_inner = is_block and self.starts[self.parents[owner]] < cell
                goes_on = is_inner and cell + 1 < self.ends[self.parents[owner]]
                gaps[cell + 1] = GLUED if goes_on else max(gaps[cell], gaps[cell + 1])
            kept[cell] = 0
        self.texts = list(compress(self.texts, kept))
        self.owners = list(compress(self.owners, kept))
        self.gaps = list(compress(gaps, kept))
        renumbered = [0, *accumulate(kept)].__getitem__
        self.starts = list(map(renumbered, self.starts))
        self.ends = list(map(renumbered, self.ends))

    def _flatten(self, root: Element) -> None:
        self._suspects = suspects(root)
        self._walk(root, 0, 1, GLUED)

    def _walk(self, node: Element, me: int, depth: int, gap: int) -> int:
        """Add what element `me` holds at `depth`, after `gap`, and give the gap that it leaves."""
        if depth > MAX_DEPTH:
            raise TooDeep
        # Every node of every page passes here, hence one loop with few calls.
        texts, tags, starts, last = self.texts, self.tags, self.starts, 0
        for child in node:
            if type(child) is Text:
                text = child.data
                if text.isspace():
                    gap = gap or SPACE
                else:
                    texts.append(text)
                    self.owners.append(me)
                    self.gaps.append(gap)
                    gap = GLUED
            elif type(child) is Element:
                tag = child.tag
                role = _ROLES.get(tag, _INLINE)
                if role >= _BREAK:
                    if role == _BREAK:
                        gap = PARAGRAPH if gap >= LINE or tag == "hr" else LINE
                    continue
                if child in self._suspects and is_boilerplate(child, texts[-1] if texts else ""):
                    continue
                if depth <= SITE_MENU_DEPTH and role == _BLOCK and is_site_menu(child):
                    continue
                last, count = len(tags), len(texts)
                self.elements.append(child)
                tags.append(tag)
                self.parents.append(me)
                self.depths.append(depth)
                starts.append(count)
                self.ends.append(count)
                if role == _BLOCK:
                    gap = self._walk(child, last, depth + 1, gap if gap > LINE else LINE)
                    gap = gap if gap > LINE else LINE
                elif role == _INLINE and len(child):
                    gap = self._walk(child, last, depth + 1, gap)
        count = len(texts)
        if starts[me] == count:
            if me and tags[me] in _VALUE_CELLS and self._add_icon(me, gap):
                return SPACE
            return gap
        ends_empty = last and starts[last] == count == starts[me] + 1
        if ends_empty and self._awaits_icon(me, last) and self._add_icon(last, gap):
            gap, count = SPACE, count + 1
        self.ends[me] = count
        return gap

    def _add_icon(self, holder: int, gap: int) -> bool:
        """Give a textless element a cell, if it draws a tick or a cross."""
        if word := icon_word(self.elements[holder]):
            self.texts.append(word)
            self.owners.append(holder)
            self.gaps.append(gap or SPACE)
            self.ends[holder] += 1
        return word is not None

    def _awaits_icon(self, row: int, last: int) -> bool:
        """Whether `row` is a label, and then the textless element `last` where a value would be."""
        return (
            self.tags[row] in ("div", "li", "p")
            and self.tags[last] in ("div", "span", "i", "svg", "img", "p")
            and (self.owners[-1] != row or self.texts[-1].rstrip().endswith(":"))
            and len(self.texts[-1].strip()) > len("yes")
        )

    @cached_property
    def multiline(self) -> list[int]:
        """The cells whose own line breaks count, since several of their lines have a label."""
        return [
            cell
            for cell, text in enumerate(self.texts)
            if "\n" in text
            and (":" in text or "\uff1a" in text)
            and len(_LABELLED_LINE.findall("\n" + text)) > 1
        ]

    @cached_property
    def _written(self) -> list[str]:
        """Each cell after its gap, with white space collapsed."""
        # Most texts need nothing done, and to see that costs far less than splitting them.
        cells = [
            _GAP_TEXT[gap] + (text if text.isprintable() and "  " not in text else _collapsed(text))
            for gap, text in zip(self.gaps, self.texts, strict=True)
        ]
        for cell in self.multiline:
            lines = map(_collapsed, self.texts[cell].strip().split("\n"))
            cells[cell] = _GAP_TEXT[self.gaps[cell]] + "\n".join(lines)
        if "sup" in self.tags:
            for cell, owner in enumerate(self.owners):
                if self.tags[owner] == "sup" and len(self.texts[cell]) < len("-10 "):
                    cells[cell] = cells[cell].translate(_SUPERSCRIPTS)
        return cells

    @cached_property
    def plain(self) -> str:
        """All cells as one text; cell `c` is `plain[offsets[c]:offsets[c + 1]]`."""
        return "".join(self._written)

    @cached_property
    def offsets(self) -> list[int]:
        """Where each cell begins in `plain`, and where the last one ends."""
        return [0, *accumulate(map(len, self._written))]

    def ancestry(self, element: int) -> Iterator[int]:
        """The element and those around it, innermost first, short of the root."""
        while element:
            yield element
            element = self.parents[element]

    def cell_at(self, offset: int) -> int:
        """The cell that holds this place of `plain`."""
        return bisect_right(self.offsets, offset) - 1

    def text(self, start: int, end: int) -> str:
        """Cells `start` up to `end` as a reader sees them, lines joined by newlines."""
        return tidy("".join(self._written[start:end]))

    def content(self, element: int) -> str:
        """The text of all the element's cells."""
        return self.text(self.starts[element], self.ends[element])

    def xpath(self, element: int) -> str:
        """The element's absolute XPath. Asked in document order, it takes constant time."""
        return self._locate(self.elements[element])[0]

    def _locate(self, node: Element) -> tuple[str, int]:
        """An element's path, and its position among the siblings of its tag."""
        if (known := self._paths.get(node)) is None:
            tag, position, parent = node.tag, 1, node.parent
            for sibling in node.previous_siblings:
                if type(sibling) is Element and sibling.tag == tag:
                    if sibling in self._paths:
                        position += self._paths[sibling][1]
                        break
                    position += 1
            # A tag such as Word's `o:p` is no name to XPath.
            name = tag if tag.replace("-", "").isalnum() else f"*[name()={tag!r}]"
            step = name if tag in ("html", "body") else f"{name}[{position}]"
            above = self._locate(parent)[0] if type(parent) is Element else ""
            known = self._paths[node] = f"{above}/{step}", position
        return known


def _collapsed(text: str) -> str:
    """`text` with one space for each run of white space, and without invisible marks."""
    text = " ".join(f"<{text}>".split())[1:-1]
    return text if text.isprintable() else _INVISIBLE.sub("", text)


def tidy(text: str) -> str:
    """`text` without empty lines and runs of spaces."""
    if "\n" not in (text := text.strip()):
        return text if text.isprintable() and "  " not in text else " ".join(text.split())
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))
