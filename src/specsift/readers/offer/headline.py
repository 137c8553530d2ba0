"""The main product's name, and where on the page it stands."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from msgspec import Struct

from specsift.document import Outline, Page
from specsift.knowledge.folding import fold_key, name_parts, words_of
from specsift.knowledge.words import Words
from specsift.readers.markup import Markup
from specsift.readers.offer.judges import SURE, judges
from specsift.scoring.choice import Candidate, band

_TITLE_BREAK = re.compile(r"\s[-–—:·•»/]+\s|[|｜_]|(?<=[^\x00-\u2e7f])-")
# Two names for one product share at least half of the shorter one's words.
SAME_NAME = 0.5
# A heading that shares less than this with the page's title is a banner or a section's title.
_MIN_SUPPORT = 0.3
# The name is among the first few headings of its rank; more are other products' or sections'.
_MAX_HEADINGS = 12
# Below this chance, no heading is the name, and the title or markup gives it.
_LIKELY = 0.4
# The classes of so many elements around a heading are about the heading.
_NAMING_ELEMENTS = 3
# A price follows the name within so many cells, among the first characters of one.
_OFFER, _MAX_AMOUNT = 20, 30
_AMOUNT = re.compile(r"[$€£¥₽₹]|\d[.,]\d\d(?!\d)")
# A heading's first text is a brand or a badge, unless it is longer than this.
_MIN_OPENING = 20
# Longer texts are paragraphs.
_MAX_NAME = 400


#: A text, and its first cell.
Heading = tuple[str, int]


class Headline(Struct, frozen=True):
    """A page's `title`, its subject's `name`, and the `cell` that shows the name, if any."""

    title: str = ""
    name: str | None = None
    cell: int | None = None
    confidence: float | None = None


def find_headline(page: Page, markup: Markup) -> Headline:
    """The heading that best agrees with the page's title and markup, or else what they say."""
    best, title = None, _title(page)
    for candidates in name_candidates(page, markup):
        if (best := judges()["name"].choose(candidates, _is_repeat)) and best.confidence >= SURE:
            break
    if best and best.confidence >= _LIKELY:
        name, cell = best.value
        return Headline(title, _without_subpage(name, page.words), cell, best.confidence)
    stated = _stated_names(title, markup)
    named = _declared_name(markup) or (_main_part(stated[0], page.words) if stated else None)
    return Headline(title, _without_subpage(named, page.words) if named else None)


def _is_repeat(one: Heading, other: Heading) -> bool:
    return one[0] in other[0] or other[0] in one[0]


def likeness(one: str, other: str) -> float:
    """The share of the shorter name's words that the other has too."""
    first, second = _tokens(one), _tokens(other)
    return len(first & second) / (min(len(first), len(second)) or 1)


def name_candidates(page: Page, markup: Markup) -> Iterator[list[Candidate[Heading]]]:
    """The `h1` headings, and then, for a caller still in doubt, all that may be the name."""
    outline, site = page.outline, markup.meta.get("og:site_name", "")
    stated = _stated_names(_title(page), markup)
    references = [_tokens(text) for text in stated]
    opening = set(words_of(stated[0])[:2]) if stated else set()

    def weighed(headings: Iterable[Heading], kind: str) -> list[Candidate[Heading]]:
        kept = [each for each in headings if not _is_boilerplate(each[0], site, page.words)]
        found = []
        for rank, heading in enumerate(kept):
            own = _tokens(heading[0])
            # Titles add slogans and the shop's name, so the heading's own words count for more.
            shares = [len(own & ref) / (0.7 * len(own) + 0.3 * len(ref) or 1) for ref in references]
            if kind != "h1" and max(shares) < _MIN_SUPPORT:
                continue
            signs = [kind, *_surroundings(outline, heading[1], page.words)]
            signs += band("words", len(own), (2, 4, 25)) + ["later"] * (heading[1] != kept[0][1])
            signs += ["first line"] * (rank > 0 and heading[1] == kept[rank - 1][1])
            signs += ["sole h1"] * (kind == "h1" and kept[0][1] == kept[-1][1])
            signs += ["opens title"] * (len(opening) > 1 and opening <= own)
            if shares:
                signs += band("best share", max(shares), (0.15, 0.3, 0.5, 0.7, 0.9))
                signs += band("mean share", sum(shares) / len(shares), (0.3, 0.5, 0.7))
            found.append(Candidate(heading, signs + ["no title"] * (not shares)))
        return found

    top = weighed(_headings(outline, "h1"), "h1")
    if not stated or any(f"best share>={SAME_NAME}" in each.signs for each in top):
        yield top
    if stated:
        lesser = [
            *weighed(_headings(outline, "h2"), "h2"),
            *weighed(_headings(outline, "h3"), "h3"),
        ]
        taken = {each.value[1] for each in top + lesser}
        echoes = (each for each in _echoes(outline, stated, page.words) if each[1] not in taken)
        yield top + lesser + weighed(islice(echoes, _MAX_HEADINGS), "text")


