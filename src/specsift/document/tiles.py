"""Tiles: the like, linked boxes in which a page shows other products."""

from collections.abc import Iterable

from turbohtml import Element

from specsift.document.outline import Outline

# A product's tile in a grid or carousel has no more cells than this.
MAX_TILE = 50


def any_tile(outline: Outline, ancestors: Iterable[int]) -> bool:
    """Whether one of these elements, innermost first, has a linked picture and a twin beside it."""
    for tile in ancestors:
        if outline.ends[tile] - outline.starts[tile] > MAX_TILE:
            break
        element = outline.elements[tile]
        if (name := element.attr("class")) and element.select_one("a[href] img"):
            for siblings in (element.next_siblings, element.previous_siblings):
                twin = next((node for node in siblings if isinstance(node, Element)), None)
                if twin and twin.attr("class") == name and twin.select_one("a[href] img"):
                    return True
    return False
