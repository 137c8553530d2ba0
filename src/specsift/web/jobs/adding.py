"""The jobs of Add, which put products and prices into the catalogue. Each can be run again."""

from collections.abc import Iterator
from contextlib import closing
from itertools import chain

import msgspec
from msgspec.structs import replace

from specsift.api.client import client_of
from specsift.batch.downloads import Loaded
from specsift.batch.failures import name_of
from specsift.catalog.addresses import UPLOAD, row_source
from specsift.catalog.writer import Lists
from specsift.finder.run import find_as_completed
from specsift.finder.search import shown
from specsift.knowledge.words import Words
from specsift.publish.json import to_json
from specsift.records import Failure, Found, Html, Missing, Product, Query
from specsift.sources.http.addresses import without_credentials
from specsift.sources.lists import read_queries
from specsift.web.jobs.job import Job, Order, Problem, State
from specsift.web.jobs.progress import Progress
from specsift.web.jobs.store import JobStore, Result
from specsift.web.services.context import AppContext
from specsift.web.services.job_runner import StoringRun, watched

_SHOWN = 5
# A file may have a million bad rows. So many are listed, and the rest are counted.
_MOST_BAD_ROWS = 1000


def add(progress: Progress) -> State:
    """Do what is left of a job, and give the state in which that leaves it."""
    job, kind = progress.job, progress.job.order.kind
    if kind == "prices":
        _read_prices(progress)
    else:
        others = tuple(f"{UPLOAD}{name}" for name in job.order.other_tables)
        lists = Lists(job.order.supplier, job.order.is_partial, others)
        with StoringRun(progress.context, progress.count_page, lists) as run:
            if kind != "crawl":
                (_find if kind == "list" else _read)(progress, run)
            elif not _crawl(progress, run):
                return "cut_short"
    tally = progress.store.tally(job)
    return "done" if job.products or job.prices or not any(tally) else "failed"


def recount(job: Job, context: AppContext) -> None:
    """Take a job's counts from what the catalogue holds."""
    with context.open() as catalog:
        if job.order.kind == "prices":
            job.prices = catalog.journal.prices(job.run)
        else:
            job.products, job.vanished = catalog.journal.products(job.run)


def undo(job: Job, context: AppContext) -> str:
    """Take back what a job has stored, and say what that was."""
    with context.open("write") as catalog:
        undone = catalog.journal.undo(job.run)
    if job.order.kind == "crawl":  # or the next crawl would go on after what is no longer there
        context.client.crawl(job.order.urls[0], restart=True).close()
    count, noun = (
        (undone.prices, "price") if job.order.kind == "prices" else (undone.sources, "sheet")
    )
    kept = f"; kept {undone.kept:,} read again or checked since" * bool(undone.kept)
    return f"took back {count:,} {noun}{'s' * (count != 1)}{kept}"


def upload(store: JobStore, job: Job, name: str) -> Html:
    """One of a job's files, under a name that is no path."""
    return Html((store.folder(job) / name).read_bytes(), source=f"{UPLOAD}{name}")


def listed(file: Html, order: Order, notes: list[str], words: Words) -> list[Query]:
    """The products that a list names. Raises `UsageError`."""
    rows = read_queries(file, bool(order.site), order.encoding, notes, words=words)
    return [replace(row, site=row.site or order.site) for row in rows]


def found_records(store: JobStore, job: Job, words: Words) -> Iterator[Found | Missing]:
    """A record for each row of a list, in its order, even if the row has not been sought yet."""
    records = store.records(job)
    for position, query in enumerate(_queries(store, job, [], words)):
        if packed := records.get(position):
            kind: type[Found | Missing] = (
                Missing if "error" in msgspec.json.decode(packed) else Found
            )
            yield msgspec.json.decode(packed, type=kind)
        else:
            error = f"{query.name}: it has not been sought yet; resume the job"
            yield Missing(source=query.name, error=error, code="not_found", query=shown(query))


def _queries(store: JobStore, job: Job, notes: list[str], words: Words) -> list[Query]:
    order = job.order
    if not order.files:
        return [Query(order.maker, order.model, order.site)]
    return listed(upload(store, job, order.files[0]), order, notes, words)


