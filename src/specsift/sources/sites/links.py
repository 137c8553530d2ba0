"""The links of a page, each with the words that say where it leads."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import urlencode

from msgspec import Struct

from specsift.document import Element, Page, text_of
from specsift.sources.sites.urls import is_file, resolve

# A product's tile nests its picture, name and button no deeper than this.
_CARD_DEPTH = 4
# A tile's name comes before its blurb.
_TEXT_CHARS = 160

_REFRESH = re.compile(r"url\s*=\s*['\"]?([^'\"\s]+)", re.IGNORECASE)
_SCRIPTED_JUMP = re.compile(
    r"""(?:location(?:\.href)?\s*=|(?:replace|assign|open)\()\s*['"]([^'"\s]+)['"]"""
)
_QUOTED_PAGE = re.compile(r"""["']([\w./%:-]{2,200}\.(?:html?|php|aspx?))["']""")
_ROOTED = re.compile(r"(?:https?://|//?)\w")
_resolved = lru_cache(maxsize=2**13)(resolve)
_SEARCH_FIELDS = frozenset({"q", "s", "query", "search", "keyword", "keywords", "searchterm"})


class PageLink(Struct, frozen=True, array_like=True):
    """`text` is the link's own; `card` is that of the tile around it.

    `language` is set where the page declares the link to be itself in another language.
    """

    url: str
    text: str = ""
    card: str = ""
    language: str | None = None
    is_frame: bool = False


def links_of(page: Page, *, with_files: bool = False) -> tuple[PageLink, ...]:
    """Every way out of a page to another page: anchors, frames, alternates and scripted jumps."""
    base = _base(page)
    links = dict.fromkeys([*_anchors(page, base), *_other_links(page, base)])
    return tuple(link for link in links if with_files or not is_file(link.url))


def anchors_by_url(page: Page) -> dict[str, list[Element]]:
    """The addresses of `links_of`, each with its anchors. It is quicker, as it reads no words."""
    base = _base(page)
    anchors: dict[str, list[Element]] = {}
    for anchor, url in _targets(page, base):
        anchors.setdefault(url, []).append(anchor)
    for link in _other_links(page, base):
        anchors.setdefault(link.url, [])
    return anchors


def search_address(page: Page) -> str | None:
    """The address of the site's own search, to which the words sought are to be appended."""
    for form in page.select("form"):
        fields = form.select("input[name]")
        boxes = [
            field.attr("name") or ""
            for field in fields
            if field.attr("type") == "search"
            or (field.attr("name") or "").lower() in _SEARCH_FIELDS
        ]
        action = resolve(_base(page), form.attr("action") or "")
        if boxes and action and (form.attr("method") or "get").lower() == "get":
            hidden = [
                (field.attr("name") or "", field.attr("value") or "")
                for field in fields
                if field.attr("type") == "hidden"
            ]
            return f"{action.partition('?')[0]}?{urlencode([*hidden, (boxes[0], '')])}"
    return None


def _base(page: Page) -> str:
    base, own = page.select_one("base[href]"), page.url or ""
    return (base is not None and resolve(own, base.attr("href") or "")) or own


def _targets(page: Page, base: str) -> Iterator[tuple[Element, str]]:
    root = resolve(base, "/") or base
    for anchor in page.select("a[href], area[href]"):
        href = anchor.attr("href") or "#"
        if jump := href.startswith("javascript:") and _SCRIPTED_JUMP.search(href):
            href = jump[1]
        # A menu's links mean the same on every page of a site, and are resolved once.
        is_rooted = _ROOTED.match(href)
        if not href.startswith("#") and (url := _resolved(root if is_rooted else base, href)):
            yield anchor, url


def _anchors(page: Page, base: str) -> Iterator[PageLink]:
    anchors: list[tuple[Element, str, list[Element]]] = []
    targets: defaultdict[Element, set[str]] = defaultdict(set)
    for anchor, url in _targets(page, base):
        anchors.append((anchor, url, holders := list(_ancestors(anchor))))
        for holder in holders:
            targets[holder].add(url)
    for anchor, url, holders in anchors:
        text = _label(anchor)
        alone = [holder for holder in holders if len(targets[holder]) == 1]
        card = _label(alone[-1]) if alone else ""
        yield PageLink(url, text, "" if card == text else card)


def _ancestors(element: Element) -> Iterator[Element]:
    for _ in range(_CARD_DEPTH):
        if not isinstance(parent := element.parent, Element) or parent.tag == "body":
            return
        yield (element := parent)


def _label(element: Element) -> str:
    picture = element.select_one("img[alt]")
    has_source = element.select_one("style, script") is not None  # only `text_of` leaves it out
    names = [
        (text_of(element) if has_source else " ".join(element.stripped_strings))[:_TEXT_CHARS],
        element.attr("title") or element.attr("aria-label") or element.attr("alt"),
        picture.attr("alt") if picture is not None else None,
    ]
    return " | ".join(dict.fromkeys(" ".join(name.split()) for name in names if name))


def _other_links(page: Page, base: str) -> Iterator[PageLink]:
    found: list[tuple[str | None, str, str | None]] = []
    for element in page.select("link[rel~=alternate][hreflang], link[rel~=next]"):
        found.append((element.attr("href"), "", element.attr("hreflang")))
    for element in page.select("frame[src], iframe[src]"):
        if url := resolve(base, element.attr("src") or ""):
            yield PageLink(url, _label(element), is_frame=True)
    for element in page.select("[data-href], option[value*='/']"):
        href = element.attr("data-href") or element.attr("value")
        found.append((href, _label(element), None))
    for element in page.select("meta[http-equiv=refresh i]"):
        found += [(href, "", None) for href in _REFRESH.findall(element.attr("content") or "")]
    for element in page.select("[onclick*='location'], [onclick*='open(']"):
        jumps = _SCRIPTED_JUMP.findall(element.attr("onclick") or "")
        found += [(href, _label(element), None) for href in jumps]
    for script in page.select("script:not([src])"):
        code = script.text.replace("\\/", "/")
        jumps = (
            _SCRIPTED_JUMP.findall(code)
            if "location" in code and len(code) < _TEXT_CHARS * 10
            else []
        )
        found += [(href, "", None) for href in (*jumps, *_QUOTED_PAGE.findall(code))]
    for href, text, language in found:
        if href and (url := resolve(base, href)):
            yield PageLink(url, text, language=language)
