"""The main product's name, and where on the page it stands."""

import re
from collections.abc import Iterator

from msgspec import Struct

from specsift.document import Outline, Page
from specsift.knowledge.folding import fold_key, words_of
from specsift.knowledge.words import Words
from specsift.readers.markup import Markup

_TITLE_BREAK = re.compile(r"\s[-–—:·•»/]+\s|[|｜_]|(?<=[^\x00-\u2e7f])-")
# Two names for one product share at least half of the shorter one's words.
SAME_NAME = 0.5
# A heading that shares less than this with the page's title is a banner or a section's title.
_MIN_SUPPORT = 0.3
# The name is among the first few headings of its rank; more are other products' or sections'.
_MAX_HEADINGS = 12
# Titles begin with the name, so a heading with their first two words gains this much.
_OPENING_BONUS = 0.2
# Longer texts are paragraphs.
_MAX_NAME = 400


class Headline(Struct, frozen=True):
    """A page's `title`, its subject's `name`, and the `cell` that shows the name, if any."""

    title: str = ""
    name: str | None = None
    cell: int | None = None


def find_headline(page: Page, markup: Markup) -> Headline:
    """The heading that best agrees with the page's title and markup, or else what they say."""
    element = page.select_one("title")
    in_picture = element is not None and element.closest("svg") is not None
    title = " ".join(element.text.split())[:_MAX_NAME] if element and not in_picture else ""
    shared = markup.meta.get("og:title", "")[:_MAX_NAME]
    declared = markup.products[0].text("name") if len(markup.products) == 1 else None
    site = markup.meta.get("og:site_name", "")
    stated = [_without_site(text, site) for text in (declared, shared, title) if text]
    name, cell = _shown_name(page.outline, stated, site, page.words)
    if name is None:
        name = declared or (_main_part(stated[0], page.words) if stated else None)
    return Headline(title, _without_subpage(name, page.words) if name else None, cell)


def likeness(one: str, other: str) -> float:
    """The share of the shorter name's words that the other has too."""
    first, second = _tokens(one), _tokens(other)
    return len(first & second) / (min(len(first), len(second)) or 1)


def _shown_name(
    outline: Outline, stated: list[str], site: str, words: Words
) -> tuple[str | None, int | None]:
    references = [_tokens(text) for text in stated]
    opening = set(words_of(stated[0])[:2]) if stated else set()

    def support(heading: tuple[str, int]) -> float:
        own = _tokens(heading[0])
        # Titles add slogans and the shop's name, so the heading's own words count for more.
        shares = [len(own & ref) / (0.7 * len(own) + 0.3 * len(ref) or 1) for ref in references]
        bonus = _OPENING_BONUS * (len(opening) > 1 and opening <= own)
        return (max(shares) + sum(shares) / len(shares)) / 2 + bonus if shares else 1.0

    top = [h for h in _headings(outline, "h1") if not _is_boilerplate(h[0], site, words)]
    best = max(top, key=support, default=None)
    if best and support(best) >= SAME_NAME:
        return best
    if stated:
        lesser = [
            *_headings(outline, "h2"),
            *_headings(outline, "h3"),
            *_echoes(outline, stated, words),
        ]
        lesser = [heading for heading in lesser if not _is_boilerplate(heading[0], site, words)]
        rival = max(lesser, key=support, default=None)
        if rival and support(rival) >= SAME_NAME + (_MIN_SUPPORT if best else 0):
            return rival
    if best and (support(best) >= _MIN_SUPPORT or len(top) == 1):
        return best
    return None, None


def _is_boilerplate(heading: str, site: str, words: Words) -> bool:
    """Whether a heading is the site's logo, or the title of a section such as "Reviews"."""
    key = fold_key(heading)
    return key == fold_key(site) or key in words.non_spec_headings or key in words.spec_headings


def _headings(outline: Outline, tag: str) -> Iterator[tuple[str, int]]:
    element = -1
    for _ in range(_MAX_HEADINGS):
        try:
            element = outline.tags.index(tag, element + 1)
        except ValueError:
            return
        text = outline.content(element).replace("\n", " ")
        if 0 < len(text) <= _MAX_NAME:
            yield text, outline.starts[element]


def _echoes(outline: Outline, stated: list[str], words: Words) -> Iterator[tuple[str, int]]:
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


def _main_part(title: str, words: Words) -> str:
    """A title's first part, unless a later one is so much longer that the first is the shop."""
    split = filter(None, map(str.strip, _TITLE_BREAK.split(title)))
    parts = [part for part in split if not _is_boilerplate(part, "", words)] or [title]
    longest = max(parts, key=len)
    return longest if len(longest) > 2 * len(parts[0]) else parts[0]


def _without_subpage(name: str, words: Words) -> str:
    lowered = name.lower()
    endings = [e for e in words.table("pages", "titles")["subpage"] if lowered.endswith(e)]
    return name[: -max(map(len, endings))].rstrip(" -–—|:") or name if endings else name