def _read(progress: Progress, run: StoringRun) -> None:
    job, store = progress.job, progress.store
    store.clear_failures(job)
    settled = store.settled(job)
    files = [name for name in job.order.files if f"{UPLOAD}{name}" not in settled]
    urls = [url for url in job.order.urls if without_credentials(url) not in settled]
    job.total = len(job.order.files) + len(job.order.urls)
    job.done = job.total - len(files) - len(urls)
    for source in chain((upload(store, job, name) for name in files), run.loaded(urls)):
        _read_source(progress, run, source)
        job.done += 1


def _read_source(progress: Progress, run: StoringRun, source: Loaded) -> None:
    name, is_settled, has_own = name_of(source), True, False
    for record in run.read(source, progress.job.order.encoding):
        if problem := _entered(progress, record):
            progress.put(Result(record.source, problem=problem))
            is_settled &= problem.is_doubt
            has_own |= record.source == name
        progress.go_on()
    if is_settled and not has_own:
        progress.put(Result(name))


def _find(progress: Progress, run: StoringRun) -> None:
    job, context, notes = progress.job, progress.context, list[str]()
    queries = _queries(progress.store, job, notes, context.domain.words)
    progress.note(*notes)
    settled = progress.store.settled(job)
    left = [position for position in range(len(queries)) if position not in settled]
    job.total, job.done = len(queries), len(settled)
    searches = find_as_completed(run.session, [queries[n] for n in left], context.find)
    with closing(searches):
        for number, record in searches:
            problem: Problem | None
            if isinstance(record, Found) and record.doubtful:
                why = " ".join(record.notes) or "It has no specifications."
                text = f"{record.query.name}: the likeliest page is doubtful, and was not stored."
                problem = Problem(f"{text} {why}", True, record.source)
            else:
                problem = _entered(progress, record := run.store(record))
            progress.put(Result(left[number], to_json(record).encode(errors="replace"), problem))
            job.done += 1
            progress.go_on()


def _crawl(progress: Progress, run: StoringRun) -> bool:
    """Whether it reached its end, and missed no page that may well be there."""
    job, store = progress.job, progress.store
    with client_of(run.session).crawl(job.order.urls[0]) as crawl:
        if crawl.progress.pages:
            store.clear_failures(job, "")
        else:
            store.clear(job)
            job.products = 0
        for record in crawl:
            if problem := _entered(progress, run.keep_page(record)):
                # An outage is the last record, and is no news once the crawl goes on.
                is_passing = isinstance(record, Failure) and record.code == "connection_failed"
                progress.put(Result("" if is_passing else record.source, problem=problem))
            progress.go_on()
    if abroad := crawl.progress.other_locale_url:
        progress.note(f"the site's other languages and hosts were left out, such as {abroad}")
    return not crawl.is_cut_short


def _read_prices(progress: Progress) -> None:
    job, store, order = progress.job, progress.store, progress.job.order
    store.clear(job)
    job.prices, failures = 0, 0
    client = client_of(watched(progress.context.session, lambda _: progress.count_page()))
    sources: list[str | Html] = [*(upload(store, job, name) for name in order.files), *order.urls]
    with closing(client.prices(sources, **order.price_options)) as run:
        for batch in run.batches:
            for record in batch if failures < min(run.failures, _MOST_BAD_ROWS) else ():
                if isinstance(record, Failure) and failures < _MOST_BAD_ROWS:
                    progress.put(Result(failures, problem=Problem(record.error)))
                    failures += 1
            job.prices = run.rows
            progress.go_on()
    progress.note(*run.notes)
    if run.failures > failures:
        progress.note(f"{run.failures - failures:,} more rows were not read")
    if run.removed:
        progress.note(
            f"{run.removed:,} earlier prices that the source no longer gives were removed"
        )
    if run.new is not None and run.new < run.rows:
        progress.note(f"{run.new:,} of the {run.rows:,} prices read were new or corrected")


def _entered(progress: Progress, record: Product | Failure) -> Problem | None:
    """Count a record that has been through the catalogue, and give what keeps it from success."""
    job = progress.job
    if isinstance(record, Failure):
        return Problem(record.error)
    if not record.id:
        return Problem(f"{record.source}: {' '.join(record.notes)}")
    job.products += 1
    name, is_row = record.name or record.source, row_source(record.source)
    if not (record.specs or record.variants or is_row):
        return Problem(f"{name}: stored, but with no specifications", True, f"/check/{record.id}")
    others = (entry for entry in job.latest if entry[0] != record.id)
    job.latest = ((record.id, name), *others)[:_SHOWN]
    progress.note(*(f"{is_row.file if is_row else name}: {note}" for note in record.notes))
    return None
