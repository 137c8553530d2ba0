"""Sources or records to a comparison."""

from collections.abc import Iterable

from msgspec.structs import replace

from specsift.answer.comparison import line_up
from specsift.batch.gathering import Path, Record, records_of
from specsift.knowledge.domain import Folders, folder_names, load_domain
from specsift.publish.layout import Layout, System
from specsift.records import Comparison
from specsift.sources.http.options import FetchOptions
from specsift.sources.inputs import Source


def compare(
    sources: Source | Iterable[Source | Record],
    *,
    columns: str | Iterable[str] | None = None,
    units: System | None = None,
    diff: bool = False,
    db: Path | None = None,
    encoding: str | None = None,
    domain: Folders = (),
    fetch: FetchOptions | None = None,
) -> Comparison:
    """Products side by side, from anything that `extract` reads or from records.

    `columns` chooses attributes and units, as in "weight:kg,color". `diff` leaves out the rows on
    which all agree. Sources that cannot be read are listed in `failures`. With `db`, a source may
    be the name or id of a product in that catalogue. `encoding` is as for `extract`.
    """
    packs = folder_names(domain)
    layout = Layout(load_domain(packs), columns=columns, units=units)
    records = records_of(sources, packs, fetch, db, encoding)
    comparison = line_up(records, layout.domain, layout.system, layout.columns)
    rows = tuple(row for row in comparison.rows if not diff or row.agreement != "same")
    return replace(comparison, rows=rows)
