"""Concurrent fetching for callers that are not themselves asynchronous."""

import asyncio
import threading
from concurrent.futures import Future
from typing import Self

from specsift.sources.http.client import Client
from specsift.sources.http.messages import Response
from specsift.sources.http.options import FetchOptions


class Fetcher:
    """Fetches any number of URLs at once, each host at its own pace. Use it in a `with` block.

    Its event loop has a thread of its own, so it works alike inside and outside another loop.
    """

    def __init__(self, options: FetchOptions) -> None:
        self._closing = asyncio.Event()
        ready: Future[tuple[asyncio.AbstractEventLoop, Client]] = Future()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._serve(options, ready)), name="fetcher", daemon=True
        )
        self._thread.start()
        self._loop, self._client = ready.result()

    def submit(self, url: str, *, named: str | None) -> Future[Response]:
        """Start fetching `url`. The future gives a successful response or raises `InputError`.

        `named` is the address that the user gave and from which `url` was reached: `url` itself,
        the site being walked, or None for a search result. Only that server may be private, and
        only it gets the user's headers and credentials.
        """
        return asyncio.run_coroutine_threadsafe(self._client.fetch(url, named), self._loop)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Cancel what is still under way, and close the connections."""
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    async def _serve(
        self, options: FetchOptions, ready: Future[tuple[asyncio.AbstractEventLoop, Client]]
    ) -> None:
        try:
            client = Client(options)
        except Exception as error:
            ready.set_exception(error)
            return
        ready.set_result((asyncio.get_running_loop(), client))
        await self._closing.wait()
        unfinished = asyncio.all_tasks() - {asyncio.current_task()}
        for task in unfinished:
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)
        await client.close()
