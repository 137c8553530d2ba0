"""Which proxy a request goes through."""

from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.request import getproxies, proxy_bypass

from yarl import URL

from specsift.errors import InputError
from specsift.sources.http.options import FetchOptions, proxy_address


class Proxies:
    """`--proxy`, or else the environment's `http_proxy`, `https_proxy` and `all_proxy`."""

    def __init__(self, options: FetchOptions) -> None:
        self._chosen = options.proxy and proxy_address(options.proxy)
        self._settings = getproxies()

    def for_url(self, url: URL) -> str | None:
        """The proxy's address, or None to go direct. Raises `InputError` if it cannot be used."""
        if self._chosen:
            return self._chosen
        kind = url.scheme if url.scheme in self._settings else "all"
        setting = self._settings.get(kind)
        if not setting or self._is_exempt(url):
            return None
        if address := proxy_address(setting if "://" in setting else f"http://{setting}"):
            return address
        cause = (
            f"{kind}_proxy names no HTTP proxy, and SOCKS is not supported;"
            " give --proxy http://HOST:PORT, or list the host in no_proxy"
        )
        raise InputError(str(url), "connection_failed", cause)

    def _is_exempt(self, url: URL) -> bool:
        """`no_proxy` lists domains, addresses and ranges. As in curl, no name is resolved."""
        for entry in self._settings.get("no", "").replace(",", " ").split():
            with suppress(ValueError):
                if entry == "*" or ip_address(url.host or "") in ip_network(entry, strict=False):
                    return True
        return bool(proxy_bypass(url.raw_authority))
