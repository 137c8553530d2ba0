"""Which addresses a request may reach, and which of them get the user's headers."""

import base64
import ipaddress
import re
from urllib.parse import quote, unquote, urljoin, urlsplit

from yarl import URL

from specsift.errors import InputError
from specsift.sources.http.domains import is_plain_host
from specsift.sources.http.messages import Request
from specsift.sources.http.options import FetchOptions

_ACCEPT = "text/html,application/xhtml+xml,*/*;q=0.8"
# These say what the user wants to read, not who the user is, so every host may see them.
_HARMLESS_HEADERS = frozenset({"accept", "accept-language", "user-agent"})
_NAT64 = ipaddress.ip_network("64:ff9b::/96")

_SCHEME = re.compile(r"(?:\s*[a-z][a-z0-9+.-]*://)?", re.IGNORECASE)
_AUTHORITY = re.compile(r"[^/?#]*")
_PORT = re.compile(r":\d{1,5}\Z")
_BARE_LOGIN = re.compile(r"[^\s/\\:]{2,}:.*@[^\W_][\w.-]*+(?::\d+)?(?![^/?#])", re.DOTALL)
# What a browser sends as it stands (WHATWG URL). With `%` among them, no escape is changed.
_PATH_MARKS = "!$%&'()*+,/:;=@[]|"
_QUERY_MARKS = _PATH_MARKS + "?\\^`{}"


def without_credentials(text: str) -> str:
    """A text as it may stand in a record or a message: a URL in it loses its user and password."""
    before, mark, rest = text.partition("://")
    return before + mark + rest[_login_length(rest) :]


def shown_address(address: str) -> str:
    """As `without_credentials`, for what is meant as an address and may lack its scheme."""
    scheme, _, rest = _split_login(address)
    return scheme + rest


def with_scheme(address: str) -> str:
    """The address, with `https://` before it if it has no scheme."""
    return address if _split_login(address)[0] else f"https://{address}"


def has_bare_login(text: str) -> bool:
    """Whether a text reads as `user:password@host`, an address that lacks its scheme."""
    return "@" in text and not _split_login(text)[0] and bool(_BARE_LOGIN.match(text))


def parse_url(text: str, base: URL | None = None) -> URL:
    """An absolute HTTP URL without its fragment. Raises `InputError` for any other.

    Its escapes stay as they are written, since a server may tell `a%2Fb` from `a/b`.
    """
    scheme, login, rest = _split_login(text)
    if base and not scheme:  # a relative reference
        login, rest = "", text
    shown = (scheme + rest).encode(errors="replace").decode()
    if scheme and not _AUTHORITY.fullmatch(login):
        cause = "its password seems to hold #, / or ?; write those as %23, %2F and %3F"
        raise InputError(shown, "bad_url", f"{cause}, or an @ after the host as %40")
    try:
        parts = urlsplit(urljoin(str(base), scheme + rest) if base else scheme + rest)
        if parts.scheme not in ("http", "https") or not (base or scheme):
            cause = "only http and https addresses are fetched; give one of those, or a file's path"
            raise InputError(shown, "address_refused" if base else "bad_url", cause)
        server = URL(f"{parts.scheme}://{parts.netloc}")
        if not server.host:
            raise InputError(shown, "bad_url", "the address names no host; check it")
        url = URL(f"{server}{_target(parts.path, parts.query)}", encoded=True)
        if not login:
            return url
        user, _, password = login.removesuffix("@").partition(":")
        return url.with_user(unquote(user)).with_password(unquote(password))
    except ValueError as error:
        raise InputError(shown, "bad_url", "the address is malformed; check it") from error


def _target(path: str, query: str) -> str:
    """The path, without `.` and `..`, and the query. Bytes that are not UTF-8 stay those bytes."""
    path = quote(path, _PATH_MARKS, errors="surrogateescape")
    if "/." in path:
        path = urljoin("http://host", f"/.{path}").removeprefix("http://host")
    return f"{path}?{quote(query, _QUERY_MARKS, errors='surrogateescape')}" if query else path


def _split_login(address: str) -> tuple[str, str, str]:
    """The `scheme://`, the `user:password@` and the rest. The first two may be empty."""
    start = match.end() if (match := _SCHEME.match(address)) else 0
    end = start + _login_length(address[start:])
    return address[:start], address[start:end], address[end:]


def _login_length(rest: str) -> int:
    """How much of what follows `://` is `user:password@`.

    By RFC 3986 the host ends at the first `/`, `?` or `#`, but people type those in passwords.
    So after a colon the login runs to the last `@`, unless a plain host and a path come first.
    """
    if "@" not in rest:
        return 0
    authority = match[0] if (match := _AUTHORITY.match(rest)) else ""
    login, mark, server = authority.rpartition("@")
    after = rest[len(authority) :]
    if ":" not in authority or "@" not in after:
        return len(login + mark)
    is_email = bool(mark) and ":" not in login  # as the user's name, before a password of digits
    if after.startswith("/") and not is_email and is_plain_host(_PORT.sub("", server)):
        return len(login + mark)
    return rest.rindex("@") + 1


def request_for(url: URL, named: URL | None, options: FetchOptions) -> Request:
    """The request for `url`, which was reached from the address that the user `named`."""
    at_home = named is not None and _same_server(named, url)
    headers = {"user-agent": options.user_agent, "accept": _ACCEPT}
    if named and at_home and (named.user or named.password):
        login = f"{named.user or ''}:{named.password or ''}".encode()
        headers["authorization"] = f"Basic {base64.b64encode(login).decode()}"
    for name, value in options.headers.items():
        if at_home or name.lower() in _HARMLESS_HEADERS:
            headers[name.lower()] = value
    trusted = (at_home and options.trust_named) or is_allowed(url, options)
    return Request(url=url.with_user(None), headers=headers, trusted=trusted)


def is_allowed(url: URL, options: FetchOptions) -> bool:
    """Whether `--allow-host` names the server of `url`."""
    allowed = (URL(f"//{host}") for host in options.allow_hosts)
    return any(
        host.raw_host == url.raw_host and host.explicit_port in (None, url.port) for host in allowed
    )


def is_public(address: str) -> bool:
    """Whether an IP address is on the open internet, and so is any IPv4 address inside it."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if ip.is_site_local:
            return False
        translated = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


def _same_server(named: URL, url: URL) -> bool:
    """The same scheme, host and port, or the usual step up from http to https."""
    before, after = (named.scheme, named.port), (url.scheme, url.port)
    upgraded = (before, after) == (("http", 80), ("https", 443))
    return named.raw_host == url.raw_host and (before == after or upgraded)
