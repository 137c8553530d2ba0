"""From a maker's name to its sites, by asking the search engines."""

import threading
from collections import defaultdict
from contextlib import suppress
from urllib.parse import urljoin

from specsift.errors import InputError
from specsift.finder.site import PageCache, Site
from specsift.knowledge.conventions import convention
from specsift.knowledge.folding import words_of
from specsift.knowledge.words import Words
from specsift.normalize.terms import fold_name
from specsift.sources.engines.metasearch import Metasearch, borda
from specsift.sources.locale import Locale
from specsift.sources.sites.urls import (
    domain_of,
    is_file,
    locale_of,
    resolve,
    segments_of,
    server_of,
)

# Makers have a global site, a national one and one for a brand or division. Beyond lie dealers.
MAX_SITES = 3
# Shops and encyclopedias can fill the first page of results, but hardly two.
_RESULT_PAGES = 2
# A shorter name would be found inside too many domains.
_MIN_PART = 4


class MakerSites:
    """Looks each maker up once, whichever thread asks."""

    def __init__(self, engines: Metasearch, cache: PageCache, locale: Locale, words: Words) -> None:
        self._words = words
        self._engines = engines
        self._cache = cache
        self._locale = locale
        self._starts: dict[str, list[str]] = {}
        self._key_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._lock = threading.Lock()

    def sites(self, producer: str) -> list[Site]:
        """The maker's likeliest sites, best first. Raises `InputError` if there is none."""
        key = "".join(_name_words(producer))
        with self._lock:
            key_lock = self._key_locks[key]
        with key_lock:
            if key not in self._starts:
                self._starts[key] = self._look_up(producer)
        if not self._starts[key]:
            outages = f" ({silent})" if (silent := self._engines.outages()) else ""
            cause = f"the search engines gave no site of this maker{outages}; name it with --site"
            raise InputError(producer, "site_not_found", cause)
        return [Site(start, self._cache, self._words, named=False) for start in self._starts[key]]

    def belongs_to(self, site: Site, producer: str) -> bool:
        """Whether a site goes by the maker's name, in its domain or atop its home page."""
        if _domain_has_name(domain_of(server_of(site.start)), producer):
            return True
        with suppress(InputError):
            home = site.page(site.start)
            return _name_words(producer)[0] in fold_name(" ".join([home.title, *home.headings]))
        return True  # the walk will say why the site cannot be read

    def hits(self, site: Site, product: str) -> dict[str, int]:
        """The engines' pages for a product on one site, with their Borda points."""
        domain = domain_of(server_of(site.start))
        lists = self._search(f"{product} site:{domain}", 1)
        own = [[url for url in urls if domain_of(server_of(url)) == domain] for urls in lists]
        return borda([[url for url in urls if not is_file(url)] for urls in own])

    def _search(self, query: str, page: int) -> list[list[str]]:
        lists = self._engines.search(query, page)
        return [[url for entry in urls if (url := resolve("", entry))] for urls in lists]

    def _look_up(self, producer: str) -> list[str]:
        for page in range(1, _RESULT_PAGES + 1):
            lists = self._search(producer, page)
            kept = [
                [url for url in urls if not _is_third_party(url, producer, self._words)]
                for urls in lists
            ]
            if any(kept) or not any(lists):
                break
        votes = borda([[domain_of(server_of(url)) for url in urls] for urls in kept])

        def rank(domain: str) -> tuple[bool, bool, int]:
            own = _domain_has_name(domain, producer)
            return own, own and self._is_local_domain(domain), votes[domain]

        found = list(borda(kept))
        domains = sorted(votes, key=rank, reverse=True)[:MAX_SITES]
        return [self._home_page(domain, found) for domain in domains]

    def _is_local_domain(self, domain: str) -> bool:
        ending = domain.rpartition(".")[2]
        if self._locale.language == "en" and self._locale.home == "us":
            return ending == "com"
        return ending == {"gb": "uk"}.get(self._locale.home, self._locale.home)

    def _home_page(self, domain: str, found: list[str]) -> str:
        """The home page of a domain, in the user's language if a result shows where that is."""

        def suitability(url: str) -> tuple[int, bool]:
            marker = locale_of(url)
            is_main = server_of(url).removeprefix("www.") == domain
            return (self._locale.suits(marker) or -1) if marker else 0, is_main

        url = max((url for url in found if domain_of(server_of(url)) == domain), key=suitability)
        folders = segments_of(url)[:2]
        marks = [f for f in folders if f.lower() in (locale_of(url) or "")]
        own = marks if marks == folders[: len(marks)] and suitability(url)[0] > 0 else []
        return urljoin(url, "/" + "".join(f"{folder}/" for folder in own))


def _name_words(producer: str) -> list[str]:
    found, forms = words_of(producer), convention("product_names", "forms")
    return [fold_name(word) for word in found if word not in forms] or [fold_name(producer)]


def _domain_has_name(domain: str, producer: str) -> bool:
    label, name = domain.partition(".")[0], _name_words(producer)
    parts = [fold_name(label), *map(fold_name, label.split("-"))]
    return (
        "".join(name) in parts
        or name[0] in parts
        or (len(name[0]) >= _MIN_PART and parts[0].startswith(name[0]))
    )


def _is_third_party(url: str, producer: str, words: Words) -> bool:
    label = domain_of(server_of(url)).partition(".")[0]
    listed = any(label in names for names in words.table("sites", "others").values())
    return listed and fold_name(label) != _name_words(producer)[0]
