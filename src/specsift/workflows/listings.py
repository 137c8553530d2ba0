"""Listing pages to one record for each product listed."""

import os
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing

from msgspec.structs import replace

from specsift.errors import InputError, UsageError
from specsift.readers.kinds import Kind
from specsift.readers.listings import read_listing
from specsift.readers.offer.presentation import host_of
from specsift.records import Failure, Html, Listed, Product
from specsift.sources.content import open_page
from specsift.sources.files import read_file
from specsift.sources.http.options import FetchOptions
from specsift.sources.inputs import Source, inputs_of
from specsift.workflows.downloads import download_ahead
from specsift.workflows.failures import failure_of
from specsift.workflows.parts import Part, parts_of


def listing(
    sources: Source | Iterable[Source],
    *,
    base_url: str | None = None,
    fetch: FetchOptions | None = None,
) -> Generator[Listed | Failure, None, None]:
    """One record for each product that the pages list, lazily and in order.

    Sources are those of `extract`. Links are resolved against a page's own address, or else
    `base_url`; with neither they stay as written. A page that lists nothing gives a `Failure`
    that says why, and the batch goes on.
    """
    if base_url is not None and not (
        base_url.lower().startswith(("http://", "https://")) and host_of(base_url)
    ):
        raise UsageError(
            f"the base URL {base_url!r} is no full address; give one like https://shop.example/lamps"
        )
    if isinstance(sources, str | bytes | os.PathLike | Html):
        sources = [sources]
    return _listing(sources, base_url, fetch or FetchOptions())


def _listing(
    sources: Iterable[Source], base_url: str | None, fetch: FetchOptions
) -> Generator[Listed | Failure, None, None]:
    with closing(download_ahead(inputs_of(sources), fetch)) as inputs:
        for item in inputs:
            with closing(parts_of([item])) as parts:
                for part in parts:
                    yield from _records(part, base_url, fetch)
                    if isinstance(part, Product):
                        break  # a table is refused once, not for each of its rows


def _records(part: Part, base_url: str | None, fetch: FetchOptions) -> Sequence[Listed | Failure]:
    if isinstance(part, Failure):
        return [part]
    try:
        if isinstance(part, Product):
            cause = "this is a table of products, not a web page; read it with `specsift extract`"
            raise InputError(part.source, "not_html", cause)
        return _listed(read_file(part) if isinstance(part, str) else part, base_url, fetch)
    except Exception as error:  # one page's fault, even if it is ours, must not end the batch
        return [failure_of(part, error)]


def _listed(html: Html, base_url: str | None, fetch: FetchOptions) -> list[Listed]:
    found = read_listing(open_page(replace(html, source=html.name, url=html.url or base_url)))
    if found.reason == Kind.SCRIPTED.value and html.fetched_at and not fetch.render:
        raise InputError(html.name, "no_listing", "This page is built by scripts; try --render.")
    if found.reason:
        raise InputError(html.name, "no_listing", found.reason)
    return [replace(record, fetched_at=html.fetched_at) for record in found.records]
