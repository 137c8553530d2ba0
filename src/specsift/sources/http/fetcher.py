"""Concurrent fetching for callers that are not themselves asynchronous."""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, Self, TypeVar

from specsift.sources.http.addresses import without_credentials
from specsift.sources.http.browser import Browser
from specsift.sources.http.client import Client
from specsift.sources.http.messages import Response
from specsift.sources.http.options import FetchOptions
from specsift.sources.limits import MAX_BYTES

T = TypeVar("T")


class Fetcher:
    """Fetches any number of URLs at once, each host at its own pace. Use it in a `with` block.

    Its event loop has a thread of its own, so it works alike inside and outside another loop,
    and any thread may use it. With `revalidate` the server is asked even about a fresh copy.
    """

    def __init__(self, options: FetchOptions, *, revalidate: bool = False) -> None:
        self.options = options
        self._revalidate = revalidate
        self._browser = Browser(options) if options.render else None
        self._closing = asyncio.Event()
        self._under_way: set[asyncio.Task[Any]] = set()
        self._is_open = True
        self._door = threading.Lock()
        ready: Future[tuple[asyncio.AbstractEventLoop, Client]] = Future()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._serve(ready)), name="fetcher", daemon=True
        )
        self._thread.start()
        self._loop, self._client = ready.result()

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
        """Cancel what is under way or is asked for later, and close the connections."""
        with self._door:
            self._is_open = False
            self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    def _start(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        with self._door:
            if self._is_open:
                return asyncio.run_coroutine_threadsafe(self._track(work), self._loop)
        work.close()
        refused: Future[T] = Future()
        refused.cancel()
        return refused

    async def _track(self, work: Coroutine[Any, Any, T]) -> T:
        """Only these tasks are cancelled at the end: the browser needs its own to shut down."""
        if task := asyncio.current_task():
            self._under_way.add(task)
            task.add_done_callback(self._under_way.discard)
        return await work

    async def _fetch(self, url: str, named: str | None, max_bytes: int) -> Response:
        response = await self._client.fetch(url, named, max_bytes)
        if self._browser:
            response = await self._browser.render(response, self._client, named)
        if self.options.on_page:
            self.options.on_page(response.as_html(without_credentials(url)))
        return response

    async def _serve(self, ready: Future[tuple[asyncio.AbstractEventLoop, Client]]) -> None:
        try:
            client = Client(self.options, self._revalidate)
        except Exception as error:
            ready.set_exception(error)
            return
        ready.set_result((asyncio.get_running_loop(), client))
        await self._closing.wait()
        for task in self._under_way:
            task.cancel()
        await asyncio.gather(*self._under_way, return_exceptions=True)
        if self._browser:
            # Ctrl-C ends the browser's driver too, whose unanswered calls are then no news.
            self._loop.set_exception_handler(lambda *_: None)
            await self._browser.close()
        await client.close()
