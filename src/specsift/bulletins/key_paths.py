"""The key paths of each site's price bulletins, kept as its wrapper."""

from datetime import date
from typing import TYPE_CHECKING

from specsift.document import Page
from specsift.readers.wrappers import Wrapper, wrapper_from_text, wrapper_to_text
from specsift.readers.wrappers.format import KeyPath

if TYPE_CHECKING:
    from specsift.catalog import Catalog

# A site has a few templates of bulletins. Pages built by hand would add a path each.
_MOST_PATHS = 20


class KeyPaths:
    """The user's key paths, and those learnt in this run or kept in the catalogue.

    Only a page with an address has a site: a folder may hold pages from anywhere.
    """

    def __init__(self, catalog: "Catalog | None", wrapper: Wrapper | None) -> None:
        self._catalog = catalog
        self._given = wrapper.prices if wrapper else ()
        self._sites: dict[str, tuple[KeyPath, ...]] = {}
        self._learnt: tuple[KeyPath, ...] = ()

    @property
    def wrapper(self) -> Wrapper | None:
        """The paths that gave prices in this run, as a wrapper."""
        return _wrapper(self._learnt) if self._learnt else None

    def known(self, page: Page) -> tuple[KeyPath, ...]:
        """The paths to read a page by, the user's first."""
        site = _site(page)
        if site and site not in self._sites:
            self._sites[site] = self._stored(site)[1]
        return self._given + self._sites.get(site or "", ())

    def learn(self, page: Page, paths: tuple[KeyPath, ...]) -> None:
        """Note the paths that gave a page's prices."""
        self._learnt = _united(self._learnt, paths)
        if not paths or not (site := _site(page)):
            return
        self._sites[site] = _united(self._sites.get(site, ()), paths)
        if self._catalog:
            with self._catalog.transaction():
                number, stored = self._stored(site)
                text = wrapper_to_text(_wrapper(_united(stored, paths)))
                if number is None:
                    number = self._catalog.wrappers.add(site, text)
                elif not set(paths) <= set(stored):
                    self._catalog.wrappers.rewrite(number, text)
                self._catalog.wrappers.count(number, "active", 1, 0)

    def _stored(self, site: str) -> tuple[int | None, tuple[KeyPath, ...]]:
        for row in self._catalog.wrappers.of(site) if self._catalog else ():
            if paths := wrapper_from_text(row.text, f"wrapper {row.id}").prices:
                return row.id, paths
        return None, ()


def _site(page: Page) -> str | None:
    if not page.url:
        return None
    from specsift.catalog.addresses import site_of  # it loads the catalogue's modules

    return site_of(page.url)


def _united(old: tuple[KeyPath, ...], new: tuple[KeyPath, ...]) -> tuple[KeyPath, ...]:
    return tuple(dict.fromkeys(old + new))[-_MOST_PATHS:]


def _wrapper(paths: tuple[KeyPath, ...]) -> Wrapper:
    return Wrapper(learnt=date.today().isoformat(), prices=paths)
