"""A crawl's memory: which pages are next, what it has met, and where looking further is in vain."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from specsift.catalog.crawls import CrawlStore, QueuedPage
from specsift.crawler.merging import as_listed, merged
from specsift.crawler.request import CrawlRequest, PageResult, PageRole, ScrapedProduct
from specsift.crawler.url_rules import names_specs, site_version, url_pattern
from specsift.knowledge.words import Words
from specsift.records import Product
from specsift.sources.sites.urls import page_key

# Products lie no more links than this from the start, or from a page that led to others.
MAX_DISTANCE = 5
# Pages of one shape that give nothing, before the rest are taken for a calendar's or a filter's.
MAX_FRUITLESS_PER_PATTERN = 40
# Links followed in a row without a product, before a site is taken to have no more.
MAX_FRUITLESS_LINKS = 1000
# A listing that shows only known products is most often a filter, and its links are further ones.
_STALE_STEP = 3
# A product has no more pages beneath its own: reviews, gallery, questions, specifications.
_SUBPAGES = 20
# With fewer products beside the home page, the rest may be in one of the site's languages.
_PRODUCTS_TO_FIX_VERSION = 3

# The keys under which catalogues hold these fields of `CrawlProgress`.
_STORED_NAMES = {
    "delivered": "given",
    "version": "tree",
    "products_before_version": "at_home",
    "other_locale_url": "abroad",
    "fruitless_links": "in_vain",
}

_decode = msgspec.json.Decoder(CrawlRequest).decode


class CrawlProgress(Struct, kw_only=True, rename=_STORED_NAMES):
    """How far a crawl has come, over all its runs."""

    pages: int = 0
    products: int = 0
    failures: int = 0
    #: Records that have reached the caller.
    delivered: int = 0
    #: Where the first page was found.
    home: str | None = None
    #: The host and language to which the crawl keeps, and the products met until it chose them.
    version: tuple[str, str | None] | None = None
    products_before_version: int = 0
    #: An address that was left out for being in another language or on another host.
    other_locale_url: str | None = None
    fruitless_links: int = 0
    #: Whether products may have been passed over, so that none can be said to have vanished.
    is_partial: bool = False
    #: Whether a failure has kept a listing, or a page that may well be there, from being read.
    has_gaps: bool = False


class CrawlFrontier:
    """Decides on the store's pages. Use it only within the store's transaction."""

    def __init__(self, store: CrawlStore, progress: CrawlProgress, words: Words) -> None:
        self._words = words
        self._store = store
        self._progress = progress

    def begin(self, start: CrawlRequest) -> None:
        """Queue the first page, unless an earlier run did."""
        self._store.add(start.key, start.role, None, 0, msgspec.json.encode(start))

    def first(self, count: int, busy: set[str]) -> list[CrawlRequest]:
        """Up to `count` requests whose turn it is, besides those under the keys in `busy`."""
        while True:
            pages = self._store.first(count + len(busy), MAX_DISTANCE)
            requests = [_decode(page.request) for page in pages if page.key not in busy][:count]
            skipped = [request for request in requests if self._should_skip(request)]
            if not skipped:
                return requests
            for request in skipped:
                self._store.close(request.key)

    def latest(self, request: CrawlRequest) -> CrawlRequest | None:
        """A request with what has been learnt since it was given out; None if it is done."""
        page = self._store.page(request.key)
        return _decode(page.request) if page else None

    def commit(
        self, request: CrawlRequest, result: PageResult, remaining: int | None
    ) -> list[Product]:
        """Close a request and queue what follows from it. Gives up to `remaining` new products."""
        page = self._store.page(request.key)
        if page is None:  # a redirect has led to it meanwhile
            return []
        self._store.close(request.key)
        if self._is_other_locale(request):  # it was asked for before the crawl chose its language
            return []
        if result.url and not request.name and not result.failure:
            self._store.close(page_key(result.url))
        items = [item for item in result.items if not self._defer_to_spec_page(item, page)]
        products = [item.record for item in items if self._is_new(item.fingerprints)][:remaining]
        is_listing = result.listing_fingerprint is not None
        certain = [follow_up for follow_up in result.requests if not follow_up.role.is_speculative]
        fresh = sum(self._queue(follow_up, page.id, 1) for follow_up in certain)
        is_productive = bool(products or fresh) or len(items) < len(result.items)
        distance = 1 if is_productive else page.distance + (_STALE_STEP if is_listing else 1)
        for follow_up in result.requests:
            if follow_up.role.is_speculative:
                is_mapped = request.role is PageRole.SITEMAP
                self._queue(follow_up, page.id, 1 if is_mapped else distance)
        self._queue_next_page(request, result, page, is_productive)
        self._update_statistics(request, page, products, is_productive)
        return products

    def _defer_to_spec_page(self, item: ScrapedProduct, page: QueuedPage) -> bool:
        """Whether the record of a page beneath an overview stands for it, or now will."""
        if not item.lacks_sheet:
            return False
        folder = page_key(item.record.source).removesuffix("?")
        beneath = self._store.keys_in(folder, _SUBPAGES)
        keys = [
            k
            for k in beneath
            if k.rpartition("/")[0] == folder and names_specs(f"//{k}", self._words)
        ]
        if len(keys) != 1:
            return False
        if not (waiting := self._store.page(keys[0])):
            return bool(self._store.tally(keys[0]))
        spec_page = _decode(waiting.request)
        known = as_listed(merged(item.record, spec_page.listed))
        return self._queue(replace(spec_page, role=PageRole.SPEC_PAGE, listed=known), page.id, 1)

    def _queue_next_page(
        self, request: CrawlRequest, result: PageResult, page: QueuedPage, is_productive: bool
    ) -> None:
        """Queue the next page, unless the listing repeats itself or only rearranges another."""
        if (
            not result.next_page
            or not result.listing_fingerprint
            or not self._is_new((result.listing_fingerprint,))
        ):
            return
        key = f"stale {result.next_page.listing}"
        stale = 0 if is_productive or result.is_partial else self._store.tally(key) + 1
        self._store.set_tally(key, stale)
        if stale < MAX_FRUITLESS_PER_PATTERN:
            self._queue(result.next_page, page.id, min(page.distance, MAX_DISTANCE))
        elif request.scope == "category":
            self._progress.is_partial = True

    def _update_statistics(
        self, request: CrawlRequest, page: QueuedPage, products: list[Product], is_productive: bool
    ) -> None:
        progress = self._progress
        if not progress.version and any(p.specs or p.variants or p.price for p in products):
            version = site_version(request.url)
            progress.products_before_version += len(products)
            if (
                version != site_version(progress.home or "")
                or progress.products_before_version >= _PRODUCTS_TO_FIX_VERSION
            ):
                progress.version = version
        if is_productive:
            progress.fruitless_links = 0
        if not request.role.is_speculative or request.role is PageRole.SITEMAP:
            return
        pattern = url_pattern(request.url, self._words)
        self._store.set_tally(pattern, 0 if is_productive else self._store.tally(pattern) + 1)
        progress.fruitless_links += not is_productive and request.via is not None
        if is_productive and page.parent and request.via:
            self._store.bring_near(page.parent)
            self._store.set_tally(request.via, 0)

    def _queue(self, request: CrawlRequest, parent: int, distance: int) -> bool:
        """Add a page, or what is now known of a waiting one. False if that was nothing."""
        packed = msgspec.json.encode(request)
        if self._store.add(request.key, request.role, parent, distance, packed):
            return True
        known = self._store.page(request.key)
        if known is None:
            return False
        is_better = request.role < known.rank and not request.role.is_speculative
        if is_better:
            known = replace(known, rank=request.role, request=packed)
        if is_better or distance < known.distance:
            self._store.revise(replace(known, distance=min(distance, known.distance)))
        return is_better

    def _is_new(self, fingerprints: tuple[str, ...]) -> bool:
        is_new = not any(map(self._store.tally, fingerprints))
        for key in fingerprints:
            self._store.set_tally(key, 1)
        return is_new

    def _is_other_locale(self, request: CrawlRequest) -> bool:
        progress = self._progress
        if request.role is not PageRole.OTHER_LOCALE or progress.version in (
            None,
            site_version(request.url),
        ):
            return False
        progress.other_locale_url = progress.other_locale_url or request.url
        return True

    def _should_skip(self, request: CrawlRequest) -> bool:
        progress = self._progress
        if self._is_other_locale(request):
            return True
        if (
            request.role is PageRole.IN_SITEMAP
            or request.role is PageRole.SITEMAP
            or not request.role.is_speculative
        ):
            return False
        if progress.fruitless_links >= MAX_FRUITLESS_LINKS and request.via:
            progress.is_partial = True
            return True
        return self._store.tally(url_pattern(request.url, self._words)) >= MAX_FRUITLESS_PER_PATTERN
