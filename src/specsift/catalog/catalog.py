"""The catalogue as its callers see it."""

import os
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import date, datetime
from itertools import islice
from sqlite3 import Connection
from typing import NamedTuple, Self

from specsift.catalog import (
    change_log,
    correcting,
    duplicates,
    editions,
    facets,
    families,
    links,
    lookup,
    price_removal,
    search,
    source_rows,
    storing,
)
from specsift.catalog.addresses import address_of
from specsift.catalog.change_log import moment_of
from specsift.catalog.clauses import Clauses, in_category
from specsift.catalog.copies import PageCopies, StoredSettings
from specsift.catalog.crawls import Crawls
from specsift.catalog.facts import TEXT, text_key
from specsift.catalog.file import Access, CatalogFile, stamp
from specsift.catalog.journal import Journal
from specsift.catalog.keys import KnownKeys
from specsift.catalog.measures import Measures
from specsift.catalog.mentions import Linker
from specsift.catalog.prices import PriceStore
from specsift.catalog.query import AllOf, Among, ChangedSince, Condition, Fact, Mentions, Selection
from specsift.catalog.reviews import Reviews
from specsift.catalog.revision import is_empty
from specsift.catalog.row_matching import RowMatcher
from specsift.catalog.source_rows import Observation, public_id
from specsift.catalog.where import parse_where
from specsift.catalog.wrappers import Wrappers
from specsift.errors import UsageError
from specsift.knowledge.domain import Domain, load_domain
from specsift.records import Change, Duplicate, Merged, Removed


class Stored(NamedTuple):
    """The number of a source that was stored, and the id of its product."""

    source: int
    product: str


