"""An outline of a few sibling nodes, with no boilerplate left out."""

from collections.abc import Iterable, Sequence

from turbohtml import Element, Node, Text

from specsift.document.outline import (
    _BLOCK,
    _BREAK,
    _INLINE,
    _LEAF,
    _ROLES,
    GLUED,
    LINE,
    SPACE,
    Outline,
)

__all__ = ["Excerpt", "Node", "Text"]

# No record nests deeper, and this keeps the walk far from Python's limit on recursion.
_MAX_DEPTH = 100


class Excerpt(Outline):
    """The cells of some nodes, under a root of no meaning.

    A page's outline drops footers and rows of linked pictures. In a record these are content.
    """

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._nodes = nodes
        super().__init__(Element("div"))

    def path_of(self, element: Element) -> str:
        """The absolute XPath of any element. Asked in document order, it takes constant time."""
        return self._locate(element)[0]

    def _flatten(self, root: Element) -> None:
        self._add(self._nodes, 0, GLUED)
        self.ends[0] = len(self.texts)

    def _add(self, nodes: Iterable[Node], parent: int, gap: int) -> int:
        """Add the nodes that follow a gap, and return the gap that follows them."""
        texts, depth = self.texts, self.depths[parent] + 1
        for node in nodes:
            if type(node) is Text:
                if (text := node.data).isspace():
                    gap = gap or SPACE
                else:
                    texts.append(text)
                    self.owners.append(parent)
                    self.gaps.append(gap)
                    gap = GLUED
            elif type(node) is Element:
                role = _ROLES.get(tag := node.tag, _INLINE)
                if role in (_BLOCK, _BREAK):
                    gap = LINE
                if role >= _BREAK:
                    continue
                me = len(self.tags)
                self.elements.append(node)
                self.tags.append(tag)
                self.parents.append(parent)
                self.depths.append(depth)
                self.starts.append(len(texts))
                self.ends.append(len(texts))
                if role != _LEAF and depth < _MAX_DEPTH:
                    gap = self._add(node, me, gap)
                    gap = LINE if role == _BLOCK else gap
                    self.ends[me] = len(texts)
        return gap
