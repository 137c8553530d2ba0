"""`specsift crawl`."""

from __future__ import annotations

import gc
import os
import stat
import sys
from typing import TYPE_CHECKING, Any

import click

import specsift
from specsift.cli.layout import layout_of, layout_options
from specsift.cli.options import db_option, domain_option, fetch_options, fetch_settings
from specsift.cli.output import Output, implied_format, output_options, say
from specsift.cli.progress import Task
from specsift.cli.status import exit_status

if TYPE_CHECKING:
    from specsift.crawler.engine import Crawl


@click.command()
@click.argument("url", required=False)
@click.option("--template", metavar="FILE", help="Read the pages as this template says.")
@click.option("--pages", metavar="RANGE", help="Only these pages of the listing: 1-3, 2- or 4.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Stop after N products.")
@db_option
@click.option("--restart", is_flag=True, help="Start afresh, though the last crawl was stopped.")
@output_options
@layout_options
@domain_option
@fetch_options
def crawl(
    url: str | None,
    template: str | None,
    pages: str | None,
    limit: int | None,
    db: str | None,
    restart: bool,
    form: str | None,
    path: str | None,
    progress: bool,
    shape: dict[str, Any],
    domain: tuple[str, ...],
    **fetching: Any,
) -> None:
    """Gather all products of a category, a site or a sitemap, with their specifications.

    URL is a category's first page, a home page or a sitemap. With --template it replaces the
    template's PAGE_URI. With --db, the same command goes on after an interruption; after a
    finished crawl it starts afresh and records what has changed or vanished.

    Exit status: 0 if every page was read, 1 if some failed or nothing was found, 2 for wrong usage.
    """
    with exit_status():
        output = Output([name for name in (template, db) if name], form, path, progress)
        fetch, layout = fetch_settings(**fetching), layout_of(domain, shape)
        # Other formats write nothing until the end, or have a head, so each run writes all.
        streams = (form or implied_format(path)) in ("jsonl", "table") and not shape
        with specsift.crawl(
            url,
            template=template,
            pages=pages,
            limit=limit,
            db=db,
            restart=restart,
            replay=not streams or _starts_empty(path),
            domain=domain,
            fetch=fetch,
        ) as records:
            gc.freeze()  # modules and models live as long as the process: never scan them
            if records.progress.pages:
                say(f"going on after {_counted(records.resumed, 'product')}")
            try:
                output.write(records, Task("Crawling", lambda: limit), layout)
            except KeyboardInterrupt:
                again = "run the same command to go on" if db else "with --db it could go on"
                say(f"stopped after {_counts(records)}; {again}")
                raise
        _report(records, db is not None)
    if records.progress.failures:
        raise SystemExit(1)


def _starts_empty(path: str | None) -> bool:
    """Whether the records go to a file that holds none of an earlier run's."""
    if path not in (None, "-"):
        return True
    try:
        status = os.fstat(sys.stdout.fileno())
    except OSError:
        return False
    return stat.S_ISREG(status.st_mode) and status.st_size == 0


def _report(records: Crawl, has_catalog: bool) -> None:
    if abroad := records.progress.other_locale_url:
        say(f"the site's other languages and hosts were left out, such as {abroad}")
    closing = _counts(records)
    if records.vanished:
        closing += f", {records.vanished:,} vanished"
    elif has_catalog and records.is_finished and records.vanished is None:
        closing += "; not all was read, so nothing is marked as vanished"
    say(closing)


def _counts(records: Crawl) -> str:
    done = records.progress
    counts = {"page": done.pages, "product": done.products, "failure": done.failures}
    return ", ".join(_counted(count, noun) for noun, count in counts.items())


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
