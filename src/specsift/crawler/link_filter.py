"""Which of a page's ordinary links a crawl follows."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from urllib.parse import quote, urljoin

from specsift.crawler import addresses
from specsift.crawler.page_roles import is_sheet_of
from specsift.crawler.requests import Errand, Role, Scope
from specsift.document import Element, Page
from specsift.document.regions import Tree
from specsift.knowledge.words import phrases
from specsift.readers.listings.counters import has_counter
from specsift.readers.listings.zones import Zones
from specsift.sources.sites.link_words import says_specs, signs_of_address
from specsift.sources.sites.links import exits_of
from specsift.sources.sites.scope import Bounds
from specsift.sources.sites.urls import page_key, segments_of, without_tracking

# The links of a site's menus, which are on every page, are judged and queued once.
_REMEMBERED = 2**13
# No longer text is that of a button or a tab.
_MAX_LABEL = 60


class Exits:
    """One page's links within the site."""

    def __init__(self, page: Page, bounds: Bounds) -> None:
        self._page = page
        self._bounds = bounds
        self.url = page.url or ""

    @cached_property
    def _anchors(self) -> dict[str, list[Element]]:
        return exits_of(self._page)

    def __iter__(self) -> Iterator[str]:
        return iter(self._anchors)

    def is_safe(self, url: str) -> bool:
        """Whether a link is to a page of the site, and does nothing but show it."""
        deeds = phrases("crawling", "deeds", "texts")
        is_usable = self._bounds.holds(url) and addresses.is_worth_trying(url)
        return is_usable and not any(label in deeds for label in self._labels(url))

    def sheet(self) -> str | None:
        """The page on which this one's product has its specifications, if there is just one."""
        own = "".join(segments_of(self.url)[-1:])
        near = (url for url in self if own in url or not own.isascii() or " " in own)
        found = {
            page_key(url): url
            for url in near
            if is_sheet_of(url, self.url) and self.is_safe(url)
            if signs_of_address(url).specs or any(map(says_specs, self._labels(url)))
        }
        # "Features" and "Details" may head a sheet too, unless another page has the very word.
        plainest = [url for url in found.values() if addresses.names_sheet(url)]
        sheets = plainest or [*found.values()] or self._scripted_sheets(own)
        # Beside `specs` may stand `specs-print`. Beside `a-specs`, `b-specs` is another model's.
        first = min(sheets, key=lambda url: len(page_key(url)), default="")
        stem = page_key(first).removesuffix("?")
        return first if first and all(page_key(url).startswith(stem) for url in sheets) else None

    def beneath(self) -> list[str]:
        """The links that go on from the page's own address."""
        return [url for url in self if addresses.is_beneath(url, self.url)]

    def turns(self) -> list[str]:
        """The links that add a page's number to the page's own address."""
        return [url for url in self if has_counter(url) and addresses.narrows(url, self.url)]

    def in_content(self) -> list[str]:
        """The links outside menus and side boxes that lead neither up nor to news or service."""
        zones = Zones(Tree(self._page))
        return [
            url
            for url, anchors in self._anchors.items()
            if any(not zones.of(anchor) for anchor in anchors)
            if not (addresses.is_home(url) or addresses.is_beneath(self.url, url))
            if not addresses.is_aside(url)
        ]

    def _scripted_sheets(self, own: str) -> list[str]:
        """Tabs that scripts draw have their addresses only in the scripts' data."""
        if not own or "?" in self.url:
            return []
        beneath = re.compile(rf"/{re.escape(own)}\\?/([\w-]+)")
        scripts = self._page.select("script:not([src])")
        parts = {part for script in scripts for part in beneath.findall(script.text)}
        folder = urljoin(self.url, "/" + "/".join(map(quote, segments_of(self.url))))
        return [url for part in parts if addresses.names_sheet(url := f"{folder}/{part}")]

    def _labels(self, url: str) -> Iterator[str]:
        labels = (anchor.text.strip() for anchor in self._anchors.get(url, ()))
        return (label for label in labels if len(label) <= _MAX_LABEL)


class Leads:
    """Makes errands of links, for a crawl that began at `home`."""

    def __init__(self, home: str) -> None:
        self._host, self._locale = addresses.tree_of(home)
        self._recent: set[str] = set()

    def along(self, exits: Exits, links: Iterable[str], scope: Scope) -> list[Errand]:
        """The errands for some of a page's links, less those that were made lately."""
        via = addresses.shape_of(exits.url)
        return [
            self.errand(url, scope, Role.LINK, via)
            for url in links
            if self._is_news(url) and exits.is_safe(url)
        ]

    def errand(self, url: str, scope: Scope, usual: Role, via: str | None = None) -> Errand:
        """The errand for an address, its role told by its words."""
        url = without_tracking(url)
        host, locale = addresses.tree_of(url)
        role = usual
        if scope == "site" and (host != self._host or locale not in (None, self._locale)):
            role = Role.ABROAD
        elif addresses.is_aside(url):
            role = Role.ASIDE
        elif signs_of_address(url).specs:
            role = Role.LONE_SHEET
        elif usual is Role.LINK and signs_of_address(url).products:
            role = Role.PROMISING
        return Errand(url=url, role=role, scope=scope, via=via)

    def _is_news(self, url: str) -> bool:
        if url in self._recent:
            return False
        if len(self._recent) >= _REMEMBERED:
            self._recent.clear()
        self._recent.add(url)
        return True
