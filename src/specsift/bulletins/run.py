"""Price bulletins and price files to price rows, and into the catalogue."""

import datetime
import hashlib
import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Self, get_args

from msgspec import Struct

from specsift.batch.session import Session
from specsift.batch.wrapper_files import File, load_wrapper
from specsift.bulletins import MAX_PAGES
from specsift.bulletins.key_paths import KeyPaths
from specsift.bulletins.reading import Bulletins
from specsift.errors import UsageError
from specsift.knowledge.domain import load_domain
from specsift.knowledge.markets import load_markets
from specsift.knowledge.words import Words
from specsift.normalize.dates import Order, is_ambiguous, named_day, printed_date
from specsift.normalize.numbers import DecimalMark
from specsift.readers.prices import Context, Dictionaries, PriceOptions
from specsift.readers.prices.quoting import unit_cell
from specsift.readers.wrappers import Wrapper
from specsift.records import Failure, Html, PriceRow
from specsift.sources.encodings import check_encoding
from specsift.sources.inputs import Source

if TYPE_CHECKING:
    from specsift.catalog import Catalog
    from specsift.catalog.price_loading import Load

# Rows are handed on in batches, since a call for each would take as long as reading it.
_BATCH_ROWS = 2000

Batch = list[PriceRow | Failure]


class _Order(Struct, frozen=True, kw_only=True):
    sources: Iterable[Source]
    given: Context
    dates: Order | None
    decimal: DecimalMark | None
    replace: bool
    encoding: str | None
    wrapper: Wrapper | None
    follow: int
    session: Session


class Prices:
    """A run's price rows and failures, as an iterator. Close it to leave it before its end.

    `rows` and `failures` count them, and `notes` has what else a user should know. At the end,
    `new` is how many rows the catalogue lacked, `removed` how many their sources no longer
    give, and `wrapper` has the pages' key paths.
    """

    def __init__(self, order: _Order) -> None:
        self.rows = self.failures = self.removed = 0
        self.new: int | None = None
        self.notes: list[str] = []
        self.wrapper: Wrapper | None = None
        #: The same records in lists, which is quicker for millions of them.
        self.batches = self._run(order)
        next(self.batches)  # a wrong catalogue is refused here, before the caller opens its output
        self._records = chain.from_iterable(self.batches)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> PriceRow | Failure:
        return next(self._records)

    def close(self) -> None:
        """Stop reading. What was read is kept in the catalogue."""
        self.batches.close()

    def _run(self, order: _Order) -> Generator[Batch, None, None]:
        with ExitStack() as stack:
            session = order.session
            catalog = None if session.db is None else stack.enter_context(session.catalog("create"))
            load = catalog.prices.load() if catalog else None
            paths = KeyPaths(catalog, order.wrapper)
            on_read = partial(_note_reading, load, order) if load else None
            reader = Bulletins(
                _setting(order, catalog), paths, session.packs, self.notes, order.encoding, on_read
            )
            yield []
            if load:
                stack.callback(load.flush)
            inputs = reader.read(order.sources, session, order.follow)
            for batch in _batched(stack.enter_context(closing(inputs))):
                rows = [row for row in batch if type(row) is PriceRow]
                self.rows += len(rows)
                self.failures += len(batch) - len(rows)
                if load:
                    load.add(rows)
                yield batch
            self.new, self.wrapper = load.finish() if load else None, paths.wrapper
            self.removed = load.removed if load else 0


def prices(
    session: Session,
    sources: Source | Iterable[Source],
    *,
    market: str | None = None,
    unit: str | None = None,
    currency: str | None = None,
    product: str | None = None,
    date: str | datetime.date | None = None,
    dates: Order | None = None,
    decimal: DecimalMark | None = None,
    replace: bool = False,
    follow: bool = False,
    max_pages: int = MAX_PAGES,
    wrapper: File | Wrapper | None = None,
    encoding: str | None = None,
) -> Prices:
    """Carry out `specsift.prices`, which describes the arguments."""
    check_encoding(encoding)
    if dates not in (None, *get_args(Order)):
        raise UsageError(f"'{dates}' is no order of dates; give dmy, mdy or ymd")
    if decimal not in (None, *get_args(DecimalMark)):
        raise UsageError(f"'{decimal}' is no decimal mark; give a point or a comma")
    if max_pages < 1:
        raise UsageError(f"{max_pages} pages are too few to follow; give 1 or more")
    quoting = unit_cell(unit or "", session.domain.words)
    given = Context(
        market=market and market.strip(),
        product=product and product.strip(),
        unit=quoting.unit,
        currency=(currency and currency.strip()) or quoting.sign,
        day=_day(date, dates, session.domain.words),
    )
    if session.packs:
        load_domain(session.packs)  # refuses a folder that is no pack
    order = _Order(
        sources=[sources] if isinstance(sources, str | bytes | os.PathLike | Html) else sources,
        given=given,
        dates=dates,
        decimal=decimal,
        replace=replace,
        encoding=encoding,
        wrapper=load_wrapper(wrapper) if isinstance(wrapper, str | os.PathLike) else wrapper,
        follow=max_pages if follow else 0,
        session=session,
    )
    return Prices(order)


def _day(
    typed: str | datetime.date | None, order: Order | None, words: Words
) -> datetime.date | None:
    if not isinstance(typed, str):
        return typed.date() if isinstance(typed, datetime.datetime) else typed
    today = datetime.date.today()
    printed = (
        None
        if is_ambiguous(typed) and not order
        else printed_date(typed, order or "dmy", words=words)
    )
    day = named_day(typed.lower(), today, words) or (printed.near() if printed else None)
    if not day:
        raise UsageError(f"'{typed:.40}' is no clear date; write it as in 2027-01-31, or today")
    return day


def _setting(order: _Order, catalog: "Catalog | None") -> PriceOptions:
    pack = load_markets(order.session.packs)
    grown = catalog.prices.names() if catalog else None
    names = Dictionaries(pack, grown.products, grown.markets) if grown else Dictionaries(pack)
    return PriceOptions(names=names, given=order.given, order=order.dates, mark=order.decimal)


def _note_reading(load: "Load", order: _Order, name: str, item: str | Html) -> None:
    """Have a source's rows replace its earlier ones. Unnamed content is no source met before."""
    if isinstance(item, Html) and not (item.source or item.url):
        return
    if isinstance(item, Html):
        content = item.content
        digest = hashlib.sha256(content if isinstance(content, bytes) else ascii(content).encode())
    else:
        with open(item, "rb") as file:
            digest = hashlib.file_digest(file, "sha256")
    digest.update(str(order.given.day).encode())  # unchanged prices on another day are news
    load.replacing(name, digest.hexdigest(), order.replace)


def _batched(inputs: Iterable[Iterator[PriceRow | Failure]]) -> Iterator[Batch]:
    for records in inputs:
        while batch := list(islice(records, _BATCH_ROWS)):
            yield batch
