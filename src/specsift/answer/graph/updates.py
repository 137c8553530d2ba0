"""Bringing a graph up to date with its catalogue, at the cost of the products that changed.

An inventory beside the graph has a digest of each product in it. Values such as brands are shared,
and are spelt as their oldest product spells them, so it also has each product's spelling.
"""

import io
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from hashlib import blake2s
from itertools import chain
from pathlib import Path

from msgspec import msgpack
from pyoxigraph import NamedNode, RdfFormat, Store, parse

from specsift.catalog import Catalog
from specsift.catalog.source_rows import number_of, public_id
from specsift.publish.layout import Layout
from specsift.publish.rdf.offers import price_nodes
from specsift.publish.rdf.ontology import QueryGraph
from specsift.publish.rdf.terms import Node
from specsift.publish.rdf.turtle import write_nodes
from specsift.publish.rdf.values import INDIVIDUAL
from specsift.records import Merged

_INVENTORY = "inventory.db"
_TABLES = """
    CREATE TABLE products (id INTEGER PRIMARY KEY, digest BLOB);
    CREATE TABLE shared (name, product, node, PRIMARY KEY (name, product)) WITHOUT ROWID;
    CREATE INDEX shared_by_product ON shared (product);
    CREATE TABLE properties (key PRIMARY KEY, property);
    CREATE TABLE prices (digest);"""
_PRODUCTS = ":product/"
# The declarations are listed as the shared nodes of this product, which no catalogue has.
_DECLARATIONS = 0
# Taking a product out costs about as much as putting so many in.
_ERASING_COST = 10
# The loader takes about a kilobyte of memory for each triple that it is handed at once.
_TRIPLES_A_LOAD = 250_000
# So many products, at some 30 kB each, wait in memory. Further ones are read a second time.
_HELD = 1000


