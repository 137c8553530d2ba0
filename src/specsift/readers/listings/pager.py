"""The link to a listing's next page."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from specsift.document import Element, Page
from specsift.document.regions import Tree, target_of
from specsift.knowledge.words import name_parts, phrases, terms, words_of
from specsift.readers.listings.styles import kinds_in, style_of
from specsift.readers.listings.zones import Zones

# What each sign adds to a link's score, and what the next page's link must reach.
_DECLARED, _NUMBERED, _WORDED, _STYLED, _ARROW, _MORE, _DOUBLE_ARROW = 4, 3, 3.5, 2, 2, 2, 1.5
_IN_PAGER, _COUNTS, _NUMBERLESS, _ASIDE = 1, 1, -1, -3
_ENOUGH = 3
# A pager's link has a few words, and its box is this few elements further out.
_MAX_LABEL, _PAGER_REACH = 40, 4
# A pager has no more texts than this around its first link.
_MAX_TEXTS = 200
_NAMED_NEXT = (
    "a:is([rel], [class*=next i], [id*=next i], [aria-label*=next i], [title*=next i]), "
    "[class*=next i] > a"
)
_ON = frozenset(("right", "next", "forward"))
_NUMBER = re.compile(r"\W{0,3}(?:[^\W\d]{1,8}\s*)?(\d{1,5})\W{0,3}(?:\(?current\)?)?", re.I)
_RANGE = re.compile(r"(\d{1,6}) ?[-–] ?(\d{1,6})")
_COUNTER = re.compile(r"(?<![a-z])([a-z_]{1,16})(?:_\d|\]|%5D)?[=/:_-]?\d", re.I)


def find_turners(tree: Tree, zones: Zones) -> dict[Element, float]:
    """The links that may lead to the next page, each with how sure that is."""
    labels = ((link, link.text.strip()) for link in tree.links)
    links = {link: label for link, label in labels if len(label) <= 4 * _MAX_LABEL}
    numbered = {*_numbered_successors(links), *_ranged_successors(links)}
    named = set(tree.root.select(_NAMED_NEXT))
    scores = {}
    for link, label in links.items():
        if link in named or link in numbered or _may_say_next(label):
            score = _wording(link, " ".join(label.split())) + _NUMBERED * (link in numbered)
            scores[link] = score and score + _setting(link, target_of(link) or "", zones)
    return {link: score for link, score in scores.items() if score >= _ENOUGH}


def choose_next(page: Page, turners: dict[Element, float], records: set[Element]) -> str | None:
    """The next page's address as written, or None on the last page or where scripts turn pages."""
    outside = [link for link in turners if records.isdisjoint((link, *link.ancestors))]
    best = max(outside, key=turners.__getitem__, default=None)
    if best is None or turners[best] < _ENOUGH + _IN_PAGER:
        best = page.select_one("link[rel~=next i][href]") or best
    return None if best is None else target_of(best)


@lru_cache(maxsize=4096)
def _may_say_next(label: str) -> bool:
    """Whether a link is worth a look: it has no words, or the right ones. Most have others."""
    words = words_of(label)
    return not words or "_" in label or phrases("listings", "pager", "next", "more").among(words)


def _wording(link: Element, label: str) -> float:
    """What a link's text, title, picture and names say of where it leads."""
    if "next" in (link.attr("rel") or "").lower():
        return _DECLARED
    if len(label) > _MAX_LABEL or label.isdecimal():
        return 0
    inner = [] if label[1:] else link.select("img, i, span, svg, use")[:3]
    named = (e.attr(a) for e in (link, *inner) for a in ("aria-label", "title", "alt"))
    texts = [text for text in (label, *named) if text and len(text) <= _MAX_LABEL]
    if any(map(_says_next, texts)):
        return _WORDED
    parent = link.parent
    holders = [link, *inner, *([parent] if type(parent) is Element else [])]
    styles = frozenset[str]().union(*map(style_of, holders))
    if "previous" in style_of(link) and "next" not in style_of(link):
        return 0
    if "next" in styles:
        return _STYLED
    if label in terms("listings", "pager", "arrows") or (not label and any(map(_points_on, inner))):
        return _ARROW
    if label in terms("listings", "pager", "double_arrows") and "previous" not in styles:
        return _DOUBLE_ARROW
    return _MORE * (label in phrases("listings", "pager", "more"))


def _says_next(text: str) -> bool:
    """Whether a text is "Next", alone or as in "Next 20 results"."""
    words, known = words_of(text), phrases("listings", "pager", "next")
    counted = any(map(str.isdecimal, words[1:3])) and words[0] in known
    return counted or "".join(words) in known or (known.among(words[:2]) and "page" in words[:4])


