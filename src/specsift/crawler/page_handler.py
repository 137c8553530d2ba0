"""Reading a crawl's pages the automatic way."""

from collections.abc import Callable, Iterable
from urllib.parse import urljoin

from msgspec.structs import replace

from specsift.crawler import addresses
from specsift.crawler import page_roles as verdicts
from specsift.crawler.link_filter import Exits, Leads
from specsift.crawler.merging import as_listed, mark_of, marks_of, merged, note_on
from specsift.crawler.pagination import Turner, failure_at
from specsift.crawler.requests import Errand, Find, Pages, Read, Role, Scope, Visit
from specsift.document import Page
from specsift.readers import read_product
from specsift.readers.kinds import KIND_NOTES
from specsift.readers.listings import Listing, read_listing
from specsift.readers.listings.verdict import Reason
from specsift.records import Failure, Html, Listed, PageKind, Product
from specsift.sources.content import is_pdf, open_page, unpacked
from specsift.sources.sites.scope import Bounds
from specsift.sources.sites.sitemaps import is_sitemap, read_sitemap
from specsift.sources.sites.urls import is_file, page_key, resolve, without_tracking

_UNREADABLE: dict[Reason | None, PageKind] = {
    Reason.ERROR: "error",
    Reason.BLOCKED: "blocked",
    Reason.SCRIPTED: "scripted",
}
_NOT_FOLLOWED = "Only the listing was read, as it links to no page of this product on the site."


