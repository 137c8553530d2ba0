"""How the workbench is served. This module is light, so that `--help` can show its defaults."""

import ipaddress
import re
from collections.abc import Collection
from dataclasses import dataclass, field

from specsift.errors import UsageError

CATALOGUE = "specsift.db"

# Nothing slows down guessing, so a token must be too long for it.
_TOKEN = re.compile(r"[!-~]{16,}")
_MAX_PORT = 65535
# An hour, and far more than any browser waits.
_MAX_SECONDS = 3600


@dataclass(frozen=True, kw_only=True)
class ServeOptions:
    """The settings of one server. Raises `UsageError` for one that is unsafe or makes no sense."""

    host: str = "127.0.0.1"
    port: int = 8765
    """0 takes a free one."""
    token: str | None = field(default=None, repr=False)
    """What browsers and programs must present. Any host but loopback needs one."""
    names: Collection[str] = ()
    """Further host names by which the server is reached, as through a proxy."""
    allow_private: bool = False
    """Whether a private address that a user names is fetched."""
    max_upload: int = 64
    """Megabytes in one request."""
    query_timeout: float = 20.0
    """Seconds for one SPARQL query."""

    def __post_init__(self) -> None:
        if not 0 <= self.port <= _MAX_PORT:
            raise UsageError(f"the port is {self.port}; give a number from 0 to {_MAX_PORT}")
        if self.max_upload < 1:
            raise UsageError(f"the upload limit is {self.max_upload}; give 1 MB or more")
        if not 0 < self.query_timeout <= _MAX_SECONDS:
            cause = f"the query timeout is {self.query_timeout}"
            raise UsageError(f"{cause}; give seconds, from above 0 to {_MAX_SECONDS}")
        if isinstance(self.names, str):
            raise UsageError("names is one string; give a list of host names")
        if self.token is not None and not _TOKEN.fullmatch(self.token):
            raise UsageError(
                "the token is too weak; give 16 or more ASCII letters, digits or signs"
            )
        exposed = [name for name in (self.host, *self.names) if not is_loopback(name)]
        if exposed and not self.token:
            cause = f"other machines could reach the workbench at {exposed[0]!r}"
            raise UsageError(f"{cause}; set SPECSIFT_TOKEN, or add --token SECRET")


def is_loopback(host: str) -> bool:
    """Whether a name or an address can mean only this machine."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
