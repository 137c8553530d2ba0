"""Writing a template from a listing, live or saved."""

import os
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from specsift.document import Page
from specsift.errors import InputError
from specsift.knowledge.domain import load_domain
from specsift.normalize.attributes import category_of
from specsift.readers import read_product
from specsift.readers.listings import Listing, read_listing
from specsift.readers.templates import template_text, write_template
from specsift.records import Html, Product
from specsift.sources.content import open_page
from specsift.sources.files import read_file
from specsift.sources.http.addresses import without_credentials
from specsift.sources.http.fetcher import Fetcher
from specsift.sources.http.options import FetchOptions

# So many products' pages show what their template has in common.
_SAMPLES = 3


def learn_template(source: str | os.PathLike[str], *, fetch: FetchOptions | None = None) -> str:
    """The text of a template that reads a listing, live or saved, as the automatic way does.

    Raises `InputError` if the page cannot be had, lists nothing, or fits no template.
    """
    name = os.fsdecode(source)
    if "://" in name:
        with Fetcher(fetch or FetchOptions()) as fetcher:
            response = fetcher.submit(name, named=name).result()
            page, listing = _listing(response.as_html(without_credentials(name)))
            details = list(_details(listing, fetcher, name))
    else:
        (page, listing), details = _listing(read_file(name)), []
    first = listing.records[0]
    texts = [*(product.category for _, product in details), first.name]
    category = category_of(texts, load_domain(), first.language)
    product_class = category and category.title().replace("_", "")
    return template_text(
        replace(write_template(page, listing, details), product_class=product_class)
    )


def _listing(html: Html) -> tuple[Page, Listing]:
    listing = read_listing(page := open_page(html, read_listing))
    if listing.reason:
        raise InputError(html.name, "no_listing", listing.reason.value)
    return page, listing


def _details(listing: Listing, fetcher: Fetcher, named: str) -> Iterator[tuple[Page, Product]]:
    addresses = [record.url for record in listing.records[:_SAMPLES] if record.url]
    for address, pending in [(a, fetcher.submit(a, named=named)) for a in addresses]:
        with suppress(InputError):  # the other pages, or the automatic reader, stand in for it
            page = open_page(pending.result().as_html(address))
            yield page, read_product(page)
