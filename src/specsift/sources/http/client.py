"""The rules of fetching: robots.txt, redirects, the cache, pacing and retries."""

import asyncio
import math
import time
from collections import defaultdict
from dataclasses import dataclass, field, replace
from http import HTTPStatus

from msgspec import structs
from yarl import URL

from specsift.errors import InputError
from specsift.sources.http.addresses import parse_url, request_for, without_credentials
from specsift.sources.http.cache import Cache, conditional, is_fresh, refreshed
from specsift.sources.http.cookies import Cookies
from specsift.sources.http.messages import Request, Response
from specsift.sources.http.options import FetchOptions
from specsift.sources.http.pacing import Pace
from specsift.sources.http.robots import Robots
from specsift.sources.http.transport import Transport
from specsift.sources.http.walls import is_bot_wall
from specsift.sources.limits import MAX_BYTES

# Scheme, www, language and consent take a hop each; a chain twice that long is a loop.
MAX_REDIRECTS = 10
# The first wait before another try where the server names none. It doubles each time.
_BACKOFF_SECONDS = 0.5
# A dead host's queued URLs then fail at once, yet a blip does not cost it a whole long run.
_OUTAGE_SECONDS = 60
# RFC 9309 lets a robots.txt be kept for a day.
_ROBOTS_SECONDS = 24 * 3600

_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_SAME_METHOD = frozenset({307, 308})
_PASSING_STATUSES = frozenset({408, 429, 500, 502, 503, 504})
_NETWORK_FAULTS = frozenset({"timeout", "connection_failed"})


@dataclass(frozen=True)
class _Purpose:
    """What a chain of requests is for, and so which rules it is under."""

    named: URL | None
    options: FetchOptions
    obeys_robots: bool = True
    counted: bool = True
    """Whether the host's next request pauses after it."""
    body: bytes | None = None
    max_bytes: int = MAX_BYTES


@dataclass
class _Robots:
    """What is known of one server's robots.txt."""

    rules: Robots | InputError | None = None
    expires: float = -math.inf
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Hosts:
    """The sockets, the cache, and each host's pace and robots.txt. It lives on one event loop."""

    def __init__(self, options: FetchOptions) -> None:
        self.transport = Transport(options)
        self.cache = Cache() if options.cache else None
        self.paces: defaultdict[str, Pace] = defaultdict(lambda: Pace(options))
        self.robots: defaultdict[tuple[URL, bool], _Robots] = defaultdict(_Robots)

    async def close(self) -> None:
        """Close the connections and trim the cache."""
        await self.transport.close()
        if self.cache:
            self.cache.prune()


