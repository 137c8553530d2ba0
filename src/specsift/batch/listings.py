"""Listing pages to one record for each product listed."""

import os
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from functools import partial
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from specsift.batch.downloads import download_ahead
from specsift.batch.failures import failure_of
from specsift.batch.parts import Part, parts_of
from specsift.batch.reading import PartReader
from specsift.batch.session import Session
from specsift.document import Page
from specsift.errors import InputError, UsageError
from specsift.readers.listings import Listing, read_listing
from specsift.readers.listings.verdict import Reason
from specsift.readers.offer.presentation import host_of
from specsift.readers.templates import Template, read_templated
from specsift.records import Failure, Html, Listed, Product
from specsift.sources.content import read_page
from specsift.sources.files import read_file
from specsift.sources.inputs import Source, inputs_of


def listing(
    session: Session,
    sources: Source | Iterable[Source],
    *,
    base_url: str | None = None,
    template: str | os.PathLike[str] | None = None,
) -> Generator[Listed | Failure, None, None]:
    """Carry out `specsift.listing`, which describes the arguments."""
    if base_url is not None and not (
        base_url.lower().startswith(("http://", "https://")) and host_of(base_url)
    ):
        raise UsageError(
            f"the base URL {base_url!r} is no full address; give one like https://shop.example/lamps"
        )
    if isinstance(sources, str | bytes | os.PathLike | Html):
        sources = [sources]
    rules = None
    if template is not None:
        from specsift.batch.wrapper_files import load_template

        rules = load_template(template)
    reader = PartReader(packs=session.packs).checked()
    records = _Lister(base_url, rules, reader, session).records(sources)
    if session.db is None:
        return records
    from specsift.catalog.writer import catalogued

    return catalogued(records, session.db, reader.domain)


class _Lister(Struct, frozen=True):
    base_url: str | None
    template: Template | None
    reader: PartReader
    session: Session

    def records(self, sources: Iterable[Source]) -> Generator[Listed | Failure, None, None]:
        with closing(download_ahead(inputs_of(sources), self.session)) as inputs:
            for item in inputs:
                with closing(parts_of([item], words=self.reader.domain.words)) as parts:
                    for part in parts:
                        for record in self._read(part):
                            yield cast(Listed | Failure, self.reader.read(record))
                        if isinstance(part, Product):
                            break  # a table is refused once, not for each of its rows

    def _read(self, part: Part) -> Sequence[Listed | Failure]:
        if isinstance(part, Failure):
            return [part]
        try:
            if isinstance(part, Product):
                cause = "this is a table of products, not a web page; read it with"
                raise InputError(part.source, "not_html", f"{cause} `specsift extract`")
            html = read_file(part) if isinstance(part, str) else part
            return [replace(r, fetched_at=html.fetched_at) for r in self._listing(html).records]
        except Exception as error:  # one page's fault, even if it is ours, must not end the batch
            return [failure_of(part, error)]

    def _listing(self, html: Html) -> Listing:
        placed = replace(html, source=html.name, url=html.url or self.base_url)
        found = read_page(placed, partial(_listing_of, self.template), self.reader.domain.words)
        if found.reason is Reason.SCRIPTED and html.fetched_at and not self.session.fetch.render:
            cause = "This page is built by scripts; try --render."
            raise InputError(html.name, "no_listing", cause)
        if found.reason:
            raise InputError(html.name, "no_listing", found.reason.value)
        return found


def _listing_of(template: Template | None, page: Page) -> Listing:
    """The listing without its elements, which could not leave a child process."""
    return replace(read_templated(template, page) if template else read_listing(page), tiles=())
