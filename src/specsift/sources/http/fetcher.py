"""Concurrent fetching for callers that are not themselves asynchronous."""

import asyncio
import sys
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, Self, TypeVar

from specsift.errors import Stopped
from specsift.sources.http.addresses import without_credentials
from specsift.sources.http.browser import Browser
from specsift.sources.http.client import Hosts, HttpClient
from specsift.sources.http.messages import Response
from specsift.sources.http.options import FetchOptions
from specsift.sources.http.pool import ConnectionPool
from specsift.sources.limits import MAX_BYTES

T = TypeVar("T")


class Connections:
    """The sockets, each host's pace and rules, and the browser, on an event loop of their own.

    The loop has its own thread, so they work alike inside and outside another loop.
    """

    def __init__(self, options: FetchOptions) -> None:
        self.browser = Browser(options) if options.render else None
        self._closing = asyncio.Event()
        ready: Future[tuple[asyncio.AbstractEventLoop, Hosts]] = Future()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._serve(options, ready)), name="fetcher", daemon=True
        )
        self._thread.start()
        self.loop, self.hosts = ready.result()

    def close(self) -> None:
        """Close the browser and the sockets, and end the loop."""
        self.loop.call_soon_threadsafe(self._closing.set)
        if self.can_wait():
            self._thread.join()

    def can_wait(self) -> bool:
        """Whether waiting for the loop would end. A dropped run may be collected on any thread."""
        return threading.current_thread() is not self._thread and not sys.is_finalizing()

    async def _serve(
        self, options: FetchOptions, ready: Future[tuple[asyncio.AbstractEventLoop, Hosts]]
    ) -> None:
        try:
            hosts = Hosts(options)
        except Exception as error:
            ready.set_exception(error)
            return
        ready.set_result((loop := asyncio.get_running_loop(), hosts))
        await self._closing.wait()
        if self.browser:
            # Ctrl-C ends the browser's driver too, whose unanswered calls are then no news.
            loop.set_exception_handler(lambda *_: None)
            await self.browser.close()
        await hosts.close()


class Fetcher:
    """Fetches a run's URLs all at once, each host at its own pace. Use it in a `with` block.

    Any thread may use it. Fetchers of one `pool` share connections and take turns at each host.
    With `revalidate` the server is asked even about a fresh copy. Once `stop` is done, every
    request, under way or later, raises `Stopped`.
    """

    def __init__(
        self,
        options: FetchOptions,
        pool: ConnectionPool | None = None,
        *,
        revalidate: bool = False,
        stop: Future[None] | None = None,
    ) -> None:
        self.options = options
        self._pool = pool or ConnectionPool()
        self._connections = self._pool.connect(options)
        self._client = HttpClient(self._connections.hosts, options, revalidate)
        self._under_way: set[asyncio.Task[Any]] = set()
        self._is_open = True
        self._lock = threading.Lock()
        self._stop = stop or Future()
        self._stop.add_done_callback(self._interrupt)

    def submit(
        self, url: str, *, named: str | None, max_bytes: int = MAX_BYTES
    ) -> Future[Response]:
        """Start fetching `url`. The future gives a successful response or raises `InputError`.

        `named` is the address that the user gave and from which `url` was reached: `url` itself,
        the site being walked, or None for a search result. Only that server may be private, and
        only it gets the user's headers and credentials.
        """
        return self._start(self._fetch(url, named, max_bytes))

    def call(self, url: str, headers: dict[str, str]) -> Future[Response]:
        """Start a request to an API that the user chose. The response may have any status."""
        return self._start(self._client.call(url, headers))

    def sitemaps(self, url: str, *, named: str | None) -> Future[list[str]]:
        """The sitemaps that the robots.txt of `url`'s server lists."""
        return self._start(self._client.sitemaps(url, named))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Cancel what is under way or is asked for later."""
        with self._lock:
            was_open, self._is_open = self._is_open, False
        if not was_open:
            return
        try:
            cancelled = asyncio.run_coroutine_threadsafe(self._cancel(), self._connections.loop)
            if self._connections.can_wait():
                cancelled.result()
        finally:
            self._pool.release()

    def _start(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        with self._lock:
            if self._is_open:
                return asyncio.run_coroutine_threadsafe(self._track(work), self._connections.loop)
        work.close()
        refused: Future[T] = Future()
        refused.cancel()
        return refused

    async def _track(self, work: Coroutine[Any, Any, T]) -> T:
        """Only these tasks are cancelled at the end: the browser needs its own to shut down."""
        if self._stop.done():
            work.close()
            raise Stopped
        if task := asyncio.current_task():
            self._under_way.add(task)
            task.add_done_callback(self._under_way.discard)
        try:
            return await work
        except asyncio.CancelledError:
            if self._stop.done():
                raise Stopped from None
            raise

    def _interrupt(self, _: Future[None]) -> None:
        with self._lock:
            if self._is_open:
                asyncio.run_coroutine_threadsafe(self._cancel(), self._connections.loop)

    async def _fetch(self, url: str, named: str | None, max_bytes: int) -> Response:
        response = await self._client.fetch(url, named, max_bytes)
        if browser := self._connections.browser:
            response = await browser.render(response, self._client, named)
        if self.options.on_page:
            self.options.on_page(response.as_html(without_credentials(url)))
        return response

    async def _cancel(self) -> None:
        for task in self._under_way:
            task.cancel()
        await asyncio.gather(*self._under_way, return_exceptions=True)
