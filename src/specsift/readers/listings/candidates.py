"""The regions that are worth weighing as a page's listing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import TypeVar

from msgspec import Struct

from specsift.document import Element
from specsift.document.regions import LinkTree, Region, classes_of
from specsift.readers.listings.controls import Controls
from specsift.readers.listings.styles import style_of
from specsift.readers.listings.zones import Zones

#: So many records tell what a region's records are like.
SAMPLE = 5
#: What this share of the records have is expected of a record.
USUAL = 0.6
# A subtree with more elements than this is a part of the page, not a record.
_MAX_RECORD = 1500
_RECORD_TAGS = ("li", "tr", "td", "article")
_DIGIT = re.compile(r"\d")
_T = TypeVar("_T")


class ListingRegion(Struct):
    """A region within one zone. Weighing fills in the figures."""

    members: list[Element]
    path: str
    zones: frozenset[str]
    #: Whether a pager or a sorting control stands by it.
    framed: bool
    #: Whether an earlier page had its records in the same place.
    known: bool = False
    #: The shares of its records that have a price and a picture.
    priced: float = 0
    pictured: float = 0
    quality: float = 0
    worth: float = 0

    @property
    def place(self) -> str:
        """The path and a member's first class, which the pages of one listing share."""
        names = (self.members[0].attr("class") or "").split()[:1]
        return " ".join([self.path, *(name for name in names if not _DIGIT.search(name))])


class RegionSearch:
    """A page's candidates, the shallowest first. `known` is a `place` on an earlier page."""

    def __init__(self, tree: LinkTree, zones: Zones, controls: Controls, known: str | None) -> None:
        self.tree = tree
        self._zones = zones
        self._controls = controls
        self._known = known
        self._headings = tree.root.select("h1")
        self._closed: set[Element] = set()

    def close(self, candidate: ListingRegion) -> None:
        """Look no further inside these members."""
        self._closed.update(candidate.members)

    def candidates(self, alike: float) -> Iterator[ListingRegion]:
        """Each region's members by zone."""
        seen: set[tuple[Element, int]] = set()
        for region in filter(self._may_be_records, self.tree.regions(self._is_open, alike)):
            members = _with_odd_siblings(self.tree, region.members)
            if (key := (members[0], len(members))) not in seen:
                seen.add(key)
                yield from self._by_zone(members, region.path)

    def _is_open(self, element: Element) -> bool:
        """Whether records may lie inside. Most of a page's links are in menus of bare words."""
        if element in self._closed:
            return False
        return self.tree.size(element) > _MAX_RECORD or self._has_picture_or_number(element)

    def _has_picture_or_number(self, element: Element) -> bool:
        return self.tree.has_picture(element) or _DIGIT.search(element.text) is not None

    def _may_be_records(self, region: Region) -> bool:
        members, tree = region.members, self.tree
        if len(members) == 1:
            expected = (self._known or "").partition(" ")[0] == region.path
            return (
                expected
                or members[0].tag in _RECORD_TAGS
                or "tile" in style_of(members[0], self.tree.words)
            )
        # These are the records of the region above, one wrapper down.
        if all(type(p := m.parent) is Element and len(tree.branches(p)) == 1 for m in members):
            return False
        following = (node.text for node in islice(members[0].next_siblings, SAMPLE))
        return any(map(self._has_picture_or_number, sample(members))) or any(
            map(_DIGIT.search, following)
        )

    def _by_zone(self, members: list[Element], path: str) -> Iterator[ListingRegion]:
        tree, split = self.tree, defaultdict(list)
        # A member with the page's heading is the page, but some sites give every record one.
        heading = self._headings[0] if len(self._headings) == 1 else None
        for member in members:
            if tree.size(member) <= _MAX_RECORD and not (heading and tree.holds(member, heading)):
                split[self._zones.around(member)].append(member)
        for zones, own in split.items():
            doubtful = not zones <= {"hidden", "menu"}
            candidate = ListingRegion(
                own, path, zones, self._controls.frame(own, doubtful=doubtful)
            )
            candidate.known = candidate.place == self._known and not (zones and len(split) > 1)
            # Only its frame or the page before tells a listing of one from any other box.
            framed = candidate.framed and not zones and tree.has_picture(own[0])
            if len(own) > 1 or framed or candidate.known:
                yield candidate


def sample(items: list[_T]) -> list[_T]:
    """A few items, spread evenly."""
    return items[:: max(len(items) // SAMPLE, 1)][:SAMPLE]


def _with_odd_siblings(tree: LinkTree, members: list[Element]) -> list[Element]:
    """The members, and siblings of their tag and class, such as one with a long row of swatches."""
    if len(members) == 1:
        return members
    counts = Counter(name for member in members for name in classes_of(member))
    usual = {name for name, count in counts.items() if count >= USUAL * len(members)}
    parents = dict.fromkeys(p for member in members if type(p := member.parent) is Element)
    among, tag = set(members), members[0].tag
    widened = [
        sibling
        for parent in parents
        for sibling in tree.branches(parent)
        if sibling in among or (sibling.tag == tag and usual <= classes_of(sibling))
    ]
    # Without classes to go by, as many others again may be the records' second rows.
    return widened if usual or tag == "li" or len(widened) < 2 * len(members) - 1 else members
