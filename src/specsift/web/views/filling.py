"""Fill: a user's own sheet, how its headings are understood, and its cells with their places."""

from http import HTTPStatus
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Form, HTTPException, Query, Request, Response
from fastapi.responses import JSONResponse
from msgspec.structs import replace
from starlette.datastructures import FormData

from specsift.document.pdf.pictures import page_picture
from specsift.document.snapshot import Highlight, PageSnapshot
from specsift.errors import UsageError
from specsift.filling.sheet_files import MAX_ROWS
from specsift.isolation import isolated
from specsift.records import Evidence, Html, Product
from specsift.sources.content import is_pdf, open_page
from specsift.sources.encodings import check_encoding
from specsift.web.downloads import download
from specsift.web.jobs.adding import upload
from specsift.web.jobs.filling import filling_of
from specsift.web.jobs.grid import Grid, GridCell, GridRow, text_of
from specsift.web.jobs.job import Job, Order
from specsift.web.jobs.places import document_of, place_of
from specsift.web.jobs.previews import encodings_of, is_table
from specsift.web.jobs.queue import Jobs
from specsift.web.jobs.sheets import ROLE_HEADINGS, first_order, open_sheet, tables_of
from specsift.web.rendering import Context, page_copy, see, view
from specsift.web.services.job_requests import uploaded, web_addresses
from specsift.web.views.jobs import Fields, Queue, TheJob, Uploads, named_after

router = APIRouter()

#: So many rows are sent at a time: three screenfuls.
WINDOW = 100
# A sheet with only headings may get more rows than a user's own may have.
_LAST_ROW = 100 * MAX_ROWS


def _sheet_job(job: TheJob) -> Job:
    if job.order.kind != "fill":
        raise HTTPException(HTTPStatus.NOT_FOUND, "this job has no sheet; find it under Add")
    return job


SheetJob = Annotated[Job, Depends(_sheet_job)]
Position = Annotated[int, Query(ge=0, le=_LAST_ROW)]


@router.get("/")
def first_screen(request: Request, jobs: Queue) -> Response:
    return _first_screen(request, jobs)


@router.post("/fill")
def drop(request: Request, context: Context, jobs: Queue, files: Uploads) -> Response:
    if not any(is_table(uploaded(*file)) for file in files):
        cause = "no spreadsheet is among the files; drop a workbook or CSV file with its documents"
        return _first_screen(request, jobs, cause)
    job = jobs.draft("", Order(kind="fill"), files)
    job.order = first_order(job, jobs.store, context)
    job.title = job.order.sheet
    jobs.store.save(job)
    return see(f"/fill/{job.id}/columns")


@router.get("/fill/{number}/columns")
def columns(request: Request, context: Context, jobs: Queue, job: SheetJob) -> Response:
    return _columns(request, context, jobs, job, job.order)


@router.post("/fill/{number}/columns")
def change_columns(
    request: Request,
    context: Context,
    jobs: Queue,
    job: SheetJob,
    files: Uploads,
    form: Fields,
) -> Response:
    """Show what the form makes of the sheet. A sheet's results stay until it is filled again."""
    jobs.attach(job, files)
    order = job.order
    try:
        order = _order(form, job, jobs, context)
        if job.state == "draft":
            job.order, job.title = order, order.sheet
            jobs.store.save(job)
        if "start" not in form:
            return _columns(request, context, jobs, job, order)
        if job.is_active and order != job.order:
            raise UsageError("the sheet is being filled; stop that first, or wait for it")
        filling_of(job, order, jobs.store, context)
        job.title = order.sheet
        jobs.start(job, order)
    except UsageError as error:
        return _columns(request, context, jobs, job, order, str(error))
    return see(f"/fill/{job.id}")


@router.get("/fill/{number}")
def sheet(request: Request, context: Context, jobs: Queue, job: SheetJob) -> Response:
    if job.state == "draft":
        return see(f"/fill/{job.id}/columns")
    return view(request, "fill_sheet", **_window(context, jobs, job, 0))


@router.get("/fill/{number}/rows")
def rows(
    request: Request, context: Context, jobs: Queue, job: SheetJob, start: Position = 0
) -> Response:
    return view(request, "fill_rows", **_window(context, jobs, job, start))


@router.get("/fill/{number}/cell")
def cell(
    request: Request,
    context: Context,
    jobs: Queue,
    job: SheetJob,
    row: Position,
    place: int,
    candidate: int | None = None,
    page: Annotated[int | None, Query(ge=1)] = None,
) -> Response:
    own, chosen = Grid(job, jobs.store, context).cell(row, place)
    shown, evidence, document = _shown(own, chosen, candidate, job, jobs, context)
    return view(
        request,
        "fill_cell",
        job=job,
        row=own,
        cell=chosen,
        texts=[text_of(each.value, chosen.heading) for each in chosen.candidates],
        shown=shown,
        evidence=evidence,
        source=evidence.source if evidence else own.record and own.record.source,
        place=place_of(document, evidence, page),
    )


@router.get("/fill/{number}/copy")
def copy(
    request: Request,
    context: Context,
    jobs: Queue,
    job: SheetJob,
    row: Position,
    place: int,
    candidate: int | None = None,
) -> Response:
    own, chosen = Grid(job, jobs.store, context).cell(row, place)
    _, found, document = _shown(own, chosen, candidate, job, jobs, context)
    page = open_page(_kept(document), words=context.domain.words)
    spots = (
        [Highlight("cell", "current", found.where or "", found.key or "", found.value)]
        if found
        else []
    )
    return page_copy(request, PageSnapshot(page, spots, anywhere=True).html(), None)


