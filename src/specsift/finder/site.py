"""One maker's site: where a walk may go, and what its sitemaps list."""

import sqlite3
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Self, TypeVar
from urllib.parse import quote, urljoin

import msgspec

from specsift.document import Page
from specsift.errors import InputError, unexpected
from specsift.finder.link_score import LinkScorer
from specsift.finder.page_summary import PageSummary, summarize
from specsift.knowledge.words import Words
from specsift.readers import read_product
from specsift.records import Product
from specsift.sources.http.addresses import without_credentials
from specsift.sources.http.fetcher import Fetcher
from specsift.sources.http.messages import Response
from specsift.sources.limits import MAX_BYTES, MAX_SITEMAP_BYTES
from specsift.sources.sites.link_words import text_topics
from specsift.sources.sites.links import PageLink
from specsift.sources.sites.scope import SiteScope
from specsift.sources.sites.sitemaps import Sitemap, read_sitemap
from specsift.sources.sites.urls import (
    is_file,
    page_key,
    resolve,
    segments_of,
    server_of,
    url_phrases,
)

T = TypeVar("T")

# A page that failed for a passing reason is spared for this long, then a later row asks again.
_RETRY_SECONDS = 300


class PageCache:
    """Surveys, data sheets and sitemaps by address, in a temporary file. Use it in a `with` block.

    Any thread may ask. Of two that want one page, the second waits for the first.
    """

    def __init__(
        self, fetcher: Fetcher, read: Callable[[Page], Product] = read_product, *, words: Words
    ) -> None:
        self._words = words
        self.fetcher = fetcher
        self._read = read
        # SQLite keeps a nameless database in a file that vanishes even if the process is killed.
        self._file = sqlite3.connect("", check_same_thread=False, isolation_level=None)
        self._file.execute("create table kept (key text primary key, value blob)")
        self._failures: dict[str, tuple[InputError, float]] = {}
        self._key_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._lock = threading.Lock()

    def page(self, url: str, named: str | None) -> PageSummary:
        """The page at `url`. Raises `InputError` if there is none. See `Fetcher.submit`."""
        return self._get(
            url,
            named,
            PageSummary,
            lambda got: summarize(got.as_html(got.url), self._read, words=self._words),
        )

    def datasheet(self, url: str, named: str | None) -> Product:
        """The product of the PDF at `url`. Raises `InputError` if there is none."""
        from specsift.readers.datasheets import read_datasheet

        return self._get(
            url, named, Product, lambda got: read_datasheet(got.body, got.url, words=self._words)
        )

    def sitemap(self, url: str, named: str | None) -> Sitemap:
        """The sitemap at `url`. Raises `InputError` if there is none."""
        return self._get(url, named, Sitemap, lambda got: read_sitemap(got.body, got.url))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._file.close()

    def _get(self, url: str, named: str | None, kind: type[T], read: Callable[[Response], T]) -> T:
        # Trust is part of the key: a private page that one row named is not open to another's.
        prefix = f"{kind.__name__} {named and server_of(named)} "
        key = prefix + ascii(page_key(url))
        with self._lock:
            key_lock = self._key_locks[key]
        with key_lock:
            if packed := self._load(key):
                return msgspec.msgpack.decode(packed, type=kind)
            failure = self._failures.get(prefix + url)
            if failure and time.monotonic() < failure[1]:
                raise InputError(*failure[0].args)
            try:
                limit = MAX_SITEMAP_BYTES if kind is Sitemap else MAX_BYTES
                response = self.fetcher.submit(url, named=named, max_bytes=limit).result()
                value = _read_or_raise(read, response)
            except InputError as error:
                lasts = _RETRY_SECONDS if error.is_transient else float("inf")
                self._failures[prefix + url] = InputError(*error.args), time.monotonic() + lasts
                raise
            self._save({key, prefix + ascii(page_key(response.url))}, msgspec.msgpack.encode(value))
            return value

    def _load(self, key: str) -> bytes | None:
        with self._lock:
            row = self._file.execute("select value from kept where key = ?", [key]).fetchone()
        return row[0] if row else None

    def _save(self, keys: set[str], packed: bytes) -> None:
        with self._lock:
            self._file.executemany("replace into kept values (?, ?)", [(k, packed) for k in keys])


def _read_or_raise(read: Callable[[Response], T], response: Response) -> T:
    try:
        return read(response)
    except InputError:
        raise
    except Exception as error:  # one page's fault, even if it is ours, must not end the search
        raise unexpected(response.url, error) from error


# A large maker has a sitemap for each country and kind of page. The likeliest few are enough.
MAX_SITEMAPS = 8
# Words such as `product` and `post` in a sitemap's name outweigh its language.
_SUBJECT_POINTS = 20


class Site:
    """The pages under one registrable domain. `named` says that the user gave `start`."""

    def __init__(self, start: str, cache: PageCache, words: Words, *, named: bool) -> None:
        self._words = words
        self.start = without_credentials(start)
        self._named = start if named else None
        self._cache = cache
        self._scope = SiteScope(start, cache.fetcher.options)

    def page(self, url: str) -> PageSummary:
        """One of the site's pages. Raises `InputError` if it cannot be had."""
        page = self._cache.page(url, self._named)
        if url == self.start:  # the site may have moved
            self._scope.add_domain(page.url)
        return page

    def datasheet(self, url: str) -> Product:
        """The product of one of the site's PDFs. Raises `InputError` if it cannot be had."""
        return self._cache.datasheet(url, self._named)

    def contains(self, url: str) -> bool:
        """Whether an address belongs to the site, or to a host that the user allowed."""
        return self._scope.contains(url)

    def sitemap_pages(self, home: str, scorer: LinkScorer) -> list[str]:
        """The pages in the sitemaps that robots.txt names, or else at the usual addresses."""
        listed: list[str] = []
        with suppress(InputError):
            listed = self._cache.fetcher.sitemaps(home, named=self._named).result()
        usable = [url for entry in listed if (url := resolve(home, entry)) and self.contains(url)]
        usual = [urljoin(home, "/sitemap.xml")]
        if folders := segments_of(self.start):
            usual.append(urljoin(home, f"/{quote(folders[0])}/sitemap.xml"))
        for waiting in (usable, *([url] for url in usual if url not in usable)):
            if pages := list(self._pages_in(waiting, scorer)):
                return pages
        return []

    def _pages_in(self, waiting: list[str], scorer: LinkScorer) -> Iterator[str]:
        read = set[str]()
        while waiting and len(read) < MAX_SITEMAPS:
            url, *waiting = sorted(
                waiting, key=lambda url: -_sitemap_priority(url, scorer, self._words)
            )
            read.add(url)
            with suppress(InputError):
                sitemap = self._cache.sitemap(url, self._named)
                nested = [at for at in sitemap.sitemaps if at not in read and self.contains(at)]
                waiting = list(dict.fromkeys([*waiting, *nested]))
                yield from (at for at in sitemap.pages if self.contains(at) and not is_file(at))


def _sitemap_priority(sitemap: str, scorer: LinkScorer, words: Words) -> float:
    topics = text_topics(
        " | ".join(" ".join(url_phrases(sitemap)).replace(".", " ").split()), words
    )
    return scorer.score(PageLink(sitemap)) + _SUBJECT_POINTS * (
        topics.products - topics.is_off_topic
    )