class HttpClient:
    """Fetches by the rules, with one run's headers. To be used on the event loop of `hosts`."""

    def __init__(self, hosts: Hosts, options: FetchOptions, revalidate: bool) -> None:
        self._hosts = hosts
        self._cache = hosts.cache
        self._options = options
        self._revalidate = revalidate

    async def fetch(self, url: str, named: str | None, max_bytes: int = MAX_BYTES) -> Response:
        """The successful response at the end of `url`'s redirects, or an `InputError` for `url`."""
        start, home = parse_url(url), parse_url(named) if named else None
        try:
            response = await self._follow(start, _Purpose(home, self._options, max_bytes=max_bytes))
            _check_status(response)
        except InputError as error:
            moved = error.source != str(start.with_user(None))
            cause = f"it leads to {error}" if moved else error.cause
            raise InputError(without_credentials(url), error.code, cause, error.status) from error
        return response

    async def fetch_part(
        self, url: str, named: str | None, headers: dict[str, str], body: bytes | None
    ) -> Response:
        """What a page's scripts ask for, whatever its status. It adds no pause of its own."""
        purpose = _Purpose(parse_url(named) if named else None, self._options, True, False, body)
        return await self._follow(parse_url(url), purpose, headers)

    async def call(self, url: str, headers: dict[str, str]) -> Response:
        """The answer of an API that the user chose, whatever its status.

        It gets `headers` in place of those meant for sites. robots.txt is not about API clients.
        """
        address, options = parse_url(url), replace(self._options, headers=headers, trust_named=True)
        return await self._follow(address, _Purpose(address, options, obeys_robots=False))

    async def sitemaps(self, url: str, named: str | None) -> list[str]:
        """The sitemaps that the robots.txt of `url`'s server lists."""
        home = parse_url(named) if named else None
        rules = await self._rules(request_for(parse_url(url), home, self._options), home)
        return list(rules.sitemaps) if rules else []

    async def _follow(
        self, url: URL, purpose: _Purpose, headers: dict[str, str] | None = None
    ) -> Response:
        first, body = str(url.with_user(None)), purpose.body
        cookies = Cookies()
        for _ in range(MAX_REDIRECTS + 1):
            request = request_for(url, purpose.named, purpose.options)
            sent = request.headers | (headers or {})
            request = structs.replace(request, headers=sent, body=body, max_bytes=purpose.max_bytes)
            if purpose.obeys_robots:
                await self._obey_robots(request, purpose.named)
            send = self._cached if body is None else self._retried
            response = await send(request, cookies, counted=purpose.counted)
            if response.status not in _REDIRECTS or "location" not in response.headers:
                return response
            cookies.keep(response)
            url = parse_url(response.headers["location"], request.url)
            if url.origin() != request.url.origin():
                headers = None
            if response.status not in _SAME_METHOD:
                body = None
        cause = f"it redirects more than {MAX_REDIRECTS} times; check the address in a browser"
        raise InputError(first, "too_many_redirects", cause)

    async def _rules(self, request: Request, named: URL | None) -> Robots | None:
        url = request.url
        robots = self._hosts.robots[url.origin(), request.trusted]
        async with robots.lock:
            if time.monotonic() > robots.expires:
                try:
                    robots.rules = await self._read_robots(request, named)
                    robots.expires = time.monotonic() + _ROBOTS_SECONDS
                except InputError as error:
                    robots.rules, robots.expires = error, time.monotonic() + _OUTAGE_SECONDS
        if isinstance(robots.rules, InputError):
            raise InputError(str(url), robots.rules.code, robots.rules.cause)
        return robots.rules

    async def _obey_robots(self, request: Request, named: URL | None) -> None:
        url = request.url
        rules = await self._rules(request, named)
        if rules is None:
            return
        if not rules.allows(str(url)):
            cause = "the site's robots.txt forbids it; ask the site, or read a saved copy"
            raise InputError(str(url), "robots_disallowed", cause)
        self._pace(url).slow_to(rules.crawl_delay)

    async def _read_robots(self, request: Request, named: URL | None) -> Robots | None:
        """As RFC 9309 has it: no file allows everything, and a failing server allows nothing."""
        purpose = _Purpose(named, self._options, obeys_robots=False, counted=False)
        try:
            response = await self._follow(request.url.with_path("/robots.txt"), purpose)
        except InputError as error:
            if error.code in _NETWORK_FAULTS or error.code == "rate_limited":
                raise
            return None
        if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR or (
            response.status == HTTPStatus.TOO_MANY_REQUESTS
        ):
            _check_status(response, subject="the site's robots.txt")
        if response.status != HTTPStatus.OK:
            return None
        return Robots(response.body, request.headers["user-agent"])

    async def _cached(self, request: Request, cookies: Cookies, *, counted: bool) -> Response:
        stored = self._cache.load(cookies.added_to(request)) if self._cache else None
        if stored and not self._revalidate and is_fresh(stored):
            return stored
        asked = conditional(request, stored) if stored else request
        response = await self._retried(asked, cookies, counted=counted)
        if stored and response.status == HTTPStatus.NOT_MODIFIED:
            response = refreshed(stored, response)
        if self._cache and response.status == HTTPStatus.OK and not is_bot_wall(response):
            self._cache.store(cookies.added_to(request), response)
        return response

    async def _retried(self, request: Request, cookies: Cookies, *, counted: bool) -> Response:
        pace = self._pace(request.url)
        tries_left, backoff = self._options.retries, _BACKOFF_SECONDS
        while True:
            try:
                async with pace.turn(str(request.url), counted=counted):
                    response = await self._hosts.transport.send(cookies.added_to(request))
            except InputError as error:
                if error.code not in _NETWORK_FAULTS or not tries_left:
                    raise
            else:
                if response.status not in _PASSING_STATUSES or is_bot_wall(response):
                    return response
                pace.hold(_retry_after(response))
                if not tries_left:
                    return response
                cookies.keep(response)
            pace.hold(backoff)
            tries_left, backoff = tries_left - 1, backoff * 2

    def _pace(self, url: URL) -> Pace:
        return self._hosts.paces[url.host_port_subcomponent or ""]


def _retry_after(response: Response) -> float:
    value = response.headers.get("retry-after", "")
    return float(value) if value.isdecimal() else response.seconds_until("retry-after") or 0


def _check_status(response: Response, subject: str = "the server") -> None:
    url, status = response.url, response.status
    if is_bot_wall(response):
        cause = "a bot wall answered in place of the page; save it from a browser and read the file"
        raise InputError(url, "bot_wall", cause, status)
    answered = f"{subject} answered HTTP {status}"
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        raise InputError(
            url, "rate_limited", f"{answered}; raise --delay or try again later", status
        )
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        raise InputError(url, "http_error", f"{answered}; try again later", status)
    if status >= HTTPStatus.MULTIPLE_CHOICES:
        raise InputError(url, "http_error", f"{answered}; check the address in a browser", status)
