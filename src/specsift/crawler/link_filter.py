"""Which of a page's ordinary links a crawl follows."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from urllib.parse import quote, urljoin

from specsift.crawler import url_rules
from specsift.crawler.page_classifier import is_spec_page_of
from specsift.crawler.request import CrawlRequest, CrawlScope, PageRole
from specsift.document import Element, Page
from specsift.document.regions import LinkTree
from specsift.knowledge.words import Words
from specsift.readers.listings.counters import has_counter
from specsift.readers.listings.zones import Zones
from specsift.sources.sites.link_words import says_specs, url_topics
from specsift.sources.sites.links import anchors_by_url
from specsift.sources.sites.scope import SiteScope
from specsift.sources.sites.urls import page_key, segments_of, without_tracking

# The links of a site's menus, which are on every page, are judged and queued once.
_REMEMBERED = 2**13
# No longer text is that of a button or a tab.
_MAX_LABEL = 60


class PageLinks:
    """One page's links within the site."""

    def __init__(self, page: Page, site: SiteScope) -> None:
        self._page = page
        self._site = site
        self.url = page.url or ""

    @cached_property
    def _anchors(self) -> dict[str, list[Element]]:
        return anchors_by_url(self._page)

    def __iter__(self) -> Iterator[str]:
        return iter(self._anchors)

    def is_safe(self, url: str) -> bool:
        """Whether a link is to a page of the site, and does nothing but show it."""
        actions_list = self._page.words.phrases("crawling", "deeds", "texts")
        is_usable = self._site.contains(url) and url_rules.is_crawlable(url, self._page.words)
        return is_usable and not any(label in actions_list for label in self._labels(url))

    def spec_page(self) -> str | None:
        """The page on which this one's product has its specifications, if there is just one."""
        own = "".join(segments_of(self.url)[-1:])
        near = (url for url in self if own in url or not own.isascii() or " " in own)
        found = {
            page_key(url): url
            for url in near
            if is_spec_page_of(url, self.url, self._page.words) and self.is_safe(url)
            if url_topics(url, self._page.words).specs
            or any(says_specs(text, self._page.words) for text in self._labels(url))
        }
        # "Features" and "Details" may head a sheet too, unless another page has the very word.
        plainest = [url for url in found.values() if url_rules.names_specs(url, self._page.words)]
        sheets = plainest or [*found.values()] or self._scripted_spec_pages(own)
        # Beside `specs` may stand `specs-print`. Beside `a-specs`, `b-specs` is another model's.
        first = min(sheets, key=lambda url: len(page_key(url)), default="")
        stem = page_key(first).removesuffix("?")
        return first if first and all(page_key(url).startswith(stem) for url in sheets) else None

    def beneath(self) -> list[str]:
        """The links that go on from the page's own address."""
        return [url for url in self if url_rules.is_beneath(url, self.url)]

    def numbered_pages(self) -> list[str]:
        """The links that add a page's number to the page's own address."""
        return [
            url
            for url in self
            if has_counter(url, self._page.words)
            and url_rules.narrows(url, self.url, self._page.words)
        ]

    def in_content(self) -> list[str]:
        """The links outside menus and side boxes that lead neither up nor to news or service."""
        zones = Zones(LinkTree(self._page))
        return [
            url
            for url, anchors in self._anchors.items()
            if any(not zones.of(anchor) for anchor in anchors)
            if not (url_rules.is_home(url, self._page.words) or url_rules.is_beneath(self.url, url))
            if not url_rules.is_off_topic(url, self._page.words)
        ]

    def _scripted_spec_pages(self, own: str) -> list[str]:
        """Tabs that scripts draw have their addresses only in the scripts' data."""
        if not own or "?" in self.url:
            return []
        beneath = re.compile(rf"/{re.escape(own)}\\?/([\w-]+)")
        scripts = self._page.select("script:not([src])")
        parts = {part for script in scripts for part in beneath.findall(script.text)}
        folder = urljoin(self.url, "/" + "/".join(map(quote, segments_of(self.url))))
        return [
            url
            for part in parts
            if url_rules.names_specs(url := f"{folder}/{part}", self._page.words)
        ]

    def _labels(self, url: str) -> Iterator[str]:
        labels = (anchor.text.strip() for anchor in self._anchors.get(url, ()))
        return (label for label in labels if len(label) <= _MAX_LABEL)


class LinkFilter:
    """Makes requests of links, for a crawl that began at `home`."""

    def __init__(self, home: str, words: Words) -> None:
        self._words = words
        self._host, self._locale = url_rules.site_version(home)
        self._recent: set[str] = set()

    def requests_for(
        self, page_links: PageLinks, links: Iterable[str], scope: CrawlScope
    ) -> list[CrawlRequest]:
        """The requests for some of a page's links, less those that were made lately."""
        via = url_rules.url_pattern(page_links.url, self._words)
        return [
            self.request(url, scope, PageRole.LINK, via)
            for url in links
            if self._is_unseen(url) and page_links.is_safe(url)
        ]

    def request(
        self, url: str, scope: CrawlScope, usual: PageRole, via: str | None = None
    ) -> CrawlRequest:
        """The request for an address, its role told by its words."""
        url = without_tracking(url)
        host, locale = url_rules.site_version(url)
        role = usual
        if scope == "site" and (host != self._host or locale not in (None, self._locale)):
            role = PageRole.OTHER_LOCALE
        elif url_rules.is_off_topic(url, self._words):
            role = PageRole.OFF_TOPIC
        elif url_topics(url, self._words).specs:
            role = PageRole.LONE_SPEC_PAGE
        elif usual is PageRole.LINK and url_topics(url, self._words).products:
            role = PageRole.PRODUCT_LINK
        return CrawlRequest(url=url, role=role, scope=scope, via=via)

    def _is_unseen(self, url: str) -> bool:
        if url in self._recent:
            return False
        if len(self._recent) >= _REMEMBERED:
            self._recent.clear()
        self._recent.add(url)
        return True
