"""A subtree flattened into text cells, so that readers work on lists and not on the DOM."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from turbohtml import Element, Text

from specsift.document.icons import icon_word
from specsift.document.noise import FRAME_DEPTH, is_frame, is_noise, suspects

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
_TWO_LABELS = re.compile(r"[:\uff1a][^\0\n:\uff1a]*+\n[^\0:\uff1a]*+[:\uff1a]")
_SUPERSCRIPTS = str.maketrans("0123456789-+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺")
# Stand-ins for a cell's end and a kept line break; neither is white space to `str.split`.
_CELL_END, _KEPT_BREAK = "\0", "\1"


class TooDeep(ValueError):
    """The elements nest deeper than `MAX_DEPTH`."""


class Outline:
    """The non-blank text nodes ("cells") under an element, and the elements around them.

    Cell `c` has the raw text `texts[c]`, lies directly in element `owners[c]`, and follows a gap
    of kind `gaps[c]`. Element `e` is `elements[e]`, with `tags[e]`, `parents[e]` and `depths[e]`,
    and holds cells `starts[e]` up to `ends[e]`. Elements are numbered in document order; the root
    is 0 and its own parent. Menus, footers, tooltips and footnote marks are left out, and a tick
    or cross that stands for a value is a cell saying `yes` or `no`.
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

    def _flatten(self, root: Element) -> None:
        # Every node of every page passes here, hence one loop over local names, and few calls.
        texts, owners, gaps = self.texts, self.owners, self.gaps
        elements, tags, parents, depths = self.elements, self.tags, self.parents, self.depths
        starts, ends, role_of, doubtful = self.starts, self.ends, _ROLES.get, suspects(root)
        unfinished: list[tuple[Iterator[object], int]] = []
        children: Iterator[object] = iter(root)
        gap, count, me, last, depth = GLUED, 0, 0, 0, 1
        while True:
            for child in children:
                if type(child) is Text:
                    text = child.data
                    if text.isspace():
                        gap = gap or SPACE
                    else:
                        texts.append(text)
                        owners.append(me)
                        gaps.append(gap)
                        gap = GLUED
                        count += 1
                elif type(child) is Element:
                    tag = child.tag
                    role = role_of(tag, _INLINE)
                    if role >= _BREAK:
                        if role == _BREAK:
                            gap = PARAGRAPH if gap >= LINE or tag == "hr" else LINE
                        continue
                    if child in doubtful and is_noise(child, texts[-1] if texts else ""):
                        continue
                    if depth <= FRAME_DEPTH and role == _BLOCK and is_frame(child):
                        continue
                    last = len(tags)
                    elements.append(child)
                    tags.append(tag)
                    parents.append(me)
                    depths.append(depth)
                    starts.append(count)
                    ends.append(count)
                    if role != _LEAF:
                        if role and gap < LINE:
                            gap = LINE
                        unfinished.append((children, role))
                        children, me, last = iter(child), last, 0
                        if (depth := depth + 1) > MAX_DEPTH:
                            raise TooDeep
                        break
            else:
                if starts[me] == count:
                    holder = me if tags[me] in _VALUE_CELLS else 0
                elif last and starts[last] == count == starts[me] + 1:
                    holder = last if self._awaits_icon(me, last) else 0
                else:
                    holder = 0
                if holder and self._add_icon(holder, gap):
                    gap, count = SPACE, count + 1
                ends[me] = count
                if not unfinished:
                    return
                children, role = unfinished.pop()
                if role and gap < LINE:
                    gap = LINE
                last, me, depth = me, parents[me], depth - 1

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
        if not _TWO_LABELS.search(_CELL_END.join(self.texts)):
            return []
        return [
            cell
            for cell, text in enumerate(self.texts)
            if _TWO_LABELS.search(text) and len(_LABELLED_LINE.findall("\n" + text)) > 1
        ]

    @cached_property
    def _written(self) -> list[str]:
        """Each cell after its gap, with white space collapsed."""
        texts = self.texts.copy()
        for cell in self.multiline:
            texts[cell] = texts[cell].strip().replace("\n", _KEPT_BREAK)
        if "sup" in self.tags:
            for cell, owner in enumerate(self.owners):
                if self.tags[owner] == "sup" and len(texts[cell]) < len("-10 "):
                    texts[cell] = texts[cell].translate(_SUPERSCRIPTS)
        plain = " ".join(_CELL_END.join(texts).split())
        if not plain.isascii() and not plain.replace(_CELL_END, "").isprintable():
            plain = _INVISIBLE.sub("", plain)
        cells = plain.replace(_KEPT_BREAK, "\n").split(_CELL_END)
        return [_GAP_TEXT[gap] + cell for gap, cell in zip(self.gaps, cells, strict=False)]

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


def tidy(text: str) -> str:
    """`text` without empty lines and runs of spaces."""
    if "\n" not in (text := text.strip()):
        return " ".join(text.split())
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))
