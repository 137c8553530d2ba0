"""Reading the documents of a sheet's rows, each in the way that its row allows."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from specsift.batch.downloads import download, download_ahead, download_as_completed
from specsift.batch.failures import failure_of, name_of
from specsift.batch.multicore import read_gradually, read_on_cores
from specsift.batch.session import Session
from specsift.errors import InputError, UsageError
from specsift.filling.cells import Text
from specsift.filling.documents import Outcome, RowCells, SourceFiller, read_document
from specsift.filling.identity import RowIndex, RowKey
from specsift.finder.options import FindOptions
from specsift.normalize.models import variant_named
from specsift.records import Failure, Found, Merged, Product, Query
from specsift.sources.files import STDIN, is_page
from specsift.sources.inputs import Address, Input, Source, inputs_of

if TYPE_CHECKING:
    from specsift.catalog import Catalog
    from specsift.sources.http.fetcher import Fetcher

#: What a row's sources gave, or why there was nothing.
Gathered = list[RowCells] | Failure


class Gatherer:
    """The ways to a row's documents. What they open stays open for as long as `stack` lasts."""

    def __init__(
        self, session: Session, filler: SourceFiller, encoding: str | None, stack: ExitStack
    ) -> None:
        self._session, self._filler = session, filler
        self._encoding, self._stack = encoding, stack

    def from_documents(self, keys: Sequence[RowKey]) -> Iterator[Gathered]:
        """For each row that names a page or PDF, in order. Each of those is read once."""
        rows = by_source(keys)
        inputs = [*map(_input, rows)]
        named = {_name(item): tuple(own) for item, own in zip(inputs, rows.values(), strict=True)}
        loaded = self._stack.enter_context(closing(download_ahead(inputs, self._session)))
        parts = (
            failure_of(item, item) if isinstance(item, InputError) else item for item in loaded
        )
        read = replace(self._filler, named=named).read_all
        outcomes = zip(rows.values(), read_gradually(read, parts, self._stack), strict=True)
        ready: dict[RowKey, RowCells | Failure] = {}
        for key in keys:
            if key not in ready:
                own, outcome = next(outcomes)
                ready |= zip(
                    own,
                    [outcome] * len(own) if isinstance(outcome, Failure) else outcome,
                    strict=True,
                )
            yield self._with_datasheet(ready.pop(key))

    def from_sources(
        self, sources: Iterable[Source], keys: Sequence[RowKey] | None
    ) -> Iterator[Outcome]:
        """For each product of the sources, the rows that it describes. Without `keys`, its own."""
        filler = replace(self._filler, sought=None if keys is None else tuple(keys))
        inputs = self._stack.enter_context(
            closing(download_ahead(inputs_of(sources), self._session))
        )
        words = self._session.domain.words
        return read_on_cores(
            filler.read_all, inputs, None, self._stack, self._encoding, words=words
        )

    def from_catalogue(self, key: RowKey) -> Gathered:
        """From the catalogue's product of that code or name."""
        names = dict.fromkeys(filter(None, (key.code, key.model and key.title, key.model)))
        found = next(filter(None, map(self._catalog.named, names)), [])
        index = RowIndex([key])
        matches = [(p, model) for p in found for _, model in index.described(p, None)]
        if len(matches) == 1:
            return self._stored(key, *matches[0])
        cause = "fits several of the catalogue's products" if matches else "is not in the catalogue"
        advice = "add its GTIN or part number" if matches else "extract it with --db, or add --find"
        return failure_of(key.title, InputError(key.title, "model_not_found", f"{cause}; {advice}"))

    def whole_catalogue(self) -> Iterator[Outcome]:
        """A row for each of the catalogue's products and models."""
        for product in self._stack.enter_context(closing(self._catalog.products())):
            yield from self._filler.read_all([product])

    def from_makers(
        self, keys: Sequence[RowKey], options: FindOptions | None
    ) -> Iterator[Gathered]:
        """From the page that `find` locates for each row, in order."""
        from specsift.finder.run import find_all

        queries = [*map(_query, keys)]
        found = find_all(replace(self._session, db=None), queries, options=options)
        for key, record in zip(keys, self._stack.enter_context(closing(found)), strict=True):
            yield self._from_found(key, record)

    def from_makers_as_completed(
        self, keys: Sequence[RowKey], options: FindOptions | None
    ) -> Iterator[tuple[RowKey, Gathered]]:
        """As `from_makers`, each row as soon as its search ends."""
        from specsift.finder.run import find_as_completed

        found = find_as_completed(replace(self._session, db=None), [*map(_query, keys)], options)
        for number, record in self._stack.enter_context(closing(found)):
            yield keys[number], self._from_found(keys[number], record)

    def from_addresses_as_completed(
        self, keys: Sequence[RowKey]
    ) -> Iterator[tuple[RowKey, Gathered]]:
        """As `from_documents` for rows that name URLs, each as soon as its page is there."""
        rows = by_source(keys)
        named: dict[str, tuple[RowKey, ...]] = {}
        for url, own in rows.items():  # two addresses may differ only in their logins
            name = _name(Address(url))
            named[name] = (*named.get(name, ()), *own)
        urls = [own[0].source or "" for own in named.values()]
        filler = replace(self._filler, named=named)
        for page in self._stack.enter_context(closing(download_as_completed(urls, self._session))):
            part = failure_of(page, page) if isinstance(page, InputError) else page
            (outcome,) = filler.read_all([part])
            for n, key in enumerate(named[name_of(page)]):
                yield (
                    key,
                    self._with_datasheet(outcome if isinstance(outcome, Failure) else outcome[n]),
                )

    def _from_found(self, key: RowKey, record: Found | Failure) -> Gathered:
        if isinstance(record, Failure):
            return record
        model = key.name if variant_named(key.name or "", record) else None
        return self._with_datasheet(self._filler.fill(key, record, self._text(record, key), model))

    def _text(self, found: Found, key: RowKey) -> Text:
        """The page again, mostly from the cache. That of a whole series speaks of other models."""
        with suppress(InputError):
            product, text = self._read(found.source, key.site and _with_scheme(key.site))
            return None if product.variants else text
        return None

    def _with_datasheet(self, cells: RowCells | Failure) -> Gathered:
        if isinstance(cells, Failure):
            return cells
        key = cells.key
        for link in cells.datasheets:
            with suppress(InputError):
                sheet, text = self._read(link, key.source or (key.site and _with_scheme(key.site)))
                more = self._filler.fill(key, sheet, text, cells.model)
                if isinstance(more, RowCells):
                    return [cells, more]
        return [cells]

    def _read(self, place: str, named: str | None) -> tuple[Product, Text]:
        """A document that the user did not name, though they did name the address `named`."""
        loaded = download(place, self._fetcher, named).result() if "://" in place else place
        if isinstance(loaded, InputError):
            raise loaded
        return read_document(loaded, self._filler.reader)

    def _stored(self, key: RowKey, product: Merged, model: str | None) -> Gathered:
        """The catalogue's choice, and after it what each dissenting source says."""
        dissent = [spec for dispute in product.disagreements for spec in dispute.specs[1:]]
        others = [replace(product, specs=(spec,), description=None) for spec in dissent]
        cells = [self._filler.fill(key, each, None, model) for each in (product, *others)]
        return (
            cells[0]
            if isinstance(cells[0], Failure)
            else [c for c in cells if isinstance(c, RowCells)]
        )

    @cached_property
    def _fetcher(self) -> "Fetcher":
        return self._stack.enter_context(self._session.fetcher())

    @cached_property
    def _catalog(self) -> "Catalog":
        return self._stack.enter_context(self._session.catalog())


def by_source(keys: Iterable[RowKey]) -> dict[str, list[RowKey]]:
    """The rows that name each source, in the order of first mention."""
    rows: dict[str, list[RowKey]] = {}
    for key in keys:
        rows.setdefault(key.source or "", []).append(key)
    return rows


def is_document(source: str) -> bool:
    """Whether a row's source is one page or PDF, or is missing, and no table, archive or folder."""
    return source == STDIN or not os.path.exists(source) or is_page(source)


def is_address(source: str) -> bool:
    """Whether a row's source is a URL."""
    return isinstance(_input(source), Address)


def _query(key: RowKey) -> Query:
    return Query(key.maker or "", key.name or "", key.site)


def _input(source: str) -> Input:
    try:
        return next(inputs_of([os.path.join(os.curdir, source) if source == STDIN else source]))
    except UsageError as error:
        return InputError(source, "not_found", str(error))


def _name(item: Input) -> str:
    if isinstance(item, Address):
        from specsift.sources.http.addresses import without_credentials

        return without_credentials(item.url)
    return item if isinstance(item, str) else item.source or ""


def _with_scheme(site: str) -> str:
    return site if "://" in site else f"https://{site}"
