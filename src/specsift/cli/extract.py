"""`specsift extract`, on this machine or on a cluster."""

import gc
import itertools
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any, TypeVar

import click

import specsift
from specsift.cli.layout import layout_of, layout_options
from specsift.cli.options import (
    db_option,
    domain_option,
    encoding_option,
    fetch_options,
    fetch_settings,
    model_option,
)
from specsift.cli.output import Output, output_options, say
from specsift.cli.progress import ProgressBar, Task
from specsift.cli.status import exit_status
from specsift.errors import UsageError

R = TypeVar("R", bound="specsift.Product | specsift.Failure")


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@output_options
@layout_options
@click.option("--wrapper", metavar="FILE", help="Read pages as `learn wrapper` taught this file.")
@model_option
@encoding_option
@domain_option
@db_option
@click.option("--supplier", metavar="NAME", help="Store tables and feeds as this seller's list.")
@click.option("--partial", is_flag=True, help="Keep the stored rows that a newer list lacks.")
@click.option("--explain", is_flag=True, help="Note in each record which way its page was read.")
@click.option(
    "--all-pages", is_flag=True, help="Give a record for each page of an archive, product or not."
)
@click.option(
    "--workers",
    type=click.IntRange(min=1),
    metavar="N",
    help="Processes that read pages. Default: one for each core, if the input is large.",
)
@click.option(
    "--cluster",
    metavar="ADDRESS",
    help="Read on this Dask scheduler's workers, which write parts into the folder of -o.",
)
@fetch_options
def extract(
    sources: tuple[str, ...],
    form: str | None,
    path: str | None,
    progress: bool,
    shape: dict[str, Any],
    wrapper: str | None,
    model: tuple[str, ...],
    encoding: str | None,
    domain: tuple[str, ...],
    db: str | None,
    supplier: str | None,
    partial: bool,
    explain: bool,
    all_pages: bool,
    workers: int | None,
    cluster: str | None,
    **fetching: Any,
) -> None:
    """Read products and their specifications from pages, PDFs, spreadsheets or JSON Lines.

    A SOURCE is a file (gzipped or not), a folder of pages and PDFs, a URL, or - for standard input.
    Of a WARC, ZIP or tar archive, the pages that are products' are read.
    Records come in input order. An input that fails is reported and the rest are still read.
    With --db, each site's wrappers are learnt, used, and learnt again after a redesign.

    Exit status: 0 if every input was read, 1 if some failed, 2 for wrong usage.
    """
    from specsift.sources.inputs import count_pages

    if cluster is not None:
        options = {"wrapper": wrapper, "domain": domain, "explain": explain, "all_pages": all_pages}
        unfit = {
            "db": db,
            "supplier": supplier,
            "partial": partial or None,
            "workers": workers,
            "model": model or None,
            **shape,
        }
        _run_on_cluster(
            sources, path, cluster, progress, unfit, format=form, encoding=encoding, **options
        )
        return
    passed_over: Counter[str] = Counter()
    given = itertools.count()
    with exit_status():
        output = Output([*sources, *filter(None, (db, wrapper))], form, path, progress)
        fetch, layout = fetch_settings(**fetching), layout_of(domain, shape)
        gc.disable()  # modules and models live as long as the process: never scan them
        records = specsift.extract(
            sources,
            wrapper=wrapper,
            encoding=encoding,
            domain=domain,
            db=db,
            supplier=supplier,
            partial=partial,
            explain=explain,
            all_pages=all_pages,
            passed_over=passed_over,
            model=model,
            workers=workers,
            fetch=fetch,
        )
        gc.freeze()
        gc.enable()
        with closing(records):
            task = Task("Reading products", lambda: count_pages(sources))
            counted = (record for record, _ in zip(records, given, strict=False))
            failures = output.write(_with_misfits_told(counted), task, layout)
    _say_passed_over(passed_over.total())
    if not passed_over and next(given) == 0:  # as from the WET and WAT files of a crawl
        say("the sources hold no pages or records")
    if failures:
        raise SystemExit(1)


def _with_misfits_told(records: Iterable[R]) -> Iterator[R]:
    """The same records. Notes are easily missed in a file, so one line at the end sums them up."""
    first, count = "", 0
    for record in records:
        if isinstance(record, specsift.Product) and record.wrapper_missed:
            first, count = first or f"{record.source}: {' '.join(record.notes)}", count + 1
        yield record
    if count:
        say(first + (f" See the notes of {count - 1} more pages too." if count > 1 else ""))


def _run_on_cluster(
    sources: Sequence[str],
    folder: str | None,
    cluster: str,
    progress: bool,
    unfit: Mapping[str, object],
    **options: Any,
) -> None:
    """Run, report and exit as `extract` does. `unfit` are the options that a cluster refuses."""
    shards = [0]
    bar = ProgressBar(Task("Reading shards", lambda: shards[0]), progress and sys.stderr.isatty())

    def tell(report: "specsift.ShardReport", count: int) -> None:
        shards[0] = count
        for error in report.errors:
            bar.hide()
            say(error)
        if more := report.failures - len(report.errors):
            say(f"{report.part} holds {more:,} more failures")
        bar.advance()

    with exit_status(), closing(bar):
        if folder in (None, "-"):
            raise UsageError("a cluster writes parts into a folder; add -o FOLDER")
        for name in (name for name, value in unfit.items() if value is not None):
            raise UsageError(f"a cluster has no use for --{name}; drop it")
        reports = specsift.extract_on_cluster(sources, folder, cluster, progress=tell, **options)
    products, failures = sum(r.products for r in reports), sum(r.failures for r in reports)
    earlier = sum(report.from_earlier_run for report in reports)
    _say_passed_over(sum(report.passed_over for report in reports))
    skipped = f", {earlier:,} of them from an earlier run" * bool(earlier)
    say(f"products: {products:,}; failures: {failures:,}; parts: {len(reports):,}{skipped}")
    if failures:
        raise SystemExit(1)


def _say_passed_over(pages: int) -> None:
    """Tell how many of the archives' pages gave no record, if any."""
    if pages:
        which = "1 page that shows" if pages == 1 else f"{pages:,} pages that show"
        say(f"passed over {which} no product; --all-pages gives a record for each")