def _surroundings(outline: Outline, cell: int, words: Words) -> set[str]:
    """What the elements around a heading are, and whether a price follows it."""
    signs = set()
    for element in islice(outline.ancestry(outline.owners[cell]), _NAMING_ELEMENTS):
        if (tag := outline.tags[element]) in ("a", "li", "header", "td"):
            signs.add(f"within {tag}")
        attr = outline.elements[element].attr
        parts = name_parts(f"{attr('class') or ''} {attr('id') or ''}")
        signs.update(filter(None, map(_class_signs(words).get, parts)))
    if _AMOUNT.search(
        "".join(text[:_MAX_AMOUNT] for text in outline.texts[cell + 1 : cell + _OFFER])
    ):
        signs.add("before an amount")
    return signs


@cache
def _class_signs(words: Words) -> dict[str, str]:
    kinds = words.table("offer", "headings")
    return {name: f"class {kind}" for kind in kinds for name in kinds[kind]}


def _title(page: Page) -> str:
    element = page.select_one("title")
    in_picture = element is not None and element.closest("svg") is not None
    return " ".join(element.text.split())[:_MAX_NAME] if element and not in_picture else ""


def _declared_name(markup: Markup) -> str | None:
    return markup.products[0].text("name") if len(markup.products) == 1 else None


def _stated_names(title: str, markup: Markup) -> list[str]:
    """What markup, OpenGraph and the title call the page, without the site's name."""
    stated = _declared_name(markup), markup.meta.get("og:title", "")[:_MAX_NAME], title
    return [_without_site(text, markup.meta.get("og:site_name", "")) for text in stated if text]


def _is_boilerplate(heading: str, site: str, words: Words) -> bool:
    """Whether a heading is the site's logo, or the title of a section such as "Reviews"."""
    key = fold_key(heading)
    return key == fold_key(site) or key in words.non_spec_headings or key in words.spec_headings


def _headings(outline: Outline, tag: str) -> Iterator[Heading]:
    element = -1
    for _ in range(_MAX_HEADINGS):
        try:
            element = outline.tags.index(tag, element + 1)
        except ValueError:
            return
        text = outline.content(element)
        # A heading may hold a number, a subtitle or a whole menu after the name.
        start, end = outline.starts[element], outline.ends[element]
        opening = outline.text(start, start + 1) if end - start > 1 else text
        first = opening if len(opening) > _MIN_OPENING else text.partition("\n")[0]
        for part in dict.fromkeys((text.replace("\n", " "), first)):
            if 0 < len(part) <= _MAX_NAME:
                yield part, start


def _echoes(outline: Outline, stated: list[str], words: Words) -> Iterator[Heading]:
    """Cells that repeat most of a stated name, on pages that set it in no heading."""
    joined = "\n".join(stated)
    shortest = min(len(_main_part(text, words)) for text in stated) // 2
    for cell, text in enumerate(map(str.strip, outline.texts)):
        if len(text) > shortest and text in joined and outline.tags[outline.owners[cell]] != "a":
            yield text, cell


def _tokens(text: str) -> set[str]:
    """Words, or pairs of characters where a script has no spaces."""
    words = words_of(text)
    if text.isascii() or max(text) < "\u2e80":
        return set(words)
    runs = (run for word in words for run in re.findall(r"[\0-\u2e7f]+|[^\0-\u2e7f]+", word))
    return {
        token
        for run in runs
        for token in ([run] if run < "\u2e80" else map(str.__add__, run, run[1:]))
    }


def _without_site(title: str, site: str) -> str:
    rest = (
        title.removesuffix(site).removeprefix(site) if site and _TITLE_BREAK.search(title) else ""
    )
    trimmed = rest.strip(" -–—|:·")
    return trimmed if trimmed and trimmed != rest.strip() else title


def title_parts(title: str) -> list[str]:
    """A title cut at its dashes, bars and the like."""
    return [*filter(None, map(str.strip, _TITLE_BREAK.split(title)))]


def _main_part(title: str, words: Words) -> str:
    """A title's first part, unless a later one is so much longer that the first is the shop."""
    parts = [part for part in title_parts(title) if not _is_boilerplate(part, "", words)] or [title]
    longest = max(parts, key=len)
    return longest if len(longest) > 2 * len(parts[0]) else parts[0]


def _without_subpage(name: str, words: Words) -> str:
    lowered = name.lower()
    endings = [e for e in words.table("pages", "titles")["subpage"] if lowered.endswith(e)]
    return name[: -max(map(len, endings))].rstrip(" -–—|:") or name if endings else name
