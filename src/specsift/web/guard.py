"""Who may ask what: the checks before each request, and the headers on each answer."""

import hmac
import ipaddress
import socket
from collections.abc import Callable
from http import HTTPStatus
from urllib.parse import quote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from specsift.web.options import ServeOptions, is_loopback

COOKIE = "specsift"

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self';"
    " img-src 'self'; connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none';"
    " frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache, private",
}
_FOR_PROGRAMS = ("/api/", "/sparql", "/openapi.json")
# These do work or hand out files, which a link on another site has no business starting.
_NOT_LINKED = (*_FOR_PROGRAMS, "/download", "/compare/download")
_OPEN = ("/static/", "/login", "/logout")
_ADMITTED = "specsift.is_admitted"


def is_for_programs(request: Request) -> bool:
    """Whether a request's errors are to be JSON."""
    return bool(request.scope["path"].startswith(_FOR_PROGRAMS))


def is_admitted(request: Request) -> bool:
    """Whether a request has passed every check, and has the token if one is needed."""
    return bool(request.scope.get(_ADMITTED))


def is_token(given: str, token: str) -> bool:
    """Compared in constant time."""
    return hmac.compare_digest(given.encode(errors="replace"), token.encode())


def pass_for(token: str) -> str:
    """The cookie's value. Other servers on the same host see cookies, so it is not the token."""
    return hmac.new(token.encode(), b"browser", "sha256").hexdigest()


class Guard:
    """Middleware. `refuse` makes the answer to a request that is turned away."""

    def __init__(
        self, app: ASGIApp, options: ServeOptions, refuse: Callable[[Request, Exception], Response]
    ) -> None:
        self._app = app
        self._options = options
        self._refuse = refuse
        own = (options.host, socket.gethostname(), *options.names) if options.token else ()
        self._names = {name.lower() for name in own}
        self._limit = options.max_upload * 2**20

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            self._check_size(received)
            return message

        async def secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request, app = Request(scope), self._app
        try:
            self._check_host(request)
            _check_origin(request)
            scope[_ADMITTED] = self._is_signed_in(request)
            if not (scope[_ADMITTED] or scope["path"].startswith(_OPEN)):
                app = _to_login(request)
            self._check_size(int(request.headers.get("content-length", 0)))
        except HTTPException as refusal:
            app = self._refuse(request, refusal)
        await app(scope, limited, secured)

    def _check_host(self, request: Request) -> None:
        """Another site's name may be made to resolve to this machine. An address cannot."""
        try:
            host = urlsplit(f"//{request.headers.get('host', '')}").hostname or ""
            if not (is_loopback(host) or host in self._names):
                ipaddress.ip_address(host if self._options.token else "")
        except ValueError:
            cause = "the workbench does not go by that host name; use its address, or add --name"
            raise HTTPException(HTTPStatus.FORBIDDEN, cause) from None

    def _is_signed_in(self, request: Request) -> bool:
        token = self._options.token
        if not token:
            return True
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return is_token(given.strip(), token)
        return is_token(request.cookies.get(COOKIE, ""), pass_for(token))

    def _check_size(self, size: int) -> None:
        if size > self._limit:
            cause = f"the upload is over {self._options.max_upload} MB"
            advice = "send less at a time, or start the server with a higher --max-upload"
            raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"{cause}; {advice}")


def _check_origin(request: Request) -> None:
    """Browsers say where a request comes from. Another site may only link to a view."""
    headers = request.headers
    origin = headers.get("origin")
    is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    is_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    if (origin is not None and origin.partition("://")[2].lower() != headers["host"].lower()) or (
        is_foreign and not (is_link and not request.scope["path"].startswith(_NOT_LINKED))
    ):
        cause = "the request comes from another site; make it from the workbench or a program"
        raise HTTPException(HTTPStatus.FORBIDDEN, cause)


def _to_login(request: Request) -> Response:
    if request.method != "GET" or "text/html" not in request.headers.get("accept", ""):
        cause = "the token is missing or wrong; sign in, or send 'Authorization: Bearer TOKEN'"
        raise HTTPException(HTTPStatus.UNAUTHORIZED, cause, {"WWW-Authenticate": "Bearer"})
    back = f"{quote(request.scope['path'])}?{request.url.query}".rstrip("?")
    return RedirectResponse(f"/login?next={quote(back)}", HTTPStatus.SEE_OTHER)
