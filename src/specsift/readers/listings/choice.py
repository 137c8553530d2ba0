"""Which of a page's regions is its listing."""

import re
from bisect import bisect_left
from collections import defaultdict
from itertools import repeat
from math import log2, prod, sqrt
from statistics import fmean

from specsift.document import Element
from specsift.document.excerpt import Excerpt
from specsift.document.regions import LinkTree, target_of
from specsift.knowledge.words import Words
from specsift.readers.listings.candidates import SAMPLE, USUAL, ListingRegion, RegionSearch, sample
from specsift.readers.listings.links import choose_links, leads_to_product
from specsift.readers.listings.prices import price_tags
from specsift.readers.listings.spans import spans_of
from specsift.readers.offer.tags import Tag

# What a record is worth with only a picture, with only a price, and with both.
_PICTURED, _PRICED, _COMPLETE = 0.25, 0.4, 1.0
# What is left of a region's worth in each zone.
_ZONES = {"menu": 0.05, "carousel": 0.1, "aside": 0.1, "advert": 0.2, "hidden": 0.25}
# How many times as much a region is worth beside a pager or a sorting control ...
_FRAMED = 3
# ... and where the page before had its records: more than any row of suggestions.
_KNOWN = 50
# A record is no richer for more texts than this.
_RICH = 14
# A table of models needs no pictures or prices if it has this many columns.
_COLUMNS = 3
# Only the worthiest regions are compared, and none that at best has this share of the top worth.
_RIVALS, _HOPELESS = 12, 0.5
_LETTERS = re.compile(r"[^\W\d_].{0,40}?[^\W\d_]", re.DOTALL)
_COUNT = re.compile(r"\(\d{1,5}\)\s*$|^\s*\d{1,5} (?:produ[ck]t|items|arti[ck])", re.I)
_DATE = re.compile(
    r"\W{0,40}(?:20\d\d[-./年]\d\d?[-./月]\d|\d\d?[-./]\d\d?[-./]20\d\d"
    r"|(?:\d\d?\.? [^\W\d]{3,9}|[^\W\d]{3,9}\.? \d\d?),? 20\d\d)"
)


def rank_regions(search: RegionSearch, alike: float) -> list[ListingRegion]:
    """The regions that could list products, the likeliest first. None is a part of another's."""
    tree, weighed, later = search.tree, [], []
    for candidate in search.candidates(alike):
        if _prospect(candidate) < 2 * SAMPLE:
            later.append(candidate)
        elif _weigh(tree, candidate):
            weighed.append(candidate)
            if _is_final(tree, candidate):
                search.close(candidate)
    for candidate in sorted(later, key=_prospect, reverse=True)[: 2 * _RIVALS]:
        top = max(weighed, key=lambda candidate: candidate.worth, default=None)
        if (top is None or _may_beat(tree, candidate, top)) and _weigh(tree, candidate):
            weighed.append(candidate)
    rivals = sorted(weighed, key=lambda candidate: -candidate.worth)[:_RIVALS]
    records = [c for c in rivals if not any(_is_rows_of(tree, c, other) for other in rivals)]
    return [c for c in records if not any(_is_part_of(tree, c, other) for other in records)]


def _may_beat(tree: LinkTree, candidate: ListingRegion, top: ListingRegion) -> bool:
    """Whether a candidate could be worth more than the best, or turn out to have it as a part."""
    hope = _prospect(candidate) * log2(2 + _RICH)
    return hope > _HOPELESS * top.worth or _is_part_of(tree, top, candidate)


def _prospect(candidate: ListingRegion) -> float:
    """What a candidate's size and setting are worth, before any record is read."""
    left = prod(map(_ZONES.__getitem__, candidate.zones))
    # A frame is a sign of its own, and casts doubt on what class names say of the zone.
    setting = _FRAMED * sqrt(left) if candidate.framed else left
    return len(candidate.members) * setting * (_KNOWN if candidate.known else 1)