class GraphUpdate:
    """The graph of a catalogue, whose snapshot the caller holds."""

    def __init__(self, catalog: Catalog, layout: Layout, with_facts: bool) -> None:
        self._catalog = catalog
        self._base = layout.base
        self._digests: dict[int, bytes] = {}
        self._held: dict[str | None, Merged] = {}
        self._graph = QueryGraph(map(self._noted, catalog.products()), layout, with_facts)
        self._properties = {k: msgpack.encode(p) for k, p in self._graph.properties.items()}
        prices = blake2s()
        for row in catalog.prices.rows():
            prices.update(msgpack.encode(row))
        self._prices = prices.digest()

    def write(self, folder: Path, earlier: Path | None) -> None:
        """Make the graph in a new folder, from an earlier one's if that is the quicker way."""
        is_copy = earlier is not None and self._copy(earlier, folder)
        self._store = Store(folder)
        try:
            with closing(sqlite3.connect(folder / _INVENTORY)) as self._db, self._db:
                if not is_copy:
                    self._db.executescript(_TABLES)
                    self._db.execute("INSERT INTO prices VALUES (?)", (self._prices,))
                    self._load([node] for node in price_nodes(self._catalog.prices.rows()))
                self._mend()
            self._store.flush()
        finally:
            del self._store  # the only way to close it

    def _noted(self, product: Merged) -> Merged:
        self._digests[_number(product)] = blake2s(msgpack.encode(product), digest_size=12).digest()
        if len(self._held) < _HELD:
            self._held[product.id] = product
        return product

    def _copy(self, earlier: Path, folder: Path) -> bool:
        """The copy shares the earlier graph's files, which running queries may still read."""
        try:
            uri = f"{(earlier / _INVENTORY).absolute().as_uri()}?immutable=1"
            with closing(sqlite3.connect(uri, uri=True)) as db:
                if not self._is_worth_mending(db):
                    return False
            Store.read_only(str(earlier)).backup(folder)
            shutil.copyfile(earlier / _INVENTORY, folder / _INVENTORY)
        except (OSError, RuntimeError, sqlite3.Error):  # it is only a cache, and may be half gone
            shutil.rmtree(folder, ignore_errors=True)
            return False
        return True

    def _is_worth_mending(self, db: sqlite3.Connection) -> bool:
        """Price rows are numbered by their place, and a property's kind shapes all its values."""
        properties = db.execute("SELECT key, property FROM properties")
        return (
            db.execute("SELECT digest FROM prices").fetchone() == (self._prices,)
            and all(self._properties.get(key, old) == old for key, old in properties)
            and len(self._outdated(db)) * _ERASING_COST <= len(self._digests)
        )

    def _outdated(self, db: sqlite3.Connection) -> list[int]:
        listed = db.execute("SELECT id, digest FROM products")
        return [number for number, digest in listed if self._digests.get(number) != digest]

    def _mend(self) -> None:
        db = self._db
        # Each shared node that may change, as the graph has it now.
        db.execute("CREATE TEMP TABLE touched (name PRIMARY KEY, node)")
        for number in self._outdated(db):
            self._erase(NamedNode(f"{self._base}{_PRODUCTS[1:]}{public_id(number)}"))
            self._share(number, [])
            db.execute("DELETE FROM products WHERE id = ?", (number,))
        kept = {number for (number,) in db.execute("SELECT id FROM products")}
        lacking = (public_id(number) for number in self._digests if number not in kept)
        self._share(_DECLARATIONS, self._graph.declarations)
        added = (
            self._entered(self._held.get(product) or self._catalog.product(product, whole=False))
            for product in lacking
        )
        self._load(chain(added, self._respelt()))
        db.execute("DELETE FROM properties")
        db.executemany("INSERT INTO properties VALUES (?, ?)", self._properties.items())

    def _erase(self, product: NamedNode) -> None:
        """Remove what is said of a product and of its parts, whose IRIs all begin with its own."""
        store, left = self._store, {product}
        while left:
            part = left.pop()
            found = [
                *store.quads_for_pattern(part, None, None),
                *store.quads_for_pattern(None, None, part),
            ]
            for quad in found:
                store.remove(quad)
                ends = (end for end in (quad.subject, quad.object) if isinstance(end, NamedNode))
                left.update(
                    e for e in ends if e != part and e.value.startswith(f"{product.value}/")
                )

    def _entered(self, product: Merged) -> list[Node]:
        """A product's own nodes. Those that it shares are only listed."""
        own: list[Node] = []
        shared: list[Node] = []
        for name, said in self._graph.nodes(product):
            is_shared = not name.startswith(_PRODUCTS) and INDIVIDUAL in said
            (shared if is_shared else own).append((name, said))
        self._share(number := _number(product), shared)
        self._db.execute("INSERT INTO products VALUES (?, ?)", (number, self._digests[number]))
        return own

    def _share(self, product: int, nodes: list[Node]) -> None:
        """List a product's shared nodes in place of those that it had."""
        db = self._db
        whole: dict[str, list[Node]] = {}
        for node in nodes:
            whole.setdefault(node[0], []).append(node)
        had = db.execute("SELECT name FROM shared WHERE product = ?", (product,)).fetchall()
        db.executemany(
            f"INSERT OR IGNORE INTO touched VALUES (:name, {_oldest(':name')})",
            ({"name": name} for name in chain(whole, *had)),
        )
        db.execute("DELETE FROM shared WHERE product = ?", (product,))
        rows = ((name, product, msgpack.encode(parts)) for name, parts in whole.items())
        db.executemany("INSERT INTO shared VALUES (?, ?, ?)", rows)

    def _respelt(self) -> Iterator[list[Node]]:
        """The shared nodes that are new or differ, each once its old form is out of the graph."""
        sql = f"SELECT node, {_oldest('touched.name')} AS new FROM touched WHERE node IS NOT new"
        for old, new in self._db.execute(sql):
            if old:
                for quad in parse(self._turtle([msgpack.decode(old)]), RdfFormat.TURTLE):
                    self._store.remove(quad)
            if new:
                yield msgpack.decode(new)

    def _load(self, batches: Iterator[list[Node]]) -> None:
        for first in batches:
            self._store.bulk_load(self._turtle(_portion(chain([first], batches))), RdfFormat.TURTLE)

    def _turtle(self, batches: Iterable[list[Node]]) -> bytes:
        write_nodes(batches, text := io.BytesIO(), self._base)
        return text.getvalue()


def _number(product: Merged) -> int:
    return number_of(product.id or "") or 0


def _oldest(name: str) -> str:
    return f"(SELECT node FROM shared WHERE shared.name = {name} ORDER BY product LIMIT 1)"


def _portion(batches: Iterator[list[Node]]) -> Iterator[list[Node]]:
    count = 0
    for nodes in batches:
        yield nodes
        if (count := count + sum(len(said) for _, said in nodes)) >= _TRIPLES_A_LOAD:
            return
