"""Data regions: runs of like subtrees, each with a link.

After Maruščák and Vojtáš, as told in Dědek (2009), section 4.1: the tree is searched breadth
first, and subtrees are compared by the edit distance of their tags, read as a string.
"""

import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct
from rapidfuzz.distance import Levenshtein
from turbohtml import Element

from specsift.document.page import Page

#: Subtrees this alike are of one kind. `python -m benchmarks listings --fit` shows why.
ALIKE = 0.5
# Subtrees with no class in common must be this much more alike.
_OTHERWISE_NAMED = 0.35
# Two records differ within their first tags if at all, and this bounds the cost of comparing.
_SHAPE_LENGTH = 200
# Cousins are of few kinds. Only the latest are compared with, which keeps the search linear.
_KINDS = 12
# These come and go within like records, or come by the hundred.
_SHAPELESS = frozenset(
    "br circle defs g input line link meta option path polygon polyline rect script source style "
    "title use wbr".split()
)
_NO_CODE = " "
_PICTURES = "img, picture, [style*='url('], [data-bg], [data-src]"
_LEADS_NOWHERE = ("javascript:", "mailto:", "tel:", "data:", "about:")
# Rows are named by turns, as in "odd" and "even", so their classes say nothing of their kind.
_ROWS = frozenset(("tr", "td", "li"))
_DIGITS = re.compile(r"\d+")


class Region(Struct, frozen=True):
    """Like subtrees at one depth, in document order: siblings, or cousins if a grid has rows."""

    members: list[Element]
    #: The tags from the body down to a member, as in `div/ul/li`.
    path: str


def target_of(link: Element) -> str | None:
    """A link's address as written, unless it runs a script or stays on the page."""
    href = (link.attr("href") or "").strip()
    if not href or href[:11].lower().startswith(_LEADS_NOWHERE) or "{{" in href or "${" in href:
        return None
    # Only a router's fragments name other pages.
    return None if href[0] == "#" and not href.startswith(("#/", "#!/")) else href


def classes_of(element: Element) -> frozenset[str]:
    """An element's class names without their numbers, so that `row-1` is `row-2`."""
    return _unnumbered(element.attr("class") or "")


