"""Reading a crawl's pages as a template says."""

from msgspec.structs import replace

from specsift.crawler.merging import as_listed, as_product, fingerprint, merged, partial_note
from specsift.crawler.pagination import Paginator, failure_at
from specsift.crawler.request import (
    CrawlRequest,
    PageRange,
    PageResult,
    PageRole,
    Read,
    ScrapedProduct,
)
from specsift.document import Page
from specsift.knowledge.words import Words
from specsift.readers.listings import read_listing
from specsift.readers.listings.verdict import Reason
from specsift.readers.templates import (
    OUTDATED,
    Template,
    TemplateRecord,
    next_page_of,
    product_of,
    read_linked,
    read_records,
)
from specsift.records import Failure, Html, Product
from specsift.sources.content import open_page
from specsift.sources.sites.scope import SiteScope
from specsift.sources.sites.urls import page_key, resolve


class TemplateHandler:
    """Each product is a chain of requests, one for each page that its nodes link to."""

    def __init__(
        self, template: Template, pages: PageRange, site: SiteScope, read: Read, words: Words
    ) -> None:
        self._words = words
        self._template = template
        self._paginator = Paginator(pages, site)
        self._site = site
        self._read = read

    def set_home(self, home: str) -> None:
        """A template does not depend on where the first page was found."""

    def handle(self, request: CrawlRequest, html: Html) -> PageResult:
        """What a fetched page gives. Raises `InputError` if it cannot be read."""
        if not request.links:
            return self._listing(request, html, open_page(html, read_listing, words=self._words))
        link, *rest = request.links
        page = open_page(html, words=self._words) if link.nodes else None
        findings = read_linked(link, page) if page else None
        if findings is not None and (findings or not self._template.falls_back):
            notes = () if findings else (f"The template matched nothing on {link.url}.",)
            follow_up = replace(
                request,
                found=(*request.found, findings) if findings else request.found,
                links=(*findings.links, *rest),
                notes=(*request.notes, *notes),
            )
            return self._continue(follow_up, html)
        product = self._read(html, page)
        if isinstance(product, Failure):
            return self.fail(request, product)
        if page and product.specs:
            product = replace(product, notes=(*product.notes, OUTDATED))
        known = as_listed(merged(product, request.listed))
        return self._continue(replace(request, listed=known, links=tuple(rest)), html)

    def fail(self, request: CrawlRequest, failure: Failure) -> PageResult:
        """A page that fails costs a product only what stood on it."""
        if not request.links:
            return PageResult(failure=failure, is_partial=True)
        notes = (*request.notes, partial_note(failure))
        result = self._continue(replace(request, links=request.links[1:], notes=notes), None)
        result.failure = failure
        return result

    def _listing(self, request: CrawlRequest, html: Html, page: Page) -> PageResult:
        records = read_records(self._template, page)
        if not records:
            return self._empty(request, html.name, page)
        names = list(map(_name, records))
        result = self._paginator.result_for(request, names, next_page_of(self._template, page))
        if self._paginator.wants(request):
            for name, found in zip(names, records, strict=True):
                start = CrawlRequest(
                    url="", role=PageRole.LISTED, name=name, found=(found,), links=(*found.links,)
                )
                step = self._continue(start, html)
                result.requests += step.requests
                result.items += (ScrapedProduct(item.record, (name,)) for item in step.items)
        return result

    def _empty(self, request: CrawlRequest, url: str, page: Page) -> PageResult:
        """A counter runs past the last page. Anywhere else the template or the page is at fault."""
        listing = read_listing(page)
        is_past_end = listing.reason is Reason.EMPTY or (
            self._template.counter and listing.reason not in (None, Reason.BLOCKED)
        )
        if request.role is PageRole.NEXT_PAGE and is_past_end:
            return PageResult()
        return self.fail(request, failure_at(url, "no_listing", Reason.NO_MATCH.value))

    def _continue(self, request: CrawlRequest, html: Html | None) -> PageResult:
        """The request for a product's next link, or its record if none is left."""
        for number, link in enumerate(request.links):
            url = resolve("", link.url)
            if url and self._site.contains(url):
                name = fingerprint(request.name)
                return PageResult(
                    requests=[replace(request, url=url, name=name, links=request.links[number:])]
                )
            note = (
                f"{link.url} was not read, as it is not on the site; add --allow-host to read it."
            )
            request = replace(request, notes=(*request.notes, note))
        record = self._read(
            replace(self._record(request), fetched_at=html and html.fetched_at), None
        )
        return (
            PageResult(failure=record)
            if isinstance(record, Failure)
            else PageResult(items=[ScrapedProduct(record)])
        )

    def _record(self, request: CrawlRequest) -> Product:
        record = merged(product_of(self._template, request.found, self._words), request.listed)
        if request.listed:
            record = replace(record, source=request.listed.source)
        notes = (*record.notes, *request.notes, *(request.listed.notes if request.listed else ()))
        is_whole = not request.notes and (len(request.found) > 1 or request.listed)
        return replace(as_product(record) if is_whole else record, notes=(*dict.fromkeys(notes),))


def _name(found: TemplateRecord) -> str:
    """What a record shares with itself on another page of the listing."""
    links = [page_key(url) for link in found.links if (url := resolve("", link.url))]
    pairs = [] if links else [(spec.key, spec.value) for spec in found.specs]
    identifiers = [found.fields.get("title"), found.fields.get("productID")]
    return fingerprint(links, pairs, identifiers if links else (found.fields, found.price))
