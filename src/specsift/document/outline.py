"""A subtree flattened into text cells, so that readers work on lists and not on the DOM."""

from turbohtml import Element, Text

_SKIPPED = frozenset("script style svg noscript select textarea template iframe nav".split())
BLOCK_TAGS = frozenset(
    "address article aside blockquote br button caption center dd details div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre section "
    "summary table tbody td tfoot th thead tr ul".split()
)


class Outline:
    """The non-blank text nodes ("cells") under an element, and the elements around them.

    Cell `c` has the raw text `texts[c]` and lies directly in element `owners[c]`. Element `e` is
    `elements[e]`, with `tags[e]` and `parents[e]`, and holds cells `starts[e]` up to `ends[e]`.
    Elements are numbered in document order; the root is 0 and its own parent.
    """

    def __init__(self, root: Element) -> None:
        self.texts: list[str] = []
        self.owners: list[int] = []
        self.elements = [root]
        self.tags = [root.tag]
        self.parents = [0]
        self.starts = [0]
        self.ends = [0]
        self._spaced: set[int] = set()
        self._broken: set[int] = set()
        self._walk(root, 0)

    def _walk(self, element: Element, me: int) -> None:
        texts = self.texts
        for child in element:
            if type(child) is Text:
                text = child.data
                if text.isspace():
                    self._spaced.add(len(texts))
                else:
                    texts.append(text)
                    self.owners.append(me)
            elif type(child) is Element and (tag := child.tag) not in _SKIPPED:
                number = len(self.tags)
                self.elements.append(child)
                self.tags.append(tag)
                self.parents.append(me)
                self.starts.append(len(texts))
                self.ends.append(0)
                self._walk(child, number)
                if tag in BLOCK_TAGS:
                    self._broken.update((self.starts[number], len(texts)))
        self.ends[me] = len(texts)

    def text(self, start: int, end: int) -> str:
        """Cells `start` up to `end` as a reader sees them, lines joined by newlines."""
        lines = [""]
        for cell in range(start, end):
            if cell in self._broken:
                lines.append("")
            lines[-1] += " " * (cell in self._spaced) + self.texts[cell]
        return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))
