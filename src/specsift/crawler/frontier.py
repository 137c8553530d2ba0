"""A crawl's memory: which pages are next, what it has met, and where looking further is in vain."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from specsift.catalog.crawls import Ledger, Waiting
from specsift.crawler import Errand, Find, Role, Visit
from specsift.crawler.addresses import names_sheet, shape_of, tree_of
from specsift.crawler.merging import as_listed, merged
from specsift.records import Product
from specsift.sources.sites.urls import page_key

# Products lie no more links than this from the start, or from a page that led to others.
MAX_DISTANCE = 5
# Pages of one shape that give nothing, before the rest are taken for a calendar's or a filter's.
PATIENCE = 40
# Links followed in a row without a product, before a site is taken to have no more.
MAX_IN_VAIN = 1000
# A listing that shows only known products is most often a filter, and its links are further ones.
_STALE_STEP = 3
# A product has no more pages beneath its own: reviews, gallery, questions, specifications.
_SUBPAGES = 20
# With fewer products beside the home page, the rest may be in one of the site's languages.
_AT_HOME = 3

_decode = msgspec.json.Decoder(Errand).decode


class Progress(Struct, kw_only=True):
    """How far a crawl has come, over all its runs."""

    pages: int = 0
    products: int = 0
    failures: int = 0
    #: Records that have reached the caller.
    given: int = 0
    #: Where the first page was found.
    home: str | None = None
    #: The host and language to which the crawl keeps, and the products met until it chose them.
    tree: tuple[str, str | None] | None = None
    at_home: int = 0
    #: An address that was left out for being in another language or on another host.
    abroad: str | None = None
    in_vain: int = 0
    #: Whether products may have been passed over, so that none can be said to have vanished.
    is_partial: bool = False
    #: Whether a failure has kept a listing, or a page that may well be there, from being read.
    has_gaps: bool = False


class Agenda:
    """Decides on the ledger's pages. Use it only within the ledger's transaction."""

    def __init__(self, ledger: Ledger, progress: Progress) -> None:
        self._ledger = ledger
        self._progress = progress

    def begin(self, start: Errand) -> None:
        """Queue the first page, unless an earlier run did."""
        self._ledger.add(start.key, start.role, None, 0, msgspec.json.encode(start))

    def first(self, count: int, busy: set[str]) -> list[Errand]:
        """Up to `count` errands whose turn it is, besides those under the keys in `busy`."""
        while True:
            pages = self._ledger.first(count + len(busy), MAX_DISTANCE)
            errands = [_decode(page.errand) for page in pages if page.key not in busy][:count]
            hopeless = [errand for errand in errands if self._is_hopeless(errand)]
            if not hopeless:
                return errands
            for errand in hopeless:
                self._ledger.close(errand.key)

    def latest(self, errand: Errand) -> Errand | None:
        """An errand with what has been learnt since it was given out; None if it is done."""
        page = self._ledger.page(errand.key)
        return _decode(page.errand) if page else None

    def enter(self, errand: Errand, visit: Visit, room: int | None) -> list[Product]:
        """Close an errand and queue what follows from it. Gives up to `room` new products."""
        page = self._ledger.page(errand.key)
        if page is None:  # a redirect has led to it meanwhile
            return []
        self._ledger.close(errand.key)
        if self._is_abroad(errand):  # it was asked for before the crawl chose its language
            return []
        if visit.url and not errand.name and not visit.failure:
            self._ledger.close(page_key(visit.url))
        finds = [find for find in visit.finds if not self._leave_to_sheet(find, page)]
        products = [find.record for find in finds if self._is_new(find.marks)][:room]
        is_listing = visit.contents is not None
        promised = [onward for onward in visit.errands if not onward.role.is_guess]
        fresh = sum(self._queue(onward, page.id, 1) for onward in promised)
        is_fruitful = bool(products or fresh) or len(finds) < len(visit.finds)
        distance = 1 if is_fruitful else page.distance + (_STALE_STEP if is_listing else 1)
        for onward in visit.errands:
            if onward.role.is_guess:
                is_mapped = errand.role is Role.SITEMAP
                self._queue(onward, page.id, 1 if is_mapped else distance)
        self._turn(errand, visit, page, is_fruitful)
        self._learn(errand, page, products, is_fruitful)
        return products

    def _leave_to_sheet(self, find: Find, page: Waiting) -> bool:
        """Whether the record of a page beneath an overview stands for it, or now will."""
        if not find.lacks_sheet:
            return False
        folder = page_key(find.record.source).removesuffix("?")
        beneath = self._ledger.keys_in(folder, _SUBPAGES)
        keys = [k for k in beneath if k.rpartition("/")[0] == folder and names_sheet(f"//{k}")]
        if len(keys) != 1:
            return False
        if not (waiting := self._ledger.page(keys[0])):
            return bool(self._ledger.tally(keys[0]))
        sheet = _decode(waiting.errand)
        known = as_listed(merged(find.record, sheet.listed))
        return self._queue(replace(sheet, role=Role.SHEET, listed=known), page.id, 1)

    def _turn(self, errand: Errand, visit: Visit, page: Waiting, is_fruitful: bool) -> None:
        """Queue the next page, unless the listing repeats itself or only rearranges another."""
        if not visit.turn or not visit.contents or not self._is_new((visit.contents,)):
            return
        mark = f"stale {visit.turn.listing}"
        stale = 0 if is_fruitful or visit.is_partial else self._ledger.tally(mark) + 1
        self._ledger.set_tally(mark, stale)
        if stale < PATIENCE:
            self._queue(visit.turn, page.id, min(page.distance, MAX_DISTANCE))
        elif errand.scope == "category":
            self._progress.is_partial = True

    def _learn(
        self, errand: Errand, page: Waiting, products: list[Product], is_fruitful: bool
    ) -> None:
        progress = self._progress
        if not progress.tree and any(p.specs or p.variants or p.price for p in products):
            tree = tree_of(errand.url)
            progress.at_home += len(products)
            if tree != tree_of(progress.home or "") or progress.at_home >= _AT_HOME:
                progress.tree = tree
        if is_fruitful:
            progress.in_vain = 0
        if not errand.role.is_guess or errand.role is Role.SITEMAP:
            return
        shape = shape_of(errand.url)
        self._ledger.set_tally(shape, 0 if is_fruitful else self._ledger.tally(shape) + 1)
        progress.in_vain += not is_fruitful and errand.via is not None
        if is_fruitful and page.parent and errand.via:
            self._ledger.bring_near(page.parent)
            self._ledger.set_tally(errand.via, 0)

    def _queue(self, errand: Errand, parent: int, distance: int) -> bool:
        """Add a page, or what is now known of a waiting one. False if that was nothing."""
        packed = msgspec.json.encode(errand)
        if self._ledger.add(errand.key, errand.role, parent, distance, packed):
            return True
        known = self._ledger.page(errand.key)
        if known is None:
            return False
        is_better = errand.role < known.rank and not errand.role.is_guess
        if is_better:
            known = replace(known, rank=errand.role, errand=packed)
        if is_better or distance < known.distance:
            self._ledger.revise(replace(known, distance=min(distance, known.distance)))
        return is_better

    def _is_new(self, marks: tuple[str, ...]) -> bool:
        is_new = not any(map(self._ledger.tally, marks))
        for mark in marks:
            self._ledger.set_tally(mark, 1)
        return is_new

    def _is_abroad(self, errand: Errand) -> bool:
        progress = self._progress
        if errand.role is not Role.ABROAD or progress.tree in (None, tree_of(errand.url)):
            return False
        progress.abroad = progress.abroad or errand.url
        return True

    def _is_hopeless(self, errand: Errand) -> bool:
        progress = self._progress
        if self._is_abroad(errand):
            return True
        if errand.role is Role.MAPPED or errand.role is Role.SITEMAP or not errand.role.is_guess:
            return False
        if progress.in_vain >= MAX_IN_VAIN and errand.via:
            progress.is_partial = True
            return True
        return self._ledger.tally(shape_of(errand.url)) >= PATIENCE
