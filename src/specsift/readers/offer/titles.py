"""The main product's name, and where it stands on the page."""

import re
from typing import NamedTuple

from specsift.document import Outline
from specsift.knowledge.words import packed, phrases, words_of

# Two names are of one product if the shorter has this share of its words in the longer.
_AGREEMENT = 0.6
# Pages that put every section under an `h1` still begin with the product's.
_MOST_HEADINGS = 8
_LONGEST_NAME = 400
_TITLE_BREAK = re.compile(r"\s[|\u2013\u2014:»•·-]\s|\s?[|｜]\s?|_(?![\da-zA-Z])|: ")


class Title(NamedTuple):
    """A name, and the number of the cell where the page shows it, if it does."""

    name: str | None
    cell: int | None


def agreement(one: str, other: str) -> float:
    """The share of the shorter name that the longer one contains."""
    first, second = set(words_of(one)), set(words_of(other))
    if not first or not second:
        return 0.0
    share = len(first & second) / min(len(first), len(second))
    if share < 1 and (packed(one) in packed(other) or packed(other) in packed(one)):
        return 1.0
    return share


def agrees(one: str | None, other: str | None) -> bool:
    """Whether two names could be of the same product."""
    return one is not None and other is not None and agreement(one, other) >= _AGREEMENT


def find_title(outline: Outline, titles: list[str], marked: list[str]) -> Title:
    """The heading that the document's `titles` and the `marked` product names bear out best."""
    titles = [title[:_LONGEST_NAME] for title in titles]
    borne_out = [name for name in marked if any(agrees(name, title) for title in titles)]
    witnesses = titles + borne_out[:1]
    sites = {packed(_parts(title)[-1]) for title in titles if len(_parts(title)) > 1}
    headings = [h for h in _headings(outline, "h1") if h.name and packed(h.name) not in sites]
    best = _best(headings, witnesses)
    if best is None:
        best = _best(_headings(outline, "h2"), witnesses, least=2 * len(witnesses))
    if best is not None and best.name:
        # Some headings run on into the description or the rating.
        whole = next((n for n in borne_out if 2 * len(n) < len(best.name) and n in best.name), None)
        return Title(whole or _without_subpage(best.name), best.cell)
    if not borne_out and len(headings) == 1:
        return headings[0]
    name = next(iter(borne_out or (marked if not titles else ())), None) or _from_titles(titles)
    name = name or (headings[0].name if headings else None)
    return Title(name, _cell_of(outline, name))


def _headings(outline: Outline, tag: str) -> list[Title]:
    found: list[Title] = []
    element = 0
    for _ in range(min(outline.tags.count(tag), _MOST_HEADINGS)):
        element = outline.tags.index(tag, element + 1)
        start, end = outline.starts[element], outline.ends[element]
        if 0 < len(text := outline.text(start, end).replace("\n", " ")) <= _LONGEST_NAME:
            found.append(Title(text, start))
    return found


def _best(headings: list[Title], witnesses: list[str], least: float = 0) -> Title | None:
    """The heading with most words in the witnesses, of those that agree with one."""
    told = [set(words_of(witness)) for witness in witnesses]
    best, most = None, least - 0.5
    for heading in headings:
        name = heading.name or ""
        own = set(words_of(name))
        shared = sum(len(own & words) for words in told)
        if shared > most and any(agrees(name, witness) for witness in witnesses):
            best, most = heading, shared
    return best


def _parts(title: str) -> list[str]:
    return [part for part in map(str.strip, _TITLE_BREAK.split(title)) if part] or [title]


def _from_titles(titles: list[str]) -> str | None:
    """The first part of a title, unless a much longer one follows the site's name."""
    if not titles:
        return None
    first, *others = (_without_subpage(part) for part in _parts(titles[0]))
    is_site = " " not in first and ("." in first or any(len(o) > 3 * len(first) for o in others))
    return (max(others, key=len) if others and is_site else first) or None


def _without_subpage(name: str) -> str:
    words = name.split()
    for count in (2, 1):
        if len(words) > count and " ".join(words[-count:]) in phrases("pages", "titles", "subpage"):
            return " ".join(words[:-count]).rstrip(" -\u2013\u2014:|")
    return name


def _cell_of(outline: Outline, name: str | None) -> int | None:
    if not name or (at := outline.plain.find(name[:40])) < 0:
        return None
    return outline.cell_at(at)