class Catalog:
    """An open catalogue. Use it in a `with` block, and from one thread at a time.

    Only the access "create" makes a file. Raises `UsageError` for a file that is missing, newer
    or no catalogue, and leaves that file as it is. Any method may raise `CatalogError`.
    """

    def __init__(
        self, path: str | os.PathLike[str], access: Access = "read", domain: Domain | None = None
    ) -> None:
        self._domain = domain or load_domain()
        self._file = CatalogFile(path, access, lambda db: storing.upgrade(db, self._domain))
        self.wrappers = Wrappers(self._file)
        self.keys = KnownKeys(self._file)
        self.crawls = Crawls(self._file)
        self.prices = PriceStore(self._file)
        self.linker = Linker(self._file, self._domain.words)
        self.reviews = Reviews(self._file, self._domain)
        self.copies = PageCopies(self._file)
        self.settings = StoredSettings(self._file)
        self.journal = Journal(self._file, self._domain)
        self.measures = Measures(self._file, self._domain)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Release the file."""
        self._file.close()

    def transaction(self) -> AbstractContextManager[object]:
        """A block whose writes reach the disk together or not at all. Other writers wait."""
        return self._file.writing()

    def snapshot(self) -> AbstractContextManager[object]:
        """A block whose reads all see the catalogue as it was at its start."""
        return self._file.reading()

    def edition(self) -> str:
        """A token that stays the same until something is written."""
        with self._file.reading() as db:
            return str(db.execute("SELECT hex(token) FROM edition").fetchone()[0])

    def store(self, reading: Observation, crawl: str | None = None) -> Stored | None:
        """Add or update a source; None if there was no product.

        `crawl` names the crawl that met it, for `mark_unseen`. That counts even for a page that
        gave nothing.
        """
        with self._file.writing() as db:
            if is_empty(reading):
                self.mark_seen(reading.origin, crawl)
                return None
            number = storing.store(db, reading, self._domain)
            storing.sight(db, [number], crawl)
            return Stored(number, public_id(links.product_of(db, number)))

    def row_matcher(
        self, table: str, taken: Collection[str] = (), supplier: str | None = None
    ) -> RowMatcher:
        """What gives a table's rows the addresses under which to `store` them."""
        return RowMatcher(self._file, self._domain, table, taken, supplier)

    def close_table(self, table: editions.TableReading) -> int:
        """Note that a table was read to its end, and give how many rows have vanished by it."""
        with self._file.writing() as db:
            return editions.close(db, table, self._domain)

    def mark_seen(self, address: str, crawl: str | None) -> None:
        """Note that a crawl met an address, though it could not read the page."""
        with self._file.writing() as db:
            storing.sight(db, source_rows.at_address(db, address), crawl)

    def mark_gone(self, address: str) -> None:
        """Mark what was last read at an address as vanished, as when its server answers 404."""
        with self._file.writing() as db:
            for number in source_rows.at_address(db, address):
                (entry,) = source_rows.load(db, "id", number, specs=False)
                if address in (entry.place, entry.origin) and not entry.vanished_at:
                    storing.vanish(db, entry, stamp(), self._domain)

    def mark_unseen(self, crawl: str, started: datetime) -> int:
        """Mark as vanished what earlier runs of a crawl met, and no crawl has since `started`.

        Call it only after a run that reached its end. Gives the number of sources marked.
        """
        with self._file.writing() as db:
            unseen, now = storing.unseen(db, crawl, stamp(started)), stamp()
            for number in unseen:
                storing.vanish(
                    db, source_rows.load(db, "id", number, specs=False)[0], now, self._domain
                )
            return len(unseen)

    def products(self, selection: Selection | None = None) -> Generator[Merged, None, None]:
        """The products selected, oldest first, one at a time. A mistake is raised at once.

        Each model is tested by itself. Several of one family come as that family's variants.
        """
        selection = selection or Selection()
        return self._products(self.condition(selection), selection.limit)

    def count(self, selection: Selection | None = None) -> int:
        """How many products are selected."""
        selection = selection or Selection()
        with self._file.reading() as db:
            found = _listings(db, self.condition(selection))
            return sum(1 for _ in islice(found, selection.limit))

    def newest(self, condition: Condition, limit: int, before: str | None = None) -> list[Merged]:
        """The newest products that meet a condition, or the next after the one with this id."""
        with self._file.reading() as db:
            found = facets.newest(db, condition, source_rows.number_of(before or ""), limit)
            return [self._merged(db, number) for number in found]

    def counts(self, condition: Condition, only: str | None = None) -> facets.FacetCounts:
        """How many products meet a condition, and their facets, or `only` one attribute's."""
        with self._file.reading() as db:
            return facets.count_facets(db, condition, self._domain, only)

    def product(self, name: str, whole: bool = True) -> Merged:
        """The product with this id, name, part number or GTIN.

        A family has all its models; unless `whole`, only those that `products` gives with it.
        Raises `UsageError`, naming the nearest products, if there is none or there are several.
        """
        with self._file.reading() as db:
            return self._merged(db, lookup.only(db, name), whole)

    def named(self, name: str) -> list[Merged]:
        """As `product`, but all that fit, which may be none."""
        with self._file.reading() as db:
            return [self._merged(db, number) for number in lookup.named(db, name)]

    def condition(self, selection: Selection) -> Condition:
        """The typed query that a selection stands for."""
        parts: list[Condition] = []
        if selection.names:
            with self._file.reading() as db:
                named = [lookup.only(db, name) for name in selection.names]
                parts.append(Among(tuple(families.with_models(db, named))))
        if isinstance(selection.where, str):
            with self._file.reading() as db:
                parts.append(parse_where(selection.where, Clauses(db, self._domain).meaning))
        elif selection.where:
            parts.append(selection.where)
        if selection.brand is not None:
            parts.append(Fact(":brand", "=", TEXT, text_key(":brand", selection.brand)))
        if selection.text is not None:
            parts.append(Mentions(selection.text))
        if selection.since is not None:
            parts.append(ChangedSince(stamp(moment_of(selection.since, words=self._domain.words))))
        if selection.category is not None:
            parts.append(in_category(selection.category, self._domain))
        return AllOf(tuple(parts))

    def narrower_attributes(self, selection: Selection) -> list[str]:
        """The attributes that a filter which matches nothing may have meant, shortest first."""
        with self._file.reading() as db:
            return sorted(search.narrower_attributes(db, self.condition(selection)), key=len)

    def changes(
        self, since: str | date | None = None, product: str | None = None
    ) -> Generator[Change, None, None]:
        """What happened from a time on, oldest first, to one product or to all."""
        start = "" if since is None else stamp(moment_of(since, words=self._domain.words))
        with self._file.reading() as db:
            return self._changes(start, None if product is None else lookup.only(db, product))

    def join(self, names: Sequence[str], force: bool = False) -> Merged:
        """Make several products one, whatever later readings say. Each id still leads to it.

        Products with different GTINs are refused without `force`.
        """
        with self._file.writing() as db:
            products = {lookup.only(db, name) for name in names}
            if len(names) < 2:
                raise UsageError("there is nothing to join; name two products or more")
            if links.is_family_with_model(db, products):
                raise UsageError("a whole family cannot be one model; give a variant's id")
            if not force and (gtins := links.clashing_gtins(db, products)):
                cause = f"the products have different GTINs, {' and '.join(gtins)}"
                raise UsageError(f"{cause}; correct the wrong one, or join them with --force")
            home = links.join(db, products)
            storing.reindex(db, products | links.pair_models(db, home), self._domain)
            return self._merged(db, home)

    def part(self, sources: Sequence[str]) -> tuple[Merged, Merged]:
        """Take sources, by their ids, out of their product for good. Gives them and the rest."""
        with self._file.writing() as db:
            leaving = lookup.leaving(db, sources)
            products = links.part(db, leaving)
            correcting.withdraw(db, leaving, self._domain)
            storing.reindex(db, products, self._domain)
            return self._merged(db, products[0]), self._merged(db, products[1])

    def duplicates(self) -> list[Duplicate]:
        """The pairs of products that may be one. `join` accepts a pair, and `dismiss` drops it."""
        with self._file.reading() as db:
            return list(duplicates.likely(db))

    def dismiss(self, one: str, other: str) -> None:
        """Keep two products apart for good, and no longer take them for duplicates."""
        with self._file.writing() as db:
            numbers = lookup.only(db, one), lookup.only(db, other)
            if numbers[0] == numbers[1]:
                raise UsageError(f"'{one}' and '{other}' are one product; take it apart with part")
            links.keep_apart(db, *numbers)

    def forget(self, names: Iterable[str]) -> list[Merged]:
        """Delete products with their sources and history, and give them as they were."""
        with self._file.writing() as db:
            numbers = dict.fromkeys(lookup.only(db, name) for name in names)
            products = [self._merged(db, number) for number in numbers]
            gone = [source for number in numbers for source in links.members_of(db, number)]
            storing.remove(db, gone, self._domain)
            return products

    def remove(self, sources: Iterable[str]) -> Removed:
        """Delete sources with their history, and the published prices that were read from them.

        Each is an id, a file, a URL or a seller's `site`. A product goes with its last source.
        """
        with self._file.writing() as db:
            numbers: set[int] = set()
            prices = 0
            for name in (text.encode(errors="replace").decode() for text in sources):
                found = lookup.sources(db, name, address_of(name))
                rows = price_removal.remove_source(db, name)
                if not found and not rows:
                    advice = "give an id, a file, a URL or a site, as export shows them"
                    raise UsageError(f"the catalogue has no source '{name:.200}'; {advice}")
                numbers.update(found)
                prices += rows
            storing.remove(db, numbers, self._domain)
            return Removed(sources=len(numbers), prices=prices)

    def remove_prices(
        self,
        product: str,
        market: str | None = None,
        date: str | None = None,
        price: str | None = None,
    ) -> Removed:
        """Delete for good a product's published prices that fit all that is given."""
        with self._file.writing() as db:
            return Removed(prices=price_removal.remove_rows(db, product, market, date, price))

    def correct(
        self,
        name: str,
        values: Mapping[str, str | None],
        *,
        undo: Iterable[str] = (),
        source: str | None = None,
    ) -> Merged:
        """Set fields or attributes of a product, whatever later readings say. None empties one.

        `undo` names corrections to take back. With the id of a `source`, only what that source
        says is corrected, such as one seller's price.
        """
        with self._file.writing() as db:
            product = lookup.only(db, name)
            number = None if source is None else source_rows.number_of(source) or 0
            if number is not None and links.product_of(db, number) != product:
                advice = "give an id that export shows under its 'sources'"
                raise UsageError(f"'{source:.40}' is no source of {public_id(product)}; {advice}")
            home = correcting.correct(db, product, values, undo, number, self._domain)
            return self._merged(db, home)

    def sources_at(self, address: str) -> list[str]:
        """The ids of the sources that were met under an address."""
        with self._file.reading() as db:
            return list(map(public_id, source_rows.at_address(db, address)))

    def read_from(self, source: str) -> source_rows.StoredSource | None:
        """The entry whose record has this `source`; None unless there is exactly one."""
        with self._file.reading() as db:
            rows = db.execute(
                "SELECT id FROM sources WHERE source = ? LIMIT 2", (source,)
            ).fetchall()
            return source_rows.load(db, "id", rows[0][0])[0] if len(rows) == 1 else None

    def sources_near(self, entry: source_rows.StoredSource, limit: int) -> list[str]:
        """The ids of the newest other pages of a source's site, or else of its folder."""
        with self._file.reading() as db:
            return list(map(public_id, source_rows.near(db, entry, limit)))

    def _products(self, condition: Condition, limit: int | None) -> Generator[Merged, None, None]:
        with self._file.reading() as db:
            for listing in islice(_listings(db, condition), limit):
                yield families.product(db, listing, self._domain.units)

    def _changes(self, since: str, product: int | None) -> Generator[Change, None, None]:
        with self._file.reading() as db:
            yield from change_log.changes(db, since, product)

    def _merged(self, db: Connection, product: int, whole: bool = True) -> Merged:
        return families.product(db, families.Listing(product), self._domain.units, whole)


def _listings(db: Connection, condition: Condition) -> Iterator[families.Listing]:
    if condition == AllOf(()):
        return families.everything(db)
    return families.grouped(db, search.matching(db, condition))
