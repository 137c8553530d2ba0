"""The public functions that query or edit a catalogue. Each makes a `Client` for one call."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from specsift.api.client import Client

if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterable, Mapping
    from datetime import date as Date

    from specsift.batch.records import Path
    from specsift.batch.wrapper_store import SiteWrapper
    from specsift.knowledge.domain import Folders
    from specsift.publish.rdf.results import Results
    from specsift.readers.wrappers import Wrapper
    from specsift.records import (
        Answer,
        Change,
        Duplicate,
        Mention,
        Merged,
        Removed,
    )


def ask(
    question: str, *, db: Path, today: Date | str | None = None, domain: Folders = ()
) -> Answer:
    """The answer to a question in English or Chinese about a catalogue's prices or products.

    A question that cannot be answered gives `answered` false, with the reason in `text`. `today`
    is the day from which "yesterday" is counted; later prices are not used unless asked for.
    """
    with Client(db=db, domain=domain) as client:
        return client.ask(question, today=today)


def sparql(
    query: str,
    *,
    db: Path,
    timeout: float = 60,
    vocabulary: Literal["goodrelations", "plain"] | None = None,
    base: str | None = None,
    mapping: Path | None = None,
    models: bool = False,
    domain: Folders = (),
    on_rebuild: Callable[[], object] | None = None,
) -> Results:
    """Answer a SPARQL 1.1 query from a catalogue's products and prices as they are now.

    The options after `timeout` shape the graph as they do an export. Raises `UsageError` for a
    query that is malformed, would write or names a SERVICE. Raises `InputError` for one that runs
    over `timeout` seconds, not counting the making of the graph, or outgrows its memory.
    `on_rebuild` is called before the graph is made, which takes long for a large catalogue.
    """
    with Client(db=db, domain=domain) as client:
        return client.sparql(
            query,
            timeout=timeout,
            vocabulary=vocabulary,
            base=base,
            mapping=mapping,
            models=models,
            on_rebuild=on_rebuild,
        )


def export(
    *names: str,
    db: Path,
    where: str | None = None,
    brand: str | None = None,
    category: str | None = None,
    text: str | None = None,
    since: str | Date | None = None,
    domain: Folders = (),
) -> Generator[Merged, None, None]:
    """A catalogue's products that meet all that is given, one at a time and oldest first.

    `names` are ids, names, part numbers or GTINs, each of one product. `where` is a filter such
    as `"weight < 2 kg"`, `text` holds words to search for, and `since` keeps what is new or has
    changed. A mistake in any raises `UsageError` at once.
    """
    with Client(db=db, domain=domain) as client:
        return client.export(
            *names, where=where, brand=brand, category=category, text=text, since=since
        )


def changes(
    product: str | None = None, *, db: Path, since: str | Date | None = None
) -> Generator[Change, None, None]:
    """What is new, has changed or has vanished, oldest first, of one product or of all."""
    with Client(db=db) as client:
        return client.changes(product, since=since)


def join(*products: str, db: Path, force: bool = False) -> Merged:
    """Make products, given by id or name, one for good. Different GTINs need `force`."""
    with Client(db=db) as client:
        return client.join(*products, force=force)


def part(*sources: str, db: Path) -> tuple[Merged, Merged]:
    """Take sources out of their product for good. Gives their new product, and the rest.

    A source is given by its id, its file or its URL.
    """
    with Client(db=db) as client:
        return client.part(*sources)


def forget(*products: str, db: Path) -> list[Merged]:
    """Delete products, given by id or name, with their history. Gives them as they were."""
    with Client(db=db) as client:
        return client.forget(*products)


def duplicates(*, db: Path, dismiss: Iterable[tuple[str, str]] = ()) -> list[Duplicate]:
    """The pairs of products that may be one, the likeliest first. `join` accepts a pair.

    The pairs of ids or names in `dismiss` are first marked as different products, for good.
    """
    with Client(db=db) as client:
        return client.duplicates(dismiss=dismiss)


def correct(
    product: str,
    values: Mapping[str, object] | None = None,
    *,
    db: Path,
    undo: str | Iterable[str] = (),
    source: str | None = None,
    domain: Folders = (),
) -> Merged:
    """Set a product's fields or attributes, whatever later readings say. None empties one.

    `values` is such as `{"brand": "Orla", "Weight": "1.2 kg"}`, and `undo` names corrections to
    take back. With the id of a `source`, only what that source says is corrected.
    """
    with Client(db=db, domain=domain) as client:
        return client.correct(product, values, undo=undo, source=source)


def remove(*sources: Path, db: Path) -> Removed:
    """Delete all that was read from sources, given by id, file, URL or seller."""
    with Client(db=db) as client:
        return client.remove(*sources)


def remove_prices(
    product: str,
    *,
    db: Path,
    market: str | None = None,
    date: str | Date | None = None,
    price: str | float | None = None,
) -> Removed:
    """Delete for good a product's published prices that fit all that is given."""
    with Client(db=db) as client:
        return client.remove_prices(product, market=market, date=date, price=price)


def mentions(text: str, *, db: Path) -> list[Mention]:
    """The catalogue's products, brands, markets and commodities that a text names, in order.

    A name that fits several of them is left out.
    """
    with Client(db=db) as client:
        return client.mentions(text)


def wrappers(
    *which: str | int, db: Path, drop: bool = False, add: Wrapper | Path | None = None
) -> list[SiteWrapper]:
    """A catalogue's wrappers with these ids or of these sites, or else all.

    `drop` deletes them. `add` is a wrapper, or its file, to keep as taught for the one site named.
    """
    with Client(db=db) as client:
        return client.wrappers(*which, drop=drop, add=add)
