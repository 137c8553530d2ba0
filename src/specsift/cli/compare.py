"""`specsift compare`."""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING, Any

import click

import specsift
from specsift.cli.layout import column_options
from specsift.cli.options import (
    db_option,
    domain_option,
    encoding_option,
    fetch_options,
    fetch_settings,
    model_option,
    selection_options,
)
from specsift.cli.output import Output, table_options
from specsift.cli.progress import Task
from specsift.cli.status import exit_status
from specsift.errors import UsageError

if TYPE_CHECKING:
    from specsift.publish.layout import System

_SELECTING = ("where", "brand", "category", "text", "since")


@click.command()
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option("--diff", is_flag=True, help="Leave out the rows on which all products agree.")
@click.option("--trace", is_flag=True, help="Show each value's own words and place in its source.")
@model_option
@column_options
@db_option
@selection_options
@table_options
@encoding_option
@domain_option
@fetch_options
def compare(
    sources: tuple[str, ...],
    diff: bool,
    trace: bool,
    model: tuple[str, ...],
    columns: str | None,
    units: System | None,
    db: str | None,
    form: str | None,
    path: str | None,
    progress: bool,
    encoding: str | None,
    domain: tuple[str, ...],
    **options: Any,
) -> None:
    """Set products side by side: one row an attribute, in one unit, whatever their languages.

    A SOURCE is anything that extract reads. Each product, and each model of a page that lists
    several, gets a column. A source that fails is reported and the rest are still compared.
    With --db, a SOURCE may be the name or id of a stored product, and --where and its like add all
    stored products that match.

    Exit status: 0 if every source was read, 1 if some failed, 2 for wrong usage.
    """
    from specsift.batch.records import records_of
    from specsift.batch.session import Session
    from specsift.sources.inputs import count_pages

    with exit_status():
        output = Output([*sources, db] if db else sources, form, path, progress, tables_only=True)
        selection = {name: text for name in _SELECTING if (text := options.pop(name)) is not None}
        if selection and not db:
            raise UsageError(f"--{next(iter(selection))} selects from a catalogue; add --db FILE")
        if not sources and not selection:
            raise UsageError("nothing to compare; name pages or files, or add --db and --where")
        session = Session(db=db, packs=domain, fetch=fetch_settings(**options))
        records = records_of(session, sources, encoding)
        if selection and db:
            records = chain(records, specsift.export(db=db, domain=domain, **selection))
        with output.watching(records, Task("Reading", lambda: count_pages(sources))) as watched:
            comparison = specsift.compare(
                watched, columns=columns, units=units, diff=diff, model=model, domain=domain
            )
        output.write_comparison(comparison, trace)
    if comparison.failures:
        raise SystemExit(1)
