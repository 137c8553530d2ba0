"""One maker's site: where a walk may go, and what its sitemaps list."""

from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import quote, urljoin

from specsift.errors import InputError
from specsift.finder.link_score import Guide
from specsift.finder.page_cache import Store
from specsift.finder.page_summary import Survey
from specsift.records import Product
from specsift.sources.http.addresses import without_credentials
from specsift.sources.sites.link_words import signs_of_text
from specsift.sources.sites.links import Link
from specsift.sources.sites.scope import Bounds
from specsift.sources.sites.urls import is_file, resolve, segments_of, subjects_of

# A large maker has a sitemap for each country and kind of page. The likeliest few are enough.
MAX_SITEMAPS = 8
# Words such as `product` and `post` in a sitemap's name outweigh its language.
_SUBJECT_POINTS = 20


class Site:
    """The pages under one registrable domain. `named` says that the user gave `start`."""

    def __init__(self, start: str, store: Store, *, named: bool) -> None:
        self.start = without_credentials(start)
        self._named = start if named else None
        self._store = store
        self._bounds = Bounds(start, store.fetcher.options)

    def page(self, url: str) -> Survey:
        """One of the site's pages. Raises `InputError` if it cannot be had."""
        page = self._store.page(url, self._named)
        if url == self.start:  # the site may have moved
            self._bounds.admit(page.url)
        return page

    def datasheet(self, url: str) -> Product:
        """The product of one of the site's PDFs. Raises `InputError` if it cannot be had."""
        return self._store.datasheet(url, self._named)

    def holds(self, url: str) -> bool:
        """Whether an address belongs to the site, or to a host that the user allowed."""
        return self._bounds.holds(url)

    def mapped_pages(self, home: str, guide: Guide) -> list[str]:
        """The pages in the sitemaps that robots.txt names, or else at the usual addresses."""
        listed: list[str] = []
        with suppress(InputError):
            listed = self._store.fetcher.sitemaps(home, named=self._named).result()
        usable = [url for entry in listed if (url := resolve(home, entry)) and self.holds(url)]
        usual = [urljoin(home, "/sitemap.xml")]
        if folders := segments_of(self.start):
            usual.append(urljoin(home, f"/{quote(folders[0])}/sitemap.xml"))
        for waiting in (usable, *([url] for url in usual if url not in usable)):
            if pages := list(self._mapped(waiting, guide)):
                return pages
        return []

    def _mapped(self, waiting: list[str], guide: Guide) -> Iterator[str]:
        read = set[str]()
        while waiting and len(read) < MAX_SITEMAPS:
            url, *waiting = sorted(waiting, key=lambda url: -_worth(url, guide))
            read.add(url)
            with suppress(InputError):
                sitemap = self._store.sitemap(url, self._named)
                nested = [at for at in sitemap.sitemaps if at not in read and self.holds(at)]
                waiting = list(dict.fromkeys([*waiting, *nested]))
                yield from (at for at in sitemap.pages if self.holds(at) and not is_file(at))


def _worth(sitemap: str, guide: Guide) -> float:
    signs = signs_of_text(" | ".join(" ".join(subjects_of(sitemap)).replace(".", " ").split()))
    return guide.promise(Link(sitemap)) + _SUBJECT_POINTS * (signs.products - signs.is_aside)
