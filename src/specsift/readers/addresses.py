"""A page's links, resolved as a browser would."""

from contextlib import suppress
from urllib.parse import urljoin

from specsift.document import Page
from specsift.readers.offer.presentation import host_of


def base_of(page: Page) -> str | None:
    """The address against which the page's links resolve, if one is known."""
    element = page.select_one("base[href]")
    base = resolved((element.attr("href") or "").strip() if element else None, page.url)
    return base if host_of(base) else page.url


def resolved(address: str | None, base: str | None) -> str | None:
    """The address in full, or as written if there is no base or it is malformed."""
    if address and base:
        with suppress(ValueError):
            return urljoin(base, address)
    return address or None
