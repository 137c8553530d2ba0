"""The data sheets that a product's page links to, which may state what the page does not."""

import os
from urllib.parse import unquote, urlsplit

from specsift.document import Page, text_of
from specsift.normalize.names import ModelName

# A page may offer its sheet in several languages, which say the same.
_MOST_SHEETS = 2


def datasheet_links(page: Page, model: str | None) -> tuple[str, ...]:
    """The likeliest PDFs on the page's own site or, of a saved page, in its own folder.

    A saved page never leads to the network.
    """
    is_fetched = "://" in page.source
    if not is_fetched and not os.path.isfile(page.source):
        return ()
    anchors = page.select('a[href*=".pdf" i]')
    places = [(a, _place(page, a.attr("href") or "", is_fetched)) for a in anchors]
    if not any(place for _, place in places):
        return ()
    from specsift.finder.datasheets import likeliest_datasheets
    from specsift.sources.sites.links import PageLink

    links = [PageLink(place, text_of(anchor)) for anchor, place in places if place]
    ranked = likeliest_datasheets(links, ModelName(model or ""), page.words)
    return tuple(link.url for link in ranked[:_MOST_SHEETS])


def _place(page: Page, href: str, is_fetched: bool) -> str | None:
    if is_fetched:
        from specsift.sources.sites.urls import domain_of, resolve, server_of

        base = page.url or page.source
        url = resolve(base, href)
        return url if url and domain_of(server_of(url)) == domain_of(server_of(base)) else None
    if "//" in href or href.startswith("/") or "%00" in href:
        return None
    folder = os.path.dirname(page.source)
    path = os.path.normpath(os.path.join(folder, unquote(urlsplit(href).path)))
    is_within = os.path.realpath(path).startswith(os.path.realpath(folder) + os.sep)
    return path if is_within and os.path.isfile(path) else None
