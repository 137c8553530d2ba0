"""`specsift prices`."""

from __future__ import annotations

import gc
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any

import click

import specsift
from specsift.bulletins import MAX_PAGES
from specsift.cli.options import (
    db_option,
    domain_option,
    encoding_option,
    fetch_options,
    fetch_settings,
)
from specsift.cli.output import Output, say, table_options
from specsift.cli.progress import ProgressBar, Task
from specsift.cli.status import exit_status, writing_to
from specsift.publish.replacing import RunOutcome

if TYPE_CHECKING:
    from specsift.bulletins.run import Batch, Prices

# More unreadable rows than this would scroll the first away. JSON Lines has them all.
_SHOWN_ROWS = 20
_STATED = ("market", "unit", "currency", "product", "date", "dates", "decimal")


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--market", metavar="NAME", help="The market, where no column names one.")
@click.option("--unit", metavar="UNIT", help="Likewise the unit, as in kg, Rs/quintal or 元/斤.")
@click.option("--currency", metavar="CODE", help="Likewise the currency.")
@click.option("--product", metavar="NAME", help="Likewise the product.")
@click.option("--date", metavar="DATE", help="Likewise the day, as in 2027-01-31 or today.")
@click.option(
    "--dates",
    type=click.Choice(["dmy", "mdy", "ymd"]),
    help="How to read 01/02/27. Default: as the other dates show, or else refuse.",
)
@click.option(
    "--decimal",
    type=click.Choice([".", ","]),
    help="The decimal mark, for 1.250. Default: as the other prices show, or else refuse.",
)
@click.option(
    "--replace", is_flag=True, help="Drop these sources' stored prices of other days too."
)
@click.option("--follow", is_flag=True, help="Also read a URL's next pages and sibling bulletins.")
@click.option(
    "--max-pages",
    type=click.IntRange(min=1),
    default=MAX_PAGES,
    show_default=True,
    metavar="N",
    help="The most pages that --follow fetches for one URL.",
)
@click.option("--wrapper", metavar="FILE", help="Read pages by the key paths in this file.")
@click.option("--save-wrapper", metavar="FILE", help="Write the pages' key paths to this file.")
@table_options
@encoding_option
@domain_option
@db_option
@fetch_options
def prices(
    sources: tuple[str, ...],
    wrapper: str | None,
    save_wrapper: str | None,
    form: str | None,
    path: str | None,
    progress: bool,
    encoding: str | None,
    domain: tuple[str, ...],
    db: str | None,
    **options: Any,
) -> None:
    """Read price bulletins and price files into rows of product, market, date and price.

    A SOURCE is a page, a report in prose, a CSV file or a workbook (gzipped or not), a folder of
    them, a URL, or - for standard input. With --db the rows are stored for `specsift ask`, and a
    terminal shows only their number. Reading a source again replaces its rows.

    Exit status: 0 if all was read, 1 if a row or a source was not, 2 for wrong usage.
    """
    from specsift.publish.prices import write_prices

    with exit_status():
        inputs = [*sources, *filter(None, (db, wrapper))]
        output = Output(inputs, form, path, progress, tables_only=True)
        if save_wrapper:
            Output([*sources, *filter(None, (db, path))], "json", save_wrapper, False)
        stated = {name: options.pop(name) for name in (*_STATED, "replace", "follow", "max_pages")}
        fetch = fetch_settings(**options)
        run = specsift.prices(
            sources, wrapper=wrapper, encoding=encoding, domain=domain, db=db, fetch=fetch, **stated
        )
        gc.freeze()
        on_screen = sys.stdout.isatty() and path in (None, "-")
        is_quiet = on_screen and db is not None and not form
        shows_bar = progress and sys.stderr.isatty() and (is_quiet or not on_screen)
        bar = ProgressBar(Task("Reading prices", lambda: None), shows_bar)
        outcome = RunOutcome(has_content=False, is_usable_in_part=True)
        with closing(run), closing(bar):
            if is_quiet:
                deque(_watched(run, bar, outcome), maxlen=0)
            else:
                output.write_with(partial(write_prices, _watched(run, bar, outcome)), outcome)
        _report(run)
        if save_wrapper and run.wrapper:
            with writing_to(save_wrapper):
                specsift.save_wrapper(run.wrapper, save_wrapper)
        elif save_wrapper:
            say(f"no page had a table of prices, so {save_wrapper} was not written")
    if run.failures or (save_wrapper and not run.wrapper):
        raise SystemExit(1)


def _watched(run: Prices, bar: ProgressBar, outcome: RunOutcome) -> Iterator[Batch]:
    """The batches, with failures shown as they pass, and `outcome` kept up to date."""
    failures = bad_rows = 0
    for batch in run.batches:
        for record in batch if run.failures > failures else ():
            if isinstance(record, specsift.Failure):
                bad_rows += record.code == "bad_row"
                if record.code != "bad_row" or bad_rows <= _SHOWN_ROWS:
                    bar.hide()
                    say(record.error)
        failures = run.failures
        outcome.has_content = run.rows > 0
        yield batch
        bar.advance(len(batch))
    if bad_rows > _SHOWN_ROWS:
        bar.hide()
        say(f"and {bad_rows - _SHOWN_ROWS:,} more rows; --format jsonl lists them all")


def _report(run: Prices) -> None:
    for note in run.notes:
        say(note)
    counts = [f"{run.rows:,} price{'s' * (run.rows != 1)} read"]
    if run.new is not None:
        counts.append(f"{run.new:,} new or corrected")
    if run.removed:
        counts.append(f"{run.removed:,} removed")
    if run.failures:
        things = "rows or sources" if run.failures > 1 else "row or source"
        counts.append(f"{run.failures:,} {things} not read")
    if run.new is not None or (run.rows and run.failures):
        say(", ".join(counts))
