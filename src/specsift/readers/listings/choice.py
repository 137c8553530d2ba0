"""Which of a page's regions is its listing."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from math import log2
from statistics import fmean
from typing import TypeVar

from msgspec import Struct

from specsift.document import Element
from specsift.document.excerpt import Excerpt, Node
from specsift.document.regions import Region, Tree, target_of
from specsift.readers.listings.prices import price_tags
from specsift.readers.listings.spans import spans_of
from specsift.readers.listings.styles import style_of
from specsift.readers.listings.zones import Zones

# So many records tell what a region's records are like.
_SAMPLE = 5
# What a record is worth with only a picture, with only a price, and with both.
_PICTURED, _PRICED, _COMPLETE = 0.15, 0.4, 1.0
# What is left of a region's worth in each zone.
_ZONES = {"menu": 0.05, "carousel": 0.1, "aside": 0.1, "advert": 0.2, "hidden": 0.25}
# A subtree with more elements than this is a part of the page, not a record.
_MAX_RECORD = 1500
# Members are rows of a grid if records of another region make up this share of them.
_FILLED = 0.6
# Only the worthiest regions are compared with each other.
_RIVALS = 12
_DIGIT, _LETTER = re.compile(r"\d"), re.compile(r"[^\W\d_]")
_T = TypeVar("_T")


class Candidate(Struct):
    """A region within one zone, and the shares of its records with a price and with a picture."""

    members: list[Element]
    path: str
    zones: frozenset[str]
    priced: float = 0
    pictured: float = 0
    quality: float = 0
    worth: float = 0


def rank_regions(tree: Tree, zones: Zones, regions: list[Region]) -> list[Candidate]:
    """The regions that could list products, the likeliest first. None is a part of another's."""
    found = [c for region in regions for c in _by_zone(tree, zones, region) if _weigh(tree, c)]
    found = sorted(found, key=lambda candidate: -candidate.worth)[:_RIVALS]
    records = [c for c in found if not any(_is_rows_of(tree, c, other) for other in found)]
    return [c for c in records if not any(_is_part_of(tree, c, other) for other in records)]


def _by_zone(tree: Tree, zones: Zones, region: Region) -> Iterator[Candidate]:
    members = region.members
    if len(members) == 1 and "tile" not in style_of(members[0]):
        return
    # Most regions are menus, and these are told at a glance.
    if not any(map(_has_picture_or_number, _sample(members))) and not _has_number_after(members[0]):
        return
    split = defaultdict(list)
    for member in members:
        if tree.size(member) <= _MAX_RECORD:
            split[zones.around(member)].append(member)
    yield from (Candidate(members, region.path, zone) for zone, members in split.items())


def _sample(items: list[_T]) -> list[_T]:
    return items[:: max(len(items) // _SAMPLE, 1)][:_SAMPLE]


def _has_picture_or_number(element: Element) -> bool:
    return _has_picture(element) or _DIGIT.search(element.text) is not None


def _has_picture(node: Node) -> bool:
    pictures = "img, picture, [style*='url('], [data-bg], [data-src]"
    return type(node) is Element and (node.tag == "img" or node.select_one(pictures) is not None)


def _has_number_after(element: Element) -> bool:
    following = zip(element.next_siblings, range(_SAMPLE), strict=False)
    return any(_DIGIT.search(node.text) for node, _ in following)


def _weigh(tree: Tree, candidate: Candidate) -> float:
    """Fill in a candidate's figures from a sample of its records, and return its worth."""
    members = candidate.members
    spans = _sample(spans_of(tree, members[: _SAMPLE**2]))
    excerpts = [Excerpt(span) for span in spans]
    tags = [price_tags(excerpt) for excerpt in excerpts]
    pictures = [any(map(_has_picture, span)) for span in spans]
    qualities = [
        _is_named(excerpt, {tag.cell for tag in amounts})
        * (_COMPLETE if amounts and picture else _PRICED if amounts else _PICTURED * picture)
        for excerpt, amounts, picture in zip(excerpts, tags, pictures, strict=True)
    ]
    candidate.priced, candidate.pictured = fmean(map(bool, tags)), fmean(pictures)
    candidate.quality = sum(qualities) / len(qualities)
    # Records lead to different places, and richer ones are more likely what the page is for.
    distinct = len(set(map(_addresses, excerpts))) / len(excerpts)
    richness = log2(2 + fmean(min(len(excerpt.texts), 14) for excerpt in excerpts))
    candidate.worth = len(members) * candidate.quality * distinct * richness
    for zone in candidate.zones:
        candidate.worth *= _ZONES[zone]
    return candidate.worth


def _is_named(excerpt: Excerpt, prices: set[int]) -> float:
    """1 for a record with words beside its prices, and half that if only its picture has any."""
    if any(
        c not in prices and len(_LETTER.findall(t, 0, 400)) > 1 for c, t in enumerate(excerpt.texts)
    ):
        return 1
    return 0.5 * any(element.attr("alt") for element in excerpt.elements)


def _addresses(excerpt: Excerpt) -> frozenset[str | None]:
    pairs = zip(excerpt.tags, excerpt.elements, strict=True)
    return frozenset(target_of(element) for tag, element in pairs if tag == "a")


def _inside(tree: Tree, inner: Candidate, outer: Candidate) -> dict[Element, list[Element]]:
    """The members of `outer` that hold members of `inner`, with those."""
    held = defaultdict(list)
    if inner.path.startswith(f"{outer.path}/"):
        starts = [tree.start(member) for member in outer.members]
        for member in inner.members:
            holder = outer.members[bisect_left(starts, tree.start(member)) - 1]
            if tree.holds(holder, member):
                held[holder].append(member)
    return held


def _is_rows_of(tree: Tree, outer: Candidate, inner: Candidate) -> bool:
    """Whether the members of `outer` are only boxes around several records of `inner` each."""
    held = _inside(tree, inner, outer)
    members = [member for group in held.values() for member in group]
    if len(members) <= len(held) or inner.quality < _FILLED * outer.quality:
        return False
    several = 2 * len(members) >= 3 * len(held)
    filled = sum(map(tree.size, members)) >= _FILLED * sum(map(tree.size, held))
    return several and (filled or inner.priced * inner.pictured > _FILLED)


def _is_part_of(tree: Tree, inner: Candidate, outer: Candidate) -> bool:
    """Whether the members of `inner` are parts of the records of `outer`."""
    held = _inside(tree, inner, outer)
    return len(held) > 1 and 10 * sum(map(len, held.values())) >= 9 * len(inner.members)
