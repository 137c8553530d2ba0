"""Storing what is read, found or crawled, with a copy of each product's page."""

import sqlite3
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace as with_changes
from functools import cached_property
from typing import Self, TypeVar

import deflate
from msgspec.structs import replace

from specsift.batch.downloads import Loaded, download_as_completed
from specsift.batch.parts import parts_of
from specsift.batch.reading import PartReader
from specsift.batch.session import Session
from specsift.catalog.addresses import UPLOAD, site_of
from specsift.catalog.writer import CatalogWriter, Lists
from specsift.finder.run import find_as_completed
from specsift.records import Failure, Html, Product
from specsift.sources.content import GZIP, is_pdf
from specsift.sources.http.addresses import without_credentials
from specsift.web.services.context import AppContext
from specsift.web.services.job_requests import FindRequest, ReadRequest, uploaded

R = TypeVar("R", bound=Product | Failure)

# The quickest level, which still leaves a seventh of a page.
_LEVEL = 1
# A page is wanted soon after it is fetched, or else it was no product's.
_SPOOLED = 2000


def run_job(
    request: ReadRequest | FindRequest, context: AppContext
) -> Generator[Product | Failure, None, None]:
    """The request's records, each once it is stored."""
    with StoringRun(context) as run:
        if isinstance(request, FindRequest):
            with closing(find_as_completed(run.session, request.queries, context.find)) as found:
                yield from (run.store(record) for _, record in found)
            return
        for source in run.loaded(request.sources):
            yield from run.read(source)


def watched(session: Session, on_page: Callable[[Html], object]) -> Session:
    """The same session, which calls `on_page` with each page that it fetches."""
    return replace(session, fetch=with_changes(session.fetch, on_page=on_page))


class StoringRun:
    """Writes to the catalogue, in a `with` block. What its `session` fetches can be kept."""

    def __init__(
        self,
        context: AppContext,
        on_page: Callable[[], object] = lambda: None,
        lists: Lists | None = None,
    ) -> None:
        self._context, self._on_page = context, on_page
        self.session = watched(context.session, self._fetched)
        with ExitStack() as stack:
            self._spool = stack.enter_context(closing(Spool()))
            self._catalog = stack.enter_context(context.session.catalog("write"))
            self._writer = CatalogWriter(self._catalog, lists=lists)
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def loaded(self, sources: Sequence[str | Html]) -> Iterator[Loaded]:
        """The uploads, and then the pages as they come. A string is only ever an address."""
        yield from (source for source in sources if isinstance(source, Html))
        if urls := [source for source in sources if isinstance(source, str)]:
            yield from self._stack.enter_context(closing(download_as_completed(urls, self.session)))

    def read(self, source: Loaded, encoding: str | None = None) -> Iterator[Product | Failure]:
        """The records of one upload or download, each once it is stored."""
        records = self._stack.enter_context(closing(self._records(source, encoding)))
        return map(self.keep_page, self._writer.passing(records))

    def store(self, record: R) -> R:
        """A record with its id, once it is stored."""
        return self.keep_page(self._writer.store([record])[0])

    def keep_page(self, record: R) -> R:
        """Keep the page from which a stored record was read."""
        page = self._spool.take(record.source)
        if page and isinstance(record, Product) and record.id and not _is_pdf(page):
            is_upload = record.source.startswith(UPLOAD)
            self._catalog.copies.keep(record.id, page, record.fetched_at if is_upload else None)
        return record

    def _fetched(self, page: Html) -> None:
        self._on_page()
        self._spool.add(page)

    @cached_property
    def _reader(self) -> PartReader:
        return self._context.reader.with_auto_wrappers(self._context.db, self._stack)

    def _records(
        self, source: Loaded, encoding: str | None
    ) -> Generator[Product | Failure, None, None]:
        """As `extract`, but no record may claim a local file."""
        words = self._context.domain.words
        with closing(parts_of([source], encoding=encoding, words=words)) as parts:
            for part in parts:
                if isinstance(part, Html) and not part.fetched_at:
                    self._spool.add(part)
                record = self._reader.read(part)
                if not (record.source.startswith(UPLOAD) or site_of(record.source)):
                    record = replace(record, source=uploaded(record.source, "").name)
                yield record


def _is_pdf(page: Html) -> bool:
    return isinstance(page.content, bytes) and is_pdf(page.content)


class Spool:
    """The pages that a run has met lately, in a temporary file. Any thread may use it."""

    def __init__(self) -> None:
        self._file = sqlite3.connect("", check_same_thread=False, isolation_level=None)
        self._file.execute("CREATE TABLE pages (name, url, charset, content)")
        self._file.execute("CREATE INDEX pages_by_name ON pages (name)")
        self._file.execute("CREATE INDEX pages_by_url ON pages (url)")
        self._lock = threading.Lock()

    def add(self, page: Html) -> None:
        """Hold a page, gzipped unless it is a PDF."""
        content, charset = page.content, page.charset
        if isinstance(content, str):
            content, charset = content.encode(errors="replace"), "utf-8"
        if not content.startswith(GZIP) and not is_pdf(content):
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
        """Delete the file."""
        with self._lock:
            self._file.close()
