"""Reading a catalogue, and correcting it by hand."""

import os
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing, nullcontext
from datetime import date
from typing import Any, TypeVar, cast

from specsift.batch.session import Session
from specsift.catalog import Catalog, Selection
from specsift.catalog.addresses import address_of
from specsift.errors import UsageError
from specsift.records import Change, Duplicate, Merged, Removed

Path = str | os.PathLike[str]
T = TypeVar("T")


def export(
    session: Session,
    *names: str,
    where: str | None = None,
    brand: str | None = None,
    category: str | None = None,
    text: str | None = None,
    since: str | date | None = None,
) -> Generator[Merged, None, None]:
    """Carry out `specsift.export`, which describes the arguments."""
    selection = Selection(
        names=names, where=where, brand=brand, category=category, text=text, since=since
    )
    catalog = session.catalog()
    return _streamed(catalog, lambda: catalog.products(selection))


def count(session: Session, names: tuple[str, ...], **selecting: Any) -> int:
    """How many products `export` would give."""
    with session.catalog() as catalog:
        return catalog.count(Selection(names=names, **selecting))


def narrower_attributes(session: Session, where: str) -> list[str]:
    """The attributes that a filter which matches nothing may have meant."""
    with session.catalog() as catalog:
        return catalog.narrower_attributes(Selection(where=where))


def changes(
    session: Session, product: str | None = None, *, since: str | date | None = None
) -> Generator[Change, None, None]:
    """Carry out `specsift.changes`, which describes the arguments."""
    catalog = session.catalog()
    return _streamed(catalog, lambda: catalog.changes(since, product))


def join(session: Session, *products: str, force: bool = False) -> Merged:
    """Carry out `specsift.join`, which describes the arguments."""
    with session.catalog("write") as catalog:
        return catalog.join(products, force)


def part(session: Session, *sources: str) -> tuple[Merged, Merged]:
    """Carry out `specsift.part`, which describes the arguments."""
    with session.catalog("write") as catalog:
        found = (catalog.sources_at(address_of(source)) or [source] for source in sources)
        return catalog.part([source for ids in found for source in ids])


def forget(session: Session, *products: str) -> list[Merged]:
    """Carry out `specsift.forget`, which describes the arguments."""
    with session.catalog("write") as catalog:
        return catalog.forget(products)


def duplicates(session: Session, dismiss: Iterable[tuple[str, str]]) -> list[Duplicate]:
    """Carry out `specsift.duplicates`, which describes the arguments."""
    pairs = list(dismiss)
    with session.catalog("write" if pairs else "read") as catalog:
        with catalog.transaction() if pairs else nullcontext():
            for one, other in pairs:
                catalog.dismiss(one, other)
        return catalog.duplicates()


def correct(
    session: Session,
    product: str,
    values: Mapping[str, object] | None,
    undo: str | Iterable[str],
    source: str | None,
) -> Merged:
    """Carry out `specsift.correct`, which describes the arguments."""
    texts = {key: None if value is None else str(value) for key, value in (values or {}).items()}
    undone = [undo] if isinstance(undo, str) else list(undo)
    if not texts and not undone:
        raise UsageError("there is nothing to correct; give a field and its value")
    with session.catalog("write") as catalog:
        return catalog.correct(product, texts, undo=undone, source=source)


def remove(session: Session, *sources: Path) -> Removed:
    """Carry out `specsift.remove`, which describes the arguments."""
    with session.catalog("write") as catalog:
        return catalog.remove(os.fspath(source) for source in sources)


def remove_prices(session: Session, product: str, *fitting: object) -> Removed:
    """Carry out `specsift.remove_prices`, whose market, date and price are `fitting`."""
    with session.catalog("write") as catalog:
        return catalog.remove_prices(product, *(None if f is None else str(f) for f in fitting))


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
