"""`specsift compare`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import specsift
from specsift.cli.fetching import fetch_options, fetch_settings
from specsift.cli.layout import column_options
from specsift.cli.options import domain_option
from specsift.cli.output import Output, output_options
from specsift.cli.progress import Task
from specsift.cli.status import exit_status

if TYPE_CHECKING:
    from specsift.publish.layout import System


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--diff", is_flag=True, help="Leave out the rows on which all products agree.")
@click.option("--trace", is_flag=True, help="Show each value's own words and place in its source.")
@column_options
@output_options
@domain_option
@fetch_options
def compare(
    sources: tuple[str, ...],
    diff: bool,
    trace: bool,
    columns: str | None,
    units: System | None,
    form: str | None,
    path: str | None,
    progress: bool,
    domain: tuple[str, ...],
    **fetching: Any,
) -> None:
    """Set products side by side: one row an attribute, in one unit, whatever their languages.

    A SOURCE is anything that extract reads. Each product, and each model of a page that lists
    several, gets a column. A source that fails is reported and the rest are still compared.

    Exit status: 0 if every source was read, 1 if some failed, 2 for wrong usage.
    """
    from specsift.sources.inputs import count_pages

    with exit_status():
        output = Output(sources, form, path, progress)
        records = specsift.extract(sources, domain=domain, fetch=fetch_settings(**fetching))
        with output.watching(records, Task("Reading", lambda: count_pages(sources))) as watched:
            comparison = specsift.compare(
                watched, columns=columns, units=units, diff=diff, domain=domain
            )
        output.write_comparison(comparison, trace)
    if comparison.failures:
        raise SystemExit(1)
