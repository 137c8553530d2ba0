"""The job of Fill: `Client.fill` on the uploaded files, with each row kept as it comes."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import msgspec
from msgspec.structs import replace

from specsift.api.client import client_of
from specsift.batch.session import Session
from specsift.errors import UsageError
from specsift.filling.filling import Filling
from specsift.filling.sheet import UserRow
from specsift.records import Filled, Html
from specsift.web.jobs.grid import Grid, filled_of
from specsift.web.jobs.job import Job, Order, Problem, State
from specsift.web.jobs.progress import Progress
from specsift.web.jobs.sheets import open_sheet
from specsift.web.jobs.store import JobStore, Result, base_name, file_name
from specsift.web.services.context import AppContext
from specsift.web.services.job_runner import Spool, watched


def filling_of(
    job: Job, order: Order, store: JobStore, context: AppContext, session: Session | None = None
) -> Filling:
    """The order as the command would be given it. Raises `UsageError` if it cannot be run."""
    folder, session = store.folder(job), session or context.session
    sheet = open_sheet(job, order, store, context.domain).sheet
    if not sheet.columns:
        raise UsageError("no column has an empty cell; add headings for what you want to know")
    names = [name for name in order.files if name != order.sheet]
    if sheet.rows and all(row.key.source for row in sheet.rows):  # or each would be read twice
        own = {base_name(row.key.source or "") for row in sheet.rows}
        names = [name for name in names if name not in own]
    filling: Filling = client_of(
        session if order.uses_catalogue else replace(session, db=None)
    ).fill(
        folder / order.sheet,
        [*(folder / name for name in names), *order.urls],
        pins=order.pins,
        read_as=order.read_as,
        tab=order.tab,
        find=order.finds,
        options=context.find,
        encoding=order.encoding,
    )
    return filling


def fill(progress: Progress) -> State:
    """Fill the rows that have no result yet, or that failed."""
    job, store, context = progress.job, progress.store, progress.context
    grid = Grid(job, store, context)
    rows = _confined(grid.sheet.rows, store.folder(job))
    settled = store.settled(job) if rows else set()
    left = [position for position in range(len(rows)) if position not in settled]
    job.total, job.done, job.documents = len(rows) or None, len(settled), 0
    if rows and not left:
        return "done"
    with closing(Spool()) as spool:

        def fetched(page: Html) -> None:
            progress.count_page()
            spool.add(page)

        def read_document() -> None:
            job.documents += 1
            progress.go_on()

        filling = filling_of(job, job.order, store, context, watched(context.session, fetched))
        filling.on_source = read_document
        kept: set[str] = set()
        positions = {rows[position].number: position for position in left}
        with closing(filling.records_of([rows[n] for n in left], in_order=False)) as records:
            for record in records:
                position = positions.get(record.row, record.row - grid.sheet.first_free)
                for source in _sources(record) - kept:
                    if page := spool.take(source):
                        store.keep_page(job, page)
                    kept.add(source)
                progress.put(_result(position, record, grid, store.folder(job)))
                job.done += 1
                progress.go_on()
    _report(progress, filling, is_resumed=bool(settled))
    return "done"


def _confined(rows: Sequence[UserRow], folder: Path) -> list[UserRow]:
    """The rows with each path as that of an upload. No sheet may name a file of this machine.

    A browser sends no folders, so of two paths that end alike neither can be told to be the file.
    """
    paths = {row.key.source for row in rows if row.key.source and not _is_url(row.key.source)}
    paths = {path for path in paths if path != str(folder / file_name(base_name(path)))}
    namesakes = Counter(map(base_name, paths))
    places = {
        path: str(folder / file_name(path if namesakes[base_name(path)] > 1 else base_name(path)))
        for path in paths
    }
    return [
        replace(row, key=replace(row.key, source=places[row.key.source]))
        if row.key.source in places
        else row
        for row in rows
    ]


def _is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://")) and not os.path.lexists(source)


def _sources(record: Filled) -> set[str]:
    others = (other.evidence for others in record.doubtful.values() for other in others)
    return {found.source for found in (*record.evidence.values(), *others)} | {record.source or ""}


def _result(position: int, record: Filled, grid: Grid, folder: Path) -> Result:
    """The row as it is kept, with its files by name alone."""
    if record.code == "not_found":
        advice = "add it under Columns and documents, with a name that no other has"
        record = replace(record, source=None, error=f"no such file was added; {advice}")
    prefix = json.dumps(f"{folder}{os.sep}")[1:-1]
    packed = json.dumps(msgspec.to_builtins(record)).replace(prefix, "").encode()
    record = filled_of(packed)
    problem = Problem(record.error) if record.error else None
    return Result(position, packed, problem, *grid.counts(position, record))


def _report(progress: Progress, filling: Filling, is_resumed: bool) -> None:
    job, folder = progress.job, f"{progress.store.folder(progress.job)}{os.sep}"
    job.notes = ()
    progress.note(
        *filling.notes, *(failure.error.replace(folder, "") for failure in filling.failures)
    )
    records = progress.store.records(job).values() if is_resumed else ()
    filled = {name for packed in records for name in filled_of(packed).evidence}
    job.nearest = {name: keys for name, keys in filling.unfilled.items() if name not in filled}
