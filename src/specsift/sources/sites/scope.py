"""Where a site ends."""

from specsift.errors import InputError
from specsift.sources.http.addresses import is_allowed, parse_url
from specsift.sources.http.options import FetchOptions
from specsift.sources.sites.urls import domain_of, server_of


class SiteScope:
    """The registrable domain of `start`, and the hosts that the user allowed."""

    def __init__(self, start: str, options: FetchOptions) -> None:
        self._options = options
        self._own = [server_of(start)]
        self._servers = {server_of(start): True}

    def add_domain(self, url: str) -> None:
        """Count another domain as the site's, as when its home page has moved there."""
        if server_of(url) not in self._own:
            self._own.append(server_of(url))
            self._servers = dict.fromkeys(self._own, True)

    def contains(self, url: str) -> bool:
        """Whether an address is within bounds."""
        server = server_of(url)
        if server not in self._servers:
            self._servers[server] = self._is_allowed(url) or any(
                _may_share_domain(server, own) and domain_of(server) == domain_of(own)
                for own in self._own
            )
        return self._servers[server]

    def _is_allowed(self, url: str) -> bool:
        try:
            return is_allowed(parse_url(url), self._options)
        except InputError:
            return False


def _may_share_domain(server: str, other: str) -> bool:
    """A cheap test that spares loading the suffix list for a page's links to social sites."""
    return server.split(".")[-2:] == other.split(".")[-2:]
