"""The links from a price bulletin to its next page and to its siblings."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlsplit

from specsift.document import Page
from specsift.document.regions import LinkTree, target_of
from specsift.readers.addresses import base_of
from specsift.readers.listings.pager import choose_next, pager_links
from specsift.readers.listings.zones import Zones
from specsift.readers.prices.headings import heading_of
from specsift.sources.sites.urls import is_file, resolve, server_of

#: How promising a link is: the next page, an address of the same pattern, a text about prices.
NEXT, _SAME_PATTERN, _WORDED = 100, 50, 25
# A link's text is a title at most.
_LONGEST_TEXT = 120


def bulletin_links(page: Page, has_prices: bool) -> Iterator[tuple[str, float]]:
    """The addresses on the page's server that may hold more prices, each with its score.

    Siblings lie at one level of a site. A page without prices is taken for their index.
    """
    here, tree = page.url or "", LinkTree(page)
    base, server = base_of(page) or "", server_of(here)
    following = choose_next(page, pager_links(tree, Zones(tree), page.url), set())
    if following and (url := resolve(base, following)) and server_of(url) == server:
        yield url, NEXT
    for link in tree.links:
        url = resolve(base, target_of(link) or "")
        if not url or server_of(url) != server or is_file(url):
            continue
        text = heading_of(link.text[:_LONGEST_TEXT], page.words)
        is_worded = "price" in text.tags or bool(text.date)
        folder, own = _folder(url), _folder(here)
        if has_prices and _pattern(url) == _pattern(here):
            yield url, _SAME_PATTERN + _WORDED * is_worded
        elif has_prices and folder == own and (is_worded or own != "/"):
            yield url, _WORDED * is_worded
        elif not has_prices and is_worded:
            yield url, _WORDED * (1 + folder.startswith(own))


def _pattern(url: str) -> tuple[str, ...]:
    """An address without its numbers and the values of its query."""
    parts = urlsplit(url)
    return re.sub(r"\d+", "0", parts.path), *sorted(dict(parse_qsl(parts.query)))


def _folder(url: str) -> str:
    return _pattern(url)[0].rpartition("/")[0] + "/"
