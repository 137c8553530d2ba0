"""Running a page's scripts in Chromium.

The browser has no network of its own. Each request that a page makes is handed to the client, so
robots.txt, the size limit and the guard on private addresses hold for it as for any other.
"""

from __future__ import annotations

import asyncio
import os
import shutil
from contextlib import AsyncExitStack, suppress
from typing import TYPE_CHECKING

from msgspec.structs import replace

from specsift.errors import InputError, UsageError, require
from specsift.sources.content import opens_as_html
from specsift.sources.http.client import HttpClient
from specsift.sources.http.messages import Response
from specsift.sources.http.options import FetchOptions
from specsift.sources.limits import MAX_BYTES, too_large

if TYPE_CHECKING:
    from playwright import async_api as playwright

# Each open page takes some 100 MB and much of a core.
_MAX_OPEN_PAGES = 3
# Heavy shop pages ask for some 150 scripts and data files; more than this is a polling loop.
_MAX_PARTS = 300

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND",  # addresses given as numbers fail too
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-gpu",
)
_WANTED_PARTS = frozenset({"document", "script", "xhr", "fetch"})
# The client sets these itself, and it hands over bodies unpacked.
_OWN_HEADERS = ("user-agent", "host", "accept-encoding", "content-length", "connection", "cookie")
_SPENT_HEADERS = ("content-encoding", "content-length", "transfer-encoding")


def chromium_path() -> str | None:
    """The first Chromium or Chrome on PATH."""
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


def _is_root() -> bool:
    """Chromium refuses to start its sandbox for root."""
    return hasattr(os, "geteuid") and os.geteuid() == 0


def _cause(error: Exception) -> str:
    reason = str(error).partition("\n")[0] or "its scripts never paused"
    if "launch" not in reason:
        return f"the browser failed on it ({reason:.120}); try it without --render"
    if "sandbox" in str(error).replace("--no-sandbox", "").lower():
        return (
            "Chromium could not start its sandbox; allow unprivileged user namespaces, or install"
            " its sandbox helper (chromium-sandbox on Debian)"
        )
    return f"Chromium did not start ({reason:.120}); check that it runs by itself"


class Browser:
    """Starts Chromium when it is first needed. Raises `UsageError` if it is not installed."""

    def __init__(self, options: FetchOptions) -> None:
        require("render", "--render", "playwright")
        self._program = chromium_path()
        if not self._program:
            raise UsageError("--render found no chromium on PATH; install Chromium or Chrome")
        self._options = options
        self._running: asyncio.Task[playwright.Browser] | None = None
        self._stack = AsyncExitStack()
        self._slots = asyncio.Semaphore(_MAX_OPEN_PAGES)

    async def render(self, response: Response, client: HttpClient, named: str | None) -> Response:
        """The response as its scripts leave it. What is not a page with scripts is unchanged."""
        from playwright.async_api import Error

        is_page = "html" in response.headers.get("content-type", "") or opens_as_html(response.body)
        if not is_page or b"<script" not in response.body.lower():
            return response
        visit = _Visit(response, client, named)
        try:
            async with self._slots:
                url, html = await self._run(visit)
        except (Error, TimeoutError) as error:
            # After a refusal the browser moves to its error page, and cannot be read meanwhile.
            fault = InputError(response.url, "render_failed", _cause(error))
            raise visit.refusal or fault from error
        if len(html) > MAX_BYTES:
            raise too_large(response.url)
        headers = response.headers | {"content-type": "text/html; charset=utf-8"}
        return replace(response, url=url, headers=headers, body=html.encode(errors="replace"))

    async def close(self) -> None:
        """End the browser, if it was started."""
        if self._running:
            await asyncio.gather(self._running, return_exceptions=True)
        with suppress(Exception):  # Ctrl-C reaches the driver too, which may be gone already
            await self._stack.aclose()

    async def _launch(self) -> playwright.Browser:
        from playwright.async_api import async_playwright

        driver = await self._stack.enter_async_context(async_playwright())
        browser = await driver.chromium.launch(
            executable_path=self._program, args=_FLAGS, chromium_sandbox=not _is_root()
        )
        return await self._stack.enter_async_context(browser)

    async def _browser(self) -> playwright.Browser:
        started = self._running
        if started and started.done() and not started.result().is_connected():
            started = None  # a crash costs the pages that were open, not the rest of the run
        self._running = started or asyncio.create_task(self._launch())
        return await asyncio.shield(self._running)

    async def _run(self, visit: _Visit) -> tuple[str, str]:
        from playwright.async_api import TimeoutError as Unsettled

        browser, seconds = await self._browser(), self._options.timeout
        context = await browser.new_context(
            user_agent=self._options.user_agent, service_workers="block", accept_downloads=False
        )
        try:
            await context.route("**/*", visit.answer)
            page = await context.new_page()
            with suppress(Unsettled):  # a page that polls is read as it then stands
                await page.goto(visit.first.url, wait_until="networkidle", timeout=seconds * 1000)
            async with asyncio.timeout(seconds):
                html = await page.content()
            if visit.refusal:
                raise visit.refusal
            return page.url.partition("#")[0], html
        finally:
            await visit.end()
            with suppress(Exception):
                await context.close()


class _Visit:
    """Answers the requests of one page."""

    def __init__(self, first: Response, client: HttpClient, named: str | None) -> None:
        self.first = first
        self.refusal: InputError | None = None
        """Why the address to which the page sent the browser could not be fetched."""
        self._client = client
        self._named = named
        self._count = 0
        self._fetches: list[asyncio.Task[Response | None]] = []

    async def answer(self, route: playwright.Route) -> None:
        from playwright.async_api import Error

        self._fetches.append(fetch := asyncio.create_task(self._fetch(route.request)))
        await asyncio.wait([fetch])
        with suppress(Error):  # the page has closed meanwhile
            if fetch.cancelled() or not (response := fetch.result()):
                await route.abort()
                return
            headers = {k: v for k, v in response.headers.items() if v and k not in _SPENT_HEADERS}
            await route.fulfill(status=response.status, headers=headers, body=response.body)

    async def end(self) -> None:
        self._count = _MAX_PARTS
        for fetch in self._fetches:
            fetch.cancel()
        await asyncio.gather(*self._fetches, return_exceptions=True)

    async def _fetch(self, request: playwright.Request) -> Response | None:
        self._count += 1
        if self._count == 1:
            kind = self.first.headers.get("content-type", "text/html")
            return replace(self.first, headers=self.first.headers | {"content-type": kind})
        wanted = request.resource_type in _WANTED_PARTS and request.method in ("GET", "POST")
        if not wanted or self._count > _MAX_PARTS:
            return None
        moves = request.is_navigation_request() and request.frame.parent_frame is None
        headers = {k: v for k, v in request.headers.items() if k not in _OWN_HEADERS}
        body = (request.post_data_buffer or b"") if request.method == "POST" else None
        try:
            if moves and body is None:
                return await self._client.fetch(request.url, self._named)
            return await self._client.fetch_part(request.url, self._named, headers, body)
        except InputError as error:
            if moves:
                cause = f"its script leads to {error}"
                self.refusal = InputError(self.first.url, error.code, cause, error.status)
            return None
