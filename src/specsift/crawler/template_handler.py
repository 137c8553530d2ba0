"""Reading a crawl's pages as a template says."""

from msgspec.structs import replace

from specsift.crawler.merging import as_listed, as_product, mark_of, merged, note_on
from specsift.crawler.pagination import Turner, failure_at
from specsift.crawler.requests import Errand, Find, Pages, Read, Role, Visit
from specsift.document import Page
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
from specsift.sources.sites.scope import Bounds
from specsift.sources.sites.urls import page_key, resolve


class TemplateScout:
    """Each product is a chain of errands, one for each page that its nodes link to."""

    def __init__(self, template: Template, pages: Pages, bounds: Bounds, read: Read) -> None:
        self._template = template
        self._turner = Turner(pages, bounds)
        self._bounds = bounds
        self._read = read

    def settle(self, home: str) -> None:
        """A template does not depend on where the first page was found."""

    def visit(self, errand: Errand, html: Html) -> Visit:
        """What a fetched page gives. Raises `InputError` if it cannot be read."""
        if not errand.links:
            return self._listing(errand, html, open_page(html, read_listing))
        link, *rest = errand.links
        page = open_page(html) if link.nodes else None
        findings = read_linked(link, page) if page else None
        if findings is not None and (findings or not self._template.falls_back):
            notes = () if findings else (f"The template matched nothing on {link.url}.",)
            onward = replace(
                errand,
                found=(*errand.found, findings) if findings else errand.found,
                links=(*findings.links, *rest),
                notes=(*errand.notes, *notes),
            )
            return self._go_on(onward, html)
        product = self._read(html, page)
        if isinstance(product, Failure):
            return self.fail(errand, product)
        if page and product.specs:
            product = replace(product, notes=(*product.notes, OUTDATED))
        known = as_listed(merged(product, errand.listed))
        return self._go_on(replace(errand, listed=known, links=tuple(rest)), html)

    def fail(self, errand: Errand, failure: Failure) -> Visit:
        """A page that fails costs a product only what stood on it."""
        if not errand.links:
            return Visit(failure=failure, is_partial=True)
        notes = (*errand.notes, note_on(failure))
        visit = self._go_on(replace(errand, links=errand.links[1:], notes=notes), None)
        visit.failure = failure
        return visit

    def _listing(self, errand: Errand, html: Html, page: Page) -> Visit:
        records = read_records(self._template, page)
        if not records:
            return self._empty(errand, html.name, page)
        names = list(map(_name, records))
        visit = self._turner.visit(errand, names, next_page_of(self._template, page))
        if self._turner.wants(errand):
            for name, found in zip(names, records, strict=True):
                start = Errand(
                    url="", role=Role.LISTED, name=name, found=(found,), links=(*found.links,)
                )
                step = self._go_on(start, html)
                visit.errands += step.errands
                visit.finds += (Find(find.record, (name,)) for find in step.finds)
        return visit

    def _empty(self, errand: Errand, url: str, page: Page) -> Visit:
        """A counter runs past the last page. Anywhere else the template or the page is at fault."""
        listing = read_listing(page)
        is_past_end = listing.reason is Reason.EMPTY or (
            self._template.counter and listing.reason not in (None, Reason.BLOCKED)
        )
        if errand.role is Role.NEXT and is_past_end:
            return Visit()
        return self.fail(errand, failure_at(url, "no_listing", Reason.NO_MATCH.value))

    def _go_on(self, errand: Errand, html: Html | None) -> Visit:
        """The errand for a product's next link, or its record if none is left."""
        for number, link in enumerate(errand.links):
            url = resolve("", link.url)
            if url and self._bounds.holds(url):
                name = mark_of(errand.name)
                return Visit(
                    errands=[replace(errand, url=url, name=name, links=errand.links[number:])]
                )
            note = (
                f"{link.url} was not read, as it is not on the site; add --allow-host to read it."
            )
            errand = replace(errand, notes=(*errand.notes, note))
        record = self._read(
            replace(self._record(errand), fetched_at=html and html.fetched_at), None
        )
        return Visit(failure=record) if isinstance(record, Failure) else Visit(finds=[Find(record)])

    def _record(self, errand: Errand) -> Product:
        record = merged(product_of(self._template, errand.found), errand.listed)
        if errand.listed:
            record = replace(record, source=errand.listed.source)
        notes = (*record.notes, *errand.notes, *(errand.listed.notes if errand.listed else ()))
        is_whole = not errand.notes and (len(errand.found) > 1 or errand.listed)
        return replace(as_product(record) if is_whole else record, notes=(*dict.fromkeys(notes),))


def _name(found: TemplateRecord) -> str:
    """What a record shares with itself on another page of the listing."""
    links = [page_key(url) for link in found.links if (url := resolve("", link.url))]
    pairs = [] if links else [(spec.key, spec.value) for spec in found.specs]
    told = [found.fields.get("title"), found.fields.get("productID")]
    return mark_of(links, pairs, told if links else (found.fields, found.price))