class Scout:
    """Tells what each page gives and where to go from it. `sitemaps` asks a site's robots.txt."""

    def __init__(
        self, pages: Pages | None, bounds: Bounds, read: Read, sitemaps: Callable[[str], list[str]]
    ) -> None:
        self._is_ranged = pages is not None
        self._turner = Turner(pages or Pages(), bounds)
        self._bounds = bounds
        self._read = read
        self._sitemaps = sitemaps
        self._leads = Leads("")

    def settle(self, home: str) -> None:
        """Learn where the first page was found."""
        self._leads = Leads(home)

    def visit(self, errand: Errand, html: Html, page: Page | None = None) -> Visit:
        """What a fetched page gives, open already or not. Raises `InputError` if unreadable."""
        url, content = html.url or errand.url, _bytes_of(html)
        if errand.role is Role.SITEMAP:
            return self._sitemap(content, url, errand.scope)
        if errand.role is Role.START and is_sitemap(content):
            return self._sitemap(content, url, "map")
        html = unpacked(html)  # a page's limit, which is lower than a sitemap's
        if errand.role is Role.START and addresses.is_home(without_tracking(errand.url)):
            errand = errand if self._is_ranged else replace(errand, scope="site")
        elif errand.role is Role.START and addresses.is_home(without_tracking(url)):
            cause = f"it leads to the home page; check the address, or crawl all of {url}"
            return self.fail(errand, failure_at(errand.url, "not_found", cause))
        if is_pdf(_bytes_of(html)):
            return self._datasheet(errand, html)
        page = page or open_page(html, read_product, read_listing)
        exits = Exits(page, self._bounds)
        visit = self._page(errand, html, page, exits)
        if errand.scope == "site":
            visit.errands += self._onward(errand, exits, is_listing=visit.contents is not None)
        return visit

    def fail(self, errand: Errand, failure: Failure) -> Visit:
        """What is left where a page could not be had: the listing's record, if there is one."""
        listed = errand.listed
        # A tile without a price may as well stand for a category or a story.
        is_product = errand.role is Role.SHEET or addresses.names_product(errand.url)
        if listed is None or not (listed.price or is_product):
            return Visit(failure=failure, is_partial=True)
        record = replace(listed, notes=(note_on(failure),))
        return Visit(failure=failure, finds=[Find(record)], is_partial=not record.price)

    def _page(self, errand: Errand, html: Html, page: Page, exits: Exits) -> Visit:
        url = exits.url
        if errand.role is Role.NEXT:
            return self._next(errand, html, page, exits)
        product = self._read(html, page)
        if isinstance(product, Failure):
            return self.fail(errand, product)
        if errand.listed and _is_turned_away(errand.url, url, product):
            cause = f"it leads to {url}, which shows no such product; check it in a browser"
            return self.fail(errand, failure_at(errand.url, "not_found", cause))
        if errand.role is not Role.START and verdicts.is_surely_product(url, product, errand):
            return self._product(errand, product, page, exits)
        listing = read_listing(page)
        is_alone = errand.role is Role.START and not (listing.records and listing.next_page)
        if is_alone and verdicts.is_surely_product(url, product, errand):
            return self._product(errand, product, page, exits)
        if verdicts.is_section(url, product, listing, errand):
            return self._section(errand, html, listing, exits)
        if (kind := product.page_kind) and kind in _UNREADABLE.values():
            if kind != "blocked" and errand.role.is_guess:
                return Visit()
            if errand.listed or errand.scope != "site" or kind == "blocked":
                return self.fail(errand, _unreadable(url, kind))
        if verdicts.is_product(url, product, errand, exits):
            return self._product(errand, product, page, exits)
        return self._hub(errand, exits)

    def _product(self, errand: Errand, product: Product, page: Page, exits: Exits) -> Visit:
        record = merged(product, errand.listed)
        lacks_sheet = errand.role is not Role.SHEET and not verdicts.has_whole_sheet(record)
        if errand.role is Role.SHEET and errand.listed:  # its heading is often "Specifications"
            record = replace(record, name=errand.listed.name or record.name)
        elif lacks_sheet and (sheet := exits.sheet()):
            known = as_listed(record)
            return Visit(
                errands=[Errand(url=sheet, role=Role.SHEET, scope=errand.scope, listed=known)]
            )
        if record.specs:
            record = replace(record, notes=product.notes if product.specs else ())
        if not (product.specs or product.variants or product.price):
            notes = () if record.specs else (KIND_NOTES["product"],)
            record = as_listed(replace(record, notes=notes))
        marks = marks_of(page, replace(product, name=record.name))
        return Visit(finds=[Find(record, marks, lacks_sheet)])

    def _datasheet(self, errand: Errand, html: Html) -> Visit:
        if errand.role.is_guess:
            return Visit()
        product = self._read(html, None)
        if isinstance(product, Failure):
            return self.fail(errand, product)
        return Visit(finds=[Find(merged(product, errand.listed))])

    def _next(self, errand: Errand, html: Html, page: Page, exits: Exits) -> Visit:
        listing = read_listing(page, Listing(region=errand.region))
        if listing.reason is Reason.EMPTY:
            return Visit()
        visit = self._section(errand, html, listing, exits)
        visit.is_partial |= not listing.records
        if listing.reason in _UNREADABLE:
            visit.failure = _unreadable(exits.url, _UNREADABLE[listing.reason])
        elif not listing.records:
            cause = f"page {errand.number} of the listing shows no products; check it in a browser"
            visit.failure = failure_at(exits.url, "no_listing", cause)
        return visit

    def _section(self, errand: Errand, html: Html, listing: Listing, exits: Exits) -> Visit:
        records = [
            replace(record, fetched_at=html.fetched_at, next_page=None)
            for record in listing.records
        ]
        links = [resolve("", record.url or "") for record in records]
        shown = [page_key(link) if link else "" for link in links]
        visit = self._turner.visit(
            errand, shown, listing.next_page, listing.region or errand.region
        )
        if not self._turner.wants(errand):
            return visit
        for record, link in zip(records, links, strict=True):
            if link and self._may_open(link, record):
                url = without_tracking(link)
                known = replace(record, url=url)
                visit.errands.append(
                    Errand(url=url, role=Role.LISTED, scope=errand.scope, listed=known)
                )
            elif record.price:
                mark = mark_of(record.name, record.price, link and page_key(link))
                visit.finds.append(Find(replace(record, notes=(_NOT_FOLLOWED,)), (mark,)))
        if errand.scope == "category" and not any(record.price for record in records):
            visit.errands += self._downward(exits, [] if self._is_ranged else exits.beneath())
        return visit

    def _may_open(self, link: str, record: Listed) -> bool:
        if not self._bounds.holds(link) or addresses.is_deed(link, is_listed=True):
            return False
        if is_file(link) and not link.lower().endswith(".pdf"):
            return False
        return bool(record.price) or not addresses.is_aside(link)

    def _hub(self, errand: Errand, exits: Exits) -> Visit:
        """In a category, a page that lists no products leads to subcategories."""
        if errand.scope != "category":
            return Visit()
        links = exits.beneath()
        is_named = errand.role is Role.START or addresses.names_category(exits.url)
        if not links and is_named:
            links = exits.in_content()
        return Visit(errands=self._downward(exits, [*links, *exits.turns()]))

    def _downward(self, exits: Exits, links: Iterable[str]) -> list[Errand]:
        return self._leads.along(exits, links, "category")

    def _onward(self, errand: Errand, exits: Exits, is_listing: bool) -> list[Errand]:
        links = (url for url in exits if not (is_listing and addresses.narrows(url, exits.url)))
        errands = self._leads.along(exits, links, "site")
        if errand.role is Role.START:
            named = filter(None, (resolve(exits.url, at) for at in self._sitemaps(exits.url)))
            errands += self._maps([*named] or [urljoin(exits.url, "/sitemap.xml")], "site")
        return errands

    def _sitemap(self, content: bytes, url: str, scope: Scope) -> Visit:
        sitemap = read_sitemap(content, url)
        pages = (at for at in sitemap.pages if self._bounds.holds(at) and not is_file(at))
        errands = [
            self._leads.errand(at, scope, Role.MAPPED) for at in pages if not addresses.is_deed(at)
        ]
        return Visit(errands=[*errands, *self._maps(sitemap.sitemaps, scope)])

    def _maps(self, urls: Iterable[str], scope: Scope) -> list[Errand]:
        held = filter(self._bounds.holds, urls)
        return [Errand(url=url, role=Role.SITEMAP, scope=scope) for url in held]


def _bytes_of(html: Html) -> bytes:
    return html.content if isinstance(html.content, bytes) else html.content.encode()


def _is_turned_away(asked: str, found: str, product: Product) -> bool:
    """Whether a product's address has led to its category or the home page, as a dead one may."""
    if page_key(asked) == page_key(found):
        return False
    is_above = addresses.is_home(found) or addresses.is_beneath(asked, found)
    return not verdicts.has_whole_sheet(product) and (
        is_above or (product.page_kind == "listing" and addresses.names_product(asked))
    )


def _unreadable(url: str, kind: PageKind) -> Failure:
    note = (
        "This page is built by scripts; try --render." if kind == "scripted" else KIND_NOTES[kind]
    )
    return failure_at(url, "bot_wall" if kind == "blocked" else "no_products", note)
