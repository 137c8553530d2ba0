"""Each catalogue's graph, kept on disk until the catalogue changes."""

import io
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from specsift.catalog import Catalog, CatalogError
from specsift.publish.layout import Layout
from specsift.publish.rdf.terms import Node, digest
from specsift.sources.files import cache_folder
from specsift.version import __version__

# The loader takes about a kilobyte of memory for each triple that it is handed at once.
_TRIPLES_A_LOAD = 250_000
# Another process may still be reading a graph that was used so recently.
_IN_USE_SECONDS = 120
# The catalogue of a graph unused for a month is probably gone.
_ABANDONED_SECONDS = 30 * 86_400


def graph_of(
    catalog: Catalog, db: str | os.PathLike[str], layout: Layout, before: Callable[[], object]
) -> Path:
    """The folder of the catalogue's graph as it is now. `before` is called if it must be made."""
    owner = digest(os.path.realpath(db), _shape(layout))
    with catalog.snapshot():
        folder = cache_folder() / "graphs" / f"{owner}-{catalog.edition()}"
        try:
            if not folder.is_dir():
                before()
                _make(folder, catalog, layout)
            os.utime(folder)
            _tidy(folder, owner)
        except OSError as error:
            cause = f"the graph could not be kept in {folder.parent} ({error.strerror or error})"
            raise CatalogError(f"{cause}; free some space, or set XDG_CACHE_HOME") from error
    return folder


def _shape(layout: Layout) -> str:
    """All that a graph depends on, but for the catalogue."""
    domain = layout.domain
    packs = [
        (path, path.stat().st_mtime_ns)
        for folder in domain.folders[1:]
        for path in sorted(Path(folder).resolve().rglob("*.txt"))
    ]
    options = layout.vocabulary == "plain", layout.base, layout.mapping, layout.models
    return repr((__version__, version("pyoxigraph"), options, packs))


def _make(folder: Path, catalog: Catalog, layout: Layout) -> None:
    """A graph gets its name only when it is whole, and is never written again."""
    from pyoxigraph import RdfFormat, Store

    from specsift.publish.rdf.offers import price_nodes
    from specsift.publish.rdf.ontology import Ontology
    from specsift.publish.rdf.turtle import write_nodes

    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f"{folder.name}.", dir=folder.parent) as scratch:
        draft = Path(scratch, "store")
        products = Ontology(catalog.products(), layout, for_queries=True)
        prices = ([node] for node in price_nodes(catalog.prices.rows()))
        batches, store = chain(products, prices), Store(draft)
        try:
            for first in batches:
                write_nodes(_portion(chain([first], batches)), text := io.BytesIO(), layout.base)
                store.bulk_load(text.getvalue(), RdfFormat.TURTLE)
        finally:
            del store  # the only way to close it
        try:
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():  # or else another process was first
                raise


def _portion(batches: Iterator[list[Node]]) -> Iterator[list[Node]]:
    count = 0
    for nodes in batches:
        yield nodes
        if (count := count + sum(len(said) for _, said in nodes)) >= _TRIPLES_A_LOAD:
            return


def _tidy(current: Path, owner: str) -> None:
    for folder in current.parent.iterdir():
        # A draft's name has a dot. Making one may take long, and shows in no time of its folder.
        is_outdated = folder.name.startswith(owner) and "." not in folder.name
        with suppress(FileNotFoundError):
            idle = time.time() - folder.stat().st_mtime
            if idle > (_IN_USE_SECONDS if is_outdated else _ABANDONED_SECONDS):
                shutil.rmtree(folder, ignore_errors=True)
