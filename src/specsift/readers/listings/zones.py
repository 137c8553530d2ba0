"""The parts of a page that hold no listing: menus, carousels, side boxes and hidden copies."""

import re
from itertools import islice

from specsift.document import Element
from specsift.document.regions import LinkTree
from specsift.readers.listings.styles import is_hidden, style_of

_BY_TAG = {"nav": "menu", "header": "menu", "footer": "menu", "aside": "aside", "dialog": "menu"}
_BY_ROLE = {
    **dict.fromkeys(("navigation", "menu", "menubar", "banner", "contentinfo", "dialog"), "menu"),
    "complementary": "aside",
}
_NAMED = frozenset(("menu", "carousel", "aside", "advert"))
# A box with more than this share of a page's elements is its content ...
_CONTENT = 0.5
# ... and so is a column that takes most of a twelve-column layout.
_WIDE = re.compile(r"(?<!\S)(?:col-(?:md-|lg-)?|span|large-|grid_)(?:8|9|10)(?!\S)")
# A box's heading is a few elements with a few words, and stands this close before its content.
_HEADING_SIZE, _HEADING_LENGTH, _HEADING_REACH = 8, 70, 4


class Zones:
    """Tells in which of "menu", "carousel", "aside", "advert" and "hidden" an element lies."""

    def __init__(self, tree: LinkTree) -> None:
        self._tree = tree
        self._known: dict[Element, frozenset[str]] = {tree.root: frozenset()}
        # What holds the page's heading is the page, even if it is named for its sidebar.
        for landmark in map(tree.root.select_one, ("h1", "main, [role=main]")):
            around = landmark.ancestors if landmark and not landmark.closest("nav") else ()
            self._known |= {e: frozenset() for e in around if type(e) is Element}
        self._has_landmark = len(self._known) > 1

    def of(self, element: Element) -> frozenset[str]:
        """The zones that the element or one around it begins."""
        unknown = []
        while element not in self._known and type(parent := element.parent) is Element:
            unknown.append(element)
            element = parent
        zones = self._known.get(element, frozenset())
        for element in reversed(unknown):
            self._known[element] = zones = zones | self._own(element)
        return zones

    def around(self, element: Element) -> frozenset[str]:
        """The zones of an element's parent."""
        parent = element.parent
        return self.of(parent) if type(parent) is Element else frozenset()

    def _own(self, element: Element) -> set[str]:
        zones = {"hidden"} if is_hidden(element) else set()
        zones |= self._named(element)
        if zone := _BY_TAG.get(element.tag) or _BY_ROLE.get(element.attr("role") or ""):
            zones.add(zone)
        if self._is_headed_aside(element):
            zones.add("aside")
        return zones

    def _named(self, element: Element) -> frozenset[str]:
        """The zones in an element's names. Content may be named for the sidebar beside it."""
        style = style_of(element, self._tree.words)
        named = style & _NAMED
        if (not named and "filter" not in style) or element.attr("id") in ("main", "content"):
            return frozenset()
        share = self._tree.size(element) / self._tree.size(self._tree.root)
        if share > _CONTENT or _WIDE.search(element.attr("class") or ""):
            # Menus are often most of a page, but one with a heading has its content elsewhere.
            return named & ({"carousel", "menu"} if self._has_landmark else {"carousel"})
        is_filter = "filter" in style and "tile" not in style and share < _CONTENT / 2
        return named | {"menu"} if is_filter else named

    def _is_headed_aside(self, element: Element) -> bool:
        """Whether words such as "Recently viewed" stand before an element, or open it."""
        before = (n for n in islice(element.previous_siblings, _HEADING_REACH))
        opening = (n for n in islice(element, _HEADING_REACH))
        for nodes in (before, opening):
            heading = next((node for node in nodes if type(node) is Element), None)
            if (
                heading is not None
                and self._tree.size(heading) <= _HEADING_SIZE
                and heading.tag not in ("h1", "script", "style", "select", "a", "li")
                and len(text := heading.text.strip()) <= _HEADING_LENGTH
                and self._tree.words.phrases("listings", "headings", "aside").within(text)
                and not heading.select_one("select, button, input, h1, li")
                and not self._tree.words.phrases("listings", "pager", "sorting").within(text)
            ):
                return True
        return False
