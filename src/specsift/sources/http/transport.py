"""The only code that touches the network: one request, one response, no policy."""

import asyncio
import os
import socket
import time
from datetime import UTC, datetime

import aiohttp
from yarl import URL

from specsift.errors import InputError
from specsift.sources.http.addresses import is_public
from specsift.sources.http.messages import Request, Response
from specsift.sources.http.options import FetchOptions
from specsift.sources.http.proxies import Proxies
from specsift.sources.limits import too_large

# Shops send Content-Security-Policy headers far beyond aiohttp's limit of 8 kB.
_MAX_HEADER_BYTES = 64 * 2**10
# The cache needs every line of these. Of other headers the last line is kept.
_LIST_HEADERS = ("cache-control", "vary", "age")


class _PrivateAddressError(OSError):
    """An OSError, so that the connector goes on to the host's other addresses."""


class Transport:
    """Sends requests. To be made, used and closed on one event loop."""

    def __init__(self, options: FetchOptions) -> None:
        self._options = options
        self._proxies = Proxies(options)
        # Two pools, so that a connection made on trust never serves a request that has none.
        self._open = _session(None)
        self._guarded = _session(_public_socket)

    async def send(self, request: Request) -> Response:
        """The response, whatever its status. Raises `InputError` if no whole one comes."""
        try:
            async with asyncio.timeout(self._options.timeout):
                return await self._exchange(request)
        except (aiohttp.ClientError, OSError, UnicodeError) as error:
            raise self._translate(error, request.url) from None

    async def close(self) -> None:
        """Close every connection."""
        await self._open.close()
        await self._guarded.close()

    async def _exchange(self, request: Request) -> Response:
        url, started = request.url, time.monotonic()
        proxy = self._proxies.for_url(url)
        if proxy and not request.trusted:
            await _check_name(url)
        session = self._open if request.trusted or proxy else self._guarded
        async with session.request(
            "GET" if request.body is None else "POST",
            url,
            data=request.body,
            headers=request.headers,
            proxy=proxy,
            allow_redirects=False,
        ) as reply:
            chunks, size = [], 0
            async for chunk in reply.content.iter_any():
                chunks.append(chunk)
                if (size := size + len(chunk)) > request.max_bytes:
                    raise too_large(str(url), request.max_bytes)
        headers = {name.lower(): value for name, value in reply.headers.items()}
        headers.pop("set-cookie", None)
        for name in _LIST_HEADERS:
            if name in headers:
                headers[name] = ", ".join(reply.headers.getall(name))
        return Response(
            url=str(url),
            status=reply.status,
            headers=headers,
            body=b"".join(chunks),
            fetched_at=datetime.now(UTC),
            delay=time.monotonic() - started,
            set_cookies=tuple(reply.headers.getall("set-cookie", ())),
        )

    def _translate(self, error: Exception, url: URL) -> InputError:
        """Causes are worded here because aiohttp's own may quote the proxy's password."""
        source = str(url)
        reason = error.os_error if isinstance(error, aiohttp.ClientConnectorError) else error
        if isinstance(reason, _PrivateAddressError):
            host = url.host_port_subcomponent
            unnamed = " that you did not name" * self._options.trust_named
            cause = f"a private address{unnamed}; if it is yours, add --allow-host {host}"
            return InputError(source, "address_refused", cause)
        match error:
            case TimeoutError():
                cause = (
                    f"no whole answer in {self._options.timeout:g} s; raise --timeout or try later"
                )
                return InputError(source, "timeout", cause)
            case aiohttp.InvalidURL() | UnicodeError():
                return InputError(source, "bad_url", "the address is malformed; check it")
            case aiohttp.ClientProxyConnectionError() | aiohttp.ClientHttpProxyError():
                cause = "the proxy is down or refused the request; check its address and login"
            case aiohttp.ClientConnectorDNSError():
                cause = f"the host {error.host} was not found; check the address and your network"
            case aiohttp.ClientSSLError():
                cause = "no secure connection could be made; check the site's TLS certificate"
            case OSError(errno=int(number)):
                cause = f"the connection failed ({os.strerror(number)}); check the address"
            case _:
                cause = "the answer broke off or was garbled; try again later"
        return InputError(source, "connection_failed", cause)


def _session(socket_factory: aiohttp.SocketFactoryType | None) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(socket_factory=socket_factory),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(total=None),
        max_field_size=_MAX_HEADER_BYTES,
        max_line_size=_MAX_HEADER_BYTES,
    )


def _public_socket(target: aiohttp.AddrInfoType) -> socket.socket:
    """Called with the very address about to be connected to, so DNS cannot change it after."""
    family, kind, protocol, _, address = target
    if not is_public(address[0]):
        raise _PrivateAddressError
    return socket.socket(family, kind, protocol)


async def _check_name(url: URL) -> None:
    """A proxy makes the connection itself, so the name's addresses are all there is to check."""
    try:
        found = await asyncio.get_running_loop().getaddrinfo(url.raw_host, url.port)
    except socket.gaierror:
        return  # many networks leave outside names for the proxy to resolve
    if not all(is_public(str(address[0])) for *_, address in found):
        raise _PrivateAddressError