def _points_on(icon: Element) -> bool:
    names = " ".join(icon.attr(name) or "" for name in ("class", "src", "href", "xlink:href"))
    parts = name_parts(names)
    return "arrow" in kinds_in(names) and "double" not in parts and not _ON.isdisjoint(parts)


def _setting(link: Element, address: str, zones: Zones) -> float:
    around = [link, *(e for e in islice(link.ancestors, _PAGER_REACH) if type(e) is Element)]
    styles = [style_of(element) for element in around]
    if link.attr("aria-disabled") == "true" or any("disabled" in style for style in styles[:2]):
        return -_DECLARED - _NUMBERED
    counts = has_counter(address)
    aside = not zones.of(link).isdisjoint(("carousel", "aside", "advert"))
    return (
        _IN_PAGER * any("pager" in style for style in styles)
        + _COUNTS * counts
        + _NUMBERLESS * (not any(map(str.isdecimal, address)) and "?" not in address)
        + _ASIDE * (aside and ("carousel" in zones.of(link) or not counts))
    )


def has_counter(address: str) -> bool:
    """Whether an address numbers a page, as `?page=2` and `/page/2` do."""
    names = (name.lower().replace("_", "") for name in _COUNTER.findall(address))
    return not terms("listings", "pager", "counters").isdisjoint(names)


def _numbered_successors(links: dict[Element, str]) -> Iterator[Element]:
    """In each row of numbered links, the one after the current page's number."""
    rows: dict[Element, dict[int, Element]] = defaultdict(dict)
    for link, label in links.items():
        if label[-1:] and (number := _number(label)) and (row := _row_of(link)) is not None:
            rows[row].setdefault(number, link)
    for row, numbers in rows.items():
        if "sizes" not in style_of(row) and (current := _current(row, numbers)):
            successor = numbers.get(current + 1)
            # Filters are numbered too, but skip numbers or have none that is not a link.
            elided = "…" in (text := row.text) or "..." in text
            in_step = elided or current + 2 in numbers or max(numbers) == current + 1
            if successor is not None and (
                (in_step and current not in numbers) or _is_paged(row, successor)
            ):
                yield successor


def _ranged_successors(links: dict[Element, str]) -> Iterator[Element]:
    """In pagers that count records, the link such as "21-40" that goes on from a plain "1-20"."""
    rows: dict[Element, dict[int, Element]] = defaultdict(dict)
    for link, label in links.items():
        if (span := _RANGE.fullmatch(label)) and (row := _row_of(link)) is not None:
            rows[row].setdefault(int(span[1]), link)
    for row, starts in rows.items():
        for span in filter(None, map(_RANGE.fullmatch, islice(row.stripped_strings, _MAX_TEXTS))):
            successor = starts.get(int(span[2]) + 1)
            if int(span[1]) not in starts and successor is not None and _is_paged(row, successor):
                yield successor


def _is_paged(row: Element, link: Element) -> bool:
    return "pager" in style_of(row) or _is_counted(link)


def _is_counted(link: Element) -> bool:
    return has_counter(target_of(link) or "")


def _number(label: str) -> int | None:
    found = _NUMBER.fullmatch(" ".join(label.split()))
    return int(found[1]) if found else None


def _row_of(link: Element) -> Element | None:
    """The nearest element around a link that has other text too."""
    for element in islice(link.ancestors, _PAGER_REACH):
        own = sum(1 for _ in link.stripped_strings)
        if type(element) is Element and next(islice(element.stripped_strings, own, None), None):
            return element
    return None


def _is_marked(link: Element, row: Element) -> bool:
    parent = link.parent
    return any(
        element.attr("aria-current") not in (None, "false") or "current" in style_of(element)
        for element in ((link, parent) if type(parent) is Element and parent != row else (link,))
    )


def _current(row: Element, numbers: dict[int, Element]) -> int | None:
    """The number that is marked as current, or is no link, or is missing before the links."""
    marked = [number for number, link in numbers.items() if _is_marked(link, row)]
    if len(marked) == 1:
        return marked[0]
    texts = islice(row.stripped_strings, _MAX_TEXTS)
    shown = [n for text in texts for part in text.split("|") if (n := _number(part))]
    plain = [n for n in shown if n not in numbers and {n - 1, n + 1} & numbers.keys()]
    if plain:
        return plain[0]
    return 1 if min(numbers) == 2 and _is_counted(numbers[2]) else None
