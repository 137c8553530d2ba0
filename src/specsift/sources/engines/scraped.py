"""The engines that need no key, whose result pages the ddgs package reads."""

import math
import threading
import time
from urllib.parse import unquote

from ddgs import DDGS
from ddgs.engines import ENGINES
from ddgs.exceptions import DDGSException, TimeoutException

from specsift.errors import InputError, UsageError
from specsift.sources.http.options import FetchOptions
from specsift.sources.locale import Locale

# These pages are meant for people and soon block a fast client, so they get twice a site's pause.
_PAUSES = 2
# They search only their own articles.
_ENCYCLOPEDIAS = frozenset({"wikipedia", "grokipedia"})


class Ddgs:
    """One back end of ddgs, asked alone so that its ranking is a vote of its own."""

    def __init__(self, backend: str, options: FetchOptions) -> None:
        self.name = f"ddgs={backend}"
        self._backend = backend
        self._pause = _PAUSES * options.delay
        self._client = DDGS(proxy=options.proxy, timeout=math.ceil(options.timeout))
        self._turn = threading.Lock()
        self._last_start = -math.inf

    def search(self, query: str, locale: Locale, page: int) -> list[str]:
        """See `Engine`. ddgs reports an HTTP error, even 429, as it does an empty page."""
        region = f"{'uk' if locale.home == 'gb' else locale.home}-{locale.language}"
        with self._turn:
            time.sleep(max(0, self._last_start + self._pause - time.monotonic()))
            self._last_start = time.monotonic()
            try:
                results = self._client.text(
                    query, region=region, page=page, max_results=None, backend=self._backend
                )
            except DDGSException as error:
                if str(error).startswith("No results"):
                    return []
                cause = (
                    "no answer in time" if isinstance(error, TimeoutException) else "no connection"
                )
                raise InputError(self.name, "search_failed", cause) from error
        addresses = (str(result.get("href", "")) for result in results)
        return [url if "://" in url else unquote(url) for url in addresses]


def ddgs_engines(backends: str, options: FetchOptions) -> list[Ddgs]:
    """An engine for each back end in a comma-separated list, or else for each that ddgs has."""
    offered = sorted(set(ENGINES["text"]) - _ENCYCLOPEDIAS)
    chosen = [name.strip() for name in backends.split(",") if name.strip()] or offered
    # Given a name that it does not know, ddgs would ask all its engines instead.
    if unknown := [name for name in chosen if name not in offered]:
        raise UsageError(f"ddgs has no back end {unknown[0]!r}; use one of {', '.join(offered)}")
    return [Ddgs(name, options) for name in chosen]
