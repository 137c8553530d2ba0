"""Each source of prices to its rows: a file of tables, a page, or the pages that follow one."""

import io
import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain, starmap
from pathlib import Path

from msgspec.structs import replace

from specsift.batch.downloads import Loaded, download_ahead
from specsift.batch.failures import failure_of
from specsift.batch.session import Session
from specsift.bulletins.key_paths import KeyPaths
from specsift.document import Page
from specsift.errors import InputError
from specsift.knowledge.markets import load_markets
from specsift.readers.prices import (
    Dictionaries,
    PriceOptions,
    is_heading,
    read_bulletin,
    read_price_table,
)
from specsift.readers.prices.reports import MAX_TEXT, ReportReader, page_report, text_report
from specsift.records import Failure, Html, PriceRow
from specsift.sources.content import is_pdf, open_page
from specsift.sources.encodings import decoded
from specsift.sources.files import STDIN, is_resource, pages_in
from specsift.sources.formats import Format, format_of
from specsift.sources.inputs import Address, Source, inputs_of
from specsift.sources.limits import MAX_BYTES
from specsift.sources.streams import Stream, open_stream
from specsift.sources.tables import tables_in

# After so many pages in a row without prices, a site's links have stopped leading to bulletins.
_MOST_MISSES = 10
# So many inputs wait for a second reading. Those that were downloaded are held in memory.
_MOST_WAITING = 1000
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".txt")

Records = Iterator[PriceRow | Failure]
Sheets = set[str | None]


