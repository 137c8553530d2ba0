"""Records or a comparison to a file."""

import os
from collections.abc import Iterable

from specsift.batch.session import Session
from specsift.errors import UsageError
from specsift.publish.formats import FORMATS, format_of, write_comparison, write_records
from specsift.publish.layout import Layout, Rows, System, Vocabulary
from specsift.publish.outcomes import tracked
from specsift.publish.replacing import RunOutcome, replacing
from specsift.records import Comparison, Failure, Product


def save(
    session: Session,
    result: Comparison | Product | Iterable[Product | Failure],
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    rows: Rows | None = None,
    columns: str | Iterable[str] | None = None,
    units: System | None = None,
    vocabulary: Vocabulary | None = None,
    base: str | None = None,
    mapping: str | os.PathLike[str] | None = None,
    models: bool = False,
    trace: bool = False,
) -> list[str]:
    """Carry out `specsift.save`, which describes the arguments."""
    name = os.fsdecode(path)
    form = format or format_of(name)
    if form not in FORMATS:
        raise UsageError(f"{form!r} is no format; give one of {', '.join(FORMATS)}")
    layout = Layout(
        session.domain,
        rows,
        columns,
        units,
        vocabulary=vocabulary,
        base=base,
        mapping=mapping,
        models=models,
    )
    if isinstance(result, Comparison) and layout.given:
        raise UsageError("a comparison is laid out already; give columns and units to compare()")
    if isinstance(result, Comparison):
        outcome = RunOutcome(has_content=bool(result.products))
    else:
        outcome = RunOutcome(has_content=False)
    gaps: list[str] = []
    told: list[str] = []
    try:
        with replacing(name, outcome, told.append) as stream:
            if isinstance(result, Comparison):
                write_comparison(result, stream, form, trace)
            else:
                records = [result] if isinstance(result, Product) else result
                gaps = write_records(tracked(records, outcome), stream, form, layout)
            outcome.is_usable_in_part = True  # with no old file, even failures alone are saved
    except BaseException as error:
        for line in told:
            error.add_note(line)
        raise
    return gaps + told
