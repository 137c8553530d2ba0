"""`specsift listing`."""

from contextlib import closing
from typing import Any

import click

import specsift
from specsift.cli.layout import layout_of, layout_options
from specsift.cli.options import db_option, domain_option, fetch_options, fetch_settings
from specsift.cli.output import Output, output_options
from specsift.cli.progress import Task
from specsift.cli.status import exit_status


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option(
    "--base-url",
    metavar="URL",
    help="The address that saved pages came from. Without it, their links stay as written.",
)
@click.option("--template", metavar="FILE", help="Read the pages as this template says.")
@output_options
@layout_options
@domain_option
@db_option
@fetch_options
def listing(
    sources: tuple[str, ...],
    base_url: str | None,
    template: str | None,
    form: str | None,
    path: str | None,
    progress: bool,
    shape: dict[str, Any],
    domain: tuple[str, ...],
    db: str | None,
    **fetching: Any,
) -> None:
    """Read the products that a category or search page lists.

    Each gives a record with its name, link, picture, current price and the next page's address.
    A SOURCE is a page (gzipped or not), a folder of pages, a URL, or - for standard input.

    Exit status: 0 if every page listed products, 1 if some did not or failed, 2 for wrong usage.
    """
    with exit_status():
        output = Output([*sources, *filter(None, (db, template))], form, path, progress)
        fetch, layout = fetch_settings(**fetching), layout_of(domain, shape)
        records = specsift.listing(
            sources, base_url=base_url, template=template, domain=domain, db=db, fetch=fetch
        )
        with closing(records):
            failures = output.write(records, Task("Reading listings", lambda: None), layout)
    if failures:
        raise SystemExit(1)
