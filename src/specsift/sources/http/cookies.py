"""The cookies of one chain of redirects, sent back exactly as they were set (RFC 6265)."""

import urllib.request
from email.message import Message
from http.client import HTTPResponse
from http.cookiejar import CookieJar
from io import BytesIO
from typing import cast
from urllib.response import addinfourl

from msgspec.structs import replace

from specsift.sources.http.messages import Request, Response


class Cookies:
    """The standard library's jar, since aiohttp's quotes and escapes a value such as `a=b/c`."""

    def __init__(self) -> None:
        self._jar = CookieJar()

    def keep(self, response: Response) -> None:
        """Remember the cookies that a response sets."""
        headers = Message()
        for line in response.set_cookies:
            if line.isprintable():  # bytes that are not UTF-8 could not be sent back unchanged
                headers["set-cookie"] = line
        reply = cast(HTTPResponse, addinfourl(BytesIO(), headers, response.url))
        self._jar.extract_cookies(reply, urllib.request.Request(response.url))

    def added_to(self, request: Request) -> Request:
        """The request with its cookies, which replace those of the same name that the user gave."""
        if not self._jar:
            return request
        self._jar.add_cookie_header(asked := urllib.request.Request(str(request.url)))
        if not (line := asked.get_header("Cookie")):
            return request
        names = {pair.partition("=")[0] for pair in line.split("; ")}
        given = filter(None, map(str.strip, request.headers.get("cookie", "").split(";")))
        kept = [pair for pair in given if pair.partition("=")[0] not in names]
        return replace(request, headers=request.headers | {"cookie": "; ".join([*kept, line])})
