"""Sources or records to a comparison."""

import os
from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec.structs import replace

from specsift.answer.comparison import line_up
from specsift.knowledge.domain import Domain, load_domain
from specsift.normalize.products import typed
from specsift.publish.layout import Layout, System
from specsift.records import Comparison, Failure, Html, Product
from specsift.sources.http.options import FetchOptions
from specsift.sources.inputs import Source
from specsift.workflows.extraction import extract
from specsift.workflows.reading import Folders, folder_names

Record = Product | Failure


def compare(
    sources: Source | Iterable[Source | Record],
    *,
    columns: str | Iterable[str] | None = None,
    units: System | None = None,
    diff: bool = False,
    domain: Folders = (),
    fetch: FetchOptions | None = None,
) -> Comparison:
    """Products side by side, from anything that `extract` reads or from records.

    `columns` chooses attributes and units, as in "weight:kg,color". `diff` leaves out the rows on
    which all agree. Sources that cannot be read are listed in `failures`.
    """
    packs = folder_names(domain)
    layout = Layout(load_domain(packs), columns=columns, units=units)
    if isinstance(sources, str | bytes | os.PathLike | Html | Record):
        sources = [sources]
    records = _records(sources, packs, layout.domain, fetch)
    comparison = line_up(records, layout.domain, layout.system, layout.columns)
    rows = tuple(row for row in comparison.rows if not diff or row.agreement != "same")
    return replace(comparison, rows=rows)


def _records(
    sources: Iterable[Source | Record],
    packs: tuple[str, ...],
    domain: Domain,
    fetch: FetchOptions | None,
) -> Iterator[Record]:
    """Neighbouring sources are read in one batch, so that they are fetched together."""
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
