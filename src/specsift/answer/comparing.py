"""Sources or records to a comparison."""

from collections.abc import Iterable

from msgspec.structs import replace

from specsift.answer.comparison import line_up
from specsift.batch.gathering import Record, records_of
from specsift.batch.session import Session
from specsift.publish.layout import Layout, System
from specsift.records import Comparison
from specsift.sources.inputs import Source


def compare(
    session: Session,
    sources: Source | Iterable[Source | Record],
    *,
    columns: str | Iterable[str] | None = None,
    units: System | None = None,
    diff: bool = False,
    encoding: str | None = None,
) -> Comparison:
    """Carry out `specsift.compare`, which describes the arguments."""
    layout = Layout(session.domain, columns=columns, units=units)
    records = records_of(session, sources, encoding)
    comparison = line_up(records, layout.domain, layout.system, layout.columns)
    rows = tuple(row for row in comparison.rows if not diff or row.agreement != "same")
    return replace(comparison, rows=rows)