class LinkTree:
    """The elements of a page that hold links, with the place and the shape of each."""

    def __init__(self, page: Page) -> None:
        self.words = page.words
        self.root = page.select_one("body") or Element("body")
        elements = [self.root, *self.root.select("*")]
        self._starts = dict(zip(elements, range(len(elements)), strict=True))
        self._codes = "".join(map(_code, [element.tag for element in elements]))
        self._pictures = [self._starts[picture] for picture in self.root.select(_PICTURES)]
        self._ends = {self.root: len(elements)}
        self._branches: dict[Element, list[Element]] = {self.root: []}
        #: The links that lead somewhere, in document order.
        self.links = [link for link in self.root.select("a[href]") if target_of(link)]
        for link in self.links:
            self._attach(link)
        self.links = [link for link in self.links if link in self._branches]

    def regions(self, is_open: Callable[[Element], bool], alike: float = ALIKE) -> Iterator[Region]:
        """Every region, the shallowest first. An element without its like is a region of one.

        The search goes on inside the elements for which `is_open` is true when it gets there.
        """
        queue = deque([("", [self.root])])
        while queue:
            path, parents = queue.popleft()
            cousins = defaultdict(list)
            for parent in filter(is_open, parents):
                for child in self._branches[parent]:
                    cousins[child.tag].append(child)
            for tag, elements in cousins.items():
                queue.append((f"{path}{tag}/", elements))
                for kind in self._kinds(elements, alike):
                    yield from (Region(members, path + tag) for members in _families(kind))

    def branches(self, element: Element) -> list[Element]:
        """The children of an element that are links or hold one."""
        return self._branches.get(element, [])

    def start(self, element: Element) -> int:
        """An element's number in document order."""
        return self._starts.get(element, 0)

    def end(self, element: Element) -> int:
        """The number that follows those of an element's descendants."""
        unknown = []
        while (end := self._ends.get(element)) is None:
            unknown.append(element)
            after = next((n for n in element.next_siblings if type(n) is Element), None)
            if after is not None or type(parent := element.parent) is not Element:
                end = 0 if after is None else self.start(after)
                break
            element = parent
        self._ends.update(dict.fromkeys(unknown, end))
        return end

    def size(self, element: Element) -> int:
        """How many elements a subtree has."""
        return self.end(element) - self.start(element)

    def holds(self, outer: Element, inner: Element) -> bool:
        """Whether `inner` is `outer` or lies in it."""
        return self.start(outer) <= self.start(inner) < self.end(outer)

    def has_picture(self, element: Element) -> bool:
        """Whether an element is or holds a picture, be it a background."""
        first = bisect_left(self._pictures, self.start(element))
        return first < len(self._pictures) and self._pictures[first] < self.end(element)

    def _attach(self, element: Element) -> None:
        chain = [element]
        while chain[-1] not in self._branches:
            if type(parent := chain[-1].parent) is not Element:
                return  # a template's content is not on the page
            chain.append(parent)
        for child, parent in pairwise(chain):
            self._branches.setdefault(child, [])
            self._branches.setdefault(parent, []).append(child)

    def _shape(self, element: Element) -> str:
        start = self._starts[element]
        end = min(self.end(element), start + 4 * _SHAPE_LENGTH)
        return self._codes[start:end].replace(_NO_CODE, "")[:_SHAPE_LENGTH]

    def _kinds(self, elements: list[Element], alike: float) -> list[list[Element]]:
        """The elements, each put with those whose first is most like it, if like enough."""
        if len(elements) == 1:
            return [elements]
        kinds: list[tuple[str, frozenset[str], list[Element]]] = []
        known: dict[tuple[str, frozenset[str]], list[Element]] = {}
        for element in elements:
            shape, names = look = self._shape(element), classes_of(element)
            if (kind := known.get(look)) is None:
                best = alike
                for first, classes, members in kinds[-_KINDS:]:
                    likeness = Levenshtein.normalized_similarity(shape, first)
                    if names != classes and names.isdisjoint(classes) and element.tag not in _ROWS:
                        likeness -= _OTHERWISE_NAMED
                    if likeness >= best:
                        best, kind = likeness, members
                if kind is None:
                    kinds.append((shape, names, kind := []))
                known[look] = kind
            kind.append(element)
        return [members for _, _, members in kinds]


def _families(elements: list[Element]) -> list[list[Element]]:
    """Like cousins, kept apart where they only happen to lie at one depth."""
    families: list[list[Element]] = []
    family: list[Element] = []
    for element in elements:
        if not family or element.parent != family[-1].parent:
            family = next((f for f in families[-_KINDS:] if _are_kin(f[-1], element)), [])
            if not family:
                families.append(family)
        family.append(element)
    return families


def _are_kin(one: Element, other: Element) -> bool:
    """Whether the ancestors of two cousins are named alike, up to the one that they share."""
    left, right = one.parent, other.parent
    while left != right and type(left) is Element and type(right) is Element:
        ours, theirs = classes_of(left), classes_of(right)
        if ours and theirs and ours.isdisjoint(theirs) and left.tag not in _ROWS:
            return False
        left, right = left.parent, right.parent
    return True


@lru_cache(maxsize=4096)
def _unnumbered(classes: str) -> frozenset[str]:
    return frozenset(_DIGITS.sub("", classes).split())


@lru_cache(maxsize=1024)
def _code(tag: str) -> str:
    """One character for a tag, the same in every process."""
    if tag in _SHAPELESS:
        return _NO_CODE
    return chr(0x100 + int.from_bytes(tag.encode(errors="replace")) % 0xCFFD)
