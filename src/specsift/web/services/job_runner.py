"""Running a job: storing its records, and keeping a copy of each product's page."""

import sqlite3
import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace as with_changes

import deflate
from msgspec.structs import replace

from specsift.batch.downloads import download_ahead
from specsift.batch.parts import parts_of
from specsift.batch.session import Session
from specsift.bulletins.run import prices
from specsift.catalog.addresses import UPLOAD, site_of
from specsift.catalog.writer import catalogued
from specsift.crawler.engine import Crawl, crawl
from specsift.finder.run import find_all
from specsift.records import Failure, Html, PriceRow, Product
from specsift.sources.content import GZIP, is_pdf
from specsift.sources.http.addresses import without_credentials
from specsift.sources.inputs import Address
from specsift.web.services.context import AppContext
from specsift.web.services.job_requests import (
    FindRequest,
    JobRequest,
    PricesRequest,
    ReadRequest,
    uploaded,
)

Record = Product | PriceRow | Failure

# The quickest level, which still leaves a seventh of a page.
_LEVEL = 1
# A page is wanted soon after it is fetched, or else it was no product's.
_SPOOLED = 2000


def run_job(
    request: JobRequest, context: AppContext, on_page: Callable[[], object] = lambda: None
) -> Generator[Record, None, None]:
    """The request's records, each once it is stored. `on_page` is called for each page fetched."""
    if isinstance(request, PricesRequest):
        session = _watched(context.session, lambda _: on_page())
        with closing(prices(session, request.sources)) as rows:
            yield from rows
        return
    with ExitStack() as stack:
        spool = stack.enter_context(closing(_Spool()))
        catalog = stack.enter_context(context.open("write"))

        def fetched(page: Html) -> None:
            on_page()
            spool.add(page)

        session = _watched(context.session, fetched)
        records: Generator[Product | Failure, None, None] | Crawl
        if isinstance(request, ReadRequest):
            records = catalogued(
                _read(request.sources, context, session, spool), context.db, context.domain
            )
        elif isinstance(request, FindRequest):
            records = find_all(session, request.queries, options=context.find)
        else:
            records = crawl(session, request.url)
        for record in stack.enter_context(closing(records)):
            page = spool.take(record.source)
            if page and isinstance(record, Product) and record.id:
                is_upload = record.source.startswith(UPLOAD)
                catalog.copies.keep(record.id, page, record.fetched_at if is_upload else None)
            yield record


def _watched(session: Session, on_page: Callable[[Html], object]) -> Session:
    return replace(session, fetch=with_changes(session.fetch, on_page=on_page))


def _read(
    sources: Sequence[str | Html], context: AppContext, session: Session, spool: "_Spool"
) -> Generator[Product | Failure, None, None]:
    """As `extract`, but a string is only ever an address, and no record may claim a local file."""
    with ExitStack() as stack:
        reader = context.reader.with_auto_wrappers(context.db, stack)
        inputs = (Address(source) if isinstance(source, str) else source for source in sources)
        loaded = stack.enter_context(closing(download_ahead(inputs, session)))
        for part in stack.enter_context(closing(parts_of(loaded, words=context.domain.words))):
            if isinstance(part, Html) and not part.fetched_at:
                spool.add(part)
            record = reader.read(part)
            if not (record.source.startswith(UPLOAD) or site_of(record.source)):
                record = replace(record, source=uploaded(record.source, "").name)
            yield record


class _Spool:
    """The pages that a run has met lately, gzipped in a temporary file. Any thread may use it."""

    def __init__(self) -> None:
        self._file = sqlite3.connect("", check_same_thread=False, isolation_level=None)
        self._file.execute("CREATE TABLE pages (name, url, charset, content)")
        self._file.execute("CREATE INDEX pages_by_name ON pages (name)")
        self._file.execute("CREATE INDEX pages_by_url ON pages (url)")
        self._lock = threading.Lock()

    def add(self, page: Html) -> None:
        content, charset = page.content, page.charset
        if isinstance(content, str):
            content, charset = content.encode(errors="replace"), "utf-8"
        if is_pdf(content):
            return
        if not content.startswith(GZIP):
            content = bytes(deflate.gzip_compress(content, _LEVEL))
        row = without_credentials(page.name), page.url, charset, content
        with self._lock:
            if not page.name.startswith(UPLOAD):
                self._file.execute("DELETE FROM pages WHERE name = ?", row[:1])
            last = self._file.execute("INSERT INTO pages VALUES (?, ?, ?, ?)", row).lastrowid
            self._file.execute("DELETE FROM pages WHERE rowid < ? - ?", (last, _SPOOLED))

    def take(self, source: str) -> Html | None:
        """A record's page. Uploads of one name are given in turn, each once."""
        sql = "SELECT content, url, charset, rowid FROM pages WHERE name = ?1 OR url = ?1"
        printable = source.encode(errors="replace").decode()
        with self._lock:
            row = self._file.execute(f"{sql} ORDER BY rowid LIMIT 1", (printable,)).fetchone()
            if row and source.startswith(UPLOAD):
                self._file.execute("DELETE FROM pages WHERE rowid = ?", row[3:])
        return Html(row[0], row[1], source, row[2]) if row else None

    def close(self) -> None:
        with self._lock:
            self._file.close()
