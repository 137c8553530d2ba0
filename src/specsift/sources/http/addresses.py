"""Which addresses a request may reach, and which of them get the user's headers."""

import base64
import ipaddress
import re

from yarl import URL

from specsift.errors import InputError
from specsift.sources.http.messages import Request
from specsift.sources.http.options import FetchOptions

_ACCEPT = "text/html,application/xhtml+xml,*/*;q=0.8"
# These say what the user wants to read, not who the user is, so every host may see them.
_HARMLESS_HEADERS = frozenset({"accept", "accept-language", "user-agent"})
_CREDENTIALS = re.compile(r"(?<=://)[^/?#]*@")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def without_credentials(url: str) -> str:
    """A URL as it may stand in a record or a message."""
    return _CREDENTIALS.sub("", url, count=1)


def parse_url(text: str, base: URL | None = None) -> URL:
    """An absolute HTTP URL without its fragment. Raises `InputError` for any other."""
    shown = without_credentials(text)
    try:
        url = (base.join(URL(text)) if base else URL(text)).with_fragment(None)
        host = url.host
    except ValueError as error:
        raise InputError(shown, "bad_url", "the address is malformed; check it") from error
    if url.scheme not in ("http", "https"):
        cause = "only http and https addresses are fetched; give one of those, or a file's path"
        raise InputError(shown, "address_refused" if base else "bad_url", cause)
    if not host:
        raise InputError(shown, "bad_url", "the address names no host; check it")
    return url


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
