"""Records or a comparison to a file."""

import os
from collections.abc import Iterable

from specsift.errors import UsageError
from specsift.knowledge.domain import load_domain
from specsift.publish.formats import FORMATS, format_of, write_comparison, write_records
from specsift.publish.layout import Layout, Rows, System, Vocabulary
from specsift.publish.replacing import replacing
from specsift.records import Comparison, Failure, Product
from specsift.workflows.reading import Folders, folder_names


def save(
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
    domain: Folders = (),
) -> list[str]:
    """Write a file as the commands do, in `format` or the one that its ending implies.

    Returns what the command would say, such as each of `columns` that some product lacks. An
    existing file is replaced only once the new one is whole.
    """
    name = os.fsdecode(path)
    form = format or format_of(name)
    if form not in FORMATS:
        raise UsageError(f"{form!r} is no format; give one of {', '.join(FORMATS)}")
    layout = Layout(
        load_domain(folder_names(domain)),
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
    with replacing(name) as stream:
        if isinstance(result, Comparison):
            write_comparison(result, stream, form, trace)
            return []
        return write_records(
            [result] if isinstance(result, Product) else result, stream, form, layout
        )
