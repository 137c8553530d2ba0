"""Templates from files, and written from a live listing."""

import os
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from specsift.document import Page
from specsift.document.page import decode_text
from specsift.errors import InputError, UsageError
from specsift.knowledge.domain import load_domain
from specsift.normalize.attributes import category_of
from specsift.readers import read_product
from specsift.readers.listings import Listing, read_listing
from specsift.readers.templates import Template, parse_template, template_text, write_template
from specsift.readers.templates.parsing import MAX_CHARACTERS
from specsift.records import Html, Product
from specsift.sources.content import open_page
from specsift.sources.files import read_file
from specsift.sources.http.addresses import without_credentials
from specsift.sources.http.fetcher import Fetcher
from specsift.sources.http.options import FetchOptions

# So many products' pages show what their template has in common.
_SAMPLES = 3
# No encoding takes more bytes for a character.
_WIDEST = 4


def load_template(path: str | os.PathLike[str]) -> Template:
    """The template in a file. A `FormatError` gives the line and column of any mistake."""
    name = os.fsdecode(path)
    try:
        with open(name, "rb") as stream:
            content = stream.read(_WIDEST * (MAX_CHARACTERS + 1))
    except OSError as error:
        raise UsageError(f"{name} cannot be read ({error.strerror}); check the path") from error
    return parse_template(decode_text(content), name)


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
    listing = read_listing(page := open_page(html))
    if listing.reason:
        raise InputError(html.name, "no_listing", listing.reason)
    return page, listing


def _details(listing: Listing, fetcher: Fetcher, named: str) -> Iterator[tuple[Page, Product]]:
    addresses = [record.url for record in listing.records[:_SAMPLES] if record.url]
    for address, pending in [(a, fetcher.submit(a, named=named)) for a in addresses]:
        with suppress(InputError):  # the other pages, or the automatic reader, stand in for it
            page = open_page(pending.result().as_html(address))
            yield page, read_product(page)
