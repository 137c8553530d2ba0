"""Add: addresses, a model or files, and the jobs that they start."""

from http import HTTPStatus
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Request, Response
from msgspec.structs import replace

from specsift.catalog.query import AllOf
from specsift.errors import UsageError
from specsift.publish.formats import write_records
from specsift.publish.layout import Layout
from specsift.sources.encodings import check_encoding
from specsift.sources.http.addresses import without_credentials
from specsift.web.downloads import download
from specsift.web.jobs.adding import found_records, upload
from specsift.web.jobs.job import Job, Kind, Order
from specsift.web.jobs.previews import is_table, kind_of, preview_of
from specsift.web.jobs.queue import Jobs
from specsift.web.jobs.sheets import first_order
from specsift.web.jobs.store import names_for
from specsift.web.rendering import Context, see, view
from specsift.web.services.job_requests import query_of, uploaded, web_address, web_addresses
from specsift.web.views.jobs import Fields, Queue, TheJob, Uploads, named_after

router = APIRouter()

Text = Annotated[str, Form()]

_OF_PRICES = ("market", "product", "currency", "unit", "date", "dates", "decimal")
_RECENT = 5
_SHOWN_PROBLEMS = 100


@router.get("/add")
def box(request: Request, context: Context, jobs: Queue) -> Response:
    return _page(request, context, jobs)


@router.post("/add")
def add(
    request: Request,
    context: Context,
    jobs: Queue,
    files: Uploads,
    text: Text = "",
    kind: Annotated[Literal["auto", "products", "crawl", "prices"], Form()] = "auto",
) -> Response:
    try:
        urls = web_addresses(text)
        if not urls and not files:
            raise UsageError("there is nothing to add; give an address, or choose files")
        _draft_files(files, context, jobs)
        for group in [(url,) for url in urls] if kind == "crawl" else filter(None, [urls]):
            title = f"{len(group)} addresses" if group[1:] else without_credentials(group[0])
            jobs.begin(title, Order(kind="products" if kind == "auto" else kind, urls=group))
    except UsageError as error:
        return _page(request, context, jobs, error, text=text, kind=kind)
    return see("/add")


@router.post("/add/model")
def add_model(
    request: Request,
    context: Context,
    jobs: Queue,
    maker: Text = "",
    model: Text = "",
    site: Text = "",
) -> Response:
    try:
        query = query_of(maker, model, site)
        order = Order(kind="list", maker=query.producer, model=query.product, site=query.site)
        jobs.begin(query.name, order)
    except UsageError as error:
        return _page(request, context, jobs, error, maker=maker, model=model, site=site)
    return see("/add")


@router.get("/jobs")
def activity(request: Request, jobs: Queue) -> Response:
    return view(request, "jobs", **_activity(jobs))


@router.post("/jobs/{number}/order")
def change(
    context: Context, jobs: Queue, job: TheJob, form: Fields, kind: Annotated[Kind, Form()]
) -> Response:
    """Answer a draft's questions, and perhaps start it."""
    if not job.is_open or job.order.kind == "fill":
        return see("/add")
    if kind != job.order.kind and not (job.preview and kind != "crawl"):
        raise UsageError("only a table can be read in another way; add this anew")
    if kind == "fill":
        job.order, job.state, job.notes = first_order(job, jobs.store, context), "draft", ()
        jobs.store.save(job)
        return see(f"/fill/{job.id}")
    given = {name: text for name, value in form.items() if (text := str(value).strip())}
    check_encoding(given.get("encoding"))
    order = replace(
        job.order,
        kind=kind,
        encoding=given.get("encoding"),
        site=web_address(given["site"])
        if "site" in given
        else None
        if job.preview
        else job.order.site,
        supplier=given.get("supplier"),
        is_partial="partial" in given,
        stated={name: given[name] for name in _OF_PRICES if name in given},
    )
    _set_order(job, order, context, jobs)
    if "start" in given:
        if job.preview and job.preview.questions.keys() - given.keys():
            raise UsageError("the table can be read in two ways; choose which is right")
        jobs.start(job, order)
    return see("/add")


@router.get("/download/list/{number}")
def download_list(
    context: Context, jobs: Queue, job: TheJob, format: Literal["xlsx", "csv"] = "xlsx"
) -> Response:
    """The user's own rows and columns, each with what was found for it."""
    if job.order.kind != "list":
        raise UsageError("this job is no list of products; download from Browse")
    records, layout = found_records(jobs.store, job, context.domain.words), Layout(context.domain)
    response = download("list", format, lambda file: write_records(records, file, format, layout))
    return named_after(response, job.title, f"-found.{format}")


def _draft_files(files: list[tuple[str, bytes]], context: Context, jobs: Jobs) -> None:
    """A job for each table, as each has its own questions, and one for all other files."""
    documents, tables = [], {}
    for name, content in files:
        if is_table(uploaded(name, content)):
            tables[next(each for each in names_for(name) if each not in tables)] = name, content
        else:
            documents.append((name, content))
    for name, (sent_as, content) in tables.items():
        others = tuple(each for each in tables if each != name and tables[each][0] == sent_as)
        order = Order(kind=kind_of(uploaded(name, content), context), other_tables=others)
        job = jobs.draft(name, order, [(name, content)])
        _set_order(job, job.order, context, jobs)
    if documents:
        more = f" and {len(documents) - 1:,} more" * bool(documents[1:])
        jobs.draft(next(names_for(documents[0][0])) + more, Order(kind="products"), documents)


def _set_order(job: Job, order: Order, context: Context, jobs: Jobs) -> None:
    files = [upload(jobs.store, job, name) for name in order.files[:1]]
    job.order = order
    job.preview = next((preview_of(f, order, context) for f in files if is_table(f)), None)
    jobs.store.save(job)


def _activity(jobs: Jobs) -> dict[str, Any]:
    store = jobs.store
    cards = [
        (job, jobs.is_stopping(job), store.tally(job), store.problems(job, _SHOWN_PROBLEMS))
        for job in jobs.all(fills=False)
    ]
    return {"cards": cards}


def _page(
    request: Request, context: Context, jobs: Jobs, error: Exception | None = None, **typed: str
) -> Response:
    with context.open() as catalog:
        recent = catalog.newest(AllOf(()), _RECENT)
    return view(
        request,
        "add",
        HTTPStatus.BAD_REQUEST if error else HTTPStatus.OK,
        typed=typed,
        error=error and str(error),
        recent=recent,
        max_upload=request.app.state.options.max_upload,
        **_activity(jobs),
    )