def _weigh(tree: LinkTree, candidate: ListingRegion) -> float:
    """Fill in a candidate's figures from a sample of its records, and return its worth."""
    spans = sample(spans_of(tree, candidate.members[: SAMPLE**2]))
    excerpts = [Excerpt(span) for span in spans]
    tags = [price_tags(excerpt, tree.words) for excerpt in excerpts]
    pictures = [any(type(n) is Element and tree.has_picture(n) for n in span) for span in spans]
    links = [link.address if link else None for link in choose_links(excerpts, tree.words)]
    candidate.priced, candidate.pictured = fmean(map(bool, tags)), fmean(pictures)
    candidate.quality = fmean(map(_quality, excerpts, links, tags, pictures, repeat(tree.words)))
    # Records lead to different places, and richer ones are more likely what the page is for.
    distinct = len(set(links)) / len(links)
    richness = log2(2 + fmean(min(len(excerpt.texts), _RICH) for excerpt in excerpts))
    candidate.worth = _prospect(candidate) * candidate.quality * distinct * richness
    return candidate.worth


def _quality(
    excerpt: Excerpt, link: str | None, tags: list[Tag], pictured: bool, words: Words
) -> float:
    """From 0 to 1: how much of what a product's record has, this one has."""
    if link is None:
        return 0
    named = _naming(excerpt, {tag.cell for tag in tags if not tag.before and not tag.after})
    if tags:
        return named * (_COMPLETE if pictured else _PRICED)
    # A category's tile tells how many products it has, and a story's has a date.
    counted = any(_COUNT.search(text.strip()) for text in excerpt.texts[:2])
    dated = "time" in excerpt.tags or any(map(_DATE.match, excerpt.texts[:_RICH]))
    if counted or dated or excerpt.tags[1:2] == ["p"] or not leads_to_product(link, words):
        return 0
    tabled = excerpt.tags[1:2] == ["tr"] and excerpt.tags.count("td") >= _COLUMNS
    return named * _PICTURED * (pictured or tabled)


def _naming(excerpt: Excerpt, prices: set[int]) -> float:
    """1 for a record with words beside its prices, and half that if only its picture has any."""
    if any(c not in prices and _LETTERS.search(text) for c, text in enumerate(excerpt.texts)):
        return 1
    return 0.5 * any(element.attr("alt") for element in excerpt.elements)


def _is_final(tree: LinkTree, candidate: ListingRegion) -> bool:
    """Whether the members are surely records: each has a price, and pictures of one product."""
    if len(candidate.members) < SAMPLE or candidate.quality < USUAL:
        return False
    pictured = (
        {target_of(link) for link in (member, *member.select("a")) if tree.has_picture(link)}
        for member in sample(candidate.members)
    )
    return all(len(targets - {None}) == 1 for targets in pictured)


def _inside(
    tree: LinkTree, inner: ListingRegion, outer: ListingRegion
) -> dict[Element, list[Element]]:
    """The members of `outer` that hold members of `inner`, with those."""
    held = defaultdict(list)
    if inner.path.startswith(f"{outer.path}/"):
        starts = [tree.start(member) for member in outer.members]
        for member in inner.members:
            holder = outer.members[bisect_left(starts, tree.start(member)) - 1]
            if tree.holds(holder, member):
                held[holder].append(member)
    return held


def _is_rows_of(tree: LinkTree, outer: ListingRegion, inner: ListingRegion) -> bool:
    """Whether the members of `outer` are only boxes around several records of `inner` each."""
    held = _inside(tree, inner, outer)
    members = [member for group in held.values() for member in group]
    if not held or 2 * len(members) < 3 * len(held) or inner.quality < USUAL * outer.quality:
        return False
    filled = sum(map(tree.size, members)) >= USUAL * sum(map(tree.size, held))
    if not filled and inner.priced * inner.pictured <= USUAL:
        return False
    # A record's picture and its name are like boxes too, but have one link between them.
    rows = [
        choose_links([Excerpt([m]) for m in row[:SAMPLE]], tree.words)
        for row in sample([*held.values()])
    ]
    return fmean(len({link.address for link in row if link}) > 1 for row in rows) >= 1 / 2


def _is_part_of(tree: LinkTree, inner: ListingRegion, outer: ListingRegion) -> bool:
    """Whether nearly all members of `inner` are parts of the records of `outer`."""
    held = _inside(tree, inner, outer)
    return len(held) > 1 and 10 * sum(map(len, held.values())) >= 9 * len(inner.members)
