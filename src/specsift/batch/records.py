"""Sources, ready records and a catalogue's products alike, as typed records."""

import os
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, cast

from msgspec.structs import replace

from specsift.batch.extraction import extract
from specsift.batch.session import Session
from specsift.errors import UsageError
from specsift.knowledge.domain import Domain
from specsift.normalize.attributes import type_of
from specsift.normalize.products import typed
from specsift.records import Failure, Html, Product
from specsift.sources.inputs import Source, is_source

Record = Product | Failure
Path = str | os.PathLike[str]


def records_of(
    session: Session,
    sources: Source | Record | Iterable[Source | Record],
    encoding: str | None = None,
) -> Iterator[Record]:
    """The records in order. Neighbouring sources are one batch, and so are fetched together.

    With a catalogue, what is read is stored, and a string that is no path or URL names a product.
    """
    if isinstance(sources, str | bytes | os.PathLike | Html | Record):
        sources = [sources]
    domain, db = session.domain, session.db
    for kind, run in groupby(sources, key=lambda source: _kind(source, db is not None)):
        if kind == "record":
            yield from (_with_types(cast(Record, record), domain) for record in run)
        elif kind == "name" and db is not None:
            yield from _named(map(str, run), db, domain)
        else:
            batch = cast(list[Source], list(run))
            yield from extract(session, batch, encoding=encoding)


def _kind(given: Source | Record, has_names: bool) -> Literal["record", "name", "source"]:
    if isinstance(given, Record):
        return "record"
    return "name" if has_names and isinstance(given, str) and not is_source(given) else "source"


def _named(names: Iterable[str], db: Path, domain: Domain) -> Iterator[Record]:
    from specsift.catalog import Catalog

    with Catalog(db, domain=domain) as catalog:
        for name in names:
            try:
                yield catalog.product(name)
            except UsageError as error:
                yield Failure(source=name, error=str(error), code="not_found")


def _with_types(record: Record, domain: Domain) -> Record:
    if isinstance(record, Failure):
        return record
    specs = [*record.specs, *(spec for variant in record.variants for spec in variant.specs)]
    if not all(spec.attribute for spec in specs):
        return typed(record, domain)
    return replace(record, product_type=type_of(record, domain))
