"""Sources and ready records alike, as typed records."""

import os
from collections.abc import Iterable, Iterator
from itertools import groupby

from specsift.knowledge.domain import Domain, load_domain
from specsift.normalize.products import typed
from specsift.records import Failure, Html, Product
from specsift.sources.http.options import FetchOptions
from specsift.sources.inputs import Source
from specsift.workflows.extraction import extract

Record = Product | Failure


def records_of(
    sources: Source | Record | Iterable[Source | Record],
    packs: tuple[str, ...],
    fetch: FetchOptions | None,
) -> Iterator[Record]:
    """The records in order. Neighbouring sources are one batch, and so are fetched together."""
    if isinstance(sources, str | bytes | os.PathLike | Html | Record):
        sources = [sources]
    domain = load_domain(packs)
    for are_records, run in groupby(sources, key=lambda source: isinstance(source, Record)):
        if are_records:
            yield from (_with_types(r, domain) for r in run if isinstance(r, Record))
        else:
            unread = [source for source in run if not isinstance(source, Record)]
            yield from extract(unread, domain=packs, fetch=fetch)


def _with_types(record: Record, domain: Domain) -> Record:
    if isinstance(record, Failure):
        return record
    specs = [*record.specs, *(spec for variant in record.variants for spec in variant.specs)]
    return record if all(spec.attribute for spec in specs) else typed(record, domain)
