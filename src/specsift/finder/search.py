"""From a query to its record: the maker's sites, a walk through each, and the verdict."""

import threading
from collections.abc import Iterator

from msgspec.structs import asdict, replace

from specsift.errors import InputError
from specsift.finder.makers import MakerSites
from specsift.finder.model_match import DOUBTFUL
from specsift.finder.options import FindOptions
from specsift.finder.site import PageCache, Site
from specsift.finder.site_search import SearchResult, SiteSearch
from specsift.knowledge.words import Words
from specsift.normalize.names import ModelName
from specsift.normalize.terms import fold_name
from specsift.records import Candidate, Found, Missing, Query
from specsift.sources.engines.metasearch import Metasearch
from specsift.sources.http.addresses import (
    parse_url,
    shown_address,
    with_scheme,
    without_credentials,
)
from specsift.sources.locale import Locale
from specsift.sources.sites.urls import server_of

# What fits on the line of an error message.
_NEAREST = 5
# Where the engines know a site and lack the model, a long walk seldom finds it either.
_PAGES_AFTER_HITS = 40


class Finder:
    """Finds products for any number of threads, which share what it has fetched."""

    def __init__(self, options: FindOptions, cache: PageCache, words: Words) -> None:
        self._words = words
        self._options = options
        self._cache = cache
        self._locale = Locale.parse(options.locale)
        self._lock = threading.Lock()
        self._makers: MakerSites | None = None
        if options.engines:
            self._engines()  # a wrong choice of engine is wrong usage, and is said at once

    def find(self, query: Query) -> Found | Missing:
        """The product, or why there is none."""
        searched: list[tuple[Site, SearchResult]] = []
        try:
            for site in self._sites(query):
                searched.append((site, result := self._search(site, query)))
                if result.best and result.best.has_sheet:
                    break
        except InputError as error:
            return missing(query, error)
        record = _record(query, searched, rendered=self._cache.fetcher.options.render)
        return record if self._options.explain else replace(record, candidates=())

    def _engines(self) -> MakerSites:
        with self._lock:
            if not self._makers:
                choices = self._options.engines or ["ddgs"]
                engines = Metasearch(choices, self._cache.fetcher, self._locale)
                self._makers = MakerSites(engines, self._cache, self._locale, self._words)
            return self._makers

    def _sites(self, query: Query) -> Iterator[Site]:
        if not fold_name(query.product):
            raise InputError(query.name, "bad_row", "it names no product; fill in the model")
        if query.site:
            url = parse_url(with_scheme(query.site.strip()))
            root = url.with_path("/") if url.path_qs == "/" else url
            yield Site(str(root), self._cache, self._words, named=True)
        elif not fold_name(query.producer):
            raise InputError(query.name, "bad_row", "it names no maker; fill in the maker or site")
        else:
            makers = self._engines()
            first, *others = makers.sites(query.producer)
            yield first
            yield from (site for site in others if makers.belongs_to(site, query.producer))

    def _search(self, site: Site, query: Query) -> SearchResult:
        hits: dict[str, int] = {}
        if self._options.engines or not query.site:
            try:
                hits = self._engines().hits(site, query.product)
            except InputError:  # the site is known, and the walk needs no engine
                hits = {}
        budget = self._options.max_pages
        if hits and not query.site:
            budget = min(budget, _PAGES_AFTER_HITS)
        return SiteSearch(site, query, self._locale, self._words).run(hits, budget)


def missing(query: Query, error: InputError) -> Missing:
    """The record of a query that ended in `error`."""
    cause = error.cause if error.source in (query.name, query.producer) else str(error)
    message = f"{query.name}: {cause}" if query.name else cause
    return Missing(source=query.name, error=message, code=error.code, query=shown(query))


def shown(query: Query) -> Query:
    """The query as it may stand in a record: without a password in its site."""
    given = query.site and query.site.strip()
    columns = {
        name: shown_address(cell) if cell.strip() == given else without_credentials(cell)
        for name, cell in query.columns.items()
    }
    return replace(query, site=query.site and shown_address(query.site), columns=columns)


def _record(
    query: Query, searched: list[tuple[Site, SearchResult]], rendered: bool
) -> Found | Missing:
    whole = SearchResult()
    for _, result in searched:
        whole.scored += result.scored
        whole.errors += result.errors
        whole.names |= result.names
    best = whole.best
    if best and best.match and (best.has_sheet or not whole.errors):
        product = best.match.product
        notes = [f"A page that may be better was not read: {error}" for error in whole.errors[:1]]
        if best.is_off_topic:
            notes.append("This looks like an article or a support page, not the product's own.")
        fields = asdict(replace(product, notes=(*product.notes, *notes)))
        candidates = _ranked(whole, best.candidate)
        is_bare = not (product.specs or product.variants)
        return Found(
            **fields,
            query=shown(query),
            matched=best.match.matched,
            doubtful=is_bare or best.is_off_topic or best.match.strength <= DOUBTFUL,
            candidates=candidates,
        )
    nearest = ModelName(query.product, query.producer).nearest(whole.names, _NEAREST)
    error = whole.errors[0] if whole.errors else _not_found(query, searched, nearest, rendered)
    return replace(missing(query, error), nearest=tuple(nearest), candidates=_ranked(whole, None))


def _ranked(result: SearchResult, chosen: Candidate | None) -> tuple[Candidate, ...]:
    ranked = sorted(result.scored, key=lambda entry: (not entry.match, -entry.candidate.total))
    return tuple(
        replace(entry.candidate, verdict="chosen") if entry.candidate is chosen else entry.candidate
        for entry in ranked
    )


def _not_found(
    query: Query, searched: list[tuple[Site, SearchResult]], nearest: list[str], rendered: bool
) -> InputError:
    servers = ", ".join(server_of(site.start) for site, _ in searched)
    read = sum(result.read for _, result in searched)
    failed = sum(result.unreachable for _, result in searched)
    counts = f"{read} page{'s' * (read != 1)} read" + f", {failed} not readable" * bool(failed)
    cause = f"not found on {servers} ({counts}); "
    if nearest:
        cause += f"nearest: {', '.join(nearest)}; "
    if not rendered and 2 * sum(result.scripted for _, result in searched) >= read > 0:
        cause += "scripts build this site, so --render may help"
    elif query.site and any(result.is_budget_spent for _, result in searched):
        cause += "check the name, or raise --max-pages"
    else:
        cause += "check the name, or give another --site"
    return InputError(query.name, "model_not_found", cause)
