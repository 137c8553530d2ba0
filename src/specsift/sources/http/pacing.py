"""Taking turns at one host."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from specsift.errors import InputError
from specsift.sources.http.options import FetchOptions

# A site that asks for a longer wait than this is better tried in a later run than waited for.
MAX_WAIT_SECONDS = 120


class Pace:
    """The limit on requests in flight to one host, and the pause between their starts."""

    def __init__(self, options: FetchOptions) -> None:
        self._pause = options.delay
        self._patience = max(MAX_WAIT_SECONDS, options.delay)
        self._slots = asyncio.Semaphore(options.per_host)
        self._queue = asyncio.Lock()
        self._last_start = -math.inf
        self._held_until = -math.inf

    def slow_to(self, seconds: float) -> None:
        """Lengthen the pause, as a Crawl-delay asks."""
        self._pause = max(self._pause, seconds)

    def hold(self, seconds: float) -> None:
        """Start nothing for this long, as a Retry-After asks."""
        self._held_until = max(self._held_until, time.monotonic() + seconds)

    @asynccontextmanager
    async def turn(self, url: str, *, counted: bool) -> AsyncIterator[None]:
        """Wait until a request may start. Only a `counted` one makes the next one pause."""
        async with self._slots:
            async with self._queue:
                while (wait := self._next_start() - time.monotonic()) > 0:
                    if wait > self._patience:
                        cause = f"the site asks for a wait of {wait:.0f} s; try again after that"
                        raise InputError(url, "rate_limited", cause)
                    await asyncio.sleep(wait)
                if counted:
                    self._last_start = time.monotonic()
            yield

    def _next_start(self) -> float:
        return max(self._last_start + self._pause, self._held_until)
