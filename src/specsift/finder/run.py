"""Names to product records: one, or a list of thousands."""

import os
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import replace as with_changes
from queue import SimpleQueue
from typing import TypeVar, cast

from msgspec.structs import replace

from specsift.batch.session import Session
from specsift.batch.state import ResumeFile
from specsift.document import Page
from specsift.errors import Stopped, UsageError, unexpected
from specsift.finder.options import FindOptions
from specsift.finder.search import Finder, missing, shown
from specsift.finder.site import PageCache
from specsift.normalize.products import typed
from specsift.normalize.terms import fold_name
from specsift.readers import read_product
from specsift.records import Found, Missing, Product, Query
from specsift.sources.http.options import FetchOptions
from specsift.sources.lists import read_queries
from specsift.sources.locale import Locale

Path = str | os.PathLike[str]
T = TypeVar("T")

# Searches mostly wait for their host's pause. More than this and reading pages is the limit.
MAX_SEARCHES = 16


def find(
    session: Session,
    producer: str,
    product: str,
    site: str | None = None,
    *,
    options: FindOptions | None = None,
) -> Found | Missing:
    """Carry out `specsift.find`, which describes the arguments."""
    queries = [Query(producer, product, site)]
    with closing(find_all(session, queries, options=options)) as found:
        return next(found)


def find_all(
    session: Session,
    queries: Path | Iterable[Query],
    *,
    state: Path | None = None,
    restart: bool = False,
    encoding: str | None = None,
    options: FindOptions | None = None,
) -> Generator[Found | Missing, None, None]:
    """Carry out `specsift.find_all`, which describes the arguments."""
    rows = (
        read_queries(queries, encoding=encoding, words=session.domain.words)
        if isinstance(queries, str | os.PathLike)
        else list(queries)
    )
    if wrong := [row for row in rows if not isinstance(row, Query)]:
        raise UsageError(f"{wrong[0]!r:.40} is no query; write specsift.Query(producer, product)")
    records = _find_all(session, rows, state, restart, options or FindOptions(), in_order=True)
    next(records)  # wrong usage is raised here and now, before the caller opens its output

    def unnumbered() -> Generator[Found | Missing | None, None, None]:
        with closing(records):
            yield None
            yield from (record for _, record in filter(None, records))

    next(started := unnumbered())
    found = cast(Generator[Found | Missing, None, None], started)
    if session.db is None:
        return found
    from specsift.catalog.writer import catalogued

    return catalogued(found, session.db, session.domain)


def find_as_completed(
    session: Session, queries: Sequence[Query], options: FindOptions | None = None
) -> Generator[tuple[int, Found | Missing], None, None]:
    """Each query's position and record as soon as its search ends. Nothing is stored."""
    records = _find_all(session, queries, None, False, options or FindOptions(), in_order=False)
    with closing(records):
        yield from filter(None, records)


def _in_language(fetch: FetchOptions, locale: Locale) -> FetchOptions:
    if any(name.lower() == "accept-language" for name in fetch.headers):
        return fetch
    languages = ",".join(dict.fromkeys([locale.tag, locale.language])) + ",*;q=0.5"
    return with_changes(fetch, headers={**fetch.headers, "Accept-Language": languages})


def _find_all(
    session: Session,
    rows: Sequence[Query],
    state: Path | None,
    restart: bool,
    options: FindOptions,
    in_order: bool,
) -> Generator[tuple[int, Found | Missing] | None, None, None]:
    session = replace(session, fetch=_in_language(session.fetch, Locale.parse(options.locale)))
    db, domain, fetch = session.db, session.domain, session.fetch
    with ExitStack() as stack:
        fetcher = stack.enter_context(session.fetcher())
        read: Callable[[Page], Product] = read_product
        if db is not None:
            from specsift.batch.auto_wrappers import AutoWrappers

            read = stack.enter_context(AutoWrappers(db)).read
        finder = Finder(
            options,
            stack.enter_context(PageCache(fetcher, read, words=session.domain.words)),
            session.domain.words,
        )
        found_earlier = state and stack.enter_context(
            ResumeFile(state, "find", Found, restart=restart)
        )
        yield None

        def key_of(row: Query) -> str:
            settings = options.locale, fetch.render, options.explain
            return ascii((row.producer, row.product, shown(row).site, *settings))

        def search_row(row: Query) -> Found | Missing:
            try:
                record = finder.find(row)
            except Exception as error:  # one row's fault, even if it is ours, must not end the list
                return missing(row, unexpected(row.name, error))
            if found_earlier and isinstance(record, Found):
                found_earlier.add(key_of(row), record)
            return record

        numbers: defaultdict[str, list[int]] = defaultdict(list)
        for number, row in enumerate(rows):
            numbers[key_of(row)].append(number)
        pending = {key: row for row in rows if (key := key_of(row)) not in (found_earlier or ())}
        searches = stack.enter_context(closing(_SearchPool(pending, search_row, fetch.per_host)))
        ended = (number for key in searches.as_completed(session.stop) for number in numbers[key])
        for number in range(len(rows)) if in_order else ended:
            key = key_of(row := rows[number])
            if found_earlier and key not in pending:
                record: Found | Missing = found_earlier.get(key)
            else:
                record = searches.result(key, numbers[key][-1] == number)
            if isinstance(record, Found):
                record = cast(Found, typed(record, domain))
            yield number, replace(record, query=shown(row))


class _SearchPool:
    """Runs searches in threads, a few for each maker, so that no one host holds them all up."""

    def __init__(
        self, rows: dict[str, Query], search_row: Callable[[Query], Found | Missing], per_maker: int
    ) -> None:
        self._rows = rows
        self._search = search_row
        self._results = {key: Future[Found | Missing]() for key in rows}
        self._ended = SimpleQueue[str | None]()
        self._is_open = True
        makers: defaultdict[str, deque[str]] = defaultdict(deque)
        for key, row in rows.items():
            makers[row.site or fold_name(row.producer)].append(key)
        self._queues = deque(
            keys for keys in makers.values() for _ in range(min(per_maker, len(keys)))
        )
        for _ in range(min(MAX_SEARCHES, len(self._queues))):
            # Daemons, since one that waits for an engine must not keep Ctrl-C from ending the run.
            threading.Thread(target=self._work, name="finder", daemon=True).start()

    def result(self, key: str, is_last_use: bool) -> Found | Missing:
        record = self._results[key].result()
        if is_last_use:
            del self._results[key]
        return record

    def as_completed(self, stop: Future[None] | None) -> Iterator[str]:
        """The keys as their searches end. A stop does not wait for an engine that hangs."""
        if stop:
            stop.add_done_callback(lambda _: self._ended.put(None))
        for _ in self._rows:
            if (key := self._ended.get()) is None:
                raise Stopped
            yield key

    def close(self) -> None:
        self._is_open = False

    def _work(self) -> None:
        for keys in self._drain(self._queues):
            for key in self._drain(keys):
                future = self._results[key]
                try:
                    future.set_result(self._search(self._rows[key]))
                except BaseException as error:
                    future.set_exception(error)
                self._ended.put(key)

    def _drain(self, queue: deque[T]) -> Iterator[T]:
        while self._is_open:
            try:
                yield queue.popleft()
            except IndexError:
                return
