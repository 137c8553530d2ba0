"""Reading a crawl's pages the automatic way."""

from collections.abc import Callable, Iterable
from urllib.parse import urljoin

from msgspec.structs import replace

from specsift.crawler import page_classifier, url_rules
from specsift.crawler.link_filter import LinkFilter, PageLinks
from specsift.crawler.merging import as_listed, fingerprint, fingerprints_of, merged, partial_note
from specsift.crawler.pagination import Paginator, failure_at
from specsift.crawler.request import (
    CrawlRequest,
    CrawlScope,
    PageRange,
    PageResult,
    PageRole,
    Read,
    ScrapedProduct,
)
from specsift.document import Page
from specsift.knowledge.words import Words
from specsift.readers import read_product
from specsift.readers.kinds import KIND_NOTES
from specsift.readers.listings import Listing, read_listing
from specsift.readers.listings.verdict import Reason
from specsift.records import Failure, Html, Listed, PageKind, Product
from specsift.sources.content import is_pdf, open_page, unpacked
from specsift.sources.sites.scope import SiteScope
from specsift.sources.sites.sitemaps import is_sitemap, read_sitemap
from specsift.sources.sites.urls import is_file, page_key, resolve, without_tracking

_UNREADABLE: dict[Reason | None, PageKind] = {
    Reason.ERROR: "error",
    Reason.BLOCKED: "blocked",
    Reason.SCRIPTED: "scripted",
}
_NOT_FOLLOWED = "Only the listing was read, as it links to no page of this product on the site."


