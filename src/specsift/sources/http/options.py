"""How pages are fetched. This module is light, so that `--help` can show its defaults."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import quote, urlsplit

from specsift.errors import UsageError
from specsift.version import __version__

if TYPE_CHECKING:
    from specsift.records import Html

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class FetchOptions:
    """The settings of one run's requests. Raises `UsageError` for one that makes no sense."""

    delay: float = 1.0
    """Seconds between the starts of two requests to one host. A longer Crawl-delay wins."""
    per_host: int = 2
    """Requests in flight to one host."""
    timeout: float = 30.0
    """Seconds for one whole request, from connecting to the last byte."""
    retries: int = 2
    """Further tries after a time-out, a lost connection or a passing HTTP error."""
    user_agent: str = f"specsift/{__version__} (product specification reader)"
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Sent only to the host that the user named, but for Accept and Accept-Language."""
    proxy: str | None = field(default=None, repr=False)
    """An HTTP proxy's URL. Without one, the environment's, such as `https_proxy`, applies."""
    allow_hosts: Collection[str] = ()
    """Private hosts, as HOST or HOST:PORT, to which links and redirects may lead."""
    trust_named: bool = True
    """Whether an address that the caller names may be private. Turn it off for others' input."""
    on_page: Callable[["Html"], object] | None = field(default=None, repr=False)
    """Called with each page that is fetched, on the fetcher's thread."""
    cache: bool = True
    render: bool = False
    """Run each page's scripts in Chromium before reading it. Needs the `render` extra."""

    def __post_init__(self) -> None:
        for name, least in ("delay", 0), ("per_host", 1), ("timeout", 0.001), ("retries", 0):
            if not least <= (value := getattr(self, name)) < math.inf:
                raise UsageError(f"{name} is {value}; give a number of at least {least}")
        for name, value in (*self.headers.items(), ("User-Agent", self.user_agent)):
            if not _HEADER_NAME.fullmatch(name) or not value.isprintable():
                raise UsageError(f"header {name!r} is malformed; write 'Name: value' on one line")
        if self.proxy is not None and not proxy_address(self.proxy):
            cause = "the proxy is not an HTTP address, and SOCKS is not supported"
            raise UsageError(f"{cause}; write it as http://HOST:PORT")
        if isinstance(self.allow_hosts, str):
            raise UsageError("allow_hosts is one string; give a list of hosts")
        for host in self.allow_hosts:
            if "/" in host or "@" in host or not _names_host(f"http://{host}"):
                shown = host.rpartition("@")[2]
                raise UsageError(f"allowed host {shown!r} is malformed; write HOST or HOST:PORT")


def proxy_address(text: str) -> str | None:
    """An HTTP proxy's URL with its login quoted, or None for any other text.

    A proxy has no path, so all before the last `@` is the login, whatever it holds.
    """
    scheme, _, rest = text.strip().partition("://")
    login, mark, server = rest.rpartition("@")
    address = f"{scheme}://{quote(login, ':%', errors='surrogateescape')}{mark}{server}"
    return address if _names_host(address) else None


def _names_host(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
