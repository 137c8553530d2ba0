"""Reading a catalogue, and correcting it by hand."""

import os
from collections.abc import Callable, Generator
from contextlib import closing
from datetime import date
from typing import Any, TypeVar, cast

from specsift.catalog import Catalog, Selection
from specsift.catalog.addresses import address_of
from specsift.knowledge.domain import Folders, load_domain
from specsift.records import Change, Merged

Path = str | os.PathLike[str]
T = TypeVar("T")


def export(
    *names: str,
    db: Path,
    where: str | None = None,
    brand: str | None = None,
    category: str | None = None,
    text: str | None = None,
    since: str | date | None = None,
    domain: "Folders" = (),
) -> Generator[Merged, None, None]:
    """A catalogue's products that meet all that is given, one at a time and oldest first.

    `names` are ids, names, part numbers or GTINs, each of one product. `where` is a filter such
    as `"weight < 2 kg"`, `text` holds words to search for, and `since` keeps what is new or has
    changed. A mistake in any raises `UsageError` at once.
    """
    selection = Selection(
        names=names, where=where, brand=brand, category=category, text=text, since=since
    )
    catalog = Catalog(db, domain=load_domain(domain))
    return _streamed(catalog, lambda: catalog.products(selection))


def count(names: tuple[str, ...], db: Path, domain: "Folders", **selecting: Any) -> int:
    """How many products `export` would give."""
    with Catalog(db, domain=load_domain(domain)) as catalog:
        return catalog.count(Selection(names=names, **selecting))


def narrower_attributes(where: str, db: Path, domain: "Folders") -> list[str]:
    """The attributes that a filter which matches nothing may have meant."""
    with Catalog(db, domain=load_domain(domain)) as catalog:
        return catalog.narrower_attributes(Selection(where=where))


def changes(
    product: str | None = None, *, db: Path, since: str | date | None = None
) -> Generator[Change, None, None]:
    """What is new, has changed or has vanished, oldest first, of one product or of all."""
    catalog = Catalog(db)
    return _streamed(catalog, lambda: catalog.changes(since, product))


def join(*products: str, db: Path) -> Merged:
    """Make products, given by id or name, one for good."""
    with Catalog(db, "write") as catalog:
        return catalog.join(products)


def part(*sources: str, db: Path) -> tuple[Merged, Merged]:
    """Take sources out of their product for good. Gives their new product, and the rest.

    A source is given by its id, its file or its URL.
    """
    with Catalog(db, "write") as catalog:
        found = (catalog.sources_at(address_of(source)) or [source] for source in sources)
        return catalog.part([source for ids in found for source in ids])


def forget(*products: str, db: Path) -> list[Merged]:
    """Delete products, given by id or name, with their history. Gives them as they were."""
    with Catalog(db, "write") as catalog:
        return catalog.forget(products)


def _streamed(
    catalog: Catalog, start: Callable[[], Generator[T, None, None]]
) -> Generator[T, None, None]:
    """A stream that raises its mistakes now, and closes the catalogue when it ends."""

    def run() -> Generator[T | None, None, None]:
        with catalog, closing(start()) as items:
            yield None
            yield from items

    started = run()
    next(started)
    return cast(Generator[T, None, None], started)