class PageHandler:
    """Tells what each page gives and where to go from it. `sitemaps` asks a site's robots.txt."""

    def __init__(
        self,
        pages: PageRange | None,
        site: SiteScope,
        read: Read,
        sitemaps: Callable[[str], list[str]],
        words: Words,
    ) -> None:
        self._words = words
        self._is_ranged = pages is not None
        self._paginator = Paginator(pages or PageRange(), site)
        self._site = site
        self._read = read
        self._sitemaps = sitemaps
        self._link_filter = LinkFilter("", words)

    def set_home(self, home: str) -> None:
        """Learn where the first page was found."""
        self._link_filter = LinkFilter(home, self._words)

    def handle(self, request: CrawlRequest, html: Html, page: Page | None = None) -> PageResult:
        """What a fetched page gives, open already or not. Raises `InputError` if unreadable."""
        url, content = html.url or request.url, _bytes_of(html)
        if request.role is PageRole.SITEMAP:
            return self._sitemap(content, url, request.scope)
        if request.role is PageRole.START and is_sitemap(content):
            return self._sitemap(content, url, "map")
        html = unpacked(html)  # a page's limit, which is lower than a sitemap's
        if request.role is PageRole.START and url_rules.is_home(
            without_tracking(request.url), self._words
        ):
            request = request if self._is_ranged else replace(request, scope="site")
        elif request.role is PageRole.START and url_rules.is_home(
            without_tracking(url), self._words
        ):
            cause = f"it leads to the home page; check the address, or crawl all of {url}"
            return self.fail(request, failure_at(request.url, "not_found", cause))
        if is_pdf(_bytes_of(html)):
            return self._datasheet(request, html)
        page = page or open_page(html, read_product, read_listing, words=self._words)
        page_links = PageLinks(page, self._site)
        result = self._page(request, html, page, page_links)
        if request.scope == "site":
            result.requests += self._site_requests(
                request, page_links, is_listing=result.listing_fingerprint is not None
            )
        return result

    def fail(self, request: CrawlRequest, failure: Failure) -> PageResult:
        """What is left where a page could not be had: the listing's record, if there is one."""
        listed = request.listed
        # A tile without a price may as well stand for a category or a story.
        is_product = request.role is PageRole.SPEC_PAGE or url_rules.names_product(
            request.url, self._words
        )
        if listed is None or not (listed.price or is_product):
            return PageResult(failure=failure, is_partial=True)
        record = replace(listed, notes=(partial_note(failure),))
        return PageResult(
            failure=failure, items=[ScrapedProduct(record)], is_partial=not record.price
        )

    def _page(
        self, request: CrawlRequest, html: Html, page: Page, page_links: PageLinks
    ) -> PageResult:
        url = page_links.url
        if request.role is PageRole.NEXT_PAGE:
            return self._next_page(request, html, page, page_links)
        product = self._read(html, page)
        if isinstance(product, Failure):
            return self.fail(request, product)
        if request.listed and _is_redirected_away(request.url, url, product, page.words):
            cause = f"it leads to {url}, which shows no such product; check it in a browser"
            return self.fail(request, failure_at(request.url, "not_found", cause))
        if request.role is not PageRole.START and page_classifier.is_surely_product(
            url, product, request, page.words
        ):
            return self._product(request, product, page, page_links)
        listing = read_listing(page)
        is_alone = request.role is PageRole.START and not (listing.records and listing.next_page)
        if is_alone and page_classifier.is_surely_product(url, product, request, page.words):
            return self._product(request, product, page, page_links)
        if page_classifier.is_listing_page(url, product, listing, request, page.words):
            return self._listing(request, html, listing, page_links)
        if (kind := product.page_kind) and kind in _UNREADABLE.values():
            if kind != "blocked" and request.role.is_speculative:
                return PageResult()
            if request.listed or request.scope != "site" or kind == "blocked":
                return self.fail(request, _unreadable(url, kind))
        if page_classifier.is_product(url, product, request, page_links, page.words):
            return self._product(request, product, page, page_links)
        return self._category_hub(request, page_links)

    def _product(
        self, request: CrawlRequest, product: Product, page: Page, page_links: PageLinks
    ) -> PageResult:
        record = merged(product, request.listed)
        lacks_sheet = (
            request.role is not PageRole.SPEC_PAGE and not page_classifier.has_whole_sheet(record)
        )
        if (
            request.role is PageRole.SPEC_PAGE and request.listed
        ):  # its heading is often "Specifications"
            record = replace(record, name=request.listed.name or record.name)
        elif lacks_sheet and (spec_page := page_links.spec_page()):
            known = as_listed(record)
            return PageResult(
                requests=[
                    CrawlRequest(
                        url=spec_page, role=PageRole.SPEC_PAGE, scope=request.scope, listed=known
                    )
                ]
            )
        if record.specs:
            record = replace(record, notes=product.notes if product.specs else ())
        if not (product.specs or product.variants or product.price):
            notes = () if record.specs else (KIND_NOTES["product"],)
            record = as_listed(replace(record, notes=notes))
        fingerprints = fingerprints_of(page, replace(product, name=record.name))
        return PageResult(items=[ScrapedProduct(record, fingerprints, lacks_sheet)])

    def _datasheet(self, request: CrawlRequest, html: Html) -> PageResult:
        if request.role.is_speculative:
            return PageResult()
        product = self._read(html, None)
        if isinstance(product, Failure):
            return self.fail(request, product)
        return PageResult(items=[ScrapedProduct(merged(product, request.listed))])

    def _next_page(
        self, request: CrawlRequest, html: Html, page: Page, page_links: PageLinks
    ) -> PageResult:
        listing = read_listing(page, Listing(region=request.region))
        if listing.reason is Reason.EMPTY:
            return PageResult()
        result = self._listing(request, html, listing, page_links)
        result.is_partial |= not listing.records
        if listing.reason in _UNREADABLE:
            result.failure = _unreadable(page_links.url, _UNREADABLE[listing.reason])
        elif not listing.records:
            cause = f"page {request.number} of the listing shows no products; check it in a browser"
            result.failure = failure_at(page_links.url, "no_listing", cause)
        return result

    def _listing(
        self, request: CrawlRequest, html: Html, listing: Listing, page_links: PageLinks
    ) -> PageResult:
        records = [
            replace(record, fetched_at=html.fetched_at, next_page=None)
            for record in listing.records
        ]
        links = [resolve("", record.url or "") for record in records]
        shown = [page_key(link) if link else "" for link in links]
        result = self._paginator.result_for(
            request, shown, listing.next_page, listing.region or request.region
        )
        if not self._paginator.wants(request):
            return result
        for record, link in zip(records, links, strict=True):
            if link and self._may_open(link, record):
                url = without_tracking(link)
                known = replace(record, url=url)
                result.requests.append(
                    CrawlRequest(url=url, role=PageRole.LISTED, scope=request.scope, listed=known)
                )
            elif record.price:
                key = fingerprint(record.name, record.price, link and page_key(link))
                result.items.append(ScrapedProduct(replace(record, notes=(_NOT_FOLLOWED,)), (key,)))
        if request.scope == "category" and not any(record.price for record in records):
            result.requests += self._subcategory_requests(
                page_links, [] if self._is_ranged else page_links.beneath()
            )
        return result

    def _may_open(self, link: str, record: Listed) -> bool:
        if not self._site.contains(link) or url_rules.has_side_effect(
            link, self._words, is_listed=True
        ):
            return False
        if is_file(link) and not link.lower().endswith(".pdf"):
            return False
        return bool(record.price) or not url_rules.is_off_topic(link, self._words)

    def _category_hub(self, request: CrawlRequest, page_links: PageLinks) -> PageResult:
        """In a category, a page that lists no products leads to subcategories."""
        if request.scope != "category":
            return PageResult()
        links = page_links.beneath()
        is_named = request.role is PageRole.START or url_rules.names_category(
            page_links.url, self._words
        )
        if not links and is_named:
            links = page_links.in_content()
        return PageResult(
            requests=self._subcategory_requests(page_links, [*links, *page_links.numbered_pages()])
        )

    def _subcategory_requests(
        self, page_links: PageLinks, links: Iterable[str]
    ) -> list[CrawlRequest]:
        return self._link_filter.requests_for(page_links, links, "category")

    def _site_requests(
        self, request: CrawlRequest, page_links: PageLinks, is_listing: bool
    ) -> list[CrawlRequest]:
        links = (
            url
            for url in page_links
            if not (is_listing and url_rules.narrows(url, page_links.url, self._words))
        )
        requests = self._link_filter.requests_for(page_links, links, "site")
        if request.role is PageRole.START:
            named = filter(
                None, (resolve(page_links.url, at) for at in self._sitemaps(page_links.url))
            )
            requests += self._sitemap_requests(
                [*named] or [urljoin(page_links.url, "/sitemap.xml")], "site"
            )
        return requests

    def _sitemap(self, content: bytes, url: str, scope: CrawlScope) -> PageResult:
        sitemap = read_sitemap(content, url)
        pages = (at for at in sitemap.pages if self._site.contains(at) and not is_file(at))
        requests = [
            self._link_filter.request(at, scope, PageRole.IN_SITEMAP)
            for at in pages
            if not url_rules.has_side_effect(at, self._words)
        ]
        return PageResult(requests=[*requests, *self._sitemap_requests(sitemap.sitemaps, scope)])

    def _sitemap_requests(self, urls: Iterable[str], scope: CrawlScope) -> list[CrawlRequest]:
        held = filter(self._site.contains, urls)
        return [CrawlRequest(url=url, role=PageRole.SITEMAP, scope=scope) for url in held]


def _bytes_of(html: Html) -> bytes:
    return html.content if isinstance(html.content, bytes) else html.content.encode()


def _is_redirected_away(asked: str, found: str, product: Product, words: Words) -> bool:
    """Whether a product's address has led to its category or the home page, as a dead one may."""
    if page_key(asked) == page_key(found):
        return False
    is_above = url_rules.is_home(found, words) or url_rules.is_beneath(asked, found)
    return not page_classifier.has_whole_sheet(product) and (
        is_above or (product.page_kind == "listing" and url_rules.names_product(asked, words))
    )


def _unreadable(url: str, kind: PageKind) -> Failure:
    note = (
        "This page is built by scripts; try --render." if kind == "scripted" else KIND_NOTES[kind]
    )
    return failure_at(url, "bot_wall" if kind == "blocked" else "no_products", note)
