"""A stored source's page, and reading it again."""

import gzip
import os
from contextlib import ExitStack, suppress
from datetime import UTC, datetime

from msgspec.structs import asdict, replace

from specsift.batch.downloads import download
from specsift.batch.failures import error_of, failure_of
from specsift.catalog import Catalog, revision
from specsift.catalog.addresses import UPLOAD, site_of
from specsift.catalog.source_rows import StoredSource, public_id
from specsift.catalog.writer import CatalogWriter
from specsift.document import Page
from specsift.errors import InputError
from specsift.finder.model_match import inherited_match, match_page
from specsift.finder.page_summary import summarize
from specsift.knowledge.words import Words
from specsift.normalize.names import ModelName
from specsift.normalize.products import typed
from specsift.records import Failure, Found, Html, Product, Query
from specsift.sources.content import GZIP, is_pdf, open_page
from specsift.sources.files import read_file
from specsift.web.services.context import AppContext
from specsift.web.services.job_requests import web_address

# Changes to these are no part of a product's history, but are news to who checks it.
_NAMING = ("name", "brand", "sku", "mpn", "gtin")


def copy_of(catalog: Catalog, entry: StoredSource) -> Html | None:
    """A source's page: its kept copy, or the file that a command read. Nothing is fetched."""
    source = entry.record.source
    is_file = entry.kind == "page" and not site_of(source) and not source.startswith(UPLOAD)
    if copy := catalog.copies.of(entry):
        return copy
    if is_file and os.path.isabs(entry.origin) and os.path.isfile(entry.origin):
        with suppress(InputError):
            return read_file(entry.origin)
    return None


def page_of(catalog: Catalog, entry: StoredSource, words: Words) -> Page | None:
    """As `copy_of`, parsed; None if it is no HTML."""
    with suppress(InputError):
        if copy := copy_of(catalog, entry):
            return open_page(copy, words=words)
    return None


def own_part(entry: StoredSource, html: Html, product: Product, words: Words) -> Product | None:
    """What a page's product says of a source. One that `find` led to may be one of its models."""
    if not entry.model:
        return product
    name = ModelName(entry.model, entry.record.brand or "")
    summary = summarize(html, lambda _: product, words=words)
    match = match_page(summary, name) or inherited_match(summary, name, entry.model)
    return match.product if match else None


def read_again(context: AppContext, entry: StoredSource) -> list[revision.Event]:
    """Ask a source's server for its page, however fresh a cached copy is, and store the reading.

    Gives what changed. Raises `InputError`, and stores nothing, unless the page has this product.
    """
    url = web_address((entry.kind == "listed" and entry.record.url) or entry.record.source)
    with context.session.fetcher(revalidate=True) as fetcher:
        html = download(url, fetcher, url).result()
    with context.open("write") as catalog:
        writer = CatalogWriter(catalog)
        if isinstance(html, InputError):
            writer.store([failure_of(url, html)])  # a 404 marks the source as vanished
            raise html
        assert isinstance(html, Html)
        record = _reading(context, entry, html)
        with catalog.transaction():
            before = catalog.reviews.of(public_id(entry.id)).entry
            (stored,) = writer.store([record])
            after = catalog.reviews.of(public_id(entry.id)).entry
            if not stored.id:
                cause = " ".join(record.notes) or "The page has no product."
                raise InputError(url, "empty", f"nothing could be read. {cause}")
            if after.read_at == before.read_at or after.vanished_at:
                cause = f"the page now shows another product, {record.name or 'without a name'}"
                raise InputError(url, "model_not_found", f"{cause}; add its address to store that")
            _keep_copy(catalog, stored.id, html)
    events = [
        revision.Event("field", field, was, now)
        for field in _NAMING
        if (was := getattr(before.record, field)) != (now := getattr(after.record, field))
    ]
    return [*events, *revision.events(replace(before, kind="page"), after)]


def _reading(context: AppContext, entry: StoredSource, html: Html) -> Product:
    with ExitStack() as stack:
        whole = context.reader.with_auto_wrappers(context.db, stack).read(html)
    if isinstance(whole, Failure):
        raise error_of(whole)
    whole = replace(whole, fetched_at=datetime.now(UTC))
    if not entry.model or whole.page_kind != "product":
        return whole
    if not (own := own_part(entry, html, whole, context.domain.words)):
        cause = f"the page no longer has the model {entry.model}; seek it anew, or remove it"
        raise InputError(html.name, "model_not_found", cause)
    fields = asdict(replace(typed(own, context.domain), fetched_at=whole.fetched_at))
    return Found(**fields, query=Query(entry.record.brand or "", entry.model), matched=entry.model)


def _keep_copy(catalog: Catalog, product: str, html: Html) -> None:
    if isinstance(html.content, str):
        html = replace(html, content=html.content.encode(errors="replace"), charset="utf-8")
    if isinstance(content := html.content, bytes) and not is_pdf(content):
        packed = content if content.startswith(GZIP) else gzip.compress(content, 1)
        catalog.copies.keep(product, replace(html, content=packed))
