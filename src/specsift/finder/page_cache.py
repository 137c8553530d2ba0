"""What one run has fetched, so that no page is fetched or parsed twice."""

import sqlite3
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Self, TypeVar

import msgspec

from specsift.document import Page
from specsift.errors import InputError, unexpected
from specsift.finder.page_summary import Survey, survey
from specsift.readers import read_product
from specsift.records import Product
from specsift.sources.http.fetcher import Fetcher
from specsift.sources.http.messages import Response
from specsift.sources.limits import MAX_BYTES, MAX_SITEMAP_BYTES
from specsift.sources.sites.sitemaps import Sitemap, read_sitemap
from specsift.sources.sites.urls import page_key, server_of

T = TypeVar("T")

# A page that failed for a passing reason is spared for this long, then a later row asks again.
_RETRY_SECONDS = 300


class Store:
    """Surveys, data sheets and sitemaps by address, in a temporary file. Use it in a `with` block.

    Any thread may ask. Of two that want one page, the second waits for the first.
    """

    def __init__(self, fetcher: Fetcher, read: Callable[[Page], Product] = read_product) -> None:
        self.fetcher = fetcher
        self._read = read
        # SQLite keeps a nameless database in a file that vanishes even if the process is killed.
        self._file = sqlite3.connect("", check_same_thread=False, isolation_level=None)
        self._file.execute("create table kept (key text primary key, value blob)")
        self._failures: dict[str, tuple[InputError, float]] = {}
        self._turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._lock = threading.Lock()

    def page(self, url: str, named: str | None) -> Survey:
        """The page at `url`. Raises `InputError` if there is none. See `Fetcher.submit`."""
        return self._get(url, named, Survey, lambda got: survey(got.as_html(got.url), self._read))

    def datasheet(self, url: str, named: str | None) -> Product:
        """The product of the PDF at `url`. Raises `InputError` if there is none."""
        from specsift.readers.datasheets import read_datasheet

        return self._get(url, named, Product, lambda got: read_datasheet(got.body, got.url))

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
            turn = self._turns[key]
        with turn:
            if packed := self._load(key):
                return msgspec.msgpack.decode(packed, type=kind)
            failure = self._failures.get(prefix + url)
            if failure and time.monotonic() < failure[1]:
                raise InputError(*failure[0].args)
            try:
                limit = MAX_SITEMAP_BYTES if kind is Sitemap else MAX_BYTES
                response = self.fetcher.submit(url, named=named, max_bytes=limit).result()
                value = _guarded(read, response)
            except InputError as error:
                lasts = _RETRY_SECONDS if error.is_transient else float("inf")
                self._failures[prefix + url] = InputError(*error.args), time.monotonic() + lasts
                raise
            self._keep({key, prefix + ascii(page_key(response.url))}, msgspec.msgpack.encode(value))
            return value

    def _load(self, key: str) -> bytes | None:
        with self._lock:
            row = self._file.execute("select value from kept where key = ?", [key]).fetchone()
        return row[0] if row else None

    def _keep(self, keys: set[str], packed: bytes) -> None:
        with self._lock:
            self._file.executemany("replace into kept values (?, ?)", [(k, packed) for k in keys])


def _guarded(read: Callable[[Response], T], response: Response) -> T:
    try:
        return read(response)
    except InputError:
        raise
    except Exception as error:  # one page's fault, even if it is ours, must not end the search
        raise unexpected(response.url, error) from error