@router.get("/fill/{number}/picture")
def picture(
    context: Context, jobs: Queue, job: SheetJob, source: str, page: Annotated[int, Query(ge=1)]
) -> Response:
    content = _kept(document_of(source, job, jobs.store, context)).content
    if isinstance(content, str) or not is_pdf(content):
        raise HTTPException(HTTPStatus.NOT_FOUND, "this document is no PDF")
    return Response(
        isolated(source, len(content), page_picture, content, page), media_type="image/png"
    )


@router.post("/fill/{number}/cell")
def decide(
    context: Context,
    jobs: Queue,
    job: SheetJob,
    action: Annotated[Literal["confirm", "correct", "undo", "next"], Form()],
    row: Annotated[int, Form(ge=0, le=_LAST_ROW)],
    place: Annotated[int, Form()],
    value: Annotated[str, Form()] = "",
    candidate: Annotated[int | None, Form()] = None,
) -> Response:
    """Act on a cell. The answer has the cell to go to, or null if there is none."""
    grid, target = Grid(job, jobs.store, context), (row, place)
    match action:
        case "confirm":
            grid.confirm(row, place, candidate)
        case "correct":
            grid.correct(row, place, value)
        case _:
            return JSONResponse(
                {"cell": grid.undo() if action == "undo" else grid.next_in_doubt(row, place)}
            )
    return JSONResponse({"cell": target})


@router.get("/download/fill/{number}")
def download_sheet(
    context: Context, jobs: Queue, job: SheetJob, format: Literal["xlsx", "csv"] = "xlsx"
) -> Response:
    filling = filling_of(job, job.order, jobs.store, context)
    records = Grid(job, jobs.store, context).records()
    response = download("filled", format, lambda file: filling.write(records, file, format))
    return named_after(response, job.order.sheet, f"-filled.{format}")


def _order(form: FormData, job: Job, jobs: Jobs, context: Context) -> Order:
    """What the form asks for. What it says of another sheet's or tab's headings is dropped."""

    def text(name: str) -> str:
        return str(form.get(name, "")).strip()

    name = text("sheet") if text("sheet") in job.order.files else job.order.sheet
    check_encoding(text("encoding") or None)
    order = Order(
        kind="fill",
        files=tuple(
            file for file in job.order.files if file == name or file not in form.getlist("omit")
        ),
        urls=web_addresses(text("urls")),
        sheet=name,
        tab=(text("tab") or None) if name == text("shown") else None,
        encoding=text("encoding") or None,
        uses_catalogue="catalogue" in form,
        finds="find" in form,
    )
    read_as, pins = {}, {}
    for heading in open_sheet(job, order, jobs.store, context.domain).headings:
        if text(f"heading-{heading.place}") != heading.text:
            continue
        use, wording = text(f"use-{heading.place}"), text(f"as-{heading.place}")
        if use or wording:
            read_as[heading.text] = ROLE_HEADINGS.get(use, "") if use else wording
        if not use and (key := text(f"key-{heading.place}")):
            pins[wording or heading.text] = key
    return replace(order, read_as=read_as, pins=pins)


def _shown(
    row: GridRow, cell: GridCell, candidate: int | None, job: Job, jobs: Jobs, context: Context
) -> tuple[int | None, Evidence | None, Html | Product | None]:
    """The candidate whose place is shown, and its document. Without any, the row's document."""
    if candidate is None or not 0 <= candidate < len(cell.candidates):
        taken = (n for n, each in enumerate(cell.candidates) if each == cell.taken)
        candidate = next(taken, 0 if cell.candidates else None)
    evidence = None if candidate is None else cell.candidates[candidate].evidence
    source = evidence.source if evidence else row.record and row.record.source
    return candidate, evidence, document_of(source, job, jobs.store, context) if source else None


def _kept(document: Html | Product | None) -> Html:
    if not isinstance(document, Html):
        raise HTTPException(HTTPStatus.NOT_FOUND, "no copy of this document is kept")
    return document


def _window(context: Context, jobs: Jobs, job: Job, start: int) -> dict[str, Any]:
    # The state is taken first: a job that ends meanwhile is then asked about once more.
    shown, is_stopping = replace(job), jobs.is_stopping(job)
    grid = Grid(job, jobs.store, context)
    return {
        "job": shown,
        "is_stopping": is_stopping,
        "tally": jobs.store.tally(job),
        "headings": grid.headings,
        "count": len(grid),
        "start": start,
        "size": WINDOW,
        "rows": grid.rows(start, start + WINDOW),
    }


def _first_screen(request: Request, jobs: Jobs, error: str | None = None) -> Response:
    return view(
        request,
        "fill",
        HTTPStatus.BAD_REQUEST if error else HTTPStatus.OK,
        error=error,
        sheets=[(job, jobs.store.tally(job)) for job in jobs.all(fills=True)],
        max_upload=request.app.state.options.max_upload,
    )


def _columns(
    request: Request, context: Context, jobs: Jobs, job: Job, order: Order, error: str | None = None
) -> Response:
    opened = open_sheet(job, order, jobs.store, context.domain)
    return view(
        request,
        "fill_columns",
        HTTPStatus.BAD_REQUEST if error else HTTPStatus.OK,
        job=job,
        order=order.without_logins() if order is job.order else order,
        opened=opened,
        error=error or opened.error,
        tables=tables_of(job, jobs.store),
        encodings=encodings_of(upload(jobs.store, job, order.sheet)),
        roles=ROLE_HEADINGS,
        max_upload=request.app.state.options.max_upload,
    )
