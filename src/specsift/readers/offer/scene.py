"""The part of a page around the product's name, where its offer is."""

from functools import cached_property, lru_cache

from specsift.document import Element, Page
from specsift.knowledge.words import name_parts, table
from specsift.readers.markup import Markup
from specsift.readers.offer.titles import agreement, agrees, find_title

# An offer lies within this many cells of the name; galleries and choices come between.
_BEFORE, _AFTER = 40, 220
# Markup may list every size as a product, but the main one is among the first.
_MOST_PRODUCTS = 30
# How many ancestors may style a text, and how many may make it part of another product's card.
_STYLE_DEPTH, _CARD_DEPTH = 3, 8
_HIDDEN = '[hidden], [style*="display:none"], [style*="display: none"]'


@lru_cache(maxsize=4096)
def _styles(classes: str | None, name: str | None) -> frozenset[str]:
    parts = set(name_parts(f"{classes or ''} {name or ''}"[:200]))
    lists = table("offer", "styles").items()
    return frozenset([style for style, words in lists if not parts.isdisjoint(words)])


class Scene:
    """A page with its markup, its product's `name`, and the `claim` of the markup about it.

    `anchor` is the cell of the name, or 0 if the page does not show it.
    """

    def __init__(self, page: Page) -> None:
        self.page, self.outline, self.markup = page, page.outline, Markup(page)
        element = page.select_one("title")
        self.title = " ".join(element.text.split()) if element else ""
        titles = [title for title in (self.markup.meta.get("og:title"), self.title) if title]
        named = [(item, item.text("name")) for item in self.markup.products[:_MOST_PRODUCTS]]
        marked = list(dict.fromkeys(name for _, name in named if name))
        self.name, cell = find_title(self.outline, titles, marked)
        self.anchor = cell or 0
        closest = max(marked, key=lambda n: agreement(n, self.name or ""), default=None)
        alone = len(marked) <= 1 and len(named) <= 2
        if not (agrees(closest, self.name) or any(agrees(closest, title) for title in titles)):
            closest = None
        own = [item for item, name in named if (name == closest if name else alone)]
        self.marked = bool(own)
        self.claim = self.markup.claim(own)

    @cached_property
    def nearby(self) -> list[tuple[int, str]]:
        """The cells around the name with their text: those after it, then back from it."""
        texts, anchor = self.outline.texts, self.anchor
        after = range(anchor, min(anchor + _AFTER, len(texts)))
        before = range(anchor - 1, max(anchor - _BEFORE, 0) - 1, -1)
        return [(cell, texts[cell].strip()) for cell in (*after, *before)]

    def ancestors(self, cell: int) -> list[int]:
        """The elements around a cell, from the innermost up to the first that holds the name."""
        outline, found = self.outline, []
        element = outline.owners[cell]
        while element and not outline.starts[element] <= self.anchor < outline.ends[element]:
            found.append(element)
            element = outline.parents[element]
        return found

    def styles(self, element: int) -> frozenset[str]:
        """Which lists of style words the element's class and id draw on."""
        attribute = self.outline.elements[element].attr
        return _styles(attribute("class"), attribute("id"))

    def near_styles(self, cell: int) -> list[frozenset[str]]:
        """The styles of the few elements closest around a cell, innermost first."""
        return [self.styles(element) for element in self.ancestors(cell)[:_STYLE_DEPTH]]

    def is_hidden(self, cell: int) -> bool:
        """Whether the cell is probably not shown until something happens."""
        elements = self.outline.elements
        return any(
            "hidden" in self.styles(element) or elements[element].matches(_HIDDEN)
            for element in self.ancestors(cell)
        )

    def is_elsewhere(self, cell: int) -> bool:
        """Whether the cell belongs to another product."""
        ancestors, elements = self.ancestors(cell), self.outline.elements
        return any("elsewhere" in self.styles(element) for element in ancestors) or any(
            _is_card(elements[element]) for element in ancestors[:_CARD_DEPTH]
        )


def _is_card(element: Element) -> bool:
    """Whether the element is one of several alike, each with a picture and a link."""
    if not _has_linked_picture(element):
        return False
    for siblings in (element.next_siblings, element.previous_siblings):
        sibling = next((node for node in siblings if isinstance(node, Element)), None)
        if sibling and _look(sibling) == _look(element) and _has_linked_picture(sibling):
            return True
    return False


def _has_linked_picture(element: Element) -> bool:
    return bool(element.select_one("a[href] img") or (element.tag == "a" and element.select_one("img")))


def _look(element: Element) -> tuple[str, list[str]]:
    return element.tag, (element.attr("class") or "").split()[:1]
