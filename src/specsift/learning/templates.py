"""Writing a template from a listing, live or saved."""

import os
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from specsift.batch.session import Session
from specsift.document import Page
from specsift.errors import InputError
from specsift.normalize.attributes import category_of
from specsift.readers import read_product
from specsift.readers.listings import Listing, read_listing
from specsift.readers.templates import template_text, write_template
from specsift.records import Html, Product
from specsift.sources.content import open_page
from specsift.sources.files import read_file
from specsift.sources.http.addresses import without_credentials
from specsift.sources.http.fetcher import Fetcher

# So many products' pages show what their template has in common.
_SAMPLES = 3


def learn_template(session: Session, source: str | os.PathLike[str]) -> str:
    """Carry out `specsift.learn_template`, which describes the arguments."""
    name = os.fsdecode(source)
    if "://" in name:
        with session.fetcher() as fetcher:
            response = fetcher.submit(name, named=name).result()
            page, listing = _listing(response.as_html(without_credentials(name)))
            details = list(_details(listing, fetcher, name))
    else:
        (page, listing), details = _listing(read_file(name)), []
    first = listing.records[0]
    texts = [*(product.category for _, product in details), first.name]
    category = category_of(texts, session.domain, first.language)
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
