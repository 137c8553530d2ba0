"""`specsift extract --cluster`."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import Any

import specsift
from specsift.cli.output import say
from specsift.cli.progress import ProgressBar, Task
from specsift.cli.status import exit_status
from specsift.errors import UsageError


def run_on_cluster(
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
    say_passed_over(sum(report.passed_over for report in reports))
    skipped = f", {earlier:,} of them from an earlier run" * bool(earlier)
    say(f"products: {products:,}; failures: {failures:,}; parts: {len(reports):,}{skipped}")
    if failures:
        raise SystemExit(1)


def say_passed_over(pages: int) -> None:
    """Tell how many of the archives' pages gave no record, if any."""
    if pages:
        which = "1 page that shows" if pages == 1 else f"{pages:,} pages that show"
        say(f"passed over {which} no product; --all-pages gives a record for each")
