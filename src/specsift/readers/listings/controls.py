"""Pagers and sorting controls, which frame a listing and no other row of products."""

from bisect import bisect_left

from specsift.document import Element
from specsift.document.regions import LinkTree
from specsift.knowledge.words import Words
from specsift.readers.listings.styles import style_of

_NAMED = "[class*=pagin i], [class*=pager i], [class*=paging i], [class*=sort i], select"
# In elements: a pager follows the last record closely, but a toolbar may hold long lists.
_PAGER_REACH, _TOOLBAR_REACH = 60, 200
# A control is small; a larger element of such a name is a wrapper around the listing.
_MAX_CONTROL = 150


class Controls:
    """Where a page's pagers and sorting controls stand, and its links to a next page."""

    def __init__(self, tree: LinkTree, next_links: list[Element]) -> None:
        self._tree = tree
        named = [e for e in tree.root.select(_NAMED) if tree.size(e) <= _MAX_CONTROL]
        pagers = [e for e in named if "pager" in style_of(e, tree.words) and _turns_pages(tree, e)]
        self._pagers = sorted(map(tree.start, (*pagers, *next_links)))
        self._toolbars = [tree.start(element) for element in named if _sorts(element, tree.words)]

    def frame(self, members: list[Element], *, doubtful: bool) -> bool:
        """Whether a pager follows the members, or a sorting control comes just before them.

        For `doubtful` members, such as a carousel's, only a pager right behind them will do.
        """
        first, last = self._tree.start(members[0]), self._tree.end(members[-1])
        # A row of advertisements may come between, but one much shorter than the listing.
        slack = 0 if doubtful else (last - first) // 3
        before = _any_within(self._toolbars, first - _TOOLBAR_REACH - slack, first)
        after = _any_within(self._pagers, last, last + _PAGER_REACH + slack)
        return after or (before and not doubtful)


def _turns_pages(tree: LinkTree, pager: Element) -> bool:
    """Whether a pager has links or numbers. A carousel's has dots."""
    if not style_of(pager, tree.words).isdisjoint(("carousel", "tile")) and not tree.branches(
        pager
    ):
        return False
    return bool(tree.branches(pager)) or any(map(str.isdecimal, pager.stripped_strings))


def _sorts(element: Element, words: Words) -> bool:
    name = (element.attr("name") or "").lower()
    if "sorting" in style_of(element, words) or "sort" in name or "order" in name:
        return True
    # As in "Lowest price" and "Highest price".
    says_price = words.phrases("offer", "price", "current").within
    return element.tag == "select" and sum(map(says_price, element.stripped_strings)) == 2


def _any_within(places: list[int], start: int, end: int) -> bool:
    return bisect_left(places, start) < bisect_left(places, end)