class Bulletins:
    """Reads one run's sources. What a user should know of them is added to `notes`.

    `on_read` is told the name of each file or page that was read to its end.
    """

    def __init__(
        self,
        setting: PriceOptions,
        paths: KeyPaths,
        packs: tuple[str, ...],
        notes: list[str],
        encoding: str | None,
        on_read: Callable[[str, str | Html], None] | None = None,
    ) -> None:
        self._setting, self._paths, self._notes = setting, paths, notes
        self._encoding, self._on_read = encoding, on_read
        self._doubts: dict[str | None, InputError] = {}
        self._waiting: list[tuple[Loaded, Sheets]] = []
        self._may_wait, self._is_cut = True, False
        self._page: Page | None = None
        self._reports = ReportReader(setting.names, packs)

    def read(
        self, sources: Iterable[Source], session: Session, follow: int
    ) -> Generator[Records, None, None]:
        """Each input's records, which are to be read to their end before the next input's.

        `follow` is the most pages to fetch for one URL, or 0 to fetch only that. A table that can
        be read two ways is tried again at the end, when others may have shown which way is meant.
        """
        sources = chain.from_iterable(map(_with_tables, sources))
        if not follow:
            with closing(download_ahead(inputs_of(sources), session)) as inputs:
                yield from map(self._records, inputs)
        for item in inputs_of(sources) if follow else ():
            if isinstance(item, Address):
                yield from self._followed(item.url, session, follow)
            else:
                yield self._records(item)
        self._may_wait = False
        yield from starmap(self._records, self._waiting)

    def _followed(self, start: str, session: Session, most: int) -> Iterator[Records]:
        from specsift.bulletins.links import NEXT, bulletin_links
        from specsift.sources.http.addresses import without_credentials
        from specsift.sources.sites.frontier import Frontier

        frontier, shown = Frontier(), without_credentials(start)
        url, pages, misses, has_given = start, 0, 0, False
        with session.fetcher() as fetcher:
            while pages < most and misses < _MOST_MISSES:
                source = without_credentials(url)
                try:
                    item: Loaded = fetcher.submit(url, named=start).result().as_html(source)
                except InputError as error:
                    item = error
                self._page, pages = None, pages + 1
                records = [r for r in self._records(item) if not _is_miss(r, self._page)]
                has_prices = bool(self._doubts) or any(isinstance(r, PriceRow) for r in records)
                misses, has_given = (
                    0 if has_prices else misses + 1,
                    has_given or has_prices or bool(records),
                )
                yield iter(records)
                if page := self._page:
                    is_index = pages == 1 or frontier.priority_of(source) >= NEXT
                    frontier.close(page.url or source)
                    for link in bulletin_links(page, has_prices) if has_prices or is_index else ():
                        frontier.add(*link)
                if pages > 1 or self._page:
                    frontier.close(source)
                    frontier.report(source, 1 if has_prices else -1)
                if not (following := frontier.best()):
                    break
                url = following
            else:
                cause = "raise --max-pages" if pages == most else "the last ones had no prices"
                self._notes.append(f"{shown}: stopped after {pages:,} pages; {cause}")
        if not has_given:
            cause = "neither it nor the pages that it leads to have prices; give a bulletin's URL"
            yield self._records(InputError(shown, "no_prices", cause))

    def _records(self, item: Loaded, sheets: Sheets | None = None) -> Records:
        """An input's records, or those of some of its `sheets`."""
        self._doubts, self._is_cut = {}, False
        try:
            if isinstance(item, InputError):
                raise item
            with open_stream(item) as stream:
                form = format_of(stream, downloaded=isinstance(item, Html))
                if form is Format.TABLES:
                    yield from self._tables(stream, sheets)
                elif form is Format.TEXT:
                    yield from self._text(stream)
                elif not stream.opening:
                    raise InputError(stream.name, "empty", "there is nothing in it; save it again")
                elif form is Format.RECORDS or is_pdf(stream.head):
                    cause = "prices are read from pages, CSV and workbooks; save it as one of these"
                    raise InputError(stream.name, "not_html", cause)
                else:
                    yield from self._bulletin(_html(item, stream))
        except Exception as error:  # one input's fault, even if it is ours, must not end the batch
            yield failure_of(item, error)
            return
        is_kept = isinstance(item, Html) or (item != STDIN and os.path.isfile(item))
        if self._doubts and self._may_wait and is_kept and len(self._waiting) < _MOST_WAITING:
            self._waiting.append((item, set(self._doubts)))
            return
        yield from (failure_of(doubt, doubt) for doubt in self._doubts.values())
        if self._on_read and is_kept and not (self._doubts or self._is_cut):
            self._on_read(stream.name, item)

    def _tables(self, stream: Stream, sheets: Sheets | None = None) -> Records:
        record = None
        for table in tables_in(stream, is_heading, self._encoding, words=self._setting.words):
            if sheets is not None and table.sheet not in sheets:
                continue
            reader, before = read_price_table(table, self._setting), record
            for record in reader:
                if isinstance(record, InputError):
                    self._is_cut |= record.code != "bad_row"
                    yield failure_of(record, record)
                else:
                    yield record
            if reader.doubt and record is not before:  # to read it again would repeat its rows
                self._is_cut = True
                yield failure_of(reader.doubt, reader.doubt)
            elif reader.doubt:
                self._doubts[table.sheet] = reader.doubt
            self._notes += [f"{table.place()}: {note}" for note in (*table.notes, *reader.notes)]
        if record is None and not self._doubts:
            cause = "it has no rows with prices; head its columns 'product' and 'price'"
            raise InputError(stream.name, "no_prices", cause)

    def _text(self, stream: Stream) -> Records:
        """Plain text is a report or a table, whichever has more prices. A long one is a table."""
        body = io.BufferedReader(stream.body, MAX_TEXT + 1)  # type: ignore[type-var]
        content, noted = body.peek(), len(self._notes)
        records = self._tables(stream._replace(body=body))
        if len(content) > MAX_TEXT:
            return records
        try:
            tabled = list(records)
        except InputError as error:
            tabled = [failure_of(error, error)]
        rows = [record for record in tabled if isinstance(record, PriceRow)]
        text = "".join(decoded(stream._replace(body=io.BytesIO(content)), self._encoding))
        if told := text_report(text, stream.name, self._reports, self._setting, rows):
            del self._notes[noted:]
            self._doubts.clear()
        return iter(told or tabled)

    def _bulletin(self, html: Html) -> Records:
        page = self._page = open_page(html, _read_with_shipped_names, words=self._setting.words)
        found = read_bulletin(page, self._setting, self._paths.known(page))
        if found.doubt:
            self._doubts[None] = found.doubt
            return iter(())
        rows = [r for r in found.records if isinstance(r, PriceRow) and not found.is_aside]
        if found.has_more and (told := page_report(page, self._reports, self._setting, rows)):
            return iter(told)
        self._paths.learn(page, found.paths)
        self._notes += [f"{page.source}: {note}" for note in found.notes]
        if not found.records:
            cause = (
                "no table, list or report of prices is on it; if scripts build one, add --render"
            )
            raise InputError(page.source, "no_prices", cause)
        return (r if isinstance(r, PriceRow) else failure_of(r, r) for r in found.records)


def _read_with_shipped_names(page: Page) -> None:
    """What a child process tries on an unusual page. The catalogue's names stay in this one."""
    read_bulletin(page, PriceOptions(names=Dictionaries(load_markets(()))))


def _with_tables(source: Source) -> list[Source]:
    """A folder's pages and then its tables, or any other source as it is."""
    if not isinstance(source, str | os.PathLike) or not os.path.isdir(source):
        return [source]
    found = (str(path) for path in sorted(Path(source).rglob("[!.~]*")) if path.is_file())
    tables = [path for path in found if path.lower().removesuffix(".gz").endswith(_TABLES)]
    tables = [path for path in tables if not is_resource(path, top=str(Path(source)))]
    pages = [page for page in pages_in(os.fsdecode(source)) if isinstance(page, str)]
    return [*dict.fromkeys(pages + tables)] if tables else [source]


def _html(item: str | Html, stream: Stream) -> Html:
    if isinstance(item, Html):
        return replace(item, source=item.name)
    return Html(stream.body.read(MAX_BYTES + 1), source=stream.name)


def _is_miss(record: PriceRow | Failure, page: Page | None) -> bool:
    """A followed link to a page without prices is a wrong guess of ours, and no failure."""
    return page is not None and isinstance(record, Failure) and record.code == "no_prices"
